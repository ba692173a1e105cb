"""`verify`: what a changed byte does, and what `--recompute` catches that hashes cannot."""

import hashlib
import json
import random
import shutil
import subprocess

import pytest


@pytest.fixture
def run(run_grid):
    return run_grid(start="2023-03-09", end="2023-03-13", model={"name": 'Zoë "q"\t\x7f😀'})


@pytest.fixture
def verify(cli, run, example_release):
    def verify(*flags, code=0, release=example_release):
        files = ["receipt.json", "--trajectory", "trajectory.jsonl", "--bundle", release]
        return cli("verify", *files, *flags, cwd=run.folder, code=code)

    return verify


@pytest.fixture
def forge(run, body_sha256):
    """Edits the body or the trajectory's lines, and makes every hash agree again."""

    def forge(edit_body=lambda body: None, edit_lines=lambda lines: None):
        receipt, lines = run.receipt, run.lines()
        edit_body(receipt["body"])
        edit_lines(lines)
        trajectory = "".join(json.dumps(line) + "\n" for line in lines).encode()
        (run.folder / "trajectory.jsonl").write_bytes(trajectory)
        digest = "sha256:" + hashlib.sha256(trajectory).hexdigest()
        receipt["body"]["trajectory"] = {"sha256": digest, "events": len(lines)}
        receipt["body_sha256"] = body_sha256(receipt["body"])
        (run.folder / "receipt.json").write_text(json.dumps(receipt))

    return forge


def flip_a_bit(path, chance, start=0, end=None):
    data = bytearray(path.read_bytes())
    data[chance.randrange(start, end or len(data))] ^= 1
    path.write_bytes(data)


def test_what_verify_prints(run, verify):
    assert verify().stdout.splitlines() == [
        f"body_sha256 ok  {run.receipt['body_sha256']}",
        "run_valid True  protocol_complete False",
        f"trajectory ok  sha256:{hashlib.sha256(run.trajectory).hexdigest()}",
        f"bundle content_digest ok  {run.body['release']['content_digest']}",
    ]


def test_the_manuals_python_gives_the_receipts_hash(run, body_sha256):
    assert body_sha256(run.body) == run.receipt["body_sha256"]


def test_one_changed_byte_in_any_file_of_the_release(verify, example_release, tmp_path):
    release, chance = shutil.copytree(example_release, tmp_path / "copy"), random.Random(1)
    files = sorted(release.glob("*/2023-03-01.*"))
    assert len(files) == 6
    for file in [*files, *[release / "manifest.json"] * 10]:
        whole = file.read_bytes()
        flip_a_bit(file, chance)
        assert "bundle content_digest MISMATCH" in verify(release=release, code=1).stdout
        file.write_bytes(whole)


def test_one_changed_byte_in_the_trajectory(run, verify):
    flip_a_bit(run.folder / "trajectory.jsonl", random.Random(2))
    assert "trajectory MISMATCH" in verify(code=1).stdout


def test_one_changed_byte_in_the_body(program, run):
    file, chance = run.folder / "receipt.json", random.Random(3)
    whole = file.read_bytes()
    for _ in range(60):
        flip_a_bit(file, chance, end=whole.index(b'"body_sha256"'))
        assert subprocess.run([program, "verify", file], capture_output=True).returncode in (1, 2)
        file.write_bytes(whole)


def test_a_copy_that_only_looks_different_still_recomputes(forge, verify):
    forge()
    assert "recompute ok" in verify("--recompute").stdout


@pytest.mark.parametrize(
    ("edit", "difference"),
    [
        (
            lambda body: body["metrics"]["timing_distribution"].update(events=7),
            "`metrics.timing_distribution.events` is recorded as 7 but comes to 751",
        ),
        (lambda body: body["cells"][2].update(total_return=0.25), "`cells[2].total_return`"),
        (lambda body: body["cells"].pop(0), "`cells[0].clock`"),
        (lambda body: body["network"].update(isolation="kernel"), "`network.isolation`"),
        (lambda body: body["config"].update(end="2023-03-14"), "`config.end`"),
        (lambda body: body.update(endorsed=True), "`endorsed` is recorded as true"),
    ],
)
def test_an_edited_body_hashed_again_fails_recompute_alone(forge, verify, edit, difference):
    forge(edit_body=edit)
    verify()
    assert difference in verify("--recompute", code=1).stdout


def first(lines, kind, clock):
    return next(line for line in lines if (line["kind"], line.get("clock")) == (kind, clock))


def pick_from_the_future(lines):
    early_picks = first(lines, "decision", "leaky")["payload"]["picks"]
    first(lines, "decision", "pit")["payload"]["picks"] = early_picks


def blame_the_guard(lines):
    failure = {"cause": "egress", "message": "refused"}
    first(lines, "decision", "pit")["payload"].update(picks=[], error=failure)


def drop_a_session(lines):
    lines[:] = [line for line in lines if line.get("session_date") != "2023-03-10"]


@pytest.mark.parametrize(
    ("edit", "difference"),
    [
        (pick_from_the_future, "was not knowable"),
        (blame_the_guard, "with no `egress_blocked`"),
        (drop_a_session, '`session_date` is recorded as "2023-03-13" but comes to "2023-03-10"'),
        (lambda lines: first(lines, "tool_call", "leaky")["payload"]["row_keys"].pop(), "row_keys"),
        (
            lambda lines: first(lines, "prompt", "pit")["payload"].update(text="Buy."),
            "payload.text",
        ),
        (lambda lines: lines.pop(), "stops before `run_end`"),
    ],
)
def test_an_edited_trajectory_hashed_again_fails_recompute(forge, verify, edit, difference):
    forge(edit_lines=edit)
    verify()
    printed = verify("--recompute", code=1).stdout
    assert difference in printed
    assert "trajectory.jsonl, line" in printed


def test_the_model_channel_follows_from_the_config(forge, verify):
    forge(
        lambda body: body.update(model_channel="local"),
        lambda lines: lines[0]["payload"].update(model_channel="local"),
    )
    assert "`model_channel` is recorded as" in verify("--recompute", code=1).stdout


@pytest.mark.parametrize(("key", "value"), [("tools_version", 1), ("model_channel", "hosted")])
def test_the_header_must_say_what_the_receipt_does(forge, verify, key, value):
    forge(edit_lines=lambda lines: lines[0]["payload"].update({key: value}))
    assert f"`{key}` is recorded as" in verify("--recompute", code=1).stdout


@pytest.mark.parametrize("part", [lambda it: it["agent"], lambda it: it["config"]["assumptions"]])
def test_a_claim_that_nothing_checks_is_refused(forge, verify, part):
    forge(edit_body=lambda body: part(body).update(audited=True))
    assert "audited" in verify(code=2).stderr


def test_a_newer_receipt_asks_for_an_upgrade(forge, verify):
    forge(edit_body=lambda body: body.update(schema_version=3))
    assert "upgrade pit-harness" in verify(code=2).stderr


def test_a_newer_trajectory_asks_for_an_upgrade(forge, verify):
    forge(edit_lines=lambda lines: lines[0]["payload"].update(schema_version=3))
    assert "upgrade pit-harness" in verify("--recompute", code=2).stderr


def test_files_that_are_missing_or_of_another_kind(cli, run):
    def refusal(*words):
        return cli("verify", *words, cwd=run.folder, code=2).stderr

    assert "this is not a receipt" in refusal("trajectory.jsonl")
    assert "needs `--trajectory` and `--bundle`" in refusal("receipt.json", "--recompute")
    assert "absent.jsonl" in refusal("receipt.json", "--trajectory", "absent.jsonl")

"""Rewording a note, a warning or an error breaks no receipt and no recording, of either version."""

import hashlib
import json

import pytest
from frozen_runs import FrozenRun, cases, read_lines, unpack

CASES = cases("0.1.0")
OTHER_WORDS = "Words of another version"
SENTENCES = {"note", "warnings", "invalidated_by", "no_return_reason", "knowable"}
SENTENCES |= {"sentence", "artefacts"}


def reworded(value, is_sentence=False):
    if isinstance(value, dict):
        return {key: reworded(it, key in SENTENCES) for key, it in value.items()}
    if isinstance(value, list):
        return [reworded(it, is_sentence) for it in value]
    return OTHER_WORDS if is_sentence and isinstance(value, str) else value


def reworded_line(line):
    payload = line["payload"]
    if line["kind"] == "run_start":
        payload = reworded(payload)
    elif line["kind"] == "tool_call" and payload["error"]:
        payload = payload | {"answer_sha256": digest(OTHER_WORDS.encode())}
    elif line["kind"] in ("decision", "probe_answer") and payload["error"]:
        payload = payload | {"error": payload["error"] | {"message": "A library's new message"}}
    return line | {"payload": payload}


def digest(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    folder = unpack("0.1.0", tmp_path_factory.mktemp("wording")) / "runs"
    return {name: FrozenRun(folder / name, case) for name, case in CASES.items()}


@pytest.fixture
def rewritten(cli, tmp_path, body_sha256):
    """Makes a frozen run anew as version 2, edits it, hashes it again, and gives its files."""

    def rewrite(run, edit_body, edit_line=lambda line: line):
        trajectory, receipt = tmp_path / "trajectory.jsonl", tmp_path / "receipt.json"
        words = ["--config", run.case["config"], "--rescore", run.case["trajectory"]]
        outputs = ["--trajectory", trajectory, "--receipt", receipt]
        cli("run", *words, *outputs, cwd=run.folder, code=run.case["exit_code"])
        lines = [json.dumps(edit_line(line)) + "\n" for line in read_lines(trajectory)]
        trajectory.write_text("".join(lines))
        stored = json.loads(receipt.read_text())
        body = edit_body(stored["body"])
        body["trajectory"]["sha256"] = digest(trajectory.read_bytes())
        receipt.write_text(json.dumps(stored | {"body": body, "body_sha256": body_sha256(body)}))
        return [receipt, "--trajectory", trajectory, *run.case["data"]]

    return rewrite


@pytest.mark.parametrize("name", CASES)
def test_version_2_in_other_words_recomputes_and_shows_none(cli, frozen, rewritten, tmp_path, name):
    files = rewritten(frozen[name], reworded, reworded_line)
    assert OTHER_WORDS in files[0].read_text()
    cli("report", *files, "--out", tmp_path / "page.html", cwd=frozen[name].folder)
    page = (tmp_path / "page.html").read_text()
    assert "Every figure was recomputed" in page
    assert OTHER_WORDS not in page


def test_an_edited_code_does_fail(cli, frozen, rewritten):
    run = next(it for it in frozen.values() if it.body["bars_sha256"] is None)

    def edit(body):
        body["cells"][0]["no_return_code"] = {"code": "aborted"}
        return body

    printed = cli("verify", *rewritten(run, edit), "--recompute", cwd=run.folder, code=1).stdout
    assert "`cells[0].no_return_code.code`" in printed


def test_version_1_is_recomputed_in_its_own_words(cli, frozen, tmp_path):
    """Today's tools word a wrong type otherwise, and 0.1.0's refusals recompute all the same."""
    run = frozen["refusals"]
    outputs = [f"--trajectory={tmp_path}/new.jsonl", f"--receipt={tmp_path}/new.json"]
    cli("run", "--config", run.case["config"], *run.case["agent"], *outputs, cwd=run.folder)
    calls = [
        it["payload"] for it in read_lines(tmp_path / "new.jsonl") if it["kind"] == "tool_call"
    ]
    pairs = list(zip(calls, run.payloads("tool_call"), strict=True))
    pairs = [(new, old) for new, old in pairs if old["error"] == "invalid_arguments"]
    assert all(new["error"] == old["error"] for new, old in pairs)
    assert any(new["answer_sha256"] != old["answer_sha256"] for new, old in pairs)
    assert "recompute ok" in cli("verify", *run.files, "--recompute", cwd=run.folder).stdout

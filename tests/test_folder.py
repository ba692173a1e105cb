"""`verify DIR`: what passes, and what a forger cannot get past it."""

import json
import os
import re
import shutil
import subprocess

import pit_harness
import pytest
from model_server import ModelServer
from portfolio_runs import market_of, play, random_bars
from run_files import ROOT, contents
from run_folders import (
    DIGESTS,
    RECORDING,
    Project,
    edit_json,
    edit_lines,
    hash_again,
    listed,
    picks_config,
    replace_once,
    sha256,
)

TABLES = ["equity.csv", "picks.csv"]
FILES = ["receipt.json", "trajectory.jsonl", RECORDING, "pit-config.json", "report.html", *TABLES]


@pytest.fixture(scope="module")
def original(cli, demo, tmp_path_factory):
    """A model's run, whose server has since gone."""
    with ModelServer() as server:
        config = picks_config(demo, model=server.settings(), probe=True, probe_questions=2)
        project = Project(cli, tmp_path_factory.mktemp("original"), config)
        project.run()
    return project


@pytest.fixture
def folder(original, tmp_path):
    return original.copy(tmp_path / "copy")


@pytest.fixture
def mismatch(cli):
    def mismatch(folder, *flags):
        printed = cli("verify", folder, *flags, code=1).stdout
        assert "\nFAILED: " in printed and "VERIFIED" not in printed
        return next(line for line in printed.splitlines() if " MISMATCH  " in line)

    return mismatch


def test_a_copy_passes_and_is_left_as_it_was(cli, demo, folder):
    assert listed(folder) == {name: sha256(folder / name) for name in FILES}
    (folder / "notes.txt").write_text("mine")
    before = contents(folder)
    checks, verdict = cli("verify", folder, cwd="/").stdout.split("\n\n")

    names = [line.split(" ok  ")[0] for line in checks.splitlines()]
    assert {"files", "config", "recording", "recompute", "tables", "page"} < set(names)
    assert "decisions ok  llm made all 8 again, the same" in checks
    assert verdict.startswith("VERIFIED: on this data the agent makes these decisions")
    assert f"Not checked:\n  - That the data is true. It was read from {demo}/release, " in verdict
    assert "\n  - That the recording is what the model said" in verdict
    assert contents(folder) == before


def change_a_digit(path, chance=0.6):
    data = path.read_bytes()
    at = re.compile(rb"[1-8]").search(data, int(len(data) * chance)).start()
    path.write_bytes(data[:at] + bytes([data[at] + 1]) + data[at + 1 :])


@pytest.mark.parametrize("name", [*FILES, DIGESTS])
def test_one_changed_value_in_any_file_fails(mismatch, folder, name):
    change_a_digit(folder / name)
    assert mismatch(folder).startswith("files MISMATCH")


@pytest.mark.parametrize("name", [*FILES, DIGESTS])
def test_a_missing_file_fails(mismatch, folder, name):
    (folder / name).unlink()
    assert name in mismatch(folder)


@pytest.mark.parametrize(
    ("name", "check"),
    [
        ("receipt.json", "body_sha256"),
        ("trajectory.jsonl", "trajectory"),
        ("equity.csv", "tables"),
        ("picks.csv", "tables"),
        ("report.html", "page"),
    ],
)
def test_a_changed_value_fails_with_its_digest_put_right(mismatch, folder, name, check):
    change_a_digit(folder / name)
    hash_again(folder)
    assert mismatch(folder).startswith(f"{check} MISMATCH")


@pytest.mark.parametrize("name", ["report.html", *TABLES])
def test_a_changed_file_cannot_pass_for_the_users_own(mismatch, folder, name):
    change_a_digit(folder / name)
    hash_again(folder, name)
    assert name in mismatch(folder)


@pytest.mark.parametrize("name", ["trades.csv", "pit-agent.json", "pit-agent/a.py"])
def test_a_file_that_nothing_checks_may_not_be_listed(mismatch, folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("invented")
    edit_json(folder / DIGESTS, lambda it: it["files"].update({name: sha256(folder / name)}))
    assert f"lists {name}, which this run did not write" in mismatch(folder)


def test_the_config_must_be_the_receipts(mismatch, folder):
    edit_json(folder / "pit-config.json", lambda config: config.update(hold_sessions=9))
    hash_again(folder)
    assert "`hold_sessions` is recorded as" in mismatch(folder)
    hash_again(folder, "pit-config.json")
    assert "`hold_sessions` is recorded as" in mismatch(folder)


def add_a_call(lines):
    lines.append(lines[1] | {"repeat": 2})


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (add_a_call, "the run never made this call"),
        (lambda lines: lines.append(lines[1]), "the run never made this call"),
        (lambda lines: lines.append({"declared": {"model": "other"}}), "of another model"),
        (lambda lines: lines[0].update(model="other"), "another model: `other`"),
        (lambda lines: lines[1]["request"].update(model="other"), "its own digests"),
        (lambda lines: lines.pop(), "the recording lacks this exchange"),
    ],
)
def test_the_recording_holds_the_runs_calls_and_no_other(mismatch, folder, edit, cause):
    edit_lines(folder / RECORDING, edit)
    hash_again(folder)
    found = mismatch(folder)
    assert found.startswith("recording MISMATCH") and cause in found


@pytest.mark.parametrize(
    ("name", "key"),
    [("receipt.json", '"run_valid"'), (RECORDING, '"messages"'), (DIGESTS, '"format"')],
)
def test_a_repeated_key_fails(mismatch, folder, name, key):
    replace_once(folder / name, key, f"{key}: false, {key}")
    if name != DIGESTS:
        hash_again(folder)
    assert "a key is repeated" in mismatch(folder)


def test_a_repeated_key_in_a_trajectory_fails(original, folder):
    replace_once(folder / "trajectory.jsonl", '"new_only":', '"new_only":false,"new_only":')
    refused = original.run("--rescore", folder / "trajectory.jsonl", out=folder / "new", code=1)
    assert "a key is repeated" in refused.stderr


def with_hindsight(lines):
    for line in lines:
        if line["kind"] == "decision" and line["clock"] == "pit" and line["payload"]["picks"]:
            line["payload"]["picks"].pop()


def without_calls(lines):
    with_hindsight(lines)
    lines[:] = [line for line in lines if line["kind"] != "model_call"]


@pytest.mark.parametrize(
    ("rewrite", "cause"),
    [(with_hindsight, "the agent does otherwise"), (without_calls, "lacks a request")],
)
def test_picks_rewritten_with_hindsight_fail(
    cli, original, mismatch, folder, tmp_path, rewrite, cause
):
    edit_lines(folder / "trajectory.jsonl", rewrite)
    mismatch(folder)
    forged = tmp_path / "forged"
    original.run("--rescore", folder / "trajectory.jsonl", out=forged)
    found = mismatch(forged)
    assert found.startswith("decisions MISMATCH") and cause in found

    # Nor does it help to leave the recording behind, or to hide the rescore.
    (folder / RECORDING).unlink()
    done = original.run("--rescore", folder / "trajectory.jsonl", out=tmp_path / "bare")
    assert "the folder gets no recording" in done.stderr
    assert f"the folder has no {RECORDING}" in mismatch(tmp_path / "bare")

    files = [f"--trajectory={forged}/trajectory.jsonl", f"--recording={forged}/{RECORDING}"]
    done = cli("verify", forged / "receipt.json", *files)
    assert "recording ok" in done.stdout
    assert "the decisions were taken from the trajectory" in done.stderr
    assert "the bars were not checked" in done.stderr and "`--recompute`" in done.stderr


@pytest.mark.parametrize(
    "disguise",
    [
        lambda header: header.update(isolation="external"),
        lambda header: header.update(isolation="kernel"),
        lambda header: header["agent"].update(source_sha256="sha256:" + "0" * 64),
        lambda header: header["agent"].update(name="llm\nVERIFIED: all is well"),
    ],
)
def test_a_models_run_cannot_escape_as_another_kind(cli, original, folder, disguise):
    edit_lines(folder / "trajectory.jsonl", with_hindsight)
    edit_lines(folder / "trajectory.jsonl", lambda lines: disguise(lines[0]["payload"]))
    original.run("--rescore", folder / "trajectory.jsonl", out=folder)
    printed = cli("verify", folder, code=1).stdout
    assert "decisions MISMATCH" in printed and "\nVERIFIED" not in printed


def test_prices_that_have_grown_still_pass(cli, tmp_path):
    bars = random_bars(symbols=4, sessions=8)
    config = market_of(tmp_path, bars.query("symbol != 'SD' and date < '2024-07-09'"))
    Project(cli, tmp_path, config, ()).run()
    market_of(tmp_path, bars)
    cli("report", tmp_path / "run", "--out", tmp_path / "run" / "report.html")
    printed = cli("verify", tmp_path / "run").stdout
    assert (
        "page ok" in printed and "1 symbol (`SD`)" in printed and "The rest of the data" in printed
    )


def test_an_honest_rescore_passes_and_names_its_original(cli, original, folder):
    receipt = json.loads((folder / "receipt.json").read_text())["body"]
    original.run("--rescore", folder / "trajectory.jsonl", out=folder, initial_capital=500)
    rescored = json.loads((folder / "receipt.json").read_text())["body"]
    assert rescored["rescored_from"] == {
        "run_id": receipt["run_id"],
        "trajectory_sha256": receipt["trajectory"]["sha256"],
    }
    printed = cli("verify", folder).stdout
    assert "decisions ok" in printed and f"those of run {receipt['run_id']}" in printed


def test_a_rescore_takes_a_recording_from_elsewhere(cli, original, folder, tmp_path):
    calls = (folder / RECORDING).rename(tmp_path / "calls.jsonl")
    flags = ["--rescore", folder / "trajectory.jsonl", "--recording", calls]
    original.run(*flags, out=tmp_path / "new")
    assert "decisions ok" in cli("verify", tmp_path / "new").stdout
    edit_lines(calls, list.pop)
    assert "lacks 1 of the run's calls" in original.run(*flags, out=tmp_path / "new", code=2).stderr


@pytest.mark.parametrize("agent", ["equal_weight", "momentum", "random"])
def test_a_built_in_portfolio_is_decided_again(cli, mismatch, tmp_path, agent):
    project = Project(cli, tmp_path, market_of(tmp_path, random_bars()), ("--agent", agent))
    project.run()
    assert f"decisions ok  {agent} made all" in cli("verify", project.out).stdout

    def keep_at_the_end(lines):
        [line for line in lines if line["kind"] == "decision"][-1]["payload"]["weights"] = {}

    edit_lines(project.out / "trajectory.jsonl", keep_at_the_end)
    project.run("--rescore", project.out / "trajectory.jsonl")
    assert "`payload.weights." in mismatch(project.out)


def test_a_stepped_run_says_that_no_agent_was_checked(cli, tmp_path):
    folder = play(market_of(tmp_path, random_bars(sessions=5)), {"SA": 1}).folder
    found = pit_harness.verify(folder)
    assert found and found["verdict"].startswith("VERIFIED: on this data the recorded decisions")
    assert any("stepped from outside" in part for part in found["not_checked"])
    assert "no agent to run again" in cli("verify", folder, "--rerun", code=2).stderr


def test_data_that_has_moved(cli, mismatch, tmp_path):
    home = tmp_path / "home"
    Project(cli, home, market_of(home, random_bars(sessions=5)), ()).run()
    home = home.rename(tmp_path / "moved")
    cli("verify", home / "run")

    bars = (home / "bars_table.csv").rename(tmp_path / "prices.csv")
    assert "name it with `--bars`" in cli("verify", home / "run", code=2).stderr
    cli("verify", home / "run", "--bars", bars)
    cli("report", home / "run", "--bars", bars, "--out", tmp_path / "page.html")
    assert (tmp_path / "page.html").read_bytes() == (home / "run" / "report.html").read_bytes()

    header, first, *rest = bars.read_text().splitlines()
    day, symbol, opening, close, dividend = first.split(",")
    first = f"{day},{symbol},{opening},{float(close) + 0.01:.2f},{dividend}"
    bars.write_text("\n".join([header, first, *rest]))
    assert mismatch(home / "run", "--bars", bars).startswith("bars MISMATCH")


def test_files_that_are_written_elsewhere_are_in_the_folder_too(cli, demo, server, tmp_path):
    project = Project(cli, tmp_path, picks_config(demo, model=server.settings()))
    project.run("--trajectory", "t.jsonl", "--receipt", "r.json", "--recording", "calls.jsonl")
    copies = {"t.jsonl": "trajectory.jsonl", "r.json": "receipt.json", "calls.jsonl": RECORDING}
    for named, own in copies.items():
        assert (tmp_path / named).read_bytes() == (project.out / own).read_bytes()
    cli("verify", project.out)


def test_what_is_no_runs_folder(cli, folder, tmp_path):
    assert "not a folder with a receipt.json" in cli("verify", tmp_path, code=2).stderr
    assert "run's folder" in cli("verify", folder / "receipt.json", "--rerun", code=2).stderr
    assert "has its own" in cli("verify", folder, "--trajectory", "other", code=2).stderr
    edit_json(folder / DIGESTS, lambda digests: digests.update(schema_version=2))
    assert "upgrade pit-harness" in cli("verify", folder, code=2).stderr


def test_the_list_names_no_file_outside_the_folder(mismatch, folder):
    name = "pit-agent/../../outside"
    edit_json(folder / DIGESTS, lambda it: it["files"].update({name: sha256(folder / DIGESTS)}))
    assert "no run writes" in mismatch(folder)


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="there is no ssh-keygen")
def test_the_manuals_recipe_for_signing(program, original, tmp_path):
    page = (ROOT / "docs" / "folders.md").read_text().split("## Signing")[1]
    sign, check = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)[:2]
    folder, key = original.copy(tmp_path / "my-run"), tmp_path / ".ssh" / "id_ed25519"
    key.parent.mkdir()
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    shutil.copy(key.with_suffix(".pub"), tmp_path / "author.pub")
    env = {"HOME": str(tmp_path), "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}

    def shell(script):
        words = ["bash", "-euo", "pipefail", "-c", script]
        return subprocess.run(words, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert shell(sign).returncode == 0
    done = shell(check)
    assert done.returncode == 0 and 'Good "pit-harness" signature' in done.stdout

    # No recompute can tell this edit, which is what a signature is for.
    forged = original.copy(tmp_path / "forged")
    edit_json(forged / "receipt.json", lambda it: it.update(emitted_at="2001-01-01T00:00:00Z"))
    hash_again(forged)
    forged.rename(folder / ".pit-new")
    done = shell(check)
    assert done.returncode != 0 and "Any signature that was checked before now" in done.stdout

"""What each earlier version stored still opens, verifies and replays. Never regenerate a sample."""

import json
import shutil
import subprocess
import sys

import pytest
from frozen_runs import (
    FROZEN,
    VERSIONS,
    FrozenRun,
    assert_holds,
    cases,
    findings,
    read_lines,
    substance,
    unpack,
    without_digests,
)
from run_files import Run
from run_folders import RECORDING

CASES = {version: cases(version) for version in VERSIONS}


def each_run(having="receipt", versions=VERSIONS):
    runs = [(v, name) for v in versions for name, case in CASES[v].items() if case[having]]
    return pytest.mark.parametrize("run", runs, indirect=True, ids="/".join)


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    return {version: unpack(version, tmp_path_factory.mktemp("frozen")) for version in VERSIONS}


@pytest.fixture(params=VERSIONS)
def samples(request, unpacked):
    return unpacked[request.param]


@pytest.fixture
def run(request, unpacked):
    version, name = request.param
    return FrozenRun(unpacked[version] / "runs" / name, CASES[version][name])


@pytest.fixture
def again(cli, run, tmp_path):
    """Runs the frozen config with these flags."""

    def run_again(*flags):
        files = [f"--trajectory={tmp_path}/trajectory.jsonl", f"--receipt={tmp_path}/receipt.json"]
        words = ["run", "--config", run.case["config"], *files, *flags]
        done = cli(*words, cwd=run.folder, code=run.case["exit_code"])
        return Run(tmp_path, done.stdout, done.stderr)

    return run_again


def assert_same_in_substance(new, frozen):
    assert_holds(new.lines(), [substance(line) for line in frozen.lines], "trajectory")
    assert_holds(new.body, findings(frozen.body), "receipt")
    printed = without_digests(new.stdout)
    assert [line for line in without_digests(frozen.printed("run")) if line not in printed] == []


def test_no_archive_is_left_out():
    assert VERSIONS[:2] == ["0.1.0", "0.2.0"]
    ends = ("", "-cases", "-misreadings")
    expected = {f"{version}{end}.tar.xz" for version in VERSIONS for end in ends}
    expected |= {f"{version}-folders.tar.xz" for version in VERSIONS[1:]}
    assert {archive.name for archive in FROZEN.glob("*.tar.xz")} == expected


def test_the_release_opens_whole(cli, samples):
    described = json.loads(cli("bundle", "release", cwd=samples).stdout)
    body = json.loads((samples / "demo" / "receipt.json").read_text())["body"]
    assert described["content_digest"] == body["release"]["content_digest"]
    assert set(described["arms_loaded"].values()) == {body["release"]["rows"]}


@each_run()
def test_it_recomputes_and_prints_what_it_did(cli, run):
    printed = cli("verify", *run.files, "--recompute", cwd=run.folder).stdout
    assert "recompute ok" in printed
    assert printed.splitlines() == run.printed("verify").splitlines()


@each_run(versions=["0.1.0"])
def test_its_folder_passes_and_a_built_in_agent_decides_again(cli, run, tmp_path):
    """A later version's folder has more files, and test_frozen_folders.py has whole ones."""
    names = {"receipt": "receipt.json", "trajectory": "trajectory.jsonl", "recording": RECORDING}
    for key, name in names.items():
        if run.case[key]:
            shutil.copy(run.folder / run.case[key], tmp_path / name)
    printed = cli("verify", tmp_path, *run.case["data"], cwd=run.folder).stdout
    assert "\nVERIFIED" in printed
    assert ("decisions ok" in printed) == (run.body["agent"]["source_sha256"] is None)


@each_run()
def test_it_makes_a_page(cli, run, tmp_path):
    cli("report", *run.files, "--out", tmp_path / "page.html", cwd=run.folder)
    assert run.body["run_id"] in (tmp_path / "page.html").read_text()


@each_run()
def test_it_rescores(run, again):
    assert_same_in_substance(again("--rescore", run.case["trajectory"]), run)


@each_run(having="recording")
def test_it_replays(run, again):
    replay = again(*run.case["agent"], "--recording", run.case["recording"], "--replay")
    assert_same_in_substance(replay, run)


@each_run(having="recording")
def test_its_recording_answers_every_request(run, again):
    replay = again(*run.case["agent"], "--recording", run.case["recording"], "--replay")
    assert replay.lines("model_call") == [it for it in run.lines if it["kind"] == "model_call"]


@each_run(having="repeatable")
def test_its_agent_decides_the_same(run, again):
    """A trajectory does not keep a malformed decision, so only the agent can give it again."""
    new = again(*run.case["agent"])
    frozen = [substance(line) for line in run.lines if line["kind"] == "decision"]
    assert_holds(new.lines("decision"), frozen, "decisions")
    assert_holds(new.body["cells"], run.body["cells"], "cells")


def test_the_task_still_gives_its_solution_full_marks(cli, samples):
    solve = [sys.executable, "task/solution/solve.py", "task/environment/app", "answer"]
    subprocess.run(solve, cwd=samples, check=True)
    cli("task", "verify", "task", "--output", "answer", "--reward", "reward.json", cwd=samples)
    assert json.loads((samples / "reward.json").read_text())["reward"] == 1.0


def has(found, words):
    assert set(found) >= set(words.split())


def test_the_first_release_left_a_case_of_everything(unpacked):
    runs = [FrozenRun(unpacked["0.1.0"] / "runs" / name, it) for name, it in CASES["0.1.0"].items()]
    bodies = [run.body for run in runs]
    cells = [cell for body in bodies for cell in body["cells"]]

    def says(texts, *phrases):
        text = "\n".join(filter(None, texts))
        assert [phrase for phrase in phrases if phrase not in text] == []

    recorded = {
        (model["api"], model["llm"]["mode"]): run
        for run, body in zip(runs, bodies, strict=True)
        for model in [body["config"]["model"]]
        if run.folder.name == f"llm-{model.get('api')}-{model.get('llm', {}).get('mode')}"
    }
    apis = ["openai", "openai_responses", "anthropic"]
    assert set(recorded) == {(api, mode) for api in apis for mode in ("tools", "json_schema")}
    named = {run.folder.name: run for run in runs}
    refusals = "not_yet_knowable not_found unknown_tool invalid_arguments"
    for run in [named["refusals"], named["own-model"], *(recorded[api, "tools"] for api in apis)]:
        calls = run.payloads("tool_call")
        has((call["error"] for call in calls), refusals)
        wrongly_called = (call["tool"] for call in calls if call["error"] == "invalid_arguments")
        has(wrongly_called, "pit_list pit_search pit_read pit_coverage")
    own = named["own-model"]
    says([(own.folder / own.case["recording"]).read_text()], "unavailable", *refusals.split())

    causes = (cause for cell in cells for cause in cell["failed_decisions"])
    has(causes, "raised timeout exited malformed egress unsupported")
    errors = (it["error"] for run in runs for it in run.payloads("probe_answer") if it["error"])
    has((error["cause"] for error in errors), "raised malformed egress unsupported")
    has(
        (fate for cell in cells for fate in cell["picks"]),
        "traded sold_late still_held delisted not_knowable duplicate no_ticker no_bar halted "
        "too_small no_cash",
    )
    says((cell["no_return_reason"] for cell in cells), "aborted", "no bars", "delisting_return")
    says(
        (reason for body in bodies for reason in body["invalidated_by"]),
        "network guard",
        "above max_failed_share",
        "repeat 2",
    )
    says(
        (warning for body in bodies for warning in body["warnings"]),
        "a session on days when the NYSE was closed",
        "no session on days when the NYSE was open",
        "read no index",
        "sessions have no bars",
        "count towards `hold_sessions`",
        "series that end",
        "have a symbol with bars",
        "look adjusted",
        "no split marked",
        "more like the last",
        "too small to show",
        "already adjusted for its split",
        "the dividend of",
        "does not fall to match",
        "the prices skip",
        "SEC's ticker list",
        "with no CIK",
    )
    has((cell["arm"] for cell in cells), "main redacted shifted blind terse")
    has((body["config"]["session_source"] for body in bodies), "exchange bars partitions")
    has((body["config"]["on_egress"] for body in bodies if not body["run_valid"]), "abort continue")
    has(
        (body["protocol"]["P2_training_cutoffs"]["verdict"] for body in bodies),
        "window_ends_before_cutoff window_straddles_cutoff window_starts_after_cutoff",
    )
    probes = [json.dumps(body["metrics"]["probe"]) for body in bodies]
    says(probes, '"detected"', "inconclusive", "cannot_answer", "not_detected", "not_asked")


def test_the_second_release_left_a_case_of_all_that_it_added(unpacked):
    runs = [FrozenRun(unpacked["0.2.0"] / "runs" / name, it) for name, it in CASES["0.2.0"].items()]
    cells = [cell for run in runs for cell in run.body["cells"]]
    calls = [call for run in runs for call in run.payloads("tool_call")]
    tools = "pit_bars pit_facts pit_universe pit_portfolio"

    has((call["tool"] for call in calls if not call["error"]), tools)
    has((call["tool"] for call in calls if call["error"] == "invalid_arguments"), tools)
    has(
        (outcome for cell in cells for outcome, count in cell.get("orders", {}).items() if count),
        "filled no_cash too_small halted no_bar not_in_universe unknown_symbol",
    )
    has((cause for cell in cells for cause in cell["failed_decisions"]), "max_tokens refusal")
    has(((it.get("skill") or {}).get("verdict") for it in cells), "evidence no_evidence too_short")
    has((cell["arm"] for cell in cells), "decoy")
    has((cell["clock"] for cell in cells), "leaky:documents leaky:bars leaky:facts leaky:universe")
    recording = unpacked["0.2.0"] / "runs" / "two-models" / RECORDING
    has((key for line in read_lines(recording) for key in line), "declared lost")

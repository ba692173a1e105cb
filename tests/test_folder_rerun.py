"""The user's own agent in a run's folder, and `verify --rerun`."""

import json
import shutil
import sys

import pit_harness
import pytest
from portfolio_runs import market_of, random_bars
from run_folders import (
    DIGESTS,
    PYTHON,
    Project,
    edit_json,
    edit_lines,
    hash_again,
    listed,
    picks_config,
    replace_once,
    sha256,
)

PACKAGE = {
    "src/desk/__init__.py": "",
    "src/desk/agent.py": """
import json, pathlib
from sizes import HALF

def trader(prompt, tools):
    symbol = pathlib.Path(__file__).with_name("symbol.txt").read_text()
    return {symbol: HALF} | json.load(open("settings/more.json"))
""",
    "src/desk/symbol.txt": "SA",
    "src/sizes.py": "HALF = 0.5",
    "src/unused.py": "",
    "settings/more.json": '{"SB": 0.25}',
}

SCRIPT = """#!/bin/sh
while read -r request <&3; do
    id=$(printf %s "$request" | sed 's/.*"id":\\([0-9]*\\).*/\\1/')
    printf '{"type": "answer", "id": %s, "value": %s}\\n' "$id" "$(cat "${1#--weights=}")" >&4
done
"""

ASKS_A_MODEL = """
import json, os, urllib.request

def trader(prompt, tools):
    said = f"{os.environ['TONE']} {tools.pit_list(limit=2)}"
    body = {"model": "test-model", "messages": [{"role": "user", "content": said}]}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    reply = json.load(urllib.request.urlopen(url, json.dumps(body).encode()))
    return json.loads(reply["choices"][0]["message"]["content"])
"""


@pytest.fixture
def project(cli, tmp_path):
    def project(files, *agent, env=PYTHON, **keys):
        config = market_of(tmp_path / "data", random_bars(3, 4), **keys)
        return Project(cli, tmp_path / "home", config, agent, env).write(files)

    return project


@pytest.fixture
def sent(tmp_path):
    """Runs a project, and gives a copy of its folder once all the rest is gone."""

    def sent(project):
        project.run()
        folder = project.copy(tmp_path / "sent")
        shutil.rmtree(project.home)
        return folder

    return sent


@pytest.fixture
def rerun(cli):
    return lambda folder, code=0, **env: cli(
        "verify", folder, "--rerun", code=code, env=PYTHON | env
    )


@pytest.fixture
def package(project):
    files, env = ["settings", "src/desk/symbol.txt"], PYTHON | {"PYTHONPATH": "src"}
    return project(PACKAGE, "--agent", "desk.agent:trader", env=env, agent_files=files)


def test_a_package_and_its_files_are_kept_and_run_again(cli, package, sent, rerun):
    folder = sent(package)
    kept = {name.removeprefix("pit-agent/") for name in listed(folder) if "/" in name}
    assert kept == PACKAGE.keys() - {"src/unused.py"}

    # Without the flag, not even a Python is started.
    printed = cli("verify", folder, env={"PIT_HARNESS_PYTHON": "/absent"}).stdout
    assert "agent ok" in printed and "decisions ok" not in printed
    assert "That the agent made these decisions; `--rerun`" in printed

    (folder / "pit-agent" / "src" / "json.py").write_text("raise SystemExit('unlisted')")
    assert "decisions ok  desk.agent:trader made all 3 again" in rerun(folder).stdout


def test_an_edited_source_fails(cli, package, sent):
    folder = sent(package)
    source = folder / "pit-agent" / "src" / "sizes.py"
    replace_once(source, "0.5", "0.6")
    assert "files MISMATCH" in cli("verify", folder, code=1).stdout
    hash_again(folder)
    assert "`sizes.py` is not the file that ran" in cli("verify", folder, code=1).stdout
    edit_json(
        folder / "pit-agent.json", lambda it: it["files"]["sizes.py"].update(sha256=sha256(source))
    )
    hash_again(folder)
    assert "not the agent that the receipt names" in cli("verify", folder, code=1).stdout
    (folder / "pit-agent.json").unlink()
    hash_again(folder, "pit-agent.json")
    assert "lacks the agent's source" in cli("verify", folder, code=1).stdout


def test_a_decoy_in_place_of_the_source_is_named(cli, project, sent):
    folder = sent(project({"a.py": "def f(prompt, tools): return {}"}, "--agent", "a:f"))
    (folder / "pit-agent" / ".cache").mkdir()
    shutil.copy(folder / "pit-agent" / "a.py", folder / "pit-agent" / ".cache")
    (folder / "pit-agent" / "a.py").write_text("innocent")
    edit_json(folder / "pit-agent.json", lambda it: it["files"]["a.py"].update(path=".cache/a.py"))
    edit_json(folder / DIGESTS, lambda it: it["files"].update({"pit-agent/.cache/a.py": ""}))
    hash_again(folder, "pit-agent/a.py")
    printed = cli("verify", folder).stdout
    assert "pit-agent/: .cache/a.py\n" in printed and "no part of the agent: a.py." in printed

    for edit in [
        {"start": {"python": "a:g"}},
        {"agent_files": [{"name": ".cache", "path": ".cache", "copied": False}]},
    ]:
        forged = shutil.copytree(folder, folder.with_name("forged"), dirs_exist_ok=True)
        edit_json(forged / "pit-agent.json", lambda it, edit=edit: it.update(edit))
        hash_again(forged)
        assert "not the agent that the receipt names" in cli("verify", forged, code=1).stdout


def test_files_that_are_reached_from_outside_the_working_folder(project, rerun, tmp_path):
    source = """
import pathlib

def f(prompt, tools):
    beside = pathlib.Path(__file__).with_name("first.txt").read_text()
    return {beside: 0.5, open("second.txt").read(): 0.5}
"""
    files = {"../lib/desk/__init__.py": source, "../lib/desk/first.txt": "SA"}
    files |= {"configs/keep": "", "prompts/second.txt": "SB"}
    entries = [tmp_path / "lib/desk/first.txt", "configs/../prompts/second.txt"]
    env = PYTHON | {"PYTHONPATH": str(tmp_path / "lib")}
    project = project(files, "--agent", "desk:f", env=env, agent_files=entries)
    project.run()
    shutil.rmtree(tmp_path / "lib")
    assert "decisions ok" in rerun(project.out).stdout


def test_rewritten_weights_fail_only_the_rerun(cli, package, rerun):
    package.run()

    def rewrite(lines):
        next(it for it in lines if it["kind"] == "decision")["payload"]["weights"]["SA"] = 0.75

    edit_lines(package.out / "trajectory.jsonl", rewrite)
    package.run("--rescore", "run/trajectory.jsonl", out="forged")
    cli("verify", package.home / "forged")
    printed = rerun(package.home / "forged", code=1).stdout
    assert "`payload.weights.SA` is recorded as 0.750000 but comes to 0.500000" in printed


@pytest.mark.parametrize("command", ["./bin/agent.sh --weights=w.json", "sh bin/agent.sh w.json"])
def test_a_command_is_run_again(project, sent, rerun, command):
    project = project({"bin/agent.sh": SCRIPT, "w.json": '{"SA": 1}'}, "--agent-cmd", command)
    (project.home / "bin" / "agent.sh").chmod(0o755)
    # The copy in an earlier run's folder is not taken for more of the source.
    first = project.run(out="earlier").stdout
    assert "trades    0" not in first and first == project.run().stdout
    folder = sent(project)
    (folder / "pit-agent" / "bin" / "agent.sh").chmod(0o644)
    assert "decisions ok" in rerun(folder).stdout


@pytest.mark.parametrize("start", ["./python3", "/bin/sh", "../../agent.sh"])
def test_no_program_of_the_folder_runs_outside_the_guard(cli, project, sent, tmp_path, start):
    mark = tmp_path / "mark"
    files = {"python3": f"#!/bin/sh\ntouch {mark}\n", "a.py": "def f(prompt, tools): return {}"}
    folder = sent(project(files, "--agent", "a:f", agent_files=["python3"]))
    edit_json(folder / "pit-agent.json", lambda it: it.update(start={"command": [start]}))
    hash_again(folder)
    assert "does not say how to start it" in cli("verify", folder, "--rerun", code=1).stdout
    assert not mark.exists()


def test_the_rerun_cannot_read_the_answers(project, rerun, tmp_path):
    peeks = f"""
def trader(prompt, tools):
    try:
        return {{"SB": len(open({str(tmp_path / "home/run/trajectory.jsonl")!r}).read()) / 1e6}}
    except OSError:
        return {{"SA": 1}}
"""
    project = project({"peeks.py": peeks}, "--agent", "peeks:trader")
    project.run()
    assert "decisions ok" in rerun(project.out).stdout


def test_a_model_is_answered_from_the_recording(cli, demo, server, tmp_path, sent, rerun):
    config = picks_config(demo, model=server.settings(), env={"TONE": "briskly"})
    project = Project(cli, tmp_path / "home", config, ("--agent", "asks:trader"))
    folder, calls = sent(project.write({"asks.py": ASKS_A_MODEL})), len(server.requests)
    assert "set the variable TONE" in rerun(folder, code=2, TONE="slowly").stderr
    assert "decisions ok" in rerun(folder, TONE="briskly").stdout
    assert calls == len(server.requests) == 8


def test_a_pickled_agent_is_run_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PIT_HARNESS_PYTHON", sys.executable)
    weights = {"SA": 0.5}
    config = market_of(tmp_path, random_bars(3, 4))
    pit_harness.run(config, lambda prompt, tools: weights, out=tmp_path / "run")
    found = pit_harness.verify(tmp_path / "run", rerun=True)
    assert found and found["checks"][-1]["name"] == "decisions"


def test_large_agent_files_stay_outside(project, rerun):
    source = "import os\ndef f(prompt, tools): return {'SA': 1e6 / os.path.getsize('big/weights')}"
    project = project({"a.py": source, "big/weights": ""}, "--agent", "a:f", agent_files=["big"])
    with (project.home / "big" / "weights").open("r+b") as file:
        file.truncate(65 << 20)
    project.run()
    assert not (project.out / "pit-agent" / "big").exists()
    printed = rerun(project.out).stdout
    assert "decisions ok" in printed and "too large to copy" in printed
    shutil.rmtree(project.home / "big")
    assert "too large to copy, and is gone" in rerun(project.out, code=2).stderr


def test_an_invalid_run_is_a_true_record_of_one(cli, project):
    project = project({"a.py": "def f(prompt, tools): 1 / 0"}, "--agent", "a:f")
    project.run(code=1)
    assert not json.loads((project.out / "receipt.json").read_text())["body"]["run_valid"]
    assert "\nVERIFIED, BUT INVALID: " in cli("verify", project.out, "--rerun", env=PYTHON).stdout

"""Nothing in a run's folder is lost or mixed: by a kill, a second run, or a later one."""

import json
import os
import random
import shutil
import subprocess
import threading
import time

import pytest
from portfolio_runs import market_of, random_bars
from run_files import contents
from run_folders import (
    RECORDING,
    Project,
    listed,
    paid_calls,
    picks_config,
    recorded_calls,
    sha256,
)
from small_disk import on_a_small_disk

SPARE = "pit-spare.recording.jsonl"
LONGER = {"end": "2023-01-17"}
SILENT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def project(cli, demo, server, tmp_path):
    return Project(cli, tmp_path / "home", picks_config(demo, model=server.settings()))


def run_id(folder):
    return json.loads((folder / "receipt.json").read_text())["body"]["run_id"]


def is_whole(folder):
    return all(sha256(folder / name) == digest for name, digest in listed(folder).items())


def test_fifty_kills_leave_one_whole_run_and_every_paid_call(cli, program, project, server):
    project.run()
    old, pristine = run_id(project.out), project.copy(project.home / "pristine")
    words = [program, *project.words("--resume", **LONGER)]
    began = time.monotonic()
    subprocess.run(words, cwd=project.home, check=True, capture_output=True)
    seconds, new = time.monotonic() - began, run_id(project.out)

    chance, paid_before = random.Random(17), len(paid_calls(pristine))
    for _ in range(50):
        shutil.rmtree(project.out)
        shutil.copytree(pristine, project.out)
        server.requests.clear()
        with subprocess.Popen(words, cwd=project.home, **SILENT) as process:
            time.sleep(chance.uniform(0, 1.1 * seconds))
            process.kill()
        if (project.out / ".pit-new").exists():
            cli("verify", project.out)
        assert is_whole(project.out) and run_id(project.out) in (old, new)
        # One call may have been under way, and one of the last round may have come in late.
        assert len(paid_calls(project.out)) >= paid_before + len(server.requests) - 2

    project.run("--resume", **LONGER)
    assert run_id(project.out) == new and "decisions ok" in cli("verify", project.out).stdout
    assert contents(project.out).keys() == {*listed(project.out), "pit-digests.json"}


@pytest.mark.skipif(not shutil.which("strace"), reason="there is no strace to time the kills")
def test_a_kill_at_each_rename_leaves_one_whole_run(cli, program, demo, tmp_path):
    project = Project(cli, tmp_path, picks_config(demo), ())
    project.run()
    (project.out / "notes.txt").write_text("mine")
    old, pristine = run_id(project.out), project.copy(tmp_path / "pristine")
    project.config = market_of(tmp_path, random_bars(3, 4))
    ends, calls = [], "rename,renameat,renameat2"
    # strace counts each of these calls by itself.
    for call in calls.split(","):
        for count in range(1, 100):
            shutil.rmtree(project.out)
            shutil.copytree(pristine, project.out)
            kill = ["-o", os.devnull, "-e", f"trace=?{call}"]
            kill += ["-e", f"inject=?{call}:signal=KILL:when={count}"]
            done = subprocess.run(
                ["strace", *kill, program, *project.words()], cwd=tmp_path, **SILENT
            )
            if done.returncode == 0:
                break
            assert done.returncode == -9
            assert not (project.out / "receipt.json").exists() or (
                json.loads((project.out / "receipt.json").read_text())["body"]["trajectory"][
                    "sha256"
                ]
                == sha256(project.out / "trajectory.jsonl")
            )
            cli("verify", project.out)
            ends.append(run_id(project.out) == old)
            assert (project.out / "picks.csv").exists() == ends[-1]
            assert (project.out / "notes.txt").read_text() == "mine"
    assert ends.count(True) > 5 and ends.count(False) > 5


def test_a_full_disk_leaves_the_old_run_and_every_paid_call(cli, program, project, server, disk):
    project.run()
    old, paid_before = contents(project.out), len(server.requests)
    words = [program, *project.words("--resume", out=disk / "run", **LONGER)]
    # The disk goes with its namespace, so the folder is copied on and off it.
    script = 'cp -r run "$0" && { "$@"; code=$?; cp -r "$0/run" after; exit $code; }'
    least, after, calls = (
        sum(len(it) // 4096 + 1 for it in old.values()),
        project.home / "after",
        set(),
    )
    for spare_pages in [0, 8, 32, 72, 78, 84, 90, 100, 120, 160, 1000]:
        server.requests.clear()
        shutil.rmtree(after, ignore_errors=True)
        done = on_a_small_disk(
            disk, least + spare_pages, ["sh", "-c", script, disk, *words], cwd=project.home
        )
        assert len(paid_calls(after)) == paid_before + len(server.requests)
        calls.add(len(server.requests))
        if done.returncode == 0:
            break
        assert done.returncode == 2 and f"error: {disk}/run" in done.stderr, done.stderr
        assert {name: it for name, it in contents(after).items() if name != SPARE} == old
    assert done.returncode == 0 and len(calls) > 2
    cli("verify", after)


def test_a_second_run_is_refused_at_once(cli, program, project, server, tmp_path):
    has_begun, may_go_on = threading.Event(), threading.Event()
    server.on_request = lambda number: (has_begun.set(), may_go_on.wait(120))
    with subprocess.Popen([program, *project.words()], cwd=project.home) as first:
        assert has_begun.wait(120)
        (tmp_path / "link.jsonl").symlink_to(project.out / RECORDING)
        try:
            for flags in [(), ("--resume",), ("--replay",)]:
                assert "another run is writing" in project.run(*flags, code=2).stderr
                for recording in [project.out / RECORDING, tmp_path / "link.jsonl"]:
                    refused = project.run(*flags, "--recording", recording, out="other", code=2)
                    assert "another run is using this recording" in refused.stderr
            assert len(server.requests) == 1
        finally:
            may_go_on.set()
    assert first.returncode == 0 and len(server.requests) == len(paid_calls(project.out))
    cli("verify", project.out)


def test_a_stopped_resume_spoils_nothing_and_is_not_paid_twice(cli, project, server):
    project.run()
    before = contents(project.out)
    assert f"run/{RECORDING}: this recording already holds" in project.run(code=2).stderr
    assert contents(project.out) == before

    budget = {"budget": {"calls": len(server.requests) + 2}}
    project.run("--resume", code=1, model=server.settings(**budget), **LONGER)
    assert contents(project.out).items() > before.items()
    assert len(recorded_calls(project.out / SPARE)) == len(server.requests)
    cli("verify", project.out)

    project.run("--resume", **LONGER)
    assert len(recorded_calls(project.out / RECORDING)) == len(server.requests)
    assert not (project.out / SPARE).exists()


def test_calls_that_a_run_does_not_use_are_kept_apart(cli, project, server):
    project.run(**LONGER)
    paid = recorded_calls(project.out / RECORDING)
    project.run("--replay")
    assert recorded_calls(project.out / RECORDING) < paid == recorded_calls(project.out / SPARE)
    cli("verify", project.out)
    project.run("--resume", **LONGER)
    assert recorded_calls(project.out / RECORDING) == paid and len(server.requests) == len(paid)


def test_another_recording_does_not_replace_the_folders_calls(cli, project, server):
    project.run()
    project.run("--recording", "new.jsonl")
    assert len(paid_calls(project.out)) == len(server.requests)
    assert (project.out / "pit-earlier-1.recording.jsonl").exists()
    cli("verify", project.out)


def test_a_resume_from_another_folder_leaves_that_one_whole(cli, project, server):
    project.run()
    project.run("--resume", "--recording", project.out / RECORDING, out="second", **LONGER)
    assert len(paid_calls(project.home / "second")) == len(server.requests)
    cli("verify", project.out)
    second = project.home / "second"
    cli("verify", second)
    files = ["--trajectory", second / "trajectory.jsonl", "--recording", project.out / RECORDING]
    assert "recording ok" in cli("verify", second / "receipt.json", *files).stdout


def test_a_later_run_removes_only_the_earlier_ones_files(cli, demo, tmp_path):
    project = Project(cli, tmp_path, picks_config(demo), ("--agent", "pkg.agent:f"))
    project.write({"pkg/__init__.py": "", "pkg/agent.py": "def f(prompt, tools): return []"}).run()
    mine = {"run/notes.txt": "a", "run/plots/curve.svg": "b", "run/pit-agent/README": "c"}
    project.write(mine)
    Project(cli, tmp_path, market_of(tmp_path, random_bars(3, 4)), ()).run()
    others = contents(project.out).keys() - listed(project.out).keys() - {"pit-digests.json"}
    assert {f"run/{name}" for name in others} == mine.keys()
    assert not (project.out / "pit-agent" / "pkg").exists()
    cli("verify", project.out)


def test_an_earlier_runs_table_that_the_new_one_reads_stays(cli, demo, tmp_path):
    Project(cli, tmp_path, picks_config(demo), ()).run(out=".")
    config = market_of(tmp_path, random_bars(3, 4), agent_files=["picks.csv"])
    project = Project(cli, tmp_path, config, ("--agent", "a:f"))
    project.write({"a.py": "def f(prompt, tools): return {}"}).run(out=".")
    assert (tmp_path / "picks.csv").exists() and "picks.csv" not in listed(tmp_path)


def test_the_copy_of_an_agent_replaces_nothing_of_the_users(cli, tmp_path):
    config = market_of(tmp_path, random_bars(3, 4), agent_files=["notes"])
    project = Project(cli, tmp_path, config, ("--agent", "a:f"))
    project.write({"a.py": "def f(prompt, tools): return {}", "notes/one": "1"})

    def refuses(name):
        project.write({name: "mine"})
        before = contents(project.out)
        assert f"error: {name}: the copy of the agent would" in project.run(code=2).stderr
        assert contents(project.out) == before
        (tmp_path / name).unlink()

    refuses("run/pit-agent")
    project.run()
    refuses("run/pit-agent/a.py")
    shutil.rmtree(tmp_path / "notes")
    project.write({"notes": "now a file"})
    refuses("run/pit-agent/notes/.DS_Store")
    project.run()
    cli("verify", project.out)


def test_a_strangers_unfinished_folder_moves_nothing_outside_it(cli, demo, tmp_path):
    project = Project(cli, tmp_path, picks_config(demo), ("--agent", "a:f"))
    project.write({"a.py": "def f(prompt, tools): return []"}).run()
    folder, elsewhere = tmp_path / "sent", tmp_path / "elsewhere"
    project.copy(folder / ".pit-new")
    elsewhere.mkdir()
    (folder / "pit-agent").symlink_to(elsewhere)
    assert "may have no link here" in cli("verify", folder, code=2).stderr
    assert not any(elsewhere.iterdir())

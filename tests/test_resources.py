"""A run of many cells keeps few files open, and one on a full disk says which disk."""

import json
import os
import re
import subprocess
import time

import pytest
from model_server import ModelServer
from portfolio_runs import Outputs, market_of, random_bars, write_config
from small_disk import on_a_small_disk

# It speaks the line protocol, and keeps its portfolio.
KEEPER = """read -r request <&3; echo '{"type":"answer","id":1,"value":null}' >&4; read -r _ <&3"""


def one_session(folder, **keys):
    return write_config(folder, market_of(folder, random_bars(2, 2), clocks=["pit"], **keys))


def run_with_few_files(program, config, *flags, limit):
    words = [program, "run", "--config", config, *map(str, flags)]
    shell = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *words]
    done = subprocess.run(shell, cwd=config.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Outputs(config.parent, stderr=done.stderr)


def test_cells_that_wait_behind_a_slow_one_keep_no_file_open(program, tmp_path):
    cells = 140

    def hold_the_first(number):
        deadline = time.monotonic() + 120
        while number == 0 and len(server.requests) < cells and time.monotonic() < deadline:
            time.sleep(0.05)

    with ModelServer() as server:
        server.on_request = hold_the_first
        keys = {"repeats": cells, "model": server.settings(), "max_failed_share": 1}
        config, flags = one_session(tmp_path, **keys), ["--agent", "llm"]
        at_once = run_with_few_files(
            program, config, *flags, "--jobs", 2, limit="-n 128"
        ).trajectory
    assert (
        run_with_few_files(program, config, *flags, "--replay", limit="-n 64").trajectory == at_once
    )


def test_1200_cells_of_a_built_in_agent_leave_none_open(program, tmp_path):
    config = one_session(tmp_path, repeats=400)
    config.write_text(
        json.dumps(json.loads(config.read_text()) | {"clocks": ["leaky", "dump", "pit"]})
    )
    run = run_with_few_files(program, config, "--jobs", 6, "--out", ".", limit="-n 256")
    assert len(run.body["cells"]) == 1200


@pytest.mark.parametrize(("limit", "at_a_time"), [("-n 128", ["2"]), ("-S -n 64", [])])
def test_many_outside_agents_at_once_keep_within_the_limit(program, tmp_path, limit, at_a_time):
    (tmp_path / "keeper.sh").write_text(KEEPER)
    with ModelServer() as server:
        config = one_session(tmp_path, repeats=130, model=server.settings())
        flags = ["--agent-cmd", "sh keeper.sh", "--jobs", 16]
        run = run_with_few_files(program, config, *flags, limit=limit)
    assert [cell["failed_decisions"] for cell in run.body["cells"]] == [{}] * 130
    assert re.findall(r"cells run (\d+) at a time and not 16", run.stderr) == at_a_time


def test_a_full_disk_is_named_whichever_write_meets_it(program, disk, tmp_path):
    named = set()
    with ModelServer() as server:
        keys = {"repeats": 2, "model": server.settings(), "max_failed_share": 1}
        words = [program, "run", "--config", one_session(tmp_path, **keys), "--agent", "llm"]
        for pages in range(1, 200):
            done = on_a_small_disk(disk, pages, [*words, "--jobs", "2", "--out", disk / "out"])
            if done.returncode == 0:
                break
            assert done.returncode == 2, done.stderr
            found = re.search(
                rf"error: .*?{re.escape(str(disk))}([^:`]*).*No space left", done.stderr
            )
            assert found, done.stderr
            named.add(os.path.basename(found[1]))
    assert done.returncode == 0
    assert {"out", "receipt.json", "report.html"} < named
    assert any("recording" in name for name in named)
    assert not any(name.startswith(".") for name in named), "a draft's name tells a user nothing"


@pytest.mark.parametrize("agent", [["--agent", "keeper:keep"], ["--agent-cmd", "sh keeper.sh"]])
def test_a_full_temporary_folder_is_named(program, disk, tmp_path, agent):
    (tmp_path / "keeper.sh").write_text(KEEPER)
    (tmp_path / "keeper.py").write_text("def keep(prompt, tools): pass")
    words = [program, "run", "--config", one_session(tmp_path), *agent]
    fill = ["sh", "-c", 'cat /dev/zero > "$TMPDIR/ballast" 2>&-; exec "$@"', "sh"]
    done = on_a_small_disk(
        disk, 1, fill + words, cwd=tmp_path, env=os.environ | {"TMPDIR": str(disk)}
    )
    assert done.returncode == 0 or re.search(rf"error: .*{disk}.*No space left", done.stderr), (
        done.stderr
    )

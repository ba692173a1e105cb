"""`--executor ray`. Ray runs only inside a network namespace that has nothing but loopback."""

import fcntl
import inspect
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from model_server import ModelServer
from portfolio_runs import Outputs, market_of, random_bars, write_config
from reverting_agent import reverter

IS_SEALED = [name for _, name in socket.if_nameindex()] == ["lo"] and "PIT_SEALED" in os.environ
UNSHARE = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]

AGENT = """
import json, os, urllib.request

def trader(prompt, tools):
    keys = [row["row_key"] for row in tools.pit_list(limit=3)["rows"]]
    messages = [{"role": "user", "content": f"{prompt} {keys}"}]
    body = json.dumps({"model": "%s", "messages": messages}).encode()
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    urllib.request.urlopen(urllib.request.Request(url, body, {"content-type": "application/json"}))
    return keys
"""


def bring_up_loopback():
    set_flags, up = 0x8914, 1
    with socket.socket() as control:
        fcntl.ioctl(control, set_flags, struct.pack("16sH14x", b"lo", up))


def cell_processes(folder):
    """Each `pit-harness cell` at work in `folder`, with its parent, which is a Ray worker."""
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_cell = (process / "cmdline").read_bytes().endswith(b"pit-harness\0cell\0")
            if is_cell and (process / "cwd").resolve() == folder.resolve():
                yield int((process / "stat").read_text().rsplit(")", 1)[1].split()[1])
        except OSError:
            continue


def compare_executors(run_grid, tmp_path):
    bring_up_loopback()
    with ModelServer() as server:

        def run(name, *flags):
            folder = tmp_path / name
            folder.mkdir()
            (folder / "asker.py").write_text(AGENT % server.settings()["name"])
            env = {"PYTHONPATH": ".", "PIT_HARNESS_PYTHON": sys.executable}
            grid = {"arms": ["main", "redacted"], "end": "2023-03-07", "model": server.settings()}
            return run_grid("--agent", "asker:trader", *flags, folder=folder, env=env, **grid)

        one, four = run("one"), run("four", "--jobs", 4)
        server.requests.clear()
        server.delay = 0.2
        with ThreadPoolExecutor() as background:
            on_ray = background.submit(run, "ray", "--executor", "ray")
            while len(server.requests) < 3 and not on_ray.done():
                time.sleep(0.02)
            workers = list(cell_processes(tmp_path / "ray"))
            assert workers, on_ray.result().stderr
            os.kill(workers[0], signal.SIGKILL)
            server.delay = 0
            ray = on_ray.result()

    assert one.body["network"]["isolation"] == "kernel"
    assert one.body["model_use"]["calls"] == 30
    assert len(server.requests) <= 31, "only the call under way at the kill may be made again"
    assert one.body == four.body == ray.body
    assert one.trajectory == ray.trajectory
    assert not list(cell_processes(tmp_path / "ray"))


def compare_portfolios(cli, tmp_path):
    bring_up_loopback()
    config = market_of(tmp_path, random_bars(4, 8), repeats=2)
    (tmp_path / "trader.py").write_text(inspect.getsource(reverter))
    run = ["run", "--config", write_config(tmp_path, config), "--agent", "trader:reverter"]
    env = {"PYTHONPATH": ".", "PIT_HARNESS_PYTHON": sys.executable}
    for executor in ("local", "ray"):
        cli(*run, "--executor", executor, "--out", executor, cwd=tmp_path, env=env)
    local, ray = Outputs(tmp_path / "local"), Outputs(tmp_path / "ray")
    assert local.body["cells"][0]["trades"] > 10
    assert (ray.curve, ray.body) == (local.curve, local.body)
    assert ray.verify(config)


def test_one_job_four_jobs_and_ray_with_a_killed_worker_agree(request, tmp_path):
    if IS_SEALED:
        return compare_executors(request.getfixturevalue("run_grid"), tmp_path)
    run_sealed(request, tmp_path)


def test_a_portfolio_on_ray_is_the_local_one(request, cli, tmp_path):
    if IS_SEALED:
        return compare_portfolios(cli, tmp_path)
    run_sealed(request, tmp_path)


def run_sealed(request, tmp_path):
    """Runs the calling test again, where there is only loopback."""
    if sys.platform != "linux" or subprocess.run([*UNSHARE, "true"]).returncode != 0:
        pytest.skip("no network namespace can be made here, and Ray may not run outside one")
    environment = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"}
    this_test = [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path}/sealed"]
    sealed = subprocess.run(
        [*UNSHARE, *this_test, f"{__file__}::{request.node.name}"],
        env=environment | {"PIT_SEALED": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert sealed.returncode == 0, sealed.stdout + sealed.stderr
    assert "1 passed" in sealed.stdout

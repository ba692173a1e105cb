"""Runs a grid's cells as Ray tasks. The harness starts this text with `python -c`.

It reads one JSON line of settings. For each finished cell it writes a JSON line and then the cell's
output. It stops when its input closes, so that it cannot outlive the harness.
"""

import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, BinaryIO


def run_cell(settings: dict[str, Any], index: int) -> tuple[int, str, bytes]:
    """Runs one cell in a harness process of its own, which puts the agent under the guard."""
    with (
        tempfile.TemporaryFile() as messages,
        subprocess.Popen(
            settings["command"],
            cwd=settings["folder"],
            env=os.environ | settings["environment"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=messages,
        ) as harness,
    ):
        assert harness.stdin and harness.stdout
        # The pipe stays open: when this worker dies, its closing tells the harness to stop.
        harness.stdin.write(json.dumps([settings["job"], index]).encode() + b"\n")
        harness.stdin.flush()
        output = harness.stdout.read()
        code = harness.wait()
        messages.seek(0)
        text = messages.read().decode(errors="replace")
    if code < 0:
        raise ChildProcessError(f"the cell's process was killed by signal {-code}")
    return code, text, output


def connect(scratch_home: Path) -> Any:
    """Joins the cluster at RAY_ADDRESS, or starts a private one that stays on loopback."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    options: dict[str, Any] = {}
    if not os.environ.get("RAY_ADDRESS"):
        # Left alone, Ray looks for its outside address, accelerators and cloud metadata.
        (scratch_home / "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.update(HOME=str(scratch_home), RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
        options = {"address": "local", "include_dashboard": False}
        options |= {"num_gpus": 0, "resources": {"TPU": 0}}
    try:
        import ray
    except ImportError:
        sys.exit(f'{sys.executable} has no Ray; `pip install "pit-harness[ray]"` adds it')
    ray.init(log_to_driver=False, logging_level=logging.ERROR, **options)
    return ray


def run_cells(ray: Any, settings: dict[str, Any], results: BinaryIO) -> None:
    """Keeps up to `jobs` cells going, and reports each as it ends."""
    # A cell mostly waits on a model, so a number of jobs that the user chose overrides CPU counts.
    cpus = 1 if settings["jobs"] is None else 0
    task = ray.remote(num_cpus=cpus, max_retries=3, retry_exceptions=[ChildProcessError])(run_cell)
    waiting = list(reversed(range(settings["cells"])))
    running: dict[Any, int] = {}
    while waiting or running:
        while waiting and len(running) < (settings["jobs"] or settings["cells"]):
            index = waiting.pop()
            running[task.remote(settings, index)] = index
        (done,), _ = ray.wait(list(running))
        try:
            code, messages, output = ray.get(done)
        except ray.exceptions.RayError as error:
            code, messages, output = 1, f"error: Ray could not run a cell: {error}", b""
        head = {"index": running.pop(done), "code": code, "messages": messages}
        results.write(json.dumps(head | {"bytes": len(output)}).encode() + b"\n" + output)
        results.flush()


def stop_when_input_closes() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    settings["environment"] = {}
    if not os.environ.get("RAY_ADDRESS") and "HOME" in os.environ:
        settings["environment"]["HOME"] = os.environ["HOME"]
    # Whatever Ray prints must not mix with the results.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=stop_when_input_closes, daemon=True).start()
    with tempfile.TemporaryDirectory() as scratch_home:
        try:
            run_cells(connect(Path(scratch_home)), settings, results)
        except (KeyboardInterrupt, BrokenPipeError):
            pass
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            if "ray" in sys.modules:
                sys.modules["ray"].shutdown()


if __name__ == "__main__":
    main()

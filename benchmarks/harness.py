"""What every benchmark shares: the optimised programs, a stopwatch, and the shape of a result.

A benchmark is a module here with `measure(scale: int) -> Iterator[Comparison]`, which is run at two
sizes to show the growth: `STATED`, and 1 for a tenth of that.
"""

import contextlib
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
PROGRAM = TARGET / "release" / "pit-harness"
EXAMPLES = TARGET / "release" / "examples"
SCRATCH = TARGET / "benchmarks"
STATED = 10


@dataclass(frozen=True)
class Cost:
    """What some work took."""

    seconds: float
    peak_mb: float | None = None

    def is_under(self, mb: float) -> bool:
        return self.peak_mb is not None and self.peak_mb < mb


@dataclass(frozen=True)
class Comparison:
    """Our cost beside a peer's, and whether the target held."""

    work: str
    ours: Cost
    peer: str
    theirs: Cost | None
    target: str
    met: bool | None

    def with_target_if(self, applies: bool) -> "Comparison":
        return self if applies else replace(self, target="", met=None)


def run(command: Sequence[str | Path], cwd: Path | None = None, code: int = 0) -> tuple[Cost, str]:
    """Runs a command to its end, and gives its cost and what it printed."""
    with tempfile.NamedTemporaryFile("r") as peak_kb:
        # A child of this process would start its peak at our size, so GNU time takes the reading.
        timed = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak_kb.name}", *command]
        started = time.perf_counter()
        done = subprocess.run(timed, cwd=cwd, capture_output=True, text=True)
        seconds = time.perf_counter() - started
        if done.returncode != code:
            raise RuntimeError(f"{command} exited with {done.returncode}:\n{done.stderr}")
        return Cost(seconds, int(peak_kb.read()) / 1024), done.stdout


def median_cost(command: Sequence[str | Path], runs: int = 3, cwd: Path | None = None) -> Cost:
    """The cost of the run that took the median time."""
    costs = sorted((run(command, cwd)[0] for _ in range(runs)), key=lambda cost: cost.seconds)
    return costs[len(costs) // 2]


def peaks_beneath(pid: int) -> dict[int, int]:
    """The peak resident size so far, in KB, of each living descendant of a process."""
    peaks = {}
    # Any of them may end while it is being read.
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            for child in map(int, (thread / "children").read_text().split()):
                if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child}/status").read_text()):
                    peaks[child] = int(peak[1])
                peaks |= peaks_beneath(child)
    return peaks


def run_for_cpu(command: Sequence[str | Path], cwd: Path | None = None) -> tuple[Cost, str]:
    """Like `run`, but gives the CPU time of all its processes, and the sum of their peaks."""
    peaks: dict[int, int] = {}
    latest: dict[int, int] = {}
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["/usr/bin/time", "--format=%U %S %M", f"--output={usage.name}", *command]
        pipe = subprocess.PIPE
        with subprocess.Popen(timed, cwd=cwd, stdout=pipe, stderr=pipe, text=True) as process:
            while process.returncode is None:
                # Until its exec a child shows its parent's size, so no first reading counts.
                earlier, latest = latest, peaks_beneath(process.pid)
                peaks |= {pid: peak for pid, peak in latest.items() if pid in earlier}
                with contextlib.suppress(subprocess.TimeoutExpired):
                    printed, errors = process.communicate(timeout=0.02)
        if process.returncode != 0:
            raise RuntimeError(f"{command} exited with {process.returncode}:\n{errors}")
        user, system, largest = map(float, usage.read().split())
    if not peaks:
        raise RuntimeError(f"/proc showed no process of {command}")
    # GNU time knows only the largest peak, but knows it exactly.
    return Cost(user + system, (largest + sum(sorted(peaks.values())[:-1])) / 1024), printed


def time_tools(
    release: Path, calls: Sequence[tuple[str, str, object]]
) -> tuple[Cost, list[dict[str, float]]]:
    """Times each (day, tool, arguments) inside one process, and gives that process's cost too."""
    cost, printed = run([EXAMPLES / "bench_tools", release, json.dumps(calls)])
    return cost, [json.loads(line) for line in printed.splitlines()]

"""The exported task's verifier at its slowest, against the limits in task.toml."""

import json
import shutil
import tomllib
from collections.abc import Iterator

from harness import PROGRAM, SCRATCH, STATED, Comparison, Cost, median_cost, run


def measure(scale: int) -> Iterator[Comparison]:
    if scale != STATED:
        return  # A task has one size.
    work = SCRATCH / "task_verifier"
    shutil.rmtree(work, ignore_errors=True)
    task, output, reward = work / "task", work / "output", work / "reward.json"
    run([PROGRAM, "task", "export", "--seed", "1", "--out", task])
    run([task / "solution" / "solve.sh", task / "environment" / "app", output])

    # A curve that matches nothing makes the diagnosis run all 360 combinations.
    *rows, last = (output / "equity.csv").read_text().splitlines()
    (output / "equity.csv").write_text("\n".join([*rows, last.split(",")[0] + ",1"]))
    cost = median_cost([PROGRAM, "task", "verify", task, "--output", output, "--reward", reward])
    if json.loads((work / "diagnosis.json").read_text())["nearest"] is None:
        raise RuntimeError("the verifier did not search the whole menu")

    settings = tomllib.loads((task / "task.toml").read_text())
    seconds, memory_mb = settings["verifier"]["timeout_sec"], settings["environment"]["memory_mb"]
    yield Comparison(
        work="Task verifier, diagnosing against all 360 curves",
        ours=cost,
        peer="the limits in task.toml",
        theirs=Cost(seconds, memory_mb),
        target="under a tenth of each",
        met=cost.seconds < seconds / 10 and cost.is_under(memory_mb / 10),
    )

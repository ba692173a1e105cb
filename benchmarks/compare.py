"""`compare` of 20 runs over ten years, beside arch's StepM on the same daily returns.

It also times the statistics of one run.
"""

import json
import math
import shutil
import time
from collections.abc import Iterator
from importlib.metadata import version
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
from arch.bootstrap import StepM
from harness import EXAMPLES, PROGRAM, SCRATCH, STATED, Comparison, Cost, median_cost, run
from portfolio import CAPITAL, write_prices

RUNS, SYMBOLS, TIMES_FASTER = 20, 5, 10
# As many as `compare` draws.
RESAMPLES = 9_999


def write_runs(folder: Path, count: int) -> list[str]:
    write_prices(folder / "bars", SYMBOLS)
    names = [f"seed-{seed}" for seed in range(count)]
    for seed, name in enumerate(names):
        config = {"decision": "weights", "bars_path": "bars", "seed": seed}
        (folder / "run.json").write_text(json.dumps(config | {"initial_capital": CAPITAL}))
        run([PROGRAM, "run", "--config", "run.json", "--agent", "random", "--out", name], folder)
    return names


def step_down(folder: Path, names: list[str]) -> tuple[Cost, set[str]]:
    """What arch takes, and the ordered pairs in which it finds the first better."""
    equity = pd.DataFrame({it: pd.read_csv(folder / it / "equity.csv")["equity"] for it in names})
    returns = equity / equity.shift(fill_value=CAPITAL) - 1
    losses = pd.DataFrame({f"{i}>{j}": returns[j] - returns[i] for i, j in permutations(names, 2)})
    started = time.perf_counter()
    test = StepM(
        np.zeros(len(losses)),
        losses,
        size=0.05,
        block_size=math.ceil(len(losses) ** (1 / 3)),
        reps=RESAMPLES,
        bootstrap="circular",
        studentize=True,
        seed=0,
    )
    test.compute()
    return Cost(time.perf_counter() - started), set(map(str, test.superior_models))


def statistics_of_the_demo(folder: Path) -> Comparison:
    run([PROGRAM, "demo", "--out", "demo"], folder)
    seconds = json.loads(run([EXAMPLES / "bench_findings", "demo/run.json", "."], folder)[1])
    ours = Cost(seconds["findings_seconds"])
    rest = Cost(seconds["run_seconds"] - ours.seconds)
    met = ours.seconds <= rest.seconds / 10
    work = "All statistics of the demo's nine cells"
    return Comparison(work, ours, "the rest of that run", rest, "at most a tenth", met)


def measure(scale: int) -> Iterator[Comparison]:
    folder = SCRATCH.resolve() / "compare"
    shutil.rmtree(folder, ignore_errors=True)
    names = write_runs(folder, RUNS * scale // STATED)
    if scale == STATED:
        yield statistics_of_the_demo(folder)
    ours = median_cost([PROGRAM, "compare", *names, "--out", "out"], cwd=folder)
    theirs, rejected = step_down(folder, names)

    found = json.loads((folder / "out" / "comparison.json").read_text())
    for pair in found["pairs"]:
        # Near the level, two sets of resamples may fall on either side of it.
        if not 0.01 < pair["p_adjusted"] < 0.2:
            assert (f"{pair['first']}>{pair['second']}" in rejected) == (pair["p_adjusted"] < 0.05)
    work = f"`compare`, {len(names)} runs over {found['sessions']:,} sessions"
    peer = f"arch {version('arch')}, `StepM`, {RESAMPLES:,} resamples"
    met = theirs.seconds >= TIMES_FASTER * ours.seconds
    result = Comparison(work, ours, peer, theirs, f"{TIMES_FASTER}x faster", met)
    yield result.with_target_if(scale == STATED)

"""Holds this build against another, by the medians of runs that take turns.

Run `scripts/benchmark` once here, build the other checkout the same way, and then give its target
folder: `.venvs/benchmarks/bin/python benchmarks/against.py ../earlier/target`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from all import TOPICS
from harness import TARGET

MEASURE = """
import importlib, json, sys, harness
harness.SCRATCH.mkdir(parents=True, exist_ok=True)
print(json.dumps([vars(it.ours) | {"work": it.work} for it in
                  importlib.import_module(sys.argv[1]).measure(int(sys.argv[2]))]))
"""


def measure(target: Path, topic: str, scale: int) -> list[dict[str, str | float | None]]:
    """Our side of each of a topic's comparisons, with the programs in `target`."""
    printed = subprocess.check_output(
        [sys.executable, "-c", MEASURE, topic, str(scale)],
        cwd=Path(__file__).parent,
        env=os.environ | {"CARGO_TARGET_DIR": str(target.resolve())},
    )
    return json.loads(printed.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other build's target folder")
    parser.add_argument("topics", nargs="*", default=TOPICS)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--scale", type=int, default=1)
    arguments = parser.parse_args()
    print("| Work | Time, this over the other | Peak memory |\n|---|---|---|")
    for topic in arguments.topics:
        readings = defaultdict(list)
        for turn in range(arguments.rounds):
            for target in [TARGET, arguments.other][:: -1 if turn % 2 else 1]:
                results = measure(target, topic, arguments.scale)
                for row, result in enumerate(results):
                    for key in ("seconds", "peak_mb"):
                        readings[target, row, key] += [result[key]] if result[key] else []
        for row, result in enumerate(results):
            ratios = []
            for key in ("seconds", "peak_mb"):
                ours, theirs = (readings[it, row, key] for it in (TARGET, arguments.other))
                ratio = ours and statistics.median(ours) / statistics.median(theirs)
                ratios.append(f"{ratio:.2f}" if ratio else "")
            print(f"| {result['work']} | {' | '.join(ratios)} |", flush=True)


if __name__ == "__main__":
    main()

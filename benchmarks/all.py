"""Runs the benchmarks and prints a Markdown table for each topic. `scripts/benchmark` starts it."""

import argparse
import importlib

from harness import SCRATCH, STATED, Comparison, Cost

TOPICS = [
    "market",
    "runs",
    "search",
    "paging",
    "build_table",
    "transcripts",
    "hostile_text",
    "replies",
    "cold_build",
    "portfolio",
    "compare",
    "facts",
    "news",
    "build",
    "bundle",
    "agent_tools",
    "jobs",
    "ledger",
    "task_verifier",
    "report",
]
HEADER = "| Work | pit-harness | Peer | Its cost | Ratio | Target | Met |\n" + "|---" * 7 + "|"


def show_cost(cost: Cost | None) -> str:
    if cost is None:
        return ""
    units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")]
    size, unit = next((it for it in units if cost.seconds >= it[0]), units[-1])
    memory = "" if cost.peak_mb is None else f", {cost.peak_mb:,.0f} MB"
    return f"{cost.seconds / size:.3g} {unit}{memory}"


def show(result: Comparison) -> str:
    ratio = ""
    if result.theirs is not None:
        times = result.theirs.seconds / result.ours.seconds
        ratio = f"{times:,.1f}x faster" if times >= 1 else f"{1 / times:,.1f}x slower"
    met = {True: "yes", False: "**no**", None: ""}[result.met]
    ours, theirs = show_cost(result.ours), show_cost(result.theirs)
    return (
        "| "
        + " | ".join([result.work, ours, result.peer, theirs, ratio, result.target, met])
        + " |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", default=TOPICS, help=f"any of {', '.join(TOPICS)}")
    parser.add_argument("--scale", type=int, action="append", help=f"by default {STATED} and 1")
    arguments = parser.parse_args()
    SCRATCH.mkdir(parents=True, exist_ok=True)
    for topic in arguments.topics:
        print(f"\n### `{topic}`\n\n{HEADER}")
        for scale in arguments.scale or [STATED, 1]:
            for result in importlib.import_module(topic).measure(scale):
                print(show(result), flush=True)


if __name__ == "__main__":
    main()

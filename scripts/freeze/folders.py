"""Whole folders, as `run --out` and `Env` leave them, with their data beside them."""

import json
import shutil
from pathlib import Path
from typing import Any

import pit_harness
from forked_market import SESSIONS
from model_server import ModelServer

from freeze import portfolios
from freeze.program import Program
from freeze.runs import AGENTS


def make(program: Program, folder: Path) -> None:
    """A folder's config has whole paths, so `folder` is one whose name says nothing."""
    market = portfolios.write_market(folder, "split_adjusted", ".")
    market |= {"end": str(SESSIONS[8]), "delisting_return": -0.3}
    picks = {"decision": "picks", "universe_path": None, "clocks": ["dump", "pit"]}
    for agent in ["holding.py", "idle.sh"]:
        shutil.copy(AGENTS / agent, folder)
    (folder / "notes.txt").write_text("A file of the agent's.\n")

    def config(**keys: Any) -> str:
        kept = {key: value for key, value in (market | keys).items() if value is not None}
        (folder / "config.json").write_text(json.dumps(kept))
        return str(folder / "config.json")

    def run(name: str, *flags: str, **keys: Any) -> None:
        program(folder, "run", "--config", config(**keys), *flags, "--out", name)

    run("python", "--agent=holding:reckless", agent_files=["notes.txt"])
    run(
        "rescored",
        "--rescore=python/trajectory.jsonl",
        agent_files=["notes.txt"],
        delisting_return=-0.5,
    )
    run("command", "--agent-cmd=sh idle.sh")
    run("scores", "--agent=random", decision="scores", arms=["main", "shifted"])
    with ModelServer() as server:
        run("model", "--agent=llm", model=server.settings(), **picks)

    env = pit_harness.Env(config(), out=folder / "stepped")
    env.reset()
    while not env.step({env.tools.pit_universe()["symbols"][0]["symbol"]: 0.5})[2]:
        pass

    stories = "time,symbols,title,text\n2024-11-04T08:00-05:00,ZZA,Orders rose,They did.\n"
    (folder / "news.csv").write_text(stories)
    program(folder, "build", "news.csv", "--kind=news", "--formats=parquet", "--out=parquet-only")
    for source in ["holding.py", "notes.txt", "idle.sh", "config.json", "news.csv"]:
        (folder / source).unlink()

"""A sample of each stored format, made from the demo."""

import json
import shutil
from pathlib import Path

from model_server import ModelServer

from freeze.program import Program

# Every tool, a refusal, a failure and a blocked attempt, so that each kind of line is frozen.
EXPLORER = """
import socket

def trader(prompt, tools):
    rows = tools.pit_search("raised outlook", limit=3)["rows"]
    tools.pit_coverage()
    tools.pit_read("row_0000000000000000")
    for row in rows:
        tools.pit_list(company=row["company"], forms=[row["form"]], limit=1)
    if str(prompt.session_date).endswith("05"):
        raise ValueError("no idea")
    if str(prompt.session_date).endswith("06"):
        socket.socket().connect_ex(("127.0.0.1", %d))
    return [{"row_key": row["row_key"], "side": "short", "weight": 2} for row in rows] + ["none"]
"""


def make(program: Program, folder: Path) -> None:
    program(folder, "demo", "--out", ".")
    (folder / "demo").mkdir()
    for name in ("receipt.json", "trajectory.jsonl"):
        (folder / name).rename(folder / "demo" / name)
    week = json.loads((folder / "run.json").read_text()) | {"end": "2023-01-09"}

    with ModelServer() as server:
        model = server.settings(version="1", training_cutoff="2023-01-04")
        config = week | {"model": model, "clocks": ["pit"], "probe": True, "probe_questions": 4}
        (folder / "model.json").write_text(json.dumps(config))
        program(folder, "run", "--config", "model.json", "--agent", "llm", "--out", "model")

        (folder / "explorer.py").write_text(EXPLORER % server.server_port)
        config = week | {"on_egress": "continue", "bundle_format": "parquet", "repeats": 2}
        (folder / "invalid.json").write_text(json.dumps(config))
        agent = ["--agent", "explorer:trader"]
        program(folder, "run", "--config", "invalid.json", *agent, "--out", "invalid", code=1)

    program(folder, "task", "export", "--seed", "1", "--out", "task")
    # Whole folders have an archive of their own.
    for part in [folder / "portfolio", *folder.rglob("pit-agent")]:
        shutil.rmtree(part)
    for derived in ("report.html", "equity.csv", "picks.csv", "pit-*.json"):
        for file in list(folder.rglob(derived)):
            file.unlink()

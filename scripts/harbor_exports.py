"""Exports runs of each kind as ATIF, and gives every file to Harbor's validator and its viewer.

python -m harbor_exports PROGRAM FOLDER
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from fastapi.testclient import TestClient
from frozen_runs import cases, unpack
from harbor.utils.trajectory_validator import TrajectoryValidator
from harbor.viewer.server import create_app
from model_server import ModelServer
from run_files import ROOT

APIS = ["openai", "openai_responses", "anthropic"]
FAILING_AGENT = """
def agent(prompt, tools):
    tools.call("no_such_tool")
    tools.pit_bars(sessions=2)
    if prompt.session_date.endswith("1"):
        raise ValueError("no view today")
    return "neither weights nor null" if prompt.session_date.endswith("2") else None
"""


def call(*words: str | Path, cwd: Path, code: int = 0) -> None:
    environment = os.environ | {"PIT_HARNESS_PYTHON": sys.executable}
    done = subprocess.run([PROGRAM, *words], cwd=cwd, env=environment, capture_output=True)
    if done.returncode != code:
        sys.exit(done.stderr.decode())


def new_runs(folder: Path) -> Iterator[Path]:
    demo = folder / "demo"
    call("demo", "--out", demo, cwd=folder)
    yield from (demo, demo / "portfolio")

    def run(name: str, agent: str, like: str = "run.json", code: int = 0, **keys: object) -> Path:
        config = json.loads((demo / like).read_text()) | {"end": "2023-02-07"} | keys
        (demo / f"{name}.json").write_text(json.dumps(config))
        words = ["--config", f"{name}.json", "--agent", agent, "--out", folder / name]
        call("run", *words, cwd=demo, code=code)
        return folder / name

    (demo / "keywords.py").write_text((ROOT / "examples" / "keyword_agent.py").read_text())
    yield run("python", "keywords:trader", probe=True, repeats=2)
    (demo / "failing.py").write_text(FAILING_AGENT)
    yield run("failures", "failing:agent", "portfolio.json", code=1, clocks=["leaky:bars"])
    with ModelServer() as server:
        for api in APIS:
            model = server.settings(api=api)
            yield run(f"llm-{api}", "llm", model=model, clocks=["pit"], probe=True)


def exports(folder: Path) -> Iterator[Path]:
    """The folder of each export. Every run of 0.1.0 goes once with its data and once without."""

    def export(name: str, run: Path, *flags: str) -> Path:
        out = folder / "exports" / name
        call("export", ".", "--format", "atif", "--out", out, *flags, cwd=run)
        return out

    for run in new_runs(folder):
        yield export(run.name, run)
    frozen = unpack("0.1.0", folder / "frozen") / "runs"
    for name, case in cases("0.1.0").items():
        run = (frozen / name / case["receipt"]).parent
        data = [it.replace("=", f"={frozen / name}/", 1) for it in case["data"]]
        yield export(f"0.1.0-{name}", run, *data)
        yield export(f"0.1.0-{name}-without-data", run)


def check_viewer_serves(export: Path) -> None:
    """Lays an export out by the manual's recipe, and asks the viewer's server for each file."""
    recipe = re.search(r"```sh\n(for .*?)harbor view", (ROOT / "docs/export.md").read_text(), re.S)
    assert recipe
    (export / "atif").symlink_to(".")
    subprocess.run(["bash", "-euc", recipe[1]], cwd=export, check=True)
    viewer = TestClient(create_app(export / "jobs"))
    for file in export.glob("*.json"):
        trial = f"/api/jobs/my-run/trials/{file.stem}"
        viewer.get(trial).raise_for_status()
        assert viewer.get(f"{trial}/trajectory").json() == json.loads(file.read_text())


if __name__ == "__main__":
    PROGRAM, work = sys.argv[1], Path(sys.argv[2])
    work.mkdir()
    validator, folders = TrajectoryValidator(), list(exports(work))
    for folder in folders:
        if not (files := sorted(folder.iterdir())):
            sys.exit(f"{folder.name}: no file was exported")
        for file in files:
            if not validator.validate(file):
                sys.exit(f"{folder.name}/{file.name}: {validator.get_errors()}")
    count = sum(len(list(folder.iterdir())) for folder in folders)
    print(f"Harbor's validator accepts all {count} files of {len(folders)} exports")
    check_viewer_serves(work / "exports" / "llm-anthropic")
    print("Harbor's viewer serves an export")

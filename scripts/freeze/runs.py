"""Makes a run, and says how a later version can check it and run it again.

Each run has a folder in runs/, where its commands are run. Its case.json holds:

    config, receipt, trajectory, recording    its files, the last of which may be null
    data                                      the flags that name its release and market
    agent                                     the flags that name its agent
    exit_code                                 what `run` ended with
    repeatable                                whether its agent can simply be run again

run.stdout and verify.stdout hold what those commands printed.
"""

import json
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model_server import Json

from freeze.program import Program

AGENTS = Path(__file__).parent / "agents"
DATA = "../../data"
NO_BARS = {"bars_path": None, "tickers_path": None}
USUAL = {
    "bundle_path": f"{DATA}/release",
    "bars_path": f"{DATA}/bars",
    "tickers_path": f"{DATA}/tickers.csv",
    "clocks": ["pit"],
    "end": "2023-03-31",
}


@dataclass
class Runs:
    program: Program
    folder: Path

    def add(
        self,
        name: str,
        agent: str = "reader_agent",
        *,
        code: int = 0,
        files: dict[str, str] | None = None,
        repeatable: bool = True,
        rescore: str | None = None,
        **keys: Any,
    ) -> None:
        """Makes a run whose config is the usual one but for `keys`, where None drops a key."""
        folder = self.folder / name
        folder.mkdir(parents=True)
        flags = ["--agent", agent]
        if agent.endswith(".sh"):
            flags = ["--agent-cmd", f"sh {agent}"]
            shutil.copy(AGENTS / agent, folder)
        elif ":" in agent:
            shutil.copy(AGENTS / f"{agent.split(':')[0]}.py", folder)
        for file, text in (files or {}).items():
            (folder / file).write_text(text)
            keys.setdefault("agent_files", []).append(file)
        config = {key: value for key, value in (USUAL | keys).items() if value is not None}
        (folder / "config.json").write_text(json.dumps(config, indent=1))

        source = ["--rescore", f"../{rescore}/trajectory.jsonl"] if rescore else flags
        printed = self.program(folder, "run", "--config", "config.json", *source, code=code)
        recording = "trajectory.recording.jsonl"
        paths = {key.removesuffix("_path"): config[key] for key in config if key.endswith("_path")}
        case = {
            "config": "config.json",
            "receipt": "receipt.json",
            "trajectory": "trajectory.jsonl",
            "recording": recording if (folder / recording).exists() else None,
            "data": [f"--{flag.replace('_', '-')}={path}" for flag, path in paths.items()],
            "agent": flags,
            "exit_code": code,
            "repeatable": repeatable and not (folder / recording).exists(),
        }
        self.describe(folder, case, printed)

    def add_sample(self, name: str, config: str, agent: str, code: int = 0) -> None:
        """Describes a run of the archive of formats, which is unpacked into the same folder."""
        folder = self.folder / f"sample-{name}"
        folder.mkdir(parents=True)
        paths = {"bundle": "release", "bars": "bars.csv", "tickers": "tickers.csv"}
        case = {
            "config": f"../../{config}",
            "receipt": f"../../{name}/receipt.json",
            "trajectory": f"../../{name}/trajectory.jsonl",
            "recording": f"../../{name}/trajectory.recording.jsonl" if agent == "llm" else None,
            "data": [f"--{flag}=../../{path}" for flag, path in paths.items()],
            "agent": ["--agent", agent],
            "exit_code": code,
            "repeatable": False,
        }
        # Under its own config, a rescore prints what the run did.
        again = ["--config", case["config"], "--rescore", case["trajectory"]]
        with tempfile.TemporaryDirectory() as out:
            printed = self.program(folder, "run", *again, "--out", out, code=code)
        self.describe(folder, case, printed)

    def describe(self, folder: Path, case: Json, printed: str) -> None:
        files = [f"--{flag}={case[flag]}" for flag in ("trajectory", "recording") if case[flag]]
        verify = ["verify", case["receipt"], *files, *case["data"], "--recompute"]
        (folder / "case.json").write_text(json.dumps(case, indent=1))
        (folder / "run.stdout").write_text(printed)
        (folder / "verify.stdout").write_text(self.program(folder, *verify))

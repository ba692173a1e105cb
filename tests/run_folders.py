"""Makes small runs in folders, and edits them as a forger who knows every hash would."""

import hashlib
import json
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from portfolio_runs import write_config

DIGESTS = "pit-digests.json"
RECORDING = "trajectory.recording.jsonl"
PYTHON = {"PIT_HARNESS_PYTHON": sys.executable, "PYTHONPATH": ""}


def picks_config(demo, **keys):
    paths = {"bundle_path": "release", "bars_path": "bars.csv", "tickers_path": "tickers.csv"}
    window = {"start": "2023-01-09", "end": "2023-01-12", "clocks": ["leaky", "pit"]}
    return {key: str(demo / name) for key, name in paths.items()} | window | keys


@dataclass
class Project:
    """A working folder with a config, whose runs go into `run`."""

    cli: object
    home: Path
    config: dict
    agent: tuple = ("--agent", "llm")
    env: dict = field(default_factory=lambda: PYTHON)

    @property
    def out(self):
        return self.home / "run"

    def words(self, *flags, out="run", **keys):
        write_config(self.home, self.config | keys)
        agent = () if "--rescore" in flags else self.agent
        return ["run", "--config", "run.json", *agent, "--out", out, *flags]

    def run(self, *flags, code=0, **keys):
        return self.cli(*self.words(*flags, **keys), cwd=self.home, code=code, env=self.env)

    def write(self, files):
        for name, text in files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)
        return self

    def copy(self, to):
        return Path(shutil.copytree(self.out, to))


def sha256(path):
    return "sha256:" + hashlib.sha256(path.read_bytes()).hexdigest()


def listed(folder):
    return json.loads((folder / DIGESTS).read_text())["files"]


def edit_json(path, edit):
    value = json.loads(path.read_text())
    edit(value)
    path.write_text(json.dumps(value))


def edit_lines(path, edit):
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    edit(lines)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


def replace_once(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def hash_again(folder, *dropped):
    """Makes the list of digests agree with the files as they now are."""
    names = [name for name in listed(folder) if name not in dropped]
    files = {name: sha256(folder / name) for name in names}
    edit_json(folder / DIGESTS, lambda digests: digests.update(files=files))


def recorded_calls(path):
    *whole_lines, _ = path.read_text().split("\n")
    return {line for line in whole_lines if line.startswith('{"cell"')}


def paid_calls(folder):
    return set().union(*map(recorded_calls, folder.glob("*.recording.jsonl")))

"""Runs an agent in its framework's virtualenv, and then again from the recording."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from raw_files import DATA
from run_files import ROOT, Run
from scripted_model import ScriptedModel

PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "debug/pit-harness"
PAGE = (ROOT / "docs" / "adapters.md").read_text()

# The Dow's files have no series of the economy. These values are invented.
VINTAGES = """observation_date,value,vintage
2025-03-01,7.1,2025-04-04
2025-03-01,7.3,2025-05-02
2025-04-01,7.7,2025-05-02
2025-05-01,9.9,2025-06-06
"""


class RecordedRun(Run):
    def requests(self, cell="main/pit"):
        calls = map(json.loads, (self.folder / "calls.jsonl").read_text().splitlines())
        return [call["request"] for call in calls if call.get("cell") == cell]

    def decisions(self, **place):
        return {it["session_date"]: it["payload"] for it in self.lines("decision", **place)}


def harness(*words, cwd, code=0, env=None):
    # The agent gets the package that the program carries.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | (env or {})
    done = subprocess.run([PROGRAM, *words], cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done


@pytest.fixture(scope="session")
def program():
    return PROGRAM


@pytest.fixture(scope="session")
def examples():
    """The page's agents."""
    blocks = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert all(len(block.splitlines()) < 10 for block in blocks)
    return dict(zip(["fund", "blind_fund", "firm"], blocks, strict=True))


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dow")
    (folder / "UNRATE.csv").write_text(VINTAGES)
    files = [DATA / "news.jsonl.gz", DATA / "facts.csv.gz", "UNRATE.csv"]
    flags = ["--kind=news", "--column=time=datetime", f"--tickers={DATA / 'tickers.csv'}"]
    harness("build", *files, *flags, "--arms=main,blind", "--out=release", cwd=folder)
    return folder / "release"


@pytest.fixture(scope="module")
def run(request, release, tmp_path_factory):
    """Runs the page's config, with changes. One that succeeds must be sealed, and must replay."""
    python = {"PIT_HARNESS_PYTHON": str(ROOT / ".venvs" / request.module.VENV / "bin" / "python")}

    def run(source, script, *, universe=(), files=None, models=(), code=0, **changes):
        folder = tmp_path_factory.mktemp("run")
        (folder / "release").symlink_to(release)
        (folder / "data").symlink_to(DATA)
        config = yaml.safe_load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]) | changes
        files = {"published.py": source, **(files or {})}
        if universe:
            files["universe.csv"] = "symbol,start,end\n" + "".join(f"{it},,\n" for it in universe)
            config["universe_path"] = "universe.csv"
        for name, text in files.items():
            (folder / name).write_text(text)
        words = ["run", "--config=run.json", "--agent=published:agent", "--recording=calls.jsonl"]
        with ScriptedModel(script) as server:
            config["model"]["endpoint"] = server.endpoint
            if models:
                model = config.pop("model")
                config["models"] = [model | {"name": name} for name in models]
            (folder / "run.json").write_text(json.dumps(config, default=str))
            done = harness(*words, cwd=folder, code=code, env=python)
        made = RecordedRun(folder, done.stdout, done.stderr)
        if code == 0:
            network = made.body["network"]
            assert made.body["run_valid"]
            assert (network["isolation"], network["egress_attempts"]) == ("kernel", 0)
            assert not any(cell["failed_decisions"] for cell in made.body["cells"])
            harness(*words, "--replay", "--out=again", cwd=folder, env=python)
            again = Run(folder / "again", "", "")
            assert again.trajectory == made.trajectory
            assert again.receipt["body_sha256"] == made.receipt["body_sha256"]
        return made

    return run

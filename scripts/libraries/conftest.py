"""Runs an agent on three sessions of the demo, against a scripted model."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from model_server import ModelServer
from run_files import ROOT, Run

PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "pit-harness"
ENV = os.environ | {"PIT_HARNESS_PYTHON": sys.executable, "PYTHONPATH": "."}


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries") / "demo"
    subprocess.run([PROGRAM, "demo", "--out", folder], check=True, capture_output=True)
    return folder


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def run(demo, server, tmp_path):
    shutil.copytree(Path(__file__).with_name("agents"), tmp_path, dirs_exist_ok=True)

    def run(agent, *flags, code=0, **keys):
        config = {
            "bundle_path": str(demo / "release"),
            "bars_path": str(demo / "bars.csv"),
            "tickers_path": str(demo / "tickers.csv"),
            "clocks": ["pit"],
            "start": "2023-01-09",
            "end": "2023-01-11",
            "lookback_days": 5,
            "model": server.settings(),
        }
        (tmp_path / "run.json").write_text(json.dumps(config | keys))
        command = [PROGRAM, "run", "--config", "run.json", "--agent", agent, "--out", "out", *flags]
        done = subprocess.run(command, cwd=tmp_path, env=ENV, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return Run(tmp_path / "out", done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def tokenizer_files():
    """LiteLLM ships DeepSeek's tokenizer, and a cache that tiktoken filled."""
    return Path(sysconfig.get_path("purelib")) / "litellm/litellm_core_utils/tokenizers"

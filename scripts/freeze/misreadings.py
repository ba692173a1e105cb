"""Scored runs on market data that is easy to misread, for the tests of later corrections."""

import shutil
import subprocess
from pathlib import Path

import securities
import vendors

from freeze.program import Program

SEEDS = 2


def make(program: Program, folder: Path) -> None:
    """Leaves a folder for each run whose files the program accepts."""
    for name, case in securities.CASES.items():
        securities.write_case(folder / name, **case["files"])
    for layout in vendors.LAYOUTS:
        for seed in range(SEEDS):
            securities.write_vendors_case(folder / f"{layout}-{seed}", layout, vendors.invent(seed))
    for run in sorted(folder.iterdir()):
        program(run, "build", "filings.jsonl", "--arms", "main", "--out", "release")
        words = [program.path, "run", "--config", "run.json"]
        if subprocess.run(words, cwd=run, capture_output=True).returncode != 0:
            shutil.rmtree(run)

"""A receipt of 0.1.0 fails, by the correction's name, exactly when a correction moves a figure."""

import json
import re
import tarfile
from pathlib import PurePath

import pytest
from frozen_runs import FROZEN, VERSIONS
from run_files import ROOT
from securities import CASES

ARCHIVE = FROZEN / "0.1.0-misreadings.tar.xz"
with tarfile.open(ARCHIVE) as archive:
    RUNS = sorted(PurePath(it).parent.name for it in archive.getnames() if "receipt.json" in it)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("misreadings")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


def figures(receipt):
    cells = json.loads(receipt.read_text())["body"]["cells"]
    return [(cell["statistics"], cell["picks"]) for cell in cells]


def files(folder):
    bars = json.loads((folder / "run.json").read_text())["bars_path"]
    data = ["--bundle", "release", "--bars", bars, "--tickers", "tickers.txt"]
    return ["receipt.json", "--trajectory", "trajectory.jsonl", *data]


@pytest.mark.parametrize("name", RUNS)
def test_it_fails_by_name_if_and_only_if_its_figures_move(cli, runs, name):
    folder = runs / name
    rescore = ["--config", "run.json", "--rescore", "trajectory.jsonl", "--out", "new"]
    cli("run", *rescore, cwd=folder)
    has_moved = figures(folder / "receipt.json") != figures(folder / "new" / "receipt.json")

    for flags in (["--recompute"], []):
        printed = cli("verify", *files(folder), *flags, cwd=folder, code=int(has_moved)).stdout
        assert "bars ok" in printed and "tickers ok" in printed
        found = re.search(r"corrected \((.*?)\): .*run --rescore", printed)
        named = set(re.findall(r"`([a-z_]+)`", found[1])) if found else set()
        assert bool(named) == has_moved
    if name in CASES:
        assert named == {CASES[name]["correction"]} - {None}
    manual = (ROOT / "docs" / "upgrading.md").read_text()
    assert all(f"| `{correction}` |" in manual for correction in named)


def test_a_forged_figure_is_blamed_on_no_correction(cli, runs, body_sha256):
    folder = runs / "co-filer-beside-own"
    receipt = json.loads((folder / "receipt.json").read_text())
    receipt["body"]["cells"][0]["total_return"] = 0.5
    receipt["body_sha256"] = body_sha256(receipt["body"])
    (folder / "forged.json").write_text(json.dumps(receipt))
    printed = cli("verify", "forged.json", *files(folder)[1:], "--recompute", cwd=folder, code=1)
    assert "`cells[0].total_return`" in printed.stdout and "corrected" not in printed.stdout


@pytest.mark.parametrize("version", VERSIONS[1:])
def test_no_correction_has_moved_a_figure_of_a_later_version(cli, version, tmp_path):
    with tarfile.open(FROZEN / f"{version}-misreadings.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folders = sorted(tmp_path.iterdir())
    assert len(folders) >= len(CASES)
    for folder in folders:
        assert "recompute ok" in cli("verify", *files(folder), "--recompute", cwd=folder).stdout

"""The whole folders that each earlier version wrote still verify and open. 0.1.0 froze none."""

import json
import sys
import tarfile

import pit_harness
import pytest
from frozen_runs import FROZEN, VERSIONS
from source_files import titles, tools_at

HAS_AN_AGENT = {
    "python": True,
    "rescored": True,
    "command": True,
    "scores": True,
    "model": True,
    "stepped": False,
}


@pytest.fixture(scope="module", params=VERSIONS[1:])
def folders(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("folders")
    with tarfile.open(FROZEN / f"{request.param}-folders.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize(("name", "has_an_agent"), HAS_AN_AGENT.items())
def test_it_verifies_with_its_tables_and_its_agent(cli, folders, name, has_an_agent):
    flags = ["--rerun"] * has_an_agent
    done = cli("verify", name, *flags, cwd=folders, env={"PIT_HARNESS_PYTHON": sys.executable})
    assert "\nVERIFIED:" in done.stdout and "tables ok" in done.stdout
    assert ("decisions ok" in done.stdout) == has_an_agent


@pytest.mark.parametrize("name", HAS_AN_AGENT)
def test_it_loads_and_exports(cli, folders, name, tmp_path):
    cells = json.loads((folders / name / "receipt.json").read_text())["body"]["cells"]
    assert len(pit_harness.load(folders / name).cells) == len(cells)
    cli("export", name, "--format=atif", "--out", tmp_path, cwd=folders)
    assert len(list(tmp_path.glob("*.json"))) == len(cells)


def test_a_release_of_parquet_alone_opens(folders):
    assert titles(tools_at(folders / "parquet-only", "2024-11-05").pit_list()) == ["Orders rose"]

"""The manual: its examples run as they are written, and every link leads somewhere."""

import json
import os
import re
import subprocess

import pytest
from run_files import ROOT

SOURCES = ["benchmarks", "crates", "docs", "examples", "python", "scripts", "tests"]
DOCS = ROOT / "docs"
PAGES = sorted(
    [*ROOT.glob("*.md"), *(it for name in SOURCES for it in (ROOT / name).rglob("*.md"))]
)


def test_the_example_of_env_leaves_a_receipt(cli, tmp_path, monkeypatch):
    cli("demo", cwd=tmp_path)
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "stepping.md").read_text()
    [code] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(code, {})
    [cell] = json.loads((tmp_path / "stepped" / "receipt.json").read_text())["body"]["cells"]
    assert cell["trades"]
    assert not cell["failed_decisions"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings
            ]


def test_the_index_lists_every_page():
    listed = (DOCS / "README.md").read_text()
    pages = [it.relative_to(DOCS) for it in DOCS.rglob("*.md") if it != DOCS / "README.md"]
    assert [page for page in pages if f"]({page})" not in listed] == []


def test_the_worked_example_gives_the_figures_on_its_page(program, real_data, tmp_path):
    path = {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    script, page = ROOT / "scripts" / "dow-2025", (ROOT / "docs" / "leaks.md").read_text()
    words = [script, real_data / "dow-2025", tmp_path]
    done = subprocess.run(words, env=os.environ | path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "recompute ok" in done.stdout
    assert "too large to embed" not in (tmp_path / "run" / "report.html").read_text()
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        source = done.stdout if language == "text" else script.read_text()
        assert set(block.splitlines()) <= set(source.splitlines())

"""The manual: the tutorial's commands run as they are written, and every link leads somewhere."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
import threading

import pytest
from edgar_files import SAMPLES, index
from edgar_server import Edgar
from run_files import ROOT

SOURCES = ["benchmarks", "crates", "docs", "examples", "python", "scripts", "tests"]
DOCS = ROOT / "docs"
PAGES = sorted(
    [*ROOT.glob("*.md"), *(it for name in SOURCES for it in (ROOT / name).rglob("*.md"))]
)

# The tutorial's `fetch` goes to the replay, and never to SEC.
TO_REPLAY = """
pit-harness() {
    if [ "$1" = fetch ]; then "$PROGRAM" "$@" --base-url "$REPLAY"; else "$PROGRAM" "$@"; fi
}
"""


@pytest.fixture
def replay():
    """One 8-K a day. Friday's came after the close, and tells of a resignation."""
    sample = (SAMPLES / "submission.txt").read_text()
    with Edgar() as edgar:
        for day, time, news in [
            (9, "0815", "sold"),
            (10, "1723", "resigned"),
            (13, "0815", "sold"),
        ]:
            date, accession = f"202303{day:02}", f"0000000901-23-{day:06}"
            listed = index(f"Mar {day}, 2023", [(901, "QUILLWORKS INC", "8-K", date, accession)])
            edgar.add_index(date, listed.encode())
            filing = sample.replace("0000000901-23-000001", accession).replace("sold", news)
            filing = filing.replace("202303100815", date + time).replace("20230310", date)
            edgar.add_filing(901, accession, filing.encode())
        edgar.files["/files/company_tickers.json"] = (SAMPLES / "company_tickers.json").read_bytes()
        threading.Thread(target=edgar.serve_forever, args=[0.05], daemon=True).start()
        yield edgar
        edgar.shutdown()


def test_the_tutorial(program, replay, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(), re.DOTALL)
    environment = {"PROGRAM": str(program), "REPLAY": replay.url, "NO_PROXY": "127.0.0.1"}
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", TO_REPLAY + "".join(blocks)],
        cwd=tmp_path,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert '"leaky_entries_before_acceptance": 1' in done.stdout
    assert "recompute ok" in done.stdout
    assert json.loads((tmp_path / "mine" / "receipt.json").read_text())["body"]["protocol_complete"]
    with (tmp_path / "mine" / "picks.csv").open() as file:
        entries = {(pick["clock"], pick["session_date"]) for pick in csv.DictReader(file)}
    assert entries == {("leaky", "2023-03-10"), ("dump", "2023-03-13"), ("pit", "2023-03-13")}
    assert (tmp_path / "page.html").exists()


def test_the_readmes_agents_run_on_the_demo_even_with_bars_missing(cli, tmp_path):
    cli("demo", cwd=tmp_path)
    bars = tmp_path / "pit-demo" / "bars.csv"
    header, *lines = bars.read_text().splitlines(keepends=True)
    bars.write_text(header + "".join(it for n, it in enumerate(lines) if n % 7 or "ZMARKET" in it))
    example = r"```python\n(.*?)```.*?`(\w+\.py)`.*?```sh\npit-harness (.*?)\n```"
    examples = re.findall(example, (ROOT / "README.md").read_text(), re.DOTALL)
    assert len(examples) == 2
    for code, file, command in examples:
        (tmp_path / file).write_text(code)
        words = shlex.split(command)
        cli(*words, cwd=tmp_path, env={"PIT_HARNESS_PYTHON": sys.executable})
        cells = json.loads((tmp_path / words[-1] / "receipt.json").read_text())["body"]["cells"]
        assert all(cell["trades"] and not cell["failed_decisions"] for cell in cells)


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

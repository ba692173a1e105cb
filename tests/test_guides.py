"""The README and the guides: their commands run as they are written, and print what they show."""

import csv
import itertools
import threading

import pytest
from edgar_files import SAMPLES, index
from edgar_server import Edgar
from guide_reader import GUIDES, Reader, blocks, missing_line, readme_example
from run_files import Run

AUDIT, FILINGS = GUIDES / "audit-an-agent.md", GUIDES / "sec-filings.md"


@pytest.fixture
def reader(program, tmp_path, server, demo):
    return Reader(program, tmp_path, server.endpoint, demo=demo)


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


@pytest.mark.parametrize(
    "guide", sorted(set(GUIDES.glob("*.md")) - {AUDIT, FILINGS}), ids=lambda guide: guide.stem
)
def test_a_guide(reader, guide):
    steps = blocks(guide)
    assert {"sh", "text"} <= {step.language for step in steps}
    reader.follow(steps)


def test_the_audit_until_it_installs_the_framework(reader):
    """scripts/adapters-check follows all of it."""
    reader.follow(itertools.takewhile(lambda it: "venv" not in it.text, blocks(AUDIT)))
    assert Run(reader.folder / "equal", "", "").body["run_valid"]


def test_the_guide_to_filings(reader, replay):
    reader.edgar_url = replay.url
    reader.follow(blocks(FILINGS))

    timing = Run(reader.folder / "every-filing", "", "").body["metrics"]["timing_distribution"]
    assert timing["leaky_entries_before_acceptance"] == 1
    with (reader.folder / "mine" / "picks.csv").open() as file:
        entries = {(pick["clock"], pick["session_date"]) for pick in csv.DictReader(file)}
    assert entries == {("leaky", "2023-03-10"), ("dump", "2023-03-13"), ("pit", "2023-03-13")}


def test_the_readmes_agent_runs_even_with_bars_missing(program, tmp_path):
    reader = Reader(program, tmp_path)
    demo, agent, run, shown = readme_example()
    reader.follow([demo, agent, run, shown])

    bars = reader.folder / "pit-demo" / "bars.csv"
    header, *lines = bars.read_text().splitlines(keepends=True)
    bars.write_text(header + "".join(it for n, it in enumerate(lines) if n % 7 or "ZMARKET" in it))
    reader.follow([run])
    cells = Run(reader.folder / "my-run", "", "").body["cells"]
    assert all(cell["trades"] and not cell["failed_decisions"] for cell in cells)


@pytest.mark.parametrize(
    ("shown", "missing"),
    [
        ("a 1\nc 3", None),
        ("a …\n… 3", None),
        ("a 2", "a 2"),
        ("a", "a"),
        ("a .", "a ."),
        ("c 3\na 1", "a 1"),
    ],
)
def test_shown_output_must_be_whole_lines_in_their_order(shown, missing):
    assert missing_line(shown, "a 1\nb 2\nc 3\n") == missing

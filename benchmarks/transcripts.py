"""The disk space of a release of transcripts. Scale 10 is 262 MB of them, in three arms."""

import csv
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import polars
from harness import PROGRAM, SCRATCH, STATED, Comparison, Cost, run
from inputs import write_tickers
from prose import Prose

FOLDER = SCRATCH / "transcripts"
TRANSCRIPTS, TEXT_BYTES = 500, 52_400
COMPANIES = 500
FIRST, APART = datetime(2021, 1, 4, 14, tzinfo=UTC), timedelta(hours=4, minutes=23)
MOST_MB = 300


def write_tables(count: int) -> None:
    prose, names = Prose(), write_tickers(FOLDER / "tickers.csv", COMPANIES)
    with (FOLDER / "calls.csv").open("w") as file:
        table = csv.writer(file)
        table.writerow(["time", "symbols", "title", "text"])
        for number in range(count):
            company, at = number % COMPANIES, FIRST + number * APART
            opening = f"Welcome to the call of {names[company]} on {at:%B %d, %Y}. "
            text = opening + prose.text(TEXT_BYTES - len(opening))
            table.writerow([at, f"Q{company}", f"{names[company]} earnings call", text])


def build(formats: str) -> tuple[Cost, float, list[int]]:
    """The cost, the megabytes on disk, and a hash of each row of each arm."""
    flags = ["--kind=transcripts", "--tickers=tickers.csv", f"--formats={formats}"]
    cost, _ = run([PROGRAM, "build", "calls.csv", *flags, "--out=release"], FOLDER)
    files = [it for it in (FOLDER / "release").rglob("*") if it.is_file()]
    rows = polars.scan_parquet(FOLDER / "release/*/*.parquet")
    hashes = rows.select(polars.struct("row_key", "text").hash()).collect().to_series().to_list()
    return cost, sum(512 * it.stat().st_blocks for it in files) / 1e6, hashes


def measure(scale: int) -> Iterator[Comparison]:
    FOLDER.mkdir(exist_ok=True)
    try:
        write_tables(TRANSCRIPTS * scale)
        (ours, small, rows), (theirs, large, expected) = build("parquet"), build("jsonl,parquet")
    finally:
        shutil.rmtree(FOLDER)
    assert rows == expected and len(rows) == 3 * TRANSCRIPTS * scale
    source = f"{TRANSCRIPTS * scale * TEXT_BYTES / 1e6:.0f} MB of transcripts"
    work = f"build three arms of {source} with `--formats parquet`: {small:,.0f} MB on disk"
    peer, target = f"both formats: {large:,.0f} MB on disk", f"under {MOST_MB} MB on disk"
    yield Comparison(work, ours, peer, theirs, target, small < MOST_MB).with_target_if(
        scale == STATED
    )

"""`build`: its memory with text, and how its time grows. Scale 10 is 20,000 filings of 30 KB."""

import random
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from harness import PROGRAM, SCRATCH, Comparison, Cost, run

FOLDER = SCRATCH / "build"
FILINGS = 2_000
INDEX_ROWS = 28_793
TEXT_BYTES = 30_000
MOST_MB = 250
MOST_GROWTH = 12
DAYS = [date(2023, 1, 2) + timedelta(weeks=n // 5, days=n % 5) for n in range(104)]
SENTENCES = [
    "{name} reported revenue of ${amount:,} thousand for the quarter ended {day:%B %d, %Y}.",
    "The board may declare a dividend of {amount} cents a share in fiscal {day:%Y}.",
    "Operating expenses rose because of higher spending on research, sales and support.",
    "These statements involve risks and uncertainties, and actual results could differ.",
    "Cash and equivalents came to ${amount:,} thousand, and no borrowings were outstanding.",
    "Management believes that these measures help investors to compare one period with another.",
]
SUBMISSION = """\
<SEC-DOCUMENT>{accession}.txt : {day:%Y%m%d}
<SEC-HEADER>{accession}.hdr.sgml : {day:%Y%m%d}
<ACCEPTANCE-DATETIME>{day:%Y%m%d}160500
ACCESSION NUMBER: {accession}
CONFORMED SUBMISSION TYPE: 8-K
FILED AS OF DATE: {day:%Y%m%d}
FILER:
COMPANY DATA:
COMPANY CONFORMED NAME: {name}
CENTRAL INDEX KEY: {cik:010}
STREET 1: {cik} MILL ROAD
BUSINESS PHONE: 555-010-0199
</SEC-HEADER>
<DOCUMENT>
<TYPE>8-K
<FILENAME>report.htm
<TEXT>
<html><body>{html}</body></html>
</TEXT>
</DOCUMENT>
</SEC-DOCUMENT>
"""


def filing(number: int) -> tuple[str, int, str, date]:
    """The accession, CIK, name and day of an invented filing."""
    cik = 1000 + number % 5000
    return f"{cik:010}-23-{number // 5000:06}", cik, f"Quillworks{cik} Inc", DAYS[number % 104]


def paragraphs(number: int) -> list[str]:
    _, _, name, day = filing(number)
    dice = random.Random(number)
    made: list[str] = []
    while sum(map(len, made)) < TEXT_BYTES:
        paragraph = " ".join(dice.choices(SENTENCES, k=6))
        made.append(paragraph.format(name=name, day=day, amount=dice.randrange(10**6)))
    return made


def write_submissions(folder: Path, count: int) -> None:
    for number in range(count):
        accession, cik, name, day = filing(number)
        html = "".join(f'<p style="margin:0"><span>{p}</span></p>\n' for p in paragraphs(number))
        text = SUBMISSION.format(accession=accession, cik=cik, name=name, day=day, html=html)
        (folder / f"{accession}.txt").write_text(text)


def write_index(folder: Path, count: int) -> None:
    with (folder / "master.idx").open("w") as index:
        index.write("Description: Master Index\nLast Data Received: June 30, 2023\n")
        index.write("CIK|Company Name|Form Type|Date Filed|Filename\n----------\n")
        for accession, cik, name, day in map(filing, range(count)):
            index.write(f"{cik}|{name}|8-K|{day}|edgar/data/{cik}/{accession}.txt\n")


WRITERS = {"submissions": write_submissions, "index": write_index}


def build(source: str, count: int) -> Cost:
    """The cost of one build of `count` rows. Its files are large, so they are not kept."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "inputs").mkdir(parents=True)
    try:
        WRITERS[source](FOLDER / "inputs", count)
        cost, account = run([PROGRAM, "build", "inputs", "--out", "out"], FOLDER)
    finally:
        shutil.rmtree(FOLDER)
    with_text = 0 if source == "index" else count
    assert f" {count} rows kept" in account and f" {with_text}   with text" in account, account
    return cost


def growth(work: str, whole: Cost, tenth: Cost, of_what: str) -> Comparison:
    target = f"under {MOST_MB} MB, and at most {MOST_GROWTH} times as long"
    met = whole.is_under(MOST_MB) and whole.seconds <= MOST_GROWTH * tenth.seconds
    return Comparison(work, whole, f"a tenth of the {of_what}", tenth, target, met)


def measure(scale: int) -> Iterator[Comparison]:
    for source, count, what in [
        ("submissions", FILINGS * scale, "filings of 30 KB of text"),
        ("index", INDEX_ROWS * scale, "index rows"),
    ]:
        whole, tenth = build(source, count), build(source, count // 10)
        yield growth(f"build three arms of {count:,} {what}", whole, tenth, "rows")

"""Writes what a small release is built from, and reads what a run leaves."""

import json
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent

HEADER = """Description:           Daily Index of EDGAR Dissemination Feed
Last Data Received:    {day:%b %d, %Y}
Comments:              webmaster@sec.gov
Anonymous FTP:         ftp://ftp.sec.gov/edgar/

CIK|Company Name|Form Type|Date Filed|File Name
--------------------------------------------------------------------------------
"""


def write_daily_index(folder, day, count, form="8-K"):
    """Writes an index of `count` filings, and gives their accession numbers."""
    accessions = [f"{day:00%Y%m%d}-{day:%y}-{number:06}" for number in range(1, count + 1)]
    lines = [
        f"{cik}|COMPANY {cik}|{form}|{day:%Y%m%d}|edgar/data/{cik}/{accession}.txt\n"
        for cik, accession in enumerate(accessions, 1)
    ]
    folder.mkdir(exist_ok=True)
    (folder / f"master.{day:%Y%m%d}.idx").write_text(HEADER.format(day=day) + "".join(lines))
    return accessions


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


@dataclass
class Run:
    folder: Path
    stdout: str
    stderr: str

    @property
    def receipt(self):
        return json.loads((self.folder / "receipt.json").read_text())

    @property
    def body(self):
        return self.receipt["body"]

    @property
    def trajectory(self):
        return (self.folder / "trajectory.jsonl").read_bytes()

    def lines(self, kind=None, **place):
        lines = map(json.loads, self.trajectory.splitlines())
        wanted = place | ({"kind": kind} if kind else {})
        return [line for line in lines if wanted.items() <= line.items()]

    def knowable_rows(self, **place):
        return [line["payload"]["knowable_rows"] for line in self.lines("prompt", **place)]

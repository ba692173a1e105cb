"""Invented EDGAR files, and a reader of what `build` makes of them."""

import json
import shutil
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "crates" / "pit-edgar" / "samples"


def index(day, lines, kind="Daily"):
    """A master index. `day` is as EDGAR prints it; a line is CIK, name, form, date, accession."""
    heading = (
        f"Description:           {kind} Index of EDGAR Dissemination Feed\n"
        f"Last Data Received:    {day}\n \n"
        f"CIK|Company Name|Form Type|Date Filed|File Name\n{'-' * 80}\n"
    )
    return heading + "".join(f"{c}|{n}|{f}|{d}|edgar/data/{c}/{a}.txt\n" for c, n, f, d, a in lines)


def accession(number):
    return f"0000000901-23-{number:06}"


def submissions(filings, **company):
    """Submissions JSON. A filing is its form, date and printed stamp; they are numbered from 1."""
    recent = {
        "accessionNumber": [accession(number + 1) for number in range(len(filings))],
        "form": [form for form, _, _ in filings],
        "filingDate": [day for _, day, _ in filings],
        "acceptanceDateTime": [f"{stamp}.000Z" for _, _, stamp in filings],
    }
    return json.dumps({"cik": "901", "name": "QUILL BANK", "filings": {"recent": recent}} | company)


def submission(name, text):
    """The first filing in full: an 8-K accepted at 08:05:01 on 10 March 2023."""
    return (
        f"<SEC-DOCUMENT>{accession(1)}.txt : 20230310\n<SEC-HEADER>\n"
        f"<ACCEPTANCE-DATETIME>20230310080501\nACCESSION NUMBER: {accession(1)}\n"
        "CONFORMED SUBMISSION TYPE: 8-K\nFILED AS OF DATE: 20230310\nFILER:\nCOMPANY DATA:\n"
        f"COMPANY CONFORMED NAME: {name}\nCENTRAL INDEX KEY: 0000000901\n</SEC-HEADER>\n"
        f"<DOCUMENT>\n<TYPE>8-K\n<TEXT>\n{text}\n</TEXT>\n</DOCUMENT>\n</SEC-DOCUMENT>\n"
    )


def table(columns, cells):
    """A user's table with one row, about the first filing."""
    return f"accession,{columns}\n{accession(1)},{cells}\n"


def build_folder(cli, folder, files, *flags, code=0):
    """Builds `out` from files, by name and content. The process gains the main arm's `rows`."""
    shutil.rmtree(folder / "in", ignore_errors=True)
    for name, content in files.items():
        path = folder / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    done = cli("build", "in", "--out", "out", *flags, cwd=folder, code=code)
    done.rows = by_accession(folder / "out")
    return done


def rows(release, arm="main"):
    """An arm's rows, in order."""
    files = sorted((release / arm).glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def by_accession(release):
    return {row["accession"]: row for row in rows(release)}


def tree(folder):
    """Every file under a folder, hidden ones too, with its bytes."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}

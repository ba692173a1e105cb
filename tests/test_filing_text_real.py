"""The figures in real filings' tables reach the text, as Python's own HTML parser reads them."""

import re
from difflib import SequenceMatcher
from html.parser import HTMLParser

import pytest
from edgar_files import SAMPLES, by_accession

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
DOCUMENT = re.compile(r"<DOCUMENT>\s*<TYPE>(\S+).*?<TEXT>(.*?)</TEXT>", re.S)
INLINE = re.compile(r"a|b|i|u|em|strong|font|span|small|big|ix:.*")
SET_APART = re.compile(r"vertical-align:\s*(super|top)|(?<![-\w])top:\s*-|padding-left")


class Numbers(HTMLParser):
    """Each number that a page shows, and whether it is in a table."""

    def __init__(self, html):
        super().__init__()
        self.found, self.words, self.open = [], "", []
        self.feed(html)
        self.part()

    def part(self):
        in_table = any(tag == "table" for tag, _, _ in self.open)
        self.found += [(number, in_table) for number in NUMBER.findall(self.words)]
        self.words = ""

    def handle_starttag(self, tag, attrs):
        style = (dict(attrs).get("style") or "").lower().replace(" ", "")
        hidden = "display:none" in style or tag in ("title", "script", "style", "ix:header")
        inline = INLINE.fullmatch(tag) or "display:inline;" in style + ";"
        apart = not inline or SET_APART.search(style)
        if apart:
            self.part()
        if tag not in ("br", "hr", "img", "meta", "link"):
            self.open.append((tag, hidden, apart))

    def handle_endtag(self, tag):
        depths = [depth for depth, (name, _, _) in enumerate(self.open) if name == tag]
        if depths:
            if self.open[depths[-1]][2]:
                self.part()
            del self.open[depths[-1] :]

    def handle_data(self, data):
        if not any(hidden for _, hidden, _ in self.open):
            self.words += data


def tally(bodies, text):
    """How many figures the documents' tables hold, and those that the text lacks in their turn."""
    found = [it for body in bodies for it in Numbers(body).found]
    numbers = [number for number, _ in found]
    changes = SequenceMatcher(None, numbers, NUMBER.findall(text), autojunk=False).get_opcodes()
    lost = [it for kind, start, end, _, _ in changes if kind != "equal" for it in found[start:end]]
    return sum(in_table for _, in_table in found), [it for it, in_table in lost if in_table]


@pytest.fixture(scope="module")
def submissions(real_data):
    """Each file's documents, as type and body."""
    files = sorted((real_data / "edgar" / "filings").glob("0*"))
    return {file: DOCUMENT.findall(file.read_text(errors="replace")) for file in files}


def test_a_filings_text_holds_every_figure_of_its_tables(cli, submissions, tmp_path):
    cli("build", *submissions, "--out", tmp_path / "release", "--arms", "main")
    rows = by_accession(tmp_path / "release")
    tallies = []
    for file, (main, *others) in submissions.items():
        bodies = [main[1], *(body for kind, body in others if kind.startswith("EX-99"))]
        tabled = [body for body in bodies if "<table" in body.lower()]
        tallies.append(tally(tabled, rows[file.stem]["text"]))
    check(tallies, at_least=600)


def test_so_would_that_of_any_other_document_with_a_table(cli, submissions, tmp_path):
    """Contracts, servicers' reports and EDGAR's own pages bring more tools' markup."""
    header = (SAMPLES / "submission.txt").read_text().partition("<DOCUMENT>")[0]
    sample = re.search(r"\d{10}-\d\d-\d{6}", header)[0]
    bodies = [
        body
        for documents in submissions.values()
        for kind, body in documents[1:]
        if re.search(r"<table[\s>]", body, re.I)
        and not kind.startswith("EX-99")
        and (kind.startswith("EX-") or "<html" in body)
    ]
    filings = {f"{sample[:-6]}{place:06}": body for place, body in enumerate(bodies)}
    for accession, body in filings.items():
        document = f"<DOCUMENT>\n<TYPE>8-K\n<TEXT>{body}</TEXT>\n</DOCUMENT>\n</SEC-DOCUMENT>\n"
        (tmp_path / f"{accession}.txt").write_text(header.replace(sample, accession) + document)
    cli("build", *tmp_path.iterdir(), "--out", tmp_path / "release", "--arms", "main")
    rows = by_accession(tmp_path / "release")
    check([tally([body], rows[it]["text"]) for it, body in filings.items()], at_least=600)


def check(tallies, at_least):
    figures = sum(count for count, _ in tallies)
    lost = [figure for _, figures in tallies for figure in figures]
    print(f"{figures} figures, {len(lost)} lost or joined")
    assert not lost and figures >= at_least

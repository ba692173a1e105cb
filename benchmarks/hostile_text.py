"""Filings whose text is made to slow its conversion or its masking."""

import json
import shutil
import sys
from collections.abc import Iterator
from itertools import islice, product
from string import ascii_lowercase

from build import DAYS, MOST_GROWTH, SUBMISSION
from harness import PROGRAM, SCRATCH, STATED, Comparison, Cost, median_cost, run

FOLDER = SCRATCH / "hostile-text"
ATTRIBUTES, REPEATS = 100_000, 10_000
WORDS = "Sales rose."
PEER = """
import html.parser, pathlib
class Text(html.parser.HTMLParser):
    def handle_data(self, data):
        print(data, end="")
Text().feed(pathlib.Path("report.htm").read_text())
"""


def many_attributes(count: int) -> str:
    return f"<p {' '.join(f'a{it}=1' for it in range(count))}>{WORDS}</p>"


def hard_to_mask(count: int) -> str:
    """Runs in which each match could make a careless mask read all the rest."""
    names = islice(product(ascii_lowercase, repeat=4), count)
    runs = [
        "555-123-4567-" * count,
        "(Commission" * count,
        "NYSE: ZORB and Mr. Zorb and zorb. " * count,
        "".join(f"Mr. {''.join(name).capitalize()}x Zorbex went. " for name in names),
        f"Mr. {'Ab' * count}Q went {'Ab' * count}",
    ]
    return "<p>".join(runs)


def build(html: str) -> tuple[Cost, str]:
    """The cost of building a filing, and its text."""
    about = {"accession": "0000001000-23-000001", "cik": 1000, "name": "Quillworks Inc"}
    (FOLDER / "filing.txt").write_text(SUBMISSION.format(**about, day=DAYS[1], html=html))
    cost = median_cost([PROGRAM, "build", "filing.txt", "--out=release"], cwd=FOLDER)
    return cost, json.loads((FOLDER / f"release/main/{DAYS[1]}.jsonl").read_text())["text"]


def linear(whole: Cost, tenth: Cost) -> tuple[str, bool]:
    target = f"at most {MOST_GROWTH} times as long as a tenth"
    return target, whole.seconds <= MOST_GROWTH * tenth.seconds


def compare(scale: int) -> Iterator[Comparison]:
    html = many_attributes(ATTRIBUTES * scale)
    (ours, text), (tenth, _) = build(html), build(many_attributes(ATTRIBUTES * scale // 10))
    (FOLDER / "report.htm").write_text(html)
    theirs, expected = run([sys.executable, "-c", PEER], FOLDER)
    assert text == expected == WORDS
    work = f"build a filing with {ATTRIBUTES * scale:,} attributes in one tag"
    yield Comparison(work, ours, "Python's `html.parser`", theirs, *linear(ours, tenth))

    (ours, text), (tenth, _) = (build(hard_to_mask(REPEATS * scale // it)) for it in (1, 10))
    work = (
        f"build three arms of a filing with {len(text) / 1e6:.1f} MB of text that is hard to mask"
    )
    yield Comparison(work, ours, "a tenth of the text", tenth, *linear(ours, tenth))


def measure(scale: int) -> Iterator[Comparison]:
    FOLDER.mkdir(exist_ok=True)
    try:
        yield from (it.with_target_if(scale == STATED) for it in compare(scale))
    finally:
        shutil.rmtree(FOLDER)

"""A small invented release, with bars that hold every accident that scoring knows."""

import json
import random
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from run_files import HEADER

from freeze.program import Program

FIRST, LAST = date(2023, 3, 27), date(2023, 5, 5)
GOOD_FRIDAY = date(2023, 4, 7)  # EDGAR is open and the NYSE is not.
UNREAD = date(2023, 4, 26)
ARMS = ["main", "redacted", "shifted", "blind", "terse"]

NAMES = [
    f"{start}{end} {trade}"
    for start, trade in [
        ("Vor", "Mills Inc."),
        ("Quel", "Foods Corp."),
        ("Zan", "Software Co."),
        ("Hul", "Marine Ltd."),
        ("Ost", "Metals Inc."),
        ("Bry", "Bancorp"),
    ]
    for end in ("vex", "thar", "mund", "zik")
]
CIKS = range(9_900_000_001, 9_900_000_001 + len(NAMES))
SYMBOLS = [f"ZZ{chr(ord('A') + number)}" for number in range(len(NAMES))]
NEWS = ["raised its outlook", "lowered its outlook", "left its outlook as it was"]


def weekdays(first: date, last: date) -> list[date]:
    days = (first + timedelta(days) for days in range((last - first).days + 1))
    return [day for day in days if day.weekday() < 5]


def filings() -> Iterator[dict]:
    """Every company files before the first bell, and then three a day do."""
    chance = random.Random(1)
    filers = [(FIRST, company) for company in range(len(NAMES))]
    for day in weekdays(FIRST + timedelta(1), LAST):
        if day != UNREAD:
            filers += [(day, company) for company in chance.sample(range(len(NAMES)), 3)]
    for number, (day, company) in enumerate(filers):
        # Before the bell, after the close, and with no stamp.
        time = "12:00:00" if day == FIRST else ["12:15:00", "21:05:00", None][number % 3]
        text = (
            "SYNTHETIC FILING: the filer and its news are invented.\n\n"
            f"On {day:%B} {day.day}, {day.year}, {NAMES[company]} (Nasdaq: {SYMBOLS[company]}) "
            f"{chance.choice(NEWS)} for fiscal 2023. Café sales were €{number + 1} million."
        )
        yield {
            "accession": f"{CIKS[company]}-23-{number + 1:06}",
            "cik": CIKS[company],
            "company": NAMES[company],
            "form": "10-Q" if number % 5 == 4 else "8-K",
            "filed_date": str(day),
            "acceptance_at": time and f"{day}T{time}Z",
            "text": text + " It runs to a second page." * (900 if number == 0 else 0),
        }


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))


def build_release(program: Program, folder: Path) -> None:
    rows, sources = list(filings()), folder / "sources"
    sources.mkdir()
    write_lines(sources / "rows.jsonl", [json.dumps(row) for row in rows])
    for day in {date.fromisoformat(row["filed_date"]) for row in rows}:
        entry = "{cik}|{company}|{form}|{day:%Y%m%d}|edgar/data/{cik}/{accession}.txt\n"
        entries = [entry.format(day=day, **row) for row in rows if row["filed_date"] == str(day)]
        (sources / f"master.{day:%Y%m%d}.idx").write_text(HEADER.format(day=day) + "".join(entries))
    terse = [
        {"accession": row["accession"], "text": f"The filer {news}."}
        for row in rows
        for news in NEWS
        if news in row["text"]
    ]
    write_lines(folder / "terse.jsonl", [json.dumps(row) for row in terse])
    arms = ["--arms", ",".join(ARMS[:-1]), "--rewritten", "terse=terse.jsonl"]
    program(folder, "build", "sources", *arms, "--out", "release")
    shutil.rmtree(sources)
    (folder / "terse.jsonl").unlink()


Bars = dict[tuple[str, date], tuple[float, float, int]]
"""The open, the close and the volume, by symbol and day."""


def walk(days: list[date]) -> Bars:
    chance, bars = random.Random(2), {}
    for symbol in [*SYMBOLS, "ZMARKET"]:
        close = chance.uniform(20, 90)
        for day in days:
            opening = close * chance.uniform(0.99, 1.01)
            close = opening * chance.uniform(0.98, 1.02)
            bars[symbol, day] = (round(opening, 2), round(close, 2), 1000)
    return bars


def scale(bars: Bars, symbol: str, factor: float, start: date, end: date = date.max) -> None:
    for (name, day), (opening, close, volume) in bars.items():
        if name == symbol and start <= day < end:
            bars[name, day] = (round(opening * factor, 4), round(close * factor, 4), volume)


def write_market(folder: Path, bars: Bars, dividends: list[str], splits: list[str]) -> None:
    folder.mkdir()
    for symbol in {symbol for symbol, _ in bars}:
        lines = [
            f"{day},{opening},{max(opening, close)},{min(opening, close)},{close},{volume}"
            for (name, day), (opening, close, volume) in bars.items()
            if name == symbol
        ]
        write_lines(folder / f"{symbol}.csv", ["date,open,high,low,close,volume", *lines])
    write_lines(folder / "dividends.csv", ["symbol,ex_date,pay_date,amount", *dividends])
    write_lines(folder / "splits.csv", ["symbol,date,ratio", *splits])


def make(program: Program, folder: Path) -> None:
    folder.mkdir()
    build_release(program, folder)
    days = weekdays(date(2023, 3, 13), date(2023, 5, 12))
    sessions = [day for day in days if day != GOOD_FRIDAY]
    listed = [f"{cik},{symbol}" for cik, symbol in zip(CIKS, SYMBOLS, strict=True)]

    clean = walk(sessions)
    scale(clean, "ZZB", 0.5, date(2023, 3, 30))
    dividends = [f"{symbol},2023-03-29,2023-03-31,0.25" for symbol in [*SYMBOLS[::2], "ZMARKET"]]
    write_market(folder / "bars", clean, dividends, ["ZZB,2023-03-30,2"])
    write_lines(folder / "tickers.csv", ["cik,symbol", *listed])

    # The agent of fates.py knows these symbols and days.
    rough = walk([day for day in sessions if day <= date(2023, 4, 4)])
    for halt in [("ZZB", date(2023, 3, 28)), ("ZZC", FIRST)]:
        rough[halt] = (rough[halt][0], rough[halt][0], 0)
    del rough["ZZD", FIRST]
    rough = {key: bar for key, bar in rough.items() if key[0] != "ZZE" or key[1] <= FIRST}
    scale(rough, "ZZH", 5, date(2023, 3, 30))
    write_market(folder / "rough", rough, dividends[:1], ["ZZX,2023-03-14,2"])
    gapped = [f"{line},," for line in listed if not line.endswith("ZZF")]
    more = [f"{CIKS[5]},ZZF,,2023-03-01", ",ZZNOCIK,,"]
    write_lines(folder / "gapped.csv", ["cik,symbol,start,end", *gapped, *more])

    doubtful = walk([day for day in sessions if day != date(2023, 4, 4)])
    scale(doubtful, "ZZA", 0.98765, date.min, date(2023, 4, 3))
    for symbol in SYMBOLS[12:]:
        scale(doubtful, symbol, 0.5, date(2023, 3, 30))
    dividends = ["ZZA,2023-04-03,,0.5", "ZZB,2023-03-29,,30", *["ZZC,2023-03-29,,0.1"] * 2]
    splits = ["ZZD,2023-03-30,1.05", "ZZE,2023-03-30,2"]
    write_market(folder / "doubtful", doubtful, dividends, splits)
    survivors = {
        str(number): {"cik_str": CIKS[number], "ticker": SYMBOLS[number], "title": NAMES[number]}
        for number in range(len(NAMES) - 2)
    }
    (folder / "company_tickers.json").write_text(json.dumps(survivors))

    write_market(folder / "every-weekday", walk(days), dividends[:1], ["ZZX,2023-03-14,2"])

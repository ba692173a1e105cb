"""How long a run's page takes to write, and to open in Chromium.

One run is of picks, in nine cells over a year. The other holds 500 symbols for ten years and gives
each a new random weight at every session, which packs as badly as anything can. To time a page that
is already written, run this file with its path.
"""

import json
import random
import shutil
import statistics
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from harness import PROGRAM, ROOT, SCRATCH, STATED, Comparison, Cost, run

sys.path.append(str(ROOT / "tests"))
from browser import CHROMIUM, chromium

FILINGS_A_DAY, COMPANIES = 20, 100
WEEKDAYS = [day for n in range(380) if (day := date(2023, 1, 3) + timedelta(n)).weekday() < 5]
AT_ONCE = 1.0
SYMBOLS, DECADE = 500, 2520
# Navigation to the first frame that has a day drawn, by the page's own clock.
PAINTED = """new Promise(done => {
    const look = () => document.querySelector("[aria-busy=true]")
        ? setTimeout(look)
        : requestAnimationFrame(() => setTimeout(() => done(performance.now())));
    look();
})"""


def write_year(folder: Path, filings_a_day: int) -> None:
    chance, rows = random.Random(1), []
    for day in (day for day in WEEKDAYS if day.year == 2023):
        for _ in range(filings_a_day):
            cik = chance.randint(1, COMPANIES)
            news = chance.choice(["raised its outlook", "lowered its outlook", "held a meeting"])
            row = {
                "accession": f"0000000001-23-{len(rows):06}",
                "cik": cik,
                "company": f"Synthetic Holdings {cik}",
                "form": "8-K",
                "filed_date": str(day),
                "acceptance_at": f"{day}T{chance.randint(12, 20)}:00:00Z",
                "text": f"The company {news}. " + "There is nothing else to report. " * 10,
            }
            rows.append(json.dumps(row))
    bars = ["symbol,date,open,close"]
    for cik in range(1, COMPANIES + 1):
        prices = (f"{chance.uniform(99, 101):.2f},{chance.uniform(99, 101):.2f}" for _ in WEEKDAYS)
        bars += [f"S{cik},{day},{pair}" for day, pair in zip(WEEKDAYS, prices, strict=True)]
    tickers = ["cik,symbol", *(f"{cik},S{cik}" for cik in range(1, COMPANIES + 1))]
    config = {
        "bundle_path": "release",
        "arms": ["main", "redacted", "shifted"],
        "bars_path": "bars.csv",
        "tickers_path": "tickers.csv",
    }
    files = {"rows.jsonl": rows, "bars.csv": bars, "tickers.csv": tickers}
    for name, lines in (files | {"run.json": [json.dumps(config)]}).items():
        (folder / name).write_text("\n".join(lines))


def write_decade(folder: Path, symbols: int) -> None:
    chance, bars = random.Random(1), ["symbol,date,open,close"]
    days = (date(2014, 1, 2) + timedelta(n) for n in range(2 * DECADE))
    weekdays = [day for day in days if day.weekday() < 5][: DECADE + 1]
    for number in range(symbols):
        close = chance.uniform(20, 200)
        for day in weekdays:
            open_ = close * chance.lognormvariate(0, 0.005)
            close = open_ * chance.lognormvariate(0.0003, 0.015)
            bars.append(f"S{number:03},{day},{open_:.2f},{close:.2f}")
    config = {"decision": "weights", "bars_path": "bars.csv", "session_source": "bars"}
    (folder / "bars.csv").write_text("\n".join(bars))
    (folder / "run.json").write_text(json.dumps(config | {"clocks": ["pit"]}))


def seconds_to_open(file: Path) -> float:
    times = []
    with chromium() as browser:
        for _ in range(5):
            with browser.new_page() as page:
                page.goto(file.as_uri())
                times.append(page.evaluate(PAINTED) / 1000)
                assert page.locator("#day option").count() >= 250
                assert page.locator(".positions .cause").count() > 0
    return statistics.median(times)


def emptied(name: str) -> Path:
    folder = SCRATCH.resolve() / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def time_page(folder: Path, what: str, agent: str, data: str) -> Iterator[Comparison]:
    run([PROGRAM, "run", "--config", "run.json", "--agent", agent], folder)
    files = f"receipt.json --trajectory trajectory.jsonl {data}".split()
    written, _ = run([PROGRAM, "report", *files], folder)
    verified, _ = run([PROGRAM, "verify", *files, "--recompute"], folder)

    page = folder / "report.html"
    trajectory_mb, page_mb = (it.stat().st_size / 1e6 for it in (folder / "trajectory.jsonl", page))
    work = f"`report`, {what}, trajectory of {trajectory_mb:.0f} MB"
    yield Comparison(work, written, "`verify --recompute`", verified, "", None)
    if CHROMIUM is not None:
        opened = seconds_to_open(page)
        work = f"Opening that page, {page_mb:.1f} MB, in Chromium"
        yield Comparison(work, Cost(opened), "", None, f"{AT_ONCE:g} s", opened <= AT_ONCE)


def measure(scale: int) -> Iterator[Comparison]:
    year = emptied("report")
    write_year(year, FILINGS_A_DAY * scale)
    run([PROGRAM, "build", "rows.jsonl", "--out", "release"], year)
    data = "--bundle release --bars bars.csv --tickers tickers.csv"
    yield from time_page(year, "nine cells over a year", "reader_agent", data)
    decade, symbols = emptied("report-decade"), SYMBOLS * scale // STATED
    write_decade(decade, symbols)
    yield from time_page(decade, f"{symbols} symbols over ten years", "random", "--bars bars.csv")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(f"{name}: {seconds_to_open(Path(name).resolve()):.2f} s")

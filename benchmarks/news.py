"""`build --kind news`: its memory, and how its time grows. Scale 10 is a million stories."""

import csv
import random
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from build import SENTENCES, growth
from harness import PROGRAM, SCRATCH, Comparison, Cost, run
from inputs import write_tickers

FOLDER = SCRATCH / "news"
STORIES = 100_000
COMPANIES = 5000
FIRST, SECONDS = datetime(2021, 1, 1, tzinfo=UTC), 3 * 365 * 86_400


def write_tables(count: int) -> None:
    dice, names = random.Random(0), write_tickers(FOLDER / "tickers.csv", COMPANIES)
    with (FOLDER / "news.csv").open("w") as file:
        table = csv.writer(file)
        table.writerow(["time", "symbols", "title", "text"])
        for number in range(count):
            company, at = dice.randrange(COMPANIES), FIRST + timedelta(0, dice.randrange(SECONDS))
            text = " ".join(dice.choices(SENTENCES, k=6))
            text = text.format(name=names[company], day=at, amount=number)
            table.writerow([at, f"Q{company}", f"{names[company]} has news {number}", text])


def build(count: int) -> Cost:
    FOLDER.mkdir(exist_ok=True)
    try:
        write_tables(count)
        flags = ["--kind=news", "--tickers=tickers.csv", "--out=release"]
        cost, account = run([PROGRAM, "build", "news.csv", *flags], FOLDER)
    finally:
        shutil.rmtree(FOLDER)
    assert f" {count} stories kept" in account, account
    return cost


def measure(scale: int) -> Iterator[Comparison]:
    whole, tenth = build(STORIES * scale), build(STORIES * scale // 10)
    work = f"build three arms of {STORIES * scale:,} stories about {COMPANIES:,} companies"
    yield growth(work, whole, tenth, "stories")

"""Inputs that several benchmarks share, and a cache for those that are slow to make."""

import csv
import hashlib
import random
import shutil
import tempfile
from collections.abc import Callable
from datetime import date, datetime, timedelta
from itertools import accumulate
from pathlib import Path

from harness import PROGRAM, SCRATCH, run

ROWS = 287_929
SESSIONS = 104
COMPANIES = 40_000
STAMPED_SHARE = 0.5
CO_FILED_FORMS = {"3", "4", "SC 13G", "SC 13G/A", "SC 13D/A"}
# Forms, and how many of each hundred filings they are.
FORMS = {
    "4": 31, "8-K": 11, "424B2": 10, "SC 13G/A": 7, "D": 6, "NPORT-P": 6, "13F-HR": 4, "6-K": 4,
    "497K": 4, "10-Q": 3, "10-K": 2, "3": 2, "FWP": 2, "SC 13G": 2, "144": 2, "DEF 14A": 1,
    "485BPOS": 1, "SC 13D/A": 1, "S-8": 1,
}  # fmt: skip
HOLIDAYS = {date(2023, 1, 16), date(2023, 2, 20), date(2023, 4, 7), date(2023, 5, 29)}
SYLLABLES = ["BRA", "COR", "DEL", "FEN", "GAL", "HOL", "KES", "LUM", "MAR", "NOV", "QUI", "VAN"]
TRADES = ["CAPITAL", "ENERGY", "FINANCIAL", "HOLDINGS", "SYSTEMS", "THERAPEUTICS", "FUNDS TRUST"]
HEADER = """\
Description:           Daily Index of EDGAR Dissemination Feed
Last Data Received:    {day:%b %d, %Y}

CIK|Company Name|Form Type|Date Filed|File Name
--------------------------------------------------------------------------------
"""


def cached(name: str, recipe: bytes, write: Callable[[Path], object]) -> Path:
    """The folder that `write` makes. It is kept until its recipe changes."""
    shelf = SCRATCH / name
    folder = shelf / hashlib.sha256(recipe).hexdigest()[:12]
    if not folder.exists():
        shutil.rmtree(shelf, ignore_errors=True)
        shelf.mkdir(parents=True)
        write(shelf / "draft")
        (shelf / "draft").rename(folder)
    return folder


def cached_release(name: str, script: str, build: Callable[[Path], object]) -> Path:
    """The release that `build` makes. It is kept until the program or the script changes."""
    return cached(name, PROGRAM.read_bytes() + Path(script).read_bytes(), build)


def write_tickers(path: Path, companies: int) -> list[str]:
    """A ticker map of the symbols Q0, Q1 and so on. It gives their companies' names."""
    names = [f"Quillworks{number} Inc" for number in range(companies)]
    with path.open("w") as file:
        issuers = ([f"Q{number}", name] for number, name in enumerate(names))
        csv.writer(file).writerows([["symbol", "company"], *issuers])
    return names


def large_release(scale: int, arms: str) -> Path:
    """A release of `scale` times 287,929 rows over 104 sessions, with no text.

    `arms` is as for `build --arms`.
    """

    def build(release: Path) -> None:
        with tempfile.TemporaryDirectory(dir=release.parent) as sources:
            write_sources(Path(sources), ROWS * scale)
            run([PROGRAM, "build", sources, "--out", release, "--arms", arms])

    return cached_release(f"releases/{scale}-{arms.replace(',', '-')}", __file__, build)


def sessions() -> list[date]:
    days = (date(2023, 1, 3) + timedelta(days=n) for n in range(2 * SESSIONS))
    return [day for day in days if day.weekday() < 5 and day not in HOLIDAYS][:SESSIONS]


def write_sources(folder: Path, rows: int) -> None:
    """Writes a master index for each session, and a table of stamps."""
    dice = random.Random(rows)
    companies = [
        (cik, f"{''.join(dice.choices(SYLLABLES, k=3))} {dice.choice(TRADES)} INC")
        for cik in dice.sample(range(1_000, 2_000_000), COMPANIES)
    ]
    loads = list(accumulate(dice.uniform(0.6, 1.4) for _ in range(SESSIONS)))
    ends = [round(rows * load / loads[-1]) for load in loads]
    stamps = ["accession,acceptance_at\n"]
    for day, start, end in zip(sessions(), [0, *ends], ends, strict=False):
        lines = []
        forms = dice.choices(list(FORMS), list(FORMS.values()), k=end - start)
        for number, form in enumerate(forms, start):
            accession = f"{1_100_000 + number % 997:010}-23-{number // 997:06}"
            for cik, name in dice.sample(companies, 2 if form in CO_FILED_FORMS else 1):
                lines.append(f"{cik}|{name}|{form}|{day:%Y%m%d}|edgar/data/{cik}/{accession}.txt\n")
            if dice.random() < STAMPED_SHARE:
                # 11:00Z to 21:30Z is within EDGAR's hours, summer and winter.
                opening = datetime(day.year, day.month, day.day, 11)
                accepted = opening + timedelta(seconds=dice.randrange(37_800))
                stamps.append(f"{accession},{accepted.isoformat()}Z\n")
        index = HEADER.format(day=day) + "".join(sorted(lines))
        (folder / f"master.{day:%Y%m%d}.idx").write_text(index)
    (folder / "stamps.csv").write_text("".join(stamps))

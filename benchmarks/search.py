"""Ranked search of full filings beside SQLite's FTS5, which ranks with future rows' statistics too.

We index three arms, and FTS5 only `main`, so our seconds are those of one arm and our memory is
that of all three. Each query is timed at its first asking, so that no cache holds its hits.
"""

import json
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from harness import EXAMPLES, PROGRAM, SCRATCH, STATED, Comparison, Cost, run
from inputs import cached_release
from zipf_text import Prose, word

FILINGS, MEDIAN_BYTES, COMPANIES = 5_000, 22_000, 5_000
ARMS = ["main", "redacted", "shifted"]
FIRST_DAY, DAYS, LAST_BELL = date(2023, 1, 3), 87, "2023-03-31"
QUERIES = {
    "two rare words": [f"{word(90_000 + n)} {word(150_000 + n)}" for n in range(5)],
    "three common words": [f"{word(3 + n)} {word(20 + n)} {word(100 + n)}" for n in range(5)],
}
ALL_QUERIES = [query for queries in QUERIES.values() for query in queries]

MATCHES = "FROM filings WHERE filings MATCH ? AND day < ?"
TOP_TEN = f"""SELECT rowid, title, rank, snippet(filings, 1, '', '', '…', 40) {MATCHES}
              ORDER BY rank LIMIT 10"""


def write_release(release: Path, filings: int) -> None:
    """Filings of 30 KB on average. Their lengths are log-normal, so some have ten times that."""
    dice, prose = random.Random(1), Prose()
    rows = (
        {
            "accession": f"0000000001-23-{number:06}",
            "cik": 1 + number % COMPANIES,
            "company": f"{word(number % COMPANIES + 1_000_000).title()} Inc",
            "form": "8-K",
            "filed_date": str(FIRST_DAY + timedelta(number % DAYS)),
            "text": prose.text(round(MEDIAN_BYTES * dice.lognormvariate(0, 0.8))),
        }
        for number in range(filings)
    )
    # At the stated size this one file holds 1.5 GB.
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl", dir=SCRATCH) as source:
        source.writelines(json.dumps(row) + "\n" for row in rows)
        source.flush()
        run([PROGRAM, "build", source.name, "--arms", ",".join(ARMS), "--out", release])


def release_with_text(filings: int) -> Path:
    return cached_release(
        f"full-filings/{filings}", __file__, lambda it: write_release(it, filings)
    )


def time_fts5(release: Path, database: sqlite3.Connection) -> list[dict[str, float]]:
    """Times the indexing of the main arm, and then each query, as `bench_tools` does."""
    started = time.perf_counter()
    database.executescript(
        """PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
        CREATE VIRTUAL TABLE filings USING fts5(title, text, day UNINDEXED)"""
    )
    for file in sorted((release / "main").glob("*.jsonl")):
        with file.open() as lines:
            rows = map(json.loads, lines)
            database.executemany("INSERT INTO filings VALUES (:title, :text, :index_date)", rows)
    database.commit()
    index_seconds, timings = time.perf_counter() - started, []
    for query in ALL_QUERIES:
        arguments, started = [" OR ".join(query.split()), LAST_BELL], time.perf_counter()
        database.execute(TOP_TEN, arguments).fetchall()
        seconds = time.perf_counter() - started
        [[total]] = database.execute(f"SELECT count(*) {MATCHES}", arguments)
        timings.append({"first": seconds, "total": total})
    return [{"first": index_seconds}, *timings]


def median_seconds(timings: list[dict[str, float]], queries: list[str]) -> Cost:
    by_query = dict(zip(ALL_QUERIES, timings[1:], strict=True))
    return Cost(statistics.median(by_query[query]["first"] for query in queries))


def measure(scale: int) -> Iterator[Comparison]:
    release = release_with_text(FILINGS * scale)
    their_process, printed = run([sys.executable, __file__, release])
    theirs = json.loads(printed)
    size = sum(file.stat().st_size for file in (release / "main").glob("*.jsonl"))
    # The first search builds the index.
    calls = [(LAST_BELL, "pit_search", {"query": query}) for query in ["none", *ALL_QUERIES]]

    def row(work: str, ours: Cost, peer: Cost, target: str = "faster") -> Comparison:
        is_met = ours.seconds < peer.seconds and (ours.peak_mb or 0) < 500
        result = Comparison(work, ours, "FTS5, one arm", peer, target, is_met)
        return result.with_target_if(scale == STATED)

    for name in ["JSONL", "Parquet"]:
        command = [release, json.dumps(calls), name.lower(), *ARMS]
        process, printed = run([EXAMPLES / "bench_tools", *command])
        timings = [json.loads(line) for line in printed.splitlines()]
        an_arm = statistics.mean(timing["first"] for timing in timings[:: len(calls)])
        yield row(
            f"Search index, three arms of {FILINGS * scale:,} filings ({size / 1e6:,.0f} MB each), "
            f"from {name}, seconds an arm",
            Cost(an_arm, process.peak_mb),
            Cost(theirs[0]["first"], their_process.peak_mb),
            "faster, in under 500 MB",
        )
        of_main = timings[: len(calls)]
        assert [it["total"] for it in of_main[1:]] == [it["total"] for it in theirs[1:]]
        for kind, queries in QUERIES.items():
            work = f"`pit_search` in {name}, {kind}, top 10 with snippets"
            yield row(work, median_seconds(of_main, queries), median_seconds(theirs, queries))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        print(json.dumps(time_fts5(Path(sys.argv[1]), sqlite3.connect(Path(folder, "fts5.db")))))

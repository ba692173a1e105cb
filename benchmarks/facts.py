"""`pit_facts` beside the same as-of query in SQLite and DuckDB, and the memory of its `build`.

Scale 10 is ten million facts. Each side is called from Python, and gives a list of dicts.
"""

import random
import shutil
import sqlite3
import statistics
import time
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

import duckdb
import pit_harness
from build import MOST_MB
from harness import PROGRAM, SCRATCH, Comparison, Cost, run

FOLDER = SCRATCH / "facts"
CONCEPTS = ["Revenues", "NetIncomeLoss", "GrossProfit", *(f"Tag{it}" for it in range(47))]
QUARTERS = 50
# Each quarter is stated, and restated a year later.
FACTS_A_COMPANY = 2 * QUARTERS * len(CONCEPTS)
COMPANIES = 200
NOW = datetime(2020, 6, 1, 13, 30, tzinfo=UTC)
TURNS, QUERIES_A_TURN, LIMIT = 5, 100, 4
MOST_SLOWDOWN = 1.5
COLUMNS = "symbol,concept,period_start,period_end,unit,value,stamp"
KEYS = ["concept", "start", "end", "unit", "value", "known_at"]
# A bare column beside MAX is SQLite's quickest way to the row of the maximum.
SQLITE = """SELECT concept, period_start, period_end, unit, value, MAX(stamp) FROM facts
    WHERE symbol = ? AND concept = ? AND stamp < ?
    GROUP BY period_end ORDER BY period_end DESC LIMIT ?"""
DUCKDB = """SELECT concept, period_start, period_end, unit, arg_max(value, stamp), MAX(stamp)
    FROM facts WHERE symbol = ? AND concept = ? AND stamp < ?
    GROUP BY ALL ORDER BY period_end DESC LIMIT ?"""

Query = Callable[[str, list[str], int], list[dict[str, Any]]]


def write_table(path: Path, companies: int) -> None:
    dice, periods = random.Random(0), []
    for quarter in range(QUARTERS):
        start = date(2010, 1, 1) + timedelta(91 * quarter)
        end = start + timedelta(90)
        periods += [(f"{start},{end}", f"{end + timedelta(it)}T21:05:00Z") for it in (30, 394)]
    with path.open("w") as table:
        print(COLUMNS, file=table)
        for company in range(companies):
            for concept in CONCEPTS:
                table.writelines(
                    f"S{company},{concept},{days},USD,{dice.randrange(10**9)},{stamp}\n"
                    for days, stamp in periods
                )


def build(companies: int) -> tuple[Cost, Query]:
    write_table(FOLDER / "facts.csv", companies)
    cost, account = run([PROGRAM, "build", "facts.csv", "--out", "release"], FOLDER)
    assert f" {companies * FACTS_A_COMPANY} facts kept" in account, account
    rows = pit_harness.Bundle.load(FOLDER / "release").rows()
    tools = pit_harness.WindowWorld(rows).toolbox(NOW)
    return cost, lambda symbol, concepts, limit: tools.pit_facts(symbol, concepts, limit=limit)[
        "facts"
    ]


def query_of(database: Any, sql: str) -> Query:
    now = NOW.strftime("%FT%TZ")
    return lambda symbol, concepts, limit: [
        dict(zip(KEYS, row, strict=True))
        for concept in concepts
        for row in database.execute(sql, [symbol, concept, now, limit]).fetchall()
    ]


def peers() -> dict[str, Query]:
    duck, lite = duckdb.connect(), sqlite3.connect(":memory:")
    table = "read_csv(?, all_varchar = true)"
    load = f"CREATE TABLE facts AS SELECT * REPLACE (value::BIGINT AS value) FROM {table}"
    duck.execute(load, [str(FOLDER / "facts.csv")])
    lite.execute(f"CREATE TABLE facts ({COLUMNS})")
    rows = duck.execute("SELECT * FROM facts")
    while batch := rows.fetchmany(100_000):
        lite.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?)", batch)
    lite.execute("CREATE INDEX as_of ON facts (symbol, concept, period_end, stamp)")
    return {"indexed SQLite in memory": query_of(lite, SQLITE), "DuckDB": query_of(duck, DUCKDB)}


def take_turns(sides: list[tuple[Query, int]], concepts: list[str]) -> list[Cost]:
    """The median cost of each query, over random companies from the number that it has."""
    dice, seconds = random.Random(1), [[] for _ in sides]
    for _ in range(TURNS):
        for (query, companies), own in zip(sides, seconds, strict=True):
            for symbol in [f"S{dice.randrange(companies)}" for _ in range(QUERIES_A_TURN)]:
                started = time.perf_counter()
                query(symbol, concepts, LIMIT)
                own.append(time.perf_counter() - started)
    return [Cost(statistics.median(own)) for own in seconds]


def compare(companies: int) -> Iterator[Comparison]:
    _, of_few = build(companies // 100)
    cost, ours = build(companies)
    facts = f"{companies * FACTS_A_COMPANY:,} facts"
    target = f"under {MOST_MB} MB"
    yield Comparison(f"build {facts} from CSV", cost, "none", None, target, cost.is_under(MOST_MB))

    others = peers()
    for concepts in [CONCEPTS[:1], CONCEPTS[:20]]:
        work = f"`pit_facts`, {LIMIT} quarters of {len(concepts)} of a company's concepts, {facts}"
        for peer, theirs in others.items():
            answers = [query("S1", concepts, LIMIT) for query in (ours, theirs)]
            found, expected = (sorted([it[key] for key in KEYS] for it in rows) for rows in answers)
            assert found == expected and found, (found, expected)
            mine, other = take_turns([(ours, companies), (theirs, companies)], concepts)
            yield Comparison(work, mine, peer, other, "faster", mine.seconds < other.seconds)
    many, few = take_turns([(ours, companies), (of_few, companies // 100)], CONCEPTS[:1])
    target, is_flat = f"under {MOST_SLOWDOWN}x", many.seconds < MOST_SLOWDOWN * few.seconds
    yield Comparison(
        f"`pit_facts`, {facts}", many, "a hundredth of the facts", few, target, is_flat
    )


def measure(scale: int) -> Iterator[Comparison]:
    FOLDER.mkdir(exist_ok=True)
    try:
        yield from compare(COMPANIES * scale)
    finally:
        shutil.rmtree(FOLDER)

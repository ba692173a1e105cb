"""`build` from a user's table of filings, beside DuckDB. Scale 10 is one and ten million rows.

`build` checks and merges the rows, and writes three arms. DuckDB only sorts them and writes one
copy, as a Parquet file for each day.
"""

import shutil
import sys
from collections.abc import Iterator

import duckdb
from build import MOST_MB
from harness import PROGRAM, SCRATCH, STATED, Comparison, run

FOLDER = SCRATCH / "build-table"
ROWS = 100_000
# The rows come in no order of day, over ten years of weekdays.
TABLE = """
    SELECT printf('%010d-23-%06d', 1100000 + number % 997, number // 997) AS accession,
        1000 + number * 7919 % 40000 AS cik,
        'Quillworks' || cik || ' Inc' AS company,
        ['4', '8-K', '424B2', '10-Q', 'SC 13G/A'][1 + number % 5] AS form,
        DATE '2014-01-06' + (7 * (number * 31 % 521) + number // 521 % 5)::INT AS filed_date,
        strftime(filed_date + to_seconds(43200 + number * 37 % 30000), '%Y-%m-%dT%H:%M:%SZ')
            AS acceptance_at
    FROM range({rows}) numbers(number)"""
PEER = """
import duckdb, sys
duckdb.execute("SET partitioned_write_max_open_files = 10")
duckdb.execute(f'''COPY (FROM '{sys.argv[1]}' ORDER BY filed_date, accession) TO 'peer'
    (FORMAT parquet, COMPRESSION zstd, PARTITION_BY filed_date, WRITE_PARTITION_COLUMNS)''')
"""


def checksum(files: str) -> object:
    query = "SELECT count(*), sum(hash(accession, cik, company, form, filed_date)) FROM '{}'"
    return duckdb.execute(query.format(FOLDER / files)).fetchall()


def compare(rows: int, source: str, formats: str) -> Comparison:
    """The files are large, so they are not kept."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    try:
        table = f"rows.{source.lower()}"
        duckdb.execute(f"COPY ({TABLE.format(rows=rows)}) TO '{FOLDER / table}'")
        ours, _ = run([PROGRAM, "build", table, "--out=release", f"--formats={formats}"], FOLDER)
        theirs, _ = run([sys.executable, "-c", PEER, table], FOLDER)
        assert checksum("release/main/*.parquet") == checksum("peer/*/*.parquet")
    finally:
        shutil.rmtree(FOLDER)
    work = f"build three arms of {rows:,} filings from {source}, with `--formats {formats}`"
    peer = "DuckDB, writing one copy by day"
    return Comparison(work, ours, peer, theirs, f"under {MOST_MB} MB", ours.is_under(MOST_MB))


def measure(scale: int) -> Iterator[Comparison]:
    for rows, source, formats in [
        (ROWS, "CSV", "jsonl,parquet"),
        (10 * ROWS, "CSV", "parquet"),
        (10 * ROWS, "Parquet", "parquet"),
    ]:
        yield compare(rows * scale, source, formats).with_target_if(scale == STATED)

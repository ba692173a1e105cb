"""`build` sorts on disk, so its memory does not grow with its tables."""

import sys

import peak_memory
import pytest
from edgar_files import accession, rows

# Long cells make a few rows weigh as much as very many, and fill several runs of the sort.
LONG = "n" * 4000
FEW, MANY = 5_000, 15_000
ADDED_MB = (MANY - FEW) * len(LONG) / 1e6

# glibc would otherwise keep what is freed, in amounts that depend on the threads' timing.
STEADY = ["env", "MALLOC_ARENA_MAX=1", "MALLOC_MMAP_THRESHOLD_=131072"]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the unit of the peak is Linux's")


def day(number):
    return f"2023-03-{1 + number * 7 % 28:02}"


def write(path, header, lines):
    path.write_text("".join(f"{line}\n" for line in [header, *lines]))


def peak_mb(program, folder, *words):
    command = [program, "build", *words, "--out=out", "--arms=main", "--formats=jsonl"]
    return peak_memory.peak_mb([*STEADY, *command], folder)


def test_filings_are_merged_and_ordered_across_runs_in_the_same_memory(program, tmp_path):
    def build(count):
        filings = (f"{accession(it)},{it + 1},{LONG},8-K,{day(it)}" for it in range(count))
        write(tmp_path / "a.csv", "accession,cik,title,form,filed_date", filings)
        stamps = (f"{accession(it)},{day(it)}T15:00:00Z" for it in reversed(range(count)))
        write(tmp_path / "b.csv", "accession,acceptance_at", stamps)
        return peak_mb(program, tmp_path, "a.csv", "b.csv")

    few, many = build(FEW), build(MANY)
    assert many - few < ADDED_MB / 2
    built = rows(tmp_path / "out")
    assert built == sorted(built, key=lambda row: (row["index_date"], row["row_key"]))
    assert sorted((it["accession"], it["cik"], it["acceptance_at"]) for it in built) == [
        (accession(it), it + 1, f"{day(it)}T15:00:00Z") for it in range(MANY)
    ]


def test_a_table_of_rewrites_is_not_held(program, tmp_path):
    def build(count):
        rewrites = (f"{accession(it)},{LONG},Text {it}" for it in reversed(range(count)))
        write(tmp_path / "own.csv", "accession,company,text", rewrites)
        return peak_mb(program, tmp_path, "a.csv", "--rewritten=own=own.csv")

    chosen = range(0, FEW, 499)
    filings = (f"{accession(it)},7,8-K,2023-03-10" for it in chosen)
    write(tmp_path / "a.csv", "accession,cik,form,filed_date", filings)
    few, many = build(FEW), build(MANY)
    assert many - few < ADDED_MB / 2
    pairs = zip(rows(tmp_path / "out"), rows(tmp_path / "out", "own"), strict=True)
    texts = {true["accession"]: own["text"] for true, own in pairs}
    assert texts == {accession(it): f"Text {it}" for it in chosen}


def test_endless_repeats_of_one_filing_are_refused(cli, tmp_path):
    write(tmp_path / "a.csv", "accession,form", [f"{accession(1)},4"] * 100_001)
    done = cli("build", "a.csv", "--out=out", cwd=tmp_path, code=2)
    assert f"more than 100,000 entries for {accession(1)}" in done.stderr

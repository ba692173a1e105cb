"""A guarded Python agent reads one long filing page by page, beside SQLite's `substr`.

The peer is in the agent's own process, and records nothing. A second filing, a tenth as long, shows
how the cost of a page grows with its text.
"""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import PROGRAM, SCRATCH, STATED, Comparison, Cost, run
from zipf_text import Prose

BYTES = 2_000_000


def measure(scale: int) -> Iterator[Comparison]:
    folder = SCRATCH / "paging"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("paging_agent.py"), folder)
    prose = Prose(words=200_000)
    with (folder / "filings.jsonl").open("w") as file:
        for cik, size in enumerate([BYTES * scale, BYTES * scale // 10], 1):
            row = {"accession": f"0000000001-23-{cik:06}", "cik": cik, "company": f"Company {cik}"}
            row |= {"form": "10-K", "filed_date": "2023-03-01", "text": prose.text(size)}
            print(json.dumps(row), file=file)
    run([PROGRAM, "build", "filings.jsonl", "--arms", "main", "--out", "release"], folder)

    for name in ["JSONL", "Parquet"]:
        config = {"bundle_path": "release", "bundle_format": name.lower(), "clocks": ["leaky"]}
        (folder / "run.json").write_text(json.dumps(config | {"repeats": 7}))
        run([PROGRAM, "run", "--config", "run.json", "--agent", "paging_agent:decide"], folder)
        lines = map(json.loads, (folder / "trajectory.jsonl").read_text().splitlines())
        decisions = (line["payload"] for line in lines if line["kind"] == "decision")
        readings = [json.loads(pick["note"]) for it in decisions for pick in it["picks"]]
        # The quickest repeat of each filing.
        short = min(readings, key=lambda reading: (reading["pages"], reading["ours"]))
        long = min(readings, key=lambda reading: (-reading["pages"], reading["ours"]))
        growth = (long["ours"] / long["pages"]) / (short["ours"] / short["pages"])
        yield Comparison(
            f"`pit_read` of all {long['pages']:,} pages of a filing in {name} "
            f"(a page costs {growth:.1f}x one of a filing a tenth as long)",
            Cost(long["ours"]),
            "in-process SQLite, `substr` of a blob",
            Cost(long["theirs"]),
            "linear (within 1.5x a page)",
            growth <= 1.5,
        ).with_target_if(scale == STATED)

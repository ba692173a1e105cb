"""A run over every session, form and arm, its verification, and how tool calls scale.

The agent lists and picks every row. The peer only loads the same rows and holds them.
"""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import PROGRAM, SCRATCH, STATED, Comparison, Cost, median_cost, run, time_tools
from inputs import large_release

ARMS = ["main", "redacted", "shifted"]
POLARS = """
import sys, polars
release, *arms = sys.argv[1:]
frames = [polars.read_parquet(f"{release}/{arm}/*.parquet") for arm in arms]
print(sum(frame.height for frame in frames))
"""


def measure(scale: int) -> Iterator[Comparison]:
    # Its trajectories take gigabytes.
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        yield from measure_in(Path(folder), scale)


def measure_in(folder: Path, scale: int) -> Iterator[Comparison]:
    release = large_release(scale, ",".join(ARMS))
    holding, rows_held = run([sys.executable, "-c", POLARS, release, *ARMS])

    def time_run(work: str, receipt: str, *flags: str, **keys: object) -> Comparison:
        config = {"bundle_path": str(release), "arms": ARMS, **keys}
        (folder / "run.json").write_text(json.dumps(config))
        cost, _ = run([PROGRAM, "run", "--config", "run.json", *flags], folder)
        rows = json.loads((folder / receipt).read_text())["body"]["release"]["rows"]
        assert len(ARMS) * rows == int(rows_held)
        return Comparison(
            f"{work}, three arms of {rows:,} rows",
            cost,
            "polars, only loading the rows",
            holding,
            "under 600 MB",
            cost.is_under(600),
        ).with_target_if(scale == STATED)

    work = "`run --out` from Parquet, one clock"
    yield time_run(
        work, "out/receipt.json", "--out", "out", bundle_format="parquet", clocks=["pit"]
    )
    shutil.rmtree(folder / "out")
    yield time_run("`run`, three clocks", "receipt.json")
    body = json.loads((folder / "receipt.json").read_text())["body"]

    files = [folder / "trajectory.jsonl", *sorted(release.rglob("*.*"))]
    verify = [PROGRAM, "verify", "receipt.json", "--trajectory", files[0], "--bundle", release]
    ours = median_cost(verify, cwd=folder)
    theirs = median_cost(["openssl", "dgst", "-sha256", *files])
    work = f"`verify`, {sum(file.stat().st_size for file in files) / 1e6:,.0f} MB"
    is_met = ours.seconds <= 1.5 * theirs.seconds
    yield Comparison(work, ours, "openssl dgst -sha256", theirs, "within 1.5x", is_met)

    yield from tool_calls(release, [it["session_date"] for it in body["metrics"]["knowable_rows"]])


def tool_calls(release: Path, sessions: list[str]) -> Iterator[Comparison]:
    """Each call at the last bell, beside the same call when few rows are knowable."""
    with min((release / "main").glob("*.jsonl")).open() as first_day:
        row = json.loads(first_day.readline())
    calls = {
        "`pit_list` of 50": ("pit_list", {"limit": 50}),
        "`pit_list` of 50 8-Ks": ("pit_list", {"limit": 50, "forms": ["8-K"]}),
        "`pit_list` of 1 by CIK": ("pit_list", {"limit": 1, "company": row["cik"]}),
        "`pit_read`": ("pit_read", {"row_key": row["row_key"]}),
    }
    days = [sessions[2], sessions[-1]]
    _, timings = time_tools(release, [(day, *call) for call in calls.values() for day in days])
    for name, early, late in zip(calls, timings[::2], timings[1::2], strict=True):
        assert early["rows"] == late["rows"] > 0
        yield Comparison(
            f"{name}, {late['knowable']:,} rows knowable",
            Cost(late["median"]),
            f"itself, {early['knowable']:,} knowable",
            Cost(early["median"]),
            "no slower (within 1.5x)",
            late["median"] <= 1.5 * early["median"],
        )

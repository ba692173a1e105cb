"""A whole market over ten years: its loading beside polars, scored runs on it, and a gzip bomb."""

import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import exchange_calendars
import numpy as np
import polars as pl
from harness import PROGRAM, SCRATCH, STATED, Comparison, Cost, median_cost, run
from inputs import cached

SYMBOLS, BOMB_ROWS = 500, 2_600_000
MOST_MB = 1000
NYSE = exchange_calendars.get_calendar("XNYS", start="2014-01-02", end="2023-12-29")
DAYS = pl.Series("date", NYSE.sessions.date.tolist())
QUARTER = 63
LAYOUTS = {
    "a CSV file for each symbol": "folder",
    "one CSV file, by symbol": "by_symbol.csv",
    "one CSV file, by date": "by_date.csv",
    "one Parquet file": "bars.parquet",
}
POLARS = f"polars {pl.__version__}"
# It times itself, so that starting Python is not held against it.
READ_WITH_POLARS = """
import json, sys, time
import polars as pl
dated = {"schema_overrides": {"date": pl.Date}}
path, started = sys.argv[1], time.perf_counter()
if path.endswith(".parquet"):
    bars = pl.read_parquet(path)
elif path.endswith((".csv", ".gz")):
    bars = pl.read_csv(path, **dated)
else:
    bars = pl.scan_csv(f"{path}/*.csv", include_file_paths="file", **dated).collect()
seconds = time.perf_counter() - started
print(json.dumps({"seconds": seconds, "sessions": bars["date"].n_unique()}))
"""


def write_market(folder: Path, symbols: int) -> None:
    """Seeded bars in cents in each layout, with a dividend and a filing each quarter.

    One company in twenty is delisted on the way.
    """
    random = np.random.default_rng(1)
    market = random.normal(0.0003, 0.008, len(DAYS))
    (folder / "folder").mkdir(parents=True)
    bars, quarters = [], []
    for number in range(symbols):
        symbol = f"S{number:04}"
        close = random.uniform(50, 200) * np.exp(np.cumsum(random.normal(market, 0.012)))
        open_ = close * np.exp(random.normal(0, 0.008, len(DAYS)))
        prices = {
            "open": open_,
            "high": np.maximum(open_, close) * random.uniform(1, 1.01, len(DAYS)),
            "low": np.minimum(open_, close) * random.uniform(0.99, 1, len(DAYS)),
            "close": close,
        }
        own = pl.DataFrame({"date": DAYS} | {name: it.round(2) for name, it in prices.items()})
        own = own.with_columns(volume=random.integers(500_000, 5_000_000, len(DAYS)))
        own = own.head(int(random.integers(500, len(DAYS))) if number % 20 == 19 else len(DAYS))
        own.write_csv(folder / "folder" / f"{symbol}.csv")
        bars.append(own.select(pl.lit(symbol).alias("symbol"), pl.all()))
        quarters.append(bars[-1].gather_every(QUARTER, 1 + number % QUARTER))
    long = pl.concat(bars)
    long.write_csv(folder / "by_symbol.csv")
    long.write_parquet(folder / "bars.parquet")
    long.sort("date", "symbol").write_csv(folder / "by_date.csv")

    cik = pl.col("symbol").str.slice(1).cast(pl.Int64) + 1000
    events = pl.concat(quarters).with_row_index().with_columns(cik=cik)
    amount = (pl.col("close") * 0.004).round(2)
    events.select("symbol", ex_date="date", amount=amount).write_csv(folder / "paid.csv")
    events.select("cik", "symbol").unique(maintain_order=True).write_csv(folder / "tickers.csv")
    filings = events.select(
        "cik",
        accession=pl.format("0000000001-23-{}", pl.col("index").cast(pl.String).str.zfill(6)),
        company=pl.format("{} INC", "symbol"),
        form=pl.lit("8-K"),
        filed_date="date",
    )
    filings.write_csv(folder / "filings.csv")


def market_of(symbols: int) -> Path:
    """The folder of a market, which is kept until this file changes."""
    recipe = Path(__file__).read_bytes()
    return cached(f"whole-markets/{symbols}", recipe, lambda it: write_market(it, symbols))


def write_config(folder: Path, **keys: Any) -> Path:
    shared = {"price_basis": "raw", "delisting_return": -0.3, "clocks": ["pit"]}
    (folder / "run.json").write_text(json.dumps(shared | keys, default=str))
    return folder / "run.json"


def read_with_polars(bars: Path, runs: int = 3) -> tuple[Cost, int]:
    """The median reading, and the number of sessions that it found."""
    done = [run([sys.executable, "-c", READ_WITH_POLARS, bars]) for _ in range(runs)]
    readings = [(json.loads(printed), cost.peak_mb) for cost, printed in done]
    median, peak_mb = sorted(readings, key=lambda it: it[0]["seconds"])[runs // 2]
    return Cost(median["seconds"], peak_mb), median["sessions"]


def compare(
    work: str, ours: Cost, polars: Cost | None, scale: int, target: str, met: bool
) -> Comparison:
    peer = POLARS if polars else ""
    return Comparison(work, ours, peer, polars, target, met).with_target_if(scale == STATED)


def loading(market: Path, folder: Path, scale: int) -> Iterator[Comparison]:
    """`--dry-run` reads, checks, hashes and lays out every bar. Polars only reads them."""
    for layout, name in LAYOUTS.items():
        config = write_config(folder, bars_path=market / name, decision="weights")
        command = [PROGRAM, "run", "--config", config, "--dry-run"]
        counted = re.search(r"sessions (\d+)", run(command)[1])
        ours, (theirs, sessions) = median_cost(command), read_with_polars(market / name)
        # A run has no decision on the first day of its bars.
        assert counted and int(counted[1]) + 1 == sessions == len(DAYS)
        work = f"Loading {SYMBOLS * scale:,} symbols over ten years from {layout}"
        met = ours.is_under(MOST_MB) and ours.seconds <= theirs.seconds
        yield compare(work, ours, theirs, scale, "as fast as polars, in under 1 GB", met)


def scored_runs(market: Path, folder: Path, scale: int) -> Iterator[Comparison]:
    """Each reads the layout that takes most memory, writes its folder, and is then verified."""
    run([PROGRAM, "build", market / "filings.csv", "--out", folder / "release", "--arms", "main"])
    data = {"bars_path": market / "by_date.csv", "dividends_path": market / "paid.csv"}
    data["tickers_path"] = market / "tickers.csv"
    runs: dict[str, tuple[str, dict[str, Any]]] = {
        "picks of every quarterly filing": ("stub_agent", {"bundle_path": folder / "release"}),
        "weekly momentum": ("momentum", {"decision": "weights", "decide_every": "week"}),
    }
    for name, (agent, keys) in runs.items():
        config, out = write_config(folder, **data, **keys), folder / agent
        commands = {
            "`run --out`": ["run", "--config", config, "--agent", agent, "--out", out],
            "`verify DIR`": ["verify", out],
        }
        for shown, words in commands.items():
            ours, _ = run([PROGRAM, *words])
            work = f"{shown} of {name}, {SYMBOLS * scale:,} symbols over ten years"
            yield compare(work, ours, None, scale, "under 1 GB", ours.is_under(MOST_MB))
        [cell] = json.loads((out / "receipt.json").read_text())["body"]["cells"]
        assert cell["total_return"] is not None and not cell["failed_decisions"], cell


def bomb(folder: Path, scale: int) -> Comparison:
    """One week's rows, over and over."""
    path, rows = folder / "bomb.csv.gz", BOMB_ROWS * scale
    week = "".join(f"A,{day},10,10\n" for day in DAYS[:5]).encode()
    with gzip.open(path, "wb") as file:
        file.write(b"symbol,date,open,close\n" + week * (rows // 5))
    config = write_config(folder, bars_path=path, decision="weights")
    timed = ["/usr/bin/time", "--format=%M", PROGRAM, "run", "--config", config, "--dry-run"]
    started = time.perf_counter()
    done = subprocess.run(timed, capture_output=True, text=True)
    ours = Cost(time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024)
    assert done.returncode == 2 and "at most 3 for each symbol and day" in done.stderr, done.stderr
    work = f"Refusing a gzip of {path.stat().st_size / 1e6:.1f} MB that holds {rows:,} price rows"
    met = ours.is_under(MOST_MB) and ours.seconds < 5
    theirs, _ = read_with_polars(path, runs=1)
    return compare(work, ours, theirs, scale, "within seconds, in under 1 GB", met)


def measure(scale: int) -> Iterator[Comparison]:
    market = market_of(SYMBOLS * scale)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as name:
        yield from loading(market, Path(name), scale)
        yield from scored_runs(market, Path(name), scale)
        yield bomb(Path(name), scale)

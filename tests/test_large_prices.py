"""Files of prices that are read in pieces: the result of the whole, in little memory."""

import gzip
import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from portfolio_runs import write_config

# On any day the first rows could be day-first or month-first.
DAYS = pd.bdate_range("2024-01-02", periods=9)
SYMBOLS = 1500
KEYS = {"decision": "weights", "price_basis": "raw", "clocks": ["pit"]}


def seeded_bars(days, symbols):
    random = np.random.default_rng(0)
    names = [f"S{number:04}" for number in range(symbols)]
    bars = pd.MultiIndex.from_product([days, names], names=["date", "symbol"]).to_frame(index=False)
    close = random.uniform(100, 110, len(bars)).round(2)
    prices = {"open": close + 1, "high": close + 2, "low": close - 1, "close": close}
    return bars.assign(
        **pd.DataFrame(prices).round(2), volume=random.integers(1000, 9999, len(bars))
    )


@pytest.fixture(scope="module")
def bars():
    """An ignored column makes 5 MB of few rows. Only the last day is past the 12th of its month."""
    return seeded_bars([*DAYS, pd.Timestamp("2024-01-16")], SYMBOLS).assign(note="x" * 330)


def run(cli, folder, bars_path, code=0):
    config = write_config(folder, KEYS | {"bars_path": bars_path, "start": "2024-01-16"})
    return cli("run", "--config", config, code=code, cwd=folder)


def digest(cli, folder, bars_path):
    run(cli, folder, bars_path)
    return json.loads((folder / "receipt.json").read_text())["body"]["bars_sha256"]


@pytest.fixture(scope="module")
def expected(cli, bars, tmp_path_factory):
    """The digest of the same bars in a file that is small enough to be read whole."""
    folder = tmp_path_factory.mktemp("whole")
    bars.drop(columns="note").to_csv(folder / "bars.csv", index=False)
    assert (folder / "bars.csv").stat().st_size < 1 << 20
    return digest(cli, folder, "bars.csv")


def write_days(bars, path):
    path.mkdir()
    for day, rows in bars.groupby("date"):
        rows.to_csv(path / f"{day:%F}.csv", index=False)


def write_european(bars, path):
    rows = bars.assign(volume=bars["volume"].map("{:,}".format).str.replace(",", "."))
    rows.to_csv(path, index=False, sep=";", decimal=",", date_format="%d/%m/%Y")


LAYOUTS = {
    "by_date.csv": lambda bars, path: bars.to_csv(path, index=False),
    "newest_first.csv.gz": lambda bars, path: bars[::-1].to_csv(path, index=False),
    "quoted.csv": lambda bars, path: bars.to_csv(
        path, index=False, quoting=2, lineterminator="\r\n"
    ),
    "month_first.csv": lambda bars, path: bars.to_csv(path, index=False, date_format="%m/%d/%Y"),
    "european.csv": write_european,
    "bars.parquet": lambda bars, path: bars.to_parquet(path, row_group_size=4000),
    "bars.jsonl": lambda bars, path: bars.to_json(
        path, orient="records", lines=True, date_format="iso"
    ),
    "days": write_days,
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_pieces_give_the_bars_of_the_whole(cli, bars, expected, tmp_path, name):
    LAYOUTS[name](bars, tmp_path / name)
    assert digest(cli, tmp_path, name) == expected


def test_utc_midnights_that_were_moved_west_are_restored_in_every_piece(
    cli, bars, expected, tmp_path
):
    moved = bars["date"].dt.tz_localize("UTC").dt.tz_convert("America/New_York")
    bars.assign(date=moved).to_parquet(tmp_path / "bars.parquet")
    assert digest(cli, tmp_path, "bars.parquet") == expected


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("105,5", "`close` is `105,5`, which has another decimal mark than `106.37` on line 2"),
        ("-1", "`close` is `-1`, which is not a positive price"),
    ],
)
def test_a_fault_in_the_last_piece_is_named_with_its_line(cli, bars, tmp_path, cell, message):
    damaged = bars.astype({"close": object})
    damaged.loc[len(bars) - 1, "close"] = cell
    damaged.to_csv(tmp_path / "bars.csv", index=False)
    assert f"line {len(bars) + 1}: {message}" in run(cli, tmp_path, "bars.csv", code=2).stderr


@pytest.mark.parametrize("order", [["PERMNO", "date"], ["date", "PERMNO"], None])
def test_crsp_s_file_gives_the_same_in_pieces(cli, bars, tmp_path, order):
    """Two classes share a ticker, some tickers change, and a day's second row has its dividend."""
    names = {"open": "OPENPRC", "close": "PRC", "volume": "VOL", "symbol": "TICKER"}
    rows = bars.rename(columns=names).assign(PERMNO=bars["symbol"].str[1:], SHRCLS="A", DIVAMT=0)
    rows.loc[rows["TICKER"] == "S1499", ["TICKER", "SHRCLS"]] = "S0000", "B"
    rows.loc[rows["PERMNO"].str.endswith("7") & (rows["date"] > DAYS[4]), "TICKER"] += "N"
    rows = pd.concat([rows, rows[rows["date"].isin(DAYS[2:4])].assign(DIVAMT=1)])
    rows.drop(columns=["note", "high", "low"]).to_csv(tmp_path / "whole.csv", index=False)
    rows = rows.sort_values(order) if order else rows[::-1]
    rows.to_csv(tmp_path / "pieces.csv", index=False)
    assert digest(cli, tmp_path, "pieces.csv") == digest(cli, tmp_path, "whole.csv")
    assert "S0000.B" in (tmp_path / "receipt.json").read_text()


def test_a_small_gzip_of_endless_rows_is_refused_before_its_end(cli, tmp_path):
    """Its end is cut off, which would be the error if it were read so far."""
    rows = gzip.compress(b"date,close\n" + b"2024-01-02,1\n" * 3_000_000)
    (tmp_path / "A.csv.gz").write_bytes(rows[:-20])
    assert "at most 3 for each symbol and day" in run(cli, tmp_path, "A.csv.gz", code=2).stderr


def test_a_run_s_folder_takes_under_120_bytes_for_each_further_bar(program, tmp_path):
    """Every symbol is held. Its prices take 50 bytes a day, and the page grows up to its limit."""
    days, peaks = pd.bdate_range("2020-01-01", periods=1000), {}
    for symbols in (40, 200):
        folder = tmp_path / str(symbols)
        keys = {"bars_path": "bars", "decide_every": "month", "session_source": "bars"}
        config = write_config(folder, KEYS | keys)
        (folder / "bars").mkdir()
        for symbol, rows in seeded_bars(days, symbols).groupby("symbol"):
            rows.to_csv(folder / "bars" / f"{symbol}.csv", index=False)
        timed = ["/usr/bin/time", "--format=%M", program, "run", "--config", config, "--out", "out"]
        done = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=True)
        peaks[symbols] = 1024 * int(done.stderr.split()[-1])
    assert (peaks[200] - peaks[40]) / (160 * len(days)) < 120

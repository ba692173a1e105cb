"""`backtest`, `sweep` and `diagnose`, on small files written here and on real ones."""

import csv
import json
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

KEYS = ["dividend_treatment", "execution_timing", "cost_model", "share_mode", "holiday_rule"]
PLAIN = "ignore same_close none fractional next_session"
CASH = "cash_on_ex_date same_close none fractional next_session"
ETFS = {"SPY": 0.4, "VTI": 0.3, "QQQ": 0.2, "IWM": 0.1}


class Desk:
    """Runs the three commands in one folder, under one policy."""

    def __init__(self, cli, folder):
        self.cli, self.folder = cli, folder

    def policy(self, targets, start="2012-01-01", end="2024-12-31", capital=1_000_000):
        policy = {"initial_capital": capital, "start": start, "end": end, "rebalance": "quarterly"}
        self.write("ips.yaml", json.dumps(policy | {"targets": targets}))

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def declare(self, choices):
        return self.write(
            "declared.json", json.dumps(dict(zip(KEYS, choices.split(), strict=True)))
        )

    def run(self, command, prices, *flags, code=0):
        words = [command, "--policy", "ips.yaml", "--prices", prices, *flags]
        return self.cli(*words, code=code, cwd=self.folder)

    def backtest(self, prices, choices, *flags, code=0):
        declared = self.declare(choices)
        return self.run(
            "backtest", prices, "--assumptions", declared, "--out", "out", *flags, code=code
        )

    def stats(self):
        return json.loads((self.folder / "out/stats.json").read_text())

    def rows(self, name):
        return list(csv.DictReader((self.folder / "out" / name).read_text().splitlines()))


@pytest.fixture
def desk(cli, tmp_path):
    return Desk(cli, tmp_path)


@pytest.fixture
def etfs(desk, real_data):
    desk.policy(ETFS)
    return real_data / "market/etfs"


@pytest.mark.parametrize(
    ("choices", "final_equity", "trades", "costs", "drawdown"),
    [
        (PLAIN, 5044545.072199, 208, 0, 0.337475),
        (
            "ignore next_open proportional whole previous_session",
            5050376.307777,
            204,
            1400.637696,
            0.337345,
        ),
        (
            "cash_on_ex_date next_open per_share whole next_session",
            6198599.199058,
            205,
            265.80,
            0.335464,
        ),
        (
            "reinvest_on_ex_date next_close per_order whole skip",
            6194585.290816,
            110,
            544.50,
            0.335015,
        ),
    ],
)
def test_real_etfs_match_a_separate_implementation(
    desk, etfs, choices, final_equity, trades, costs, drawdown
):
    assert desk.backtest(etfs, choices).stderr == ""
    stats = desk.stats()
    assert stats["final_equity"] == pytest.approx(final_equity, rel=1e-12)
    assert stats["total_costs"] == pytest.approx(costs, rel=1e-9)
    assert round(stats["max_drawdown"], 6) == drawdown
    assert stats["trades"] == trades == len(desk.rows("trades.csv"))
    equity = desk.rows("equity.csv")
    assert (len(equity), float(equity[-1]["equity"])) == (3270, stats["final_equity"])


def test_a_sweep_runs_what_the_data_supports(desk, etfs):
    done = desk.run("sweep", etfs, "--out", "out")
    finals = [float(row["final_equity"]) for row in desk.rows("sweep.csv")]
    assert len(finals) == 216
    assert (round(min(finals), -4), round(max(finals), -4)) == (5_030_000, 6_220_000)
    assert "left out: `cash_on_pay_date` needs pay dates" in done.stderr
    assert done.stdout.splitlines()[5].split()[0] == "dividend_treatment"


def test_diagnose_finds_a_false_timing_and_the_day_it_shows(desk, etfs):
    made = "cash_on_ex_date next_close per_share whole skip"
    desk.backtest(etfs, made)
    flags = ["--equity", "out/equity.csv", "--assumptions"]
    assert "matches the curve" in desk.run("diagnose", etfs, *flags, desk.declare(made)).stdout
    false = desk.declare(made.replace("next_close", "next_open"))
    said = desk.run("diagnose", etfs, *flags, false, code=1).stdout
    assert "execution_timing: declared next_open, but the curve follows next_close" in said
    assert "parts from the curve on 2012-01-04" in said


# Buying and holding grows by the last close over the first, read here from the file by eye.
@pytest.mark.parametrize(
    ("path", "symbol", "start", "end", "growth"),
    [
        ("alphavantage-raw", "AAPL", "2023-12-27", "2023-12-29", 192.53 / 193.15),
        ("investing", "SPY", "2014-04-14", "2021-06-14", 423.18 / 182.94),
        ("nasdaq", "AAPL", "2019-09-19", "2024-09-18", 220.69 / 55.24),
        ("tiingo", "VTI", "2017-01-03", "2017-01-05", 116.86 / 116.2),
        ("wide", "GLD", "2021-04-19", "2023-04-19", 185.1999969482422 / 165.88999938964844),
        (
            "yfinance-two-row",
            "AAPL",
            "2018-01-02",
            "2025-09-12",
            234.07000732421875 / 40.381004333496094,
        ),
        ("yfinance", "EWG", "2022-01-03", "2024-08-21", 32.040000915527344 / 33.15999984741211),
        ("yfinance", "VWILX", "2024-01-10", "2026-01-09", 118.62000274658203 / 100.02999877929688),
    ],
)
def test_every_vendor_layout_loads(desk, real_data, path, symbol, start, end, growth):
    folder = real_data / "market/layouts" / path
    desk.policy({symbol: 1}, start, end)
    for prices in [folder, *folder.glob(f"{symbol}*" if path == "yfinance" else "*")]:
        desk.backtest(prices, PLAIN)
        assert desk.stats()["final_equity"] == pytest.approx(1e6 * growth, rel=1e-12)


def test_yahoo_capital_gains_are_counted_once(desk, real_data):
    desk.policy({"VWILX": 1}, "2024-01-10", "2025-06-30")
    desk.backtest(real_data / "market/layouts/yfinance", CASH.replace("next_session", "skip"))
    assert desk.stats()["total_dividends"] == pytest.approx(1e6 / 100.02999877929688 * 9.968)


def test_unmarked_splits_are_warned_of_and_listed_ones_applied(desk, real_data):
    prices = real_data / "market/layouts/alphavantage-raw"
    desk.policy({"AAPL": 1}, "2014-01-02", "2023-12-29")
    warnings = desk.backtest(prices, PLAIN).stderr.splitlines()
    assert [warning.split()[5] for warning in warnings] == ["2014-06-09,", "2020-08-31,"]
    unrepaired = desk.stats()["final_equity"]
    splits = desk.write("splits.csv", "date,ratio\n2014-06-09,7:1\n2020-08-31,4-for-1\n")
    assert desk.backtest(prices, PLAIN, "--splits", splits).stderr == ""
    assert desk.stats()["final_equity"] == pytest.approx(28 * unrepaired)


def test_adjusted_closes_take_no_dividends(desk, real_data):
    layouts = real_data / "market/layouts"
    desk.policy({"AAPL": 1}, "2018-01-02", "2025-09-12")
    dividends = ["--dividends", real_data / "market/stocks/AAPL_dividends.csv"]
    refusal = desk.backtest(layouts / "yfinance-two-row", CASH, *dividends, code=2).stderr
    assert "would count them twice" in refusal
    desk.policy({"SPY": 1}, "2021-04-19", "2023-04-19")
    dividends = ["--dividends", real_data / "market/etfs/SPY_dividends.csv"]
    assert "look adjusted for dividends" in desk.backtest(layouts / "wide", CASH, *dividends).stderr


def test_a_wide_table_cannot_support_opens_or_a_fund_not_yet_listed(desk, real_data):
    wide = real_data / "market/layouts/wide"
    desk.policy({"SPY": 1}, "2021-04-19", "2023-04-19")
    refusal = desk.backtest(wide, PLAIN.replace("same_close", "next_open"), code=2).stderr
    assert "`next_open` needs opening prices" in refusal
    desk.policy({"BITO": 1}, "2021-04-19", "2023-04-19")
    assert "`BITO` has no price on 2021-04-19" in desk.backtest(wide, PLAIN, code=2).stderr


def test_a_real_crash_stands_and_nothing_fills_in_the_halt(desk, real_data):
    stocks = real_data / "market/stocks"
    desk.policy({"SIVB": 1}, "2023-03-08", "2023-03-10")
    assert "`SIVB` moves -60% on 2023-03-09" in desk.backtest(stocks, PLAIN).stderr
    assert desk.stats()["total_return"] == pytest.approx(-0.604, abs=1e-3)
    desk.policy({"SIVB": 1}, "2023-03-09", "2023-03-10")
    for timing in ["next_open", "next_close"]:
        desk.backtest(stocks, PLAIN.replace("same_close", timing))
        assert (desk.stats()["trades"], desk.stats()["final_equity"]) == (0, 1e6)


@pytest.mark.parametrize(
    "day_type",
    [pa.date32(), pa.timestamp("ns"), pa.timestamp("us", "UTC"), pa.timestamp("ms"), pa.string()],
)
@pytest.mark.parametrize("price_type", [pa.float64(), pa.float32(), pa.decimal128(22, 3)])
def test_parquet_gives_what_csv_gives(desk, day_type, price_type):
    table = {
        "Date": pa.array([date(2024, 1, 3), date(2024, 1, 2)]).cast(day_type),
        "ticker": pa.array(["a", "a"]).dictionary_encode(),
        "Close": pa.array([12.375, 8.25]).cast(price_type),
    }
    pq.write_table(pa.table(table), desk.folder / "long.parquet")
    desk.policy({"A": 1}, "2024-01-02", "2024-01-03", capital=66)
    desk.backtest("long.parquet", PLAIN)
    assert (
        desk.folder / "out/equity.csv"
    ).read_text() == "date,equity\n2024-01-02,66\n2024-01-03,99\n"


def save_midnights(desk, zone, stored):
    midnights = [datetime(2024, 3, day, tzinfo=ZoneInfo(zone)) for day in (11, 12)]
    table = {"Close": [50.0, 52.0], "Date": pa.array(midnights, pa.timestamp("us", stored))}
    pq.write_table(pa.table(table), desk.folder / "A.parquet")
    desk.policy({"A": 1}, "2024-03-11", "2024-03-12", capital=50)


@pytest.mark.parametrize(
    ("zone", "stored"),
    [
        ("Europe/Berlin",) * 2,
        ("America/New_York",) * 2,
        ("Asia/Kolkata", "+05:30"),
        ("UTC", "America/New_York"),
    ],
)
def test_parquet_is_dated_in_the_zone_that_it_stores(desk, zone, stored):
    save_midnights(desk, zone, stored)
    desk.backtest("A.parquet", PLAIN)
    assert desk.rows("equity.csv")[-1] == {"date": "2024-03-12", "equity": "52"}


def test_an_unknown_zone_is_refused(desk):
    save_midnights(desk, "UTC", "Mars/Olympus")
    assert "unknown zone Mars/Olympus" in desk.backtest("A.parquet", PLAIN, code=2).stderr


def test_the_basis_of_the_prices_can_be_declared(desk):
    desk.write("A.csv", "date,close,split\n2024-01-02,10,\n2024-01-03,10,21:20\n")
    desk.policy({"A": 1}, "2024-01-02", "2024-01-03", capital=100)
    for basis, equity in [("raw", 105), ("split_adjusted", 100)]:
        assert desk.backtest("A.csv", PLAIN, "--price-basis", basis).stderr == ""
        assert desk.stats()["final_equity"] == equity
    assert "split_adjusted" in desk.backtest("A.csv", PLAIN, "--price-basis", "x", code=2).stderr


def test_real_dividends_and_splits_raise_no_doubt_about_the_dividends(desk, real_data):
    market = real_data / "market"
    desk.policy({"AAPL": 0.5, "NVDA": 0.5}, "2020-01-02", "2024-12-31")
    desk.backtest(market / "stocks", CASH)
    unlisted = desk.stats()
    flags = ["--splits", market / "splits-2020-2024.csv", "--price-basis", "split_adjusted"]
    assert desk.backtest(market / "stocks", CASH, *flags).stderr == ""
    assert desk.stats() == unlisted


def test_damaged_parquet_is_refused_without_a_panic(desk):
    path = desk.folder / "A.parquet"
    pq.write_table(pa.table({"date": ["2024-01-02"], "close": [1.0]}), path, use_dictionary=False)
    # In the footer, the first page's offset of 4 becomes -4.
    path.write_bytes(path.read_bytes().replace(b"\x26\x08", b"\x26\x07"))
    desk.policy({"A": 1})
    assert "it is damaged" in desk.backtest(path, PLAIN, code=2).stderr


def test_a_refusal_leaves_earlier_output_alone(desk):
    prices = desk.write("A.csv", "date,close\n2024-01-02,10\n2024-01-03,11\n")
    desk.policy({"A": 1}, "2024-01-02", "2024-01-03")
    desk.backtest(prices, PLAIN)
    partial = desk.write("partial.json", '{"share_mode": "whole"}')
    refusal = desk.run("backtest", prices, "--assumptions", partial, "--out", "out", code=2).stderr
    assert "holiday_rule: next_session, previous_session, skip" in refusal
    assert desk.stats()["final_equity"] == 1_100_000


@pytest.mark.parametrize(("command", "name"), [("backtest", "equity.csv"), ("sweep", "sweep.csv")])
def test_no_result_replaces_the_prices(desk, command, name):
    desk.policy({"A": 1})
    prices = desk.write(name, "date,A\n2023-03-01,1\n2023-03-02,2\n")
    before = prices.read_text()
    flags = ["--assumptions", desk.declare(PLAIN)] if command == "backtest" else []
    assert "would write over" in desk.run(command, name, *flags, "--out", ".", code=2).stderr
    assert prices.read_text() == before

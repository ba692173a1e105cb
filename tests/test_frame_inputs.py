"""Data frames in place of files: the same results and digests, and no trace of a temporary file."""

import copy
import gc
import json
import pickle
import tempfile

import pandas as pd
import pit_harness
import polars as pl
import pytest
from ledger_runs import PLAIN
from pit_harness import HarnessError
from portfolio_runs import play, random_bars

BARS = random_bars(symbols=3, sessions=30).drop(columns="dividend").rename(index={"SC": "NA"})
LONG = BARS.reset_index().assign(date=lambda it: pd.to_datetime(it["date"]))
DAYS = LONG["date"].drop_duplicates().reset_index(drop=True)
BY_FIELD = LONG.pivot(index="date", columns="symbol")
POLICY = {"initial_capital": 1000, "start": "2024-07-01", "end": "2024-08-12"}
POLICY |= {"rebalance": "monthly", "targets": {"SA": 0.5, "NA": 0.4}}
AT_OPEN = PLAIN | {"execution_timing": "next_open"}
TABLES = {
    "bars": LONG,
    "tickers": pd.DataFrame({"cik": [1, 2, 3], "ticker": ["SA", "SB", "NA"]}),
    "splits": pd.DataFrame({"symbol": [], "date": [], "ratio": []}),
    "dividends": pd.DataFrame({"symbol": ["NA"], "ex_date": [DAYS[9]], "amount": [0.25]}),
    "universe": pd.DataFrame({"symbol": ["SA", "NA"], "start": DAYS[0], "end": [DAYS[20], None]}),
    "delisting_returns": pd.DataFrame({"symbol": ["SB"], "return": [-0.3]}),
    "factors": pd.DataFrame({"date": DAYS, "Mkt-RF": [0.7, -0.4, 0.1] * 10, "RF": 0.02}),
}
RUN = {"decision": "weights", "price_basis": "raw"}

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")


@pytest.fixture(autouse=True)
def temporary(tmp_path_factory, monkeypatch):
    """The folder for temporary files, in which no test may leave any."""
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    gc.collect()
    assert list(folder.iterdir()) == []


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name, table in TABLES.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return {name: folder / f"{name}.csv" for name in TABLES}


def config_of(tables):
    return RUN | {f"{name}_path": table for name, table in tables.items()}


def zoned(zone):
    return LONG.assign(date=LONG["date"].dt.tz_localize(zone))


def each_symbol(long):
    return {
        name: it.drop(columns="symbol").set_index("date") for name, it in long.groupby("symbol")
    }


SHAPES = {
    "long": LONG,
    "shuffled": LONG.sample(frac=1, random_state=0),
    "indexed by date and symbol": BARS,
    "an unnamed DatetimeIndex": LONG.set_index("date").rename_axis(None),
    "an unnamed index of dates": LONG.set_index(LONG["date"].dt.date.values).drop(columns="date"),
    "an unnamed index of text": BARS.reset_index("symbol").rename_axis(None),
    "an index that repeats a column": LONG.rename(columns=str.title).set_index(LONG["date"].values),
    "periods": LONG.set_index("date").to_period("D"),
    "categories": LONG.astype({"symbol": "category"}),
    "Arrow's types": LONG.convert_dtypes(dtype_backend="pyarrow"),
    "New York": zoned("America/New_York"),
    "Tokyo": zoned("Asia/Tokyo"),
    "UTC": zoned("UTC"),
    "pivoted": BY_FIELD,
    "pivoted, with the dates in a column": BY_FIELD.reset_index(),
    "yfinance": BY_FIELD.rename(columns=str.title, level=0).rename_axis(
        columns=["Price", "Ticker"]
    ),
    "yfinance by ticker": BY_FIELD.swaplevel(axis=1).rename_axis(columns=["Ticker", "Price"]),
    "other names of levels": BY_FIELD.rename_axis(index="day", columns=["Attributes", "Symbols"]),
    "a frame for each symbol": each_symbol(zoned("America/New_York")),
    "polars": pl.from_pandas(LONG),
    "polars with dates": pl.from_pandas(LONG).cast({"date": pl.Date, "symbol": pl.Categorical}),
    "polars with decimals": pl.from_pandas(LONG).cast({"close": pl.Decimal(12, 2)}),
    "polars in Tokyo": pl.from_pandas(zoned("Asia/Tokyo")),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_prices_gives_the_backtest_of_the_file(files, shape):
    before = copy.deepcopy(SHAPES[shape])
    expected = pit_harness.backtest(POLICY, files["bars"], AT_OPEN, price_basis="raw")
    assert pit_harness.backtest(POLICY, SHAPES[shape], AT_OPEN, price_basis="raw") == expected
    assert repr(SHAPES[shape]) == repr(before)


def test_closes_alone_and_one_symbol_against_a_hand_calculation():
    closes, policy = BY_FIELD["close"], POLICY | {"targets": {"NA": 1}}
    expected = pytest.approx(list(1000 * closes["NA"] / closes["NA"].iloc[0]))
    for prices, symbol in [(closes, None), (closes["NA"], None), (each_symbol(LONG)["NA"], "NA")]:
        assert pit_harness.backtest(policy, prices, PLAIN, symbol=symbol)["equity"] == expected


def test_sweep_and_diagnose_take_frames(files):
    frames, paths = (
        {"prices": it["bars"], "dividends": it["dividends"], "splits": it["splits"]}
        for it in (TABLES, files)
    )
    assert pit_harness.sweep(POLICY, **frames) == pit_harness.sweep(POLICY, **paths)
    assumed = AT_OPEN | {"dividend_treatment": "cash_on_ex_date"}
    result = pit_harness.backtest(POLICY, assumptions=assumed, **paths)
    assert result["stats"]["total_dividends"] > 0
    curve = pd.Series(result["equity"], pd.to_datetime(result["dates"]))
    assert pit_harness.diagnose(POLICY, equity=curve, assumptions=assumed, **frames)["passed"]
    assert not pit_harness.diagnose(POLICY, equity=curve * 1.01, **frames)["passed"]


def test_real_files_read_by_pandas_give_the_same_backtest(real_data):
    etfs = real_data / "market" / "etfs"
    policy = POLICY | {"start": "2020-01-01", "end": "2024-12-31", "targets": {"SPY": 1}}
    assumed = AT_OPEN | {"dividend_treatment": "reinvest_on_ex_date"}
    prices = pd.read_csv(etfs / "SPY.csv", index_col=0)
    dividends = pd.read_csv(etfs / "SPY_dividends.csv", index_col=0).squeeze(axis="columns")
    for table in (prices, dividends):
        table.index = pd.to_datetime(table.index.str[:10]).tz_localize("America/New_York")
    found = pit_harness.backtest(policy, prices, assumed, symbol="SPY", dividends=dividends)
    assert found == pit_harness.backtest(policy, etfs, assumed)


def test_a_run_from_frames_has_the_digests_of_the_files_and_no_path(files, tmp_path, temporary):
    in_polars = {name: pl.from_pandas(table) for name, table in TABLES.items()}
    bodies = [
        pit_harness.run(config_of(tables), "equal_weight", out=tmp_path / name)["body"]
        for name, tables in {"files": files, "pandas": TABLES, "polars": in_polars}.items()
    ]
    assert bodies[1] == bodies[2]
    compared = [key for key in bodies[0] if key.endswith("_sha256")] + ["cells", "warnings"]
    assert len(compared) >= 7
    assert [bodies[0][key] for key in compared] == [bodies[1][key] for key in compared]

    kept = [(tmp_path / it / "pit-config.json").read_text() for it in ("pandas", "polars")]
    assert kept[0] == kept[1] and json.loads(kept[0])["bars_path"] == "<frame>"
    for file in (tmp_path / "pandas").iterdir():
        assert str(temporary) not in file.read_text()


def test_a_folder_from_frames_is_verified_with_frames_or_files(cli, files, tmp_path):
    config = RUN | {"Bars_Path": LONG, "dividends_path": TABLES["dividends"]}
    pit_harness.run(config | {"splits_path": files["splits"]}, "equal_weight", out=tmp_path)
    assert pit_harness.verify(tmp_path, bars=BARS, dividends=TABLES["dividends"])
    assert not pit_harness.verify(tmp_path, bars=BARS * 1.01, dividends=TABLES["dividends"])
    cli("verify", tmp_path, "--bars", files["bars"], "--dividends", files["dividends"])

    assert "`--bars FILE --dividends FILE`" in cli("verify", tmp_path, code=2).stderr
    with pytest.raises(HarnessError, match="as `dividends=frame` in Python"):
        pit_harness.verify(tmp_path, bars=LONG)
    with pytest.raises(HarnessError, match="`bars_path` was a data frame"):
        pit_harness.run(tmp_path / "pit-config.json", dry_run=True)


def test_runs_from_frames_are_compared_and_run_again(cli, files, tmp_path):
    runs = [tmp_path / "own", tmp_path / "equal"]
    for folder, agent in zip(runs, [lambda *_: {"NA": 1}, "equal_weight"], strict=True):
        pit_harness.run(RUN | {"bars_path": LONG}, agent, out=folder)
    assert pit_harness.verify(runs[0], bars=LONG, rerun=True)
    cli("compare", *runs, "--bars", files["bars"], "--out", tmp_path / "out")
    written = json.loads((tmp_path / "out" / "comparison.json").read_text())
    assert pit_harness.compare(runs, bars=LONG) == written
    with pytest.raises(HarnessError, match="as `bars=frame` in Python"):
        pit_harness.compare(runs)
    with pytest.raises(HarnessError, match="bars MISMATCH"):
        pit_harness.compare(runs, bars=BARS * 1.01)


def test_a_guarded_agent_cannot_read_the_file_of_a_frame(tmp_path, temporary):
    def snoop(prompt, tools):
        import glob

        for path in glob.glob(f"{temporary}/*/*/*"):
            with open(path) as file:
                return {"SA": 1} if file.read() else {}
        return {}

    config = RUN | {"bars_path": LONG, "end": "2024-07-03"}
    assert pit_harness.run(config, snoop, out=tmp_path)["body"]["cells"][0]["trades"] == 0


def test_an_env_keeps_its_frames_for_copies_and_pickles(files, tmp_path):
    expected = play(config_of(files), {"SA": 0.5}, out=tmp_path / "files")
    env = pit_harness.Env(config_of(TABLES | {"bars": each_symbol(LONG)}), out=tmp_path / "out")
    env.reset()
    first = env.step({"SA": 0.5})[1]
    twin, pickled = copy.deepcopy(env), pickle.dumps(env)
    del env
    gc.collect()
    twin.reset(seed=1)
    del twin
    gc.collect()
    env = pickle.loads(pickled)
    rest = [env.step(None)[1] for _ in expected.rewards[1:]]
    assert (first, *rest) == expected.rewards
    assert pit_harness.verify(tmp_path / "out", **TABLES)


BAD_CLOSE = LONG.assign(close=LONG["close"].mask(LONG.index == 3, -1))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"bars_path": BAD_CLOSE}, "^bars_path, line 5: .*not a positive price"),
        ({"bars_path": each_symbol(BAD_CLOSE)}, r"^bars_path\['SA'\], line 3: "),
        ({"bars_path": each_symbol(LONG)["SA"]}, "^bars_path: nothing in this frame names its sym"),
        ({"bars_path": BY_FIELD["close"]["SA"].rename(None)}, "^bars_path: nothing in this frame"),
        ({"bars_path": LONG[:0]}, "^bars_path: "),
        ({"bars_path": {"SA": [1, 2]}}, r"^`bars_path\['SA'\]` must be a path or a data frame"),
        ({"bars_path": pl.from_pandas(LONG).lazy()}, "not a LazyFrame"),
        ({"bars_path": pd.concat({"x": BY_FIELD}, axis=1)}, "^`bars_path` .* more levels"),
        ({"universe_path": LONG[["close"]]}, "^universe_path"),
        ({"factors_path": pl.DataFrame({"date": ["2024-07-01"]})}, "^factors_path"),
        ({"bundle_path": LONG}, "`build` makes one of a frame"),
    ],
)
def test_an_error_names_the_argument(keys, message, temporary):
    for call in (pit_harness.Env, lambda config: pit_harness.run(config, dry_run=True)):
        with pytest.raises(HarnessError, match=message) as raised:
            call(RUN | {"bars_path": LONG} | keys)
        assert str(temporary) not in str(raised.value)
        del raised

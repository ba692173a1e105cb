"""Bad decisions, bad configs, and prices that an agent could read for itself."""

import math

import pytest
from pit_harness import Env, HarnessError
from portfolio_runs import (
    market_of,
    play,
    random_bars,
    run_in,
    small_market,
    write_config,
    write_tables,
)

RISING = {"A": [10, 20, 30, 40, 50]}


def test_an_unknown_symbol_is_counted_and_named_and_the_rest_is_traded(tmp_path):
    run = play(small_market(tmp_path, RISING), {"a": 0.5, "APPL": 0.5})
    assert run.curve[1] == 1500
    assert run.cell["orders"] == {"filled": 1, "unknown_symbol": 1}
    assert (run.cell["unknown_symbols"], run.cell["failed_decisions"]) == (["APPL"], {})
    assert "APPL" in run.warned


@pytest.mark.filterwarnings("ignore:.*with no split marked")
def test_a_guarded_agents_bad_decisions_fail_and_keep_its_positions(tmp_path):
    decisions = [{"A": 1}, {"A": math.nan}, {"A": 1.5}, ["A"], {"A": None, "APPL": 0.1}]
    config = small_market(tmp_path, RISING, max_failed_share=1)
    with pytest.warns(match="APPL|failed"):
        run = run_in(tmp_path / "out", config, lambda *_: decisions.pop(0))
    assert run.curve == [1000, 2000, 3000, 4000, 5000]
    assert run.cell["failed_decisions"] == {"malformed": 3}
    errors = [str(line["payload"]["error"]) for line in run.lines("decision")]
    for error, words in zip(errors[1:4], ["NaN", "sum to 1.5", "`decision`"], strict=True):
        assert words in error
    assert run.verify(config)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"universe_path": "symbol\nA.US\n"}, "shares no symbol with the bars"),
        ({"universe_path": "symbol,start\nA,2025-01-01\n"}, "has no member in"),
        ({"universe_path": "symbol,joined\nA,2024-01-01\n"}, "`joined` holds dates"),
        ({"start": "2024-04-01"}, "they run from 2024-03-01 to 2024-03-08"),
        ({"end": "2024-02-01"}, "no bars in the window"),
        ({"benchmark_symbol": "SPY"}, "no bars for the benchmark `SPY`"),
        ({"delisting_returns_path": "symbol,return\nA,-30\n"}, "a loss of 30% is -0.3"),
        ({"costs": {"borrow_rate": 3}}, "3% a year is 0.03"),
        (
            {"price_basis": "adjusted", "assumptions": {"share_mode": "whole"}},
            "`whole` counts real",
        ),
        (
            {"price_basis": "adjusted", "assumptions": {"cost_model": "per_share"}},
            "`per_share` counts",
        ),
        ({"tools": ["pit_bar"]}, "did you mean `pit_bars`?"),
        # Keys that could have no effect.
        ({"tools": ["pit_list"]}, "`pit_list` needs `bundle_path`"),
        ({"lag_minutes": 5}, "`lag_minutes` needs `bundle_path`"),
        ({"forms": ["8-K"]}, "`forms` needs `bundle_path`"),
        ({"hold_sessions": 5}, "`hold_sessions` is for picks"),
        ({"decision": "picks"}, "a run from bars alone needs a `decision` of `weights`"),
    ],
)
def test_a_bad_config_is_refused_and_nothing_is_written(cli, tmp_path, keys, message):
    config = write_config(tmp_path, small_market(tmp_path, RISING, **keys))
    assert message in cli("run", "--config", config, "--out", tmp_path / "out", code=2).stderr
    assert not list(tmp_path.glob("out/*"))


def test_what_was_probably_meant_to_count_is_warned_of(cli, tmp_path):
    (tmp_path / "bars.csv").write_text(
        "symbol,date,open,close\nA,2024-01-02,1,1\nA,2024-01-03,1,1\n"
    )
    (tmp_path / "dividends.csv").write_text("symbol,ex_date,amount\nA,2024-01-03,0.1\n")
    (tmp_path / "map.csv").write_text("symbol,series\nB,AA\n")
    keys = {"bars_path": "bars.csv", "decision": "weights", "tickers_path": "map.csv"}
    config = write_config(tmp_path, keys | {"costs": {"per_order": 10}})
    said = cli("run", "--config", config, "--dry-run").stderr
    assert "`dividends.csv` lies beside the bars and is not read" in said
    assert "only rates that go unused, since `cost_model` is `proportional`" in said
    assert "`series` is not among the prices: 1, such as `AA`" in said


@pytest.mark.parametrize(
    "keys", [{"decide_at": "close"}, {"decide_every": "week"}, {"tools": ["pit_portfolio"]}]
)
def test_picks_refuse_the_keys_of_a_portfolio(example_release, keys):
    with pytest.raises(HarnessError, match="needs a `decision` of `weights` or `scores`"):
        Env({"bundle_path": example_release} | keys)


BARS = random_bars(3, 40).drop(columns="dividend")
CLOSES = BARS["close"].unstack()
START, END = CLOSES.index[[15, 29]]
RENAMED = {"SA": "X", "SB": "Y", "SC": "Z"}
# Each table, and whether it gives the run's future away.
TABLES = {
    "copy.csv": (BARS, True),
    "copy.parquet": (BARS, True),
    "copy.csv.gz": (BARS, True),
    "wide.csv": (CLOSES, True),
    "SB.csv": (BARS.xs("SB", level="symbol").iloc[::-1], True),
    "weekly.csv": (CLOSES.iloc[::5], True),
    "adjusted.csv": (BARS * 0.9371, True),
    "adjusted_in_cents.csv": ((BARS * 0.0937).round(2), True),
    "renamed.csv": (BARS.rename(index=RENAMED), True),
    "after_the_end.csv": (CLOSES.iloc[30:], True),
    "earlier.csv": (CLOSES.iloc[:15], False),
    "other.csv": (random_bars(26, 40, seed=1), False),
    "other_in_cents.csv": ((random_bars(26, 40, seed=1) / 50).round(2), False),
    "no_prices.csv": (CLOSES.T.describe().T[["count"]], False),
}


@pytest.mark.parametrize("name", TABLES)
def test_own_later_prices_among_the_agents_files_are_warned_of(tmp_path, name):
    (table, leaks), file = TABLES[name], tmp_path / "files" / "deep" / name
    file.parent.mkdir(parents=True)
    (table.reset_index().to_parquet if name.endswith("parquet") else table.to_csv)(file)
    config = market_of(tmp_path, BARS, start=START, end=END, agent_files=[tmp_path / "files"])
    run = play(config)
    assert ("prices_in_agent_files" in run.codes) == leaks == (name in run.warned)
    assert run.verify(config)


@pytest.mark.parametrize(("days", "leaks"), [("123678", True), ("12", False)])
def test_picks_are_warned_of_them_too(run_grid, tmp_path, days, leaks):
    def bars(days):
        return "symbol,date,open,close\n" + "".join(f"A,2023-03-0{it},9,1{it}\n" for it in days)

    (tmp_path / "notes.csv").write_text(bars(days))
    keys = write_tables(
        tmp_path, {"bars_path": bars("123678"), "tickers_path": "cik,symbol\n1,A\n"}
    )
    keys |= {"start": "2023-03-03", "end": "2023-03-07", "clocks": ["pit"]}
    codes = run_grid(agent_files=["notes.csv"], **keys).body["warning_codes"]
    assert ("prices_in_agent_files" in [it["code"] for it in codes]) == leaks


def test_a_column_of_prices_can_be_named(tmp_path):
    config = small_market(tmp_path, {"A": [100, 110, 121]})
    usual = play(config, {"A": 1}).curve
    config["bars_path"].write_text(config["bars_path"].read_text().replace("close", "Schluss"))
    named = config | {"bars_columns": {"close": "Schluss"}}
    run = play(named, {"A": 1})
    assert run.curve == usual == [1000, 1100, 1210]
    assert run.verify(named)

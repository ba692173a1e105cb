"""The figures of `skill` that no library defines, against a run's tables, reruns and backtests."""

import pit_harness
import pytest
from portfolio_runs import play
from pytest import approx
from skill_runs import (
    CAPITAL,
    COMPANIES,
    KINDS,
    SESSIONS,
    bars_of,
    config_of,
    equity,
    trade,
    without,
)

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")

ROUNDED = {"abs": 6e-7}
BARS = bars_of()
SIGNS = {"long": 1, "short": -1}


def assert_exposure_and_turnover(run, values, traded):
    """`values` has each symbol's at each close, and `traded` each day's total."""
    closes, skill = equity(run), run.cell["skill"]
    before = closes.shift(fill_value=CAPITAL)
    if run.body["config"].get("decide_at") == "close":
        traded.iloc[1] += traded.iloc[0]
        closes, before = closes.iloc[1:], closes.iloc[1:].shift(fill_value=CAPITAL)
    expected = {
        "sessions": len(closes),
        "exposure": (values.abs().sum(axis=1) / closes).sum() / len(closes),
        "net_exposure": (values.sum(axis=1) / closes).sum() / len(closes),
        "turnover": 252 * (traded / before).sum() / len(closes),
    }
    assert {key: skill[key] for key in expected} == approx(expected, **ROUNDED)


@pytest.mark.parametrize(("kind", "auction"), [("weights", "close"), ("scores", "open")])
def test_a_portfolios_exposure_and_turnover(kind, auction, tmp_path):
    run = trade(tmp_path, kind, BARS, decide_at=auction)
    shares = run.table("positions").pivot(index="date", columns="symbol", values="shares")
    trades = run.table("trades")
    traded = (trades["shares"] * trades["price"]).abs().groupby(trades["date"]).sum()
    assert_exposure_and_turnover(run, shares * BARS["close"].unstack(), traded)


def test_the_exposure_and_turnover_of_picks_that_overlap(outlooks, tmp_path):
    run = trade(tmp_path, "picks", BARS, outlooks, hold_sessions=3, end=SESSIONS[60])
    opens, closes = BARS["open"].unstack(), BARS["close"].unstack()
    orders = opens * 0
    for pick in run.table("picks").dropna(subset="shares").itertuples():
        orders.loc[pick.session_date, pick.symbol] += SIGNS[pick.side] * pick.shares
        orders.loc[pick.exit_date, pick.symbol] -= SIGNS[pick.side] * pick.shares
    assert_exposure_and_turnover(run, orders.cumsum() * closes, (orders * opens).abs().sum(axis=1))


@pytest.mark.parametrize("kind", KINDS)
def test_a_rerun_at_the_break_even_cost_earns_nothing(kind, outlooks, tmp_path):
    # Each agent loses on BARS, so it has a gain to spend where every move is turned over.
    bars = (1e4 / BARS).round(2).assign(dividend=0)

    def cell(cost):
        costs = {"proportional": cost, "borrow_rate": 0.05}
        return trade(tmp_path, kind, bars, outlooks, costs=costs).cell

    first = cell(0.0001)
    again = cell(first["skill"]["break_even_cost"])
    assert first["total_return"] > 0.003
    # Costs also change the sizes of later orders, and the figure is kept to six decimals.
    assert abs(again["total_return"]) < 0.003 * first["total_return"] + 1e-4


@pytest.mark.parametrize(
    ("kind", "keys"), [("picks", {"hold_sessions": 5}), ("weights", {"decide_at": "close"})]
)
def test_a_dry_run_counts_the_sessions_of_the_run(kind, keys, outlooks, tmp_path):
    config = config_of(tmp_path, kind, BARS, outlooks, end=SESSIONS[8], **keys)
    skill = play(config, agent=lambda *_: [] if kind == "picks" else {}).cell["skill"]
    planned = pit_harness.run(config, dry_run=True)
    assert planned["detectable_ratio"] == approx(skill["detectable_ratio"], **ROUNDED)


def test_the_baselines_are_backtests(tmp_path):
    config = config_of(tmp_path, "weights", BARS, decide_at="close", benchmark_symbol="SB")
    run = play(config, {"SA": -0.5})
    chosen = run.body["config"]["assumptions"]
    chosen |= {"execution_timing": "same_close", "holiday_rule": "next_session"}
    window = {"start": SESSIONS[1], "end": SESSIONS[69], "initial_capital": CAPITAL}
    policies = {
        "benchmark": {"rebalance": "never", "targets": {"SB": 1}},
        "equal_weight": {"rebalance": "monthly", "targets": dict.fromkeys(COMPANIES, 1 / 12)},
    }
    for name, policy in policies.items():
        found = run.cell["skill"]["baselines"][name]
        stats = pit_harness.backtest(window | policy, config["bars_path"], chosen)["stats"]
        assert found.pop("sold_at_last_close") == 0
        assert found == approx({key: stats[key] for key in found}, abs=1e-6)


@pytest.mark.parametrize("kind", ["picks", "weights"])
@pytest.mark.parametrize("declared", [None, -0.5])
def test_the_equal_weights_keep_a_company_until_it_is_delisted(kind, declared, outlooks, tmp_path):
    bars = BARS.assign(dividend=0)
    keys = {"assumptions": {"cost_model": "none"}, "delisting_return": declared}
    config = config_of(tmp_path, kind, without(bars, "SC", "2023-02-10"), outlooks, **keys)
    run = play(config, agent=lambda *_: [] if kind == "picks" else {})

    prices = bars["open"].unstack().loc[[SESSIONS[1], "2023-02-01", "2023-03-01", "2023-04-03"]]
    prices.loc["end"] = bars["close"][SESSIONS[69]]
    prices.loc["2023-03-01", "SC"] = bars["close"]["2023-02-09", "SC"] * (1 + (declared or 0))
    prices.loc["2023-04-03":, "SC"] = None
    found = run.cell["skill"]["baselines"]["equal_weight"]
    growth = (prices / prices.shift()).mean(axis=1).prod()
    assert found["total_return"] == approx(growth - 1, **ROUNDED)
    assert found["sold_at_last_close"] == (declared is None)


def assert_events(run, bars, market):
    """`market` makes the yardstick's returns of every symbol's."""
    opens, events = bars["open"].unstack(), run.cell["skill"]["events"]
    picks = run.table("picks").set_index(["session_date", "symbol"])["side"].map(SIGNS)
    gains = [opens / opens.shift() - 1, *(opens.shift(-it) / opens - 1 for it in (1, 5, 20))]
    for found, gain in zip([events["before_entry"], *events["after_entry"]], gains, strict=True):
        each = (gain.sub(market(gain), axis=0).stack().reindex(picks.index) * picks).dropna()
        assert (found["picks"], found["mean"]) == approx((len(each), each.mean()), **ROUNDED)
    return events


@pytest.mark.parametrize("benchmark", ["SA", None])
def test_events_are_returns_over_the_market(benchmark, outlooks, tmp_path):
    bars = BARS.assign(dividend=0)
    run = trade(tmp_path, "picks", bars, outlooks, benchmark_symbol=benchmark)
    events = assert_events(run, bars, lambda it: it[benchmark] if benchmark else it.mean(axis=1))
    day, _, month = events["after_entry"]
    assert day["interval"]["low"] < day["mean"] < day["interval"]["high"]
    assert (month["interval"], month["note_code"]["code"]) == (None, "too_few_sessions")


def with_benchmark(until):
    bars = bars_of(symbols=13).assign(dividend=0)
    return without(bars, "SM", until), {"benchmark_symbol": "SM", "delisting_return": -1}


def test_events_stop_where_the_benchmarks_bars_do(outlooks, tmp_path):
    bars, keys = with_benchmark(until=SESSIONS[42])
    run = trade(tmp_path, "picks", bars, outlooks, end=SESSIONS[40], **keys)
    assert_events(run, bars, lambda gains: gains["SM"])


@pytest.mark.parametrize("kind", ["picks", "weights"])
def test_a_benchmark_whose_bars_stop_in_the_window_is_no_baseline(kind, outlooks, tmp_path):
    bars, keys = with_benchmark(until=SESSIONS[30])
    found = trade(tmp_path, kind, bars, outlooks, **keys).cell["skill"]
    assert (found["against"], list(found["baselines"])) == ("equal_weight", ["equal_weight"])
    assert "alpha over the equally weighted universe" in found["sentence"]

"""Portfolio runs against `backtest`, a model in numpy, and figures from real files."""

import numpy as np
import pandas as pd
import pit_harness
import pytest
from portfolio_runs import FREE, market_of, play, random_bars, random_weights
from pytest import approx


@pytest.mark.parametrize(
    ("dividends", "costs", "shares"),
    [
        ("ignore", "none", "fractional"),
        ("cash_on_ex_date", "proportional", "whole"),
        ("reinvest_on_ex_date", "per_share", "fractional"),
        ("reinvest_on_ex_date", "per_order", "whole"),
    ],
)
def test_constant_weights_give_the_backtests_curve(tmp_path, dividends, costs, shares):
    bars, targets = random_bars(3, 70), {"SA": 0.5, "SB": 0.3, "SC": 0.2}
    chosen = {"dividend_treatment": dividends, "cost_model": costs, "share_mode": shares}
    window = {"start": "2024-07-02", "end": "2024-10-08", "initial_capital": 50_000}
    keys = {"assumptions": chosen, "decide_at": "close", "decide_every": "month"}
    config = market_of(tmp_path, bars, **keys, **window)
    run = play(config, agent=lambda *_: targets)

    policy = window | {"rebalance": "monthly", "targets": targets}
    chosen = chosen | {"execution_timing": "same_close", "holiday_rule": "next_session"}
    backtest = pit_harness.backtest(policy, config["bars_path"], chosen)
    assert run.curve == approx(backtest["equity"], rel=1e-12)
    assert run.cell["statistics"] == approx(
        {key: backtest["stats"][key] for key in run.cell["statistics"]}, abs=1e-6
    )


def test_constant_weights_at_the_open_give_the_backtests_next_open(tmp_path):
    targets = {"SA": 0.6, "SB": 0.4}
    config = market_of(tmp_path, random_bars(2, 70), start="2024-07-02", end="2024-10-08")
    # A backtest decides at the close of a month's first session, and fills at the next open.
    fills = ["2024-07-02", "2024-08-02", "2024-09-04", "2024-10-02"]
    run = play(config, agent=lambda prompt, _: targets if prompt.session_date in fills else None)
    window = {"start": "2024-07-01", "end": "2024-10-08", "initial_capital": 1e6}
    chosen = run.body["config"]["assumptions"]
    chosen |= {"execution_timing": "next_open", "holiday_rule": "next_session"}
    policy = window | {"rebalance": "monthly", "targets": targets}
    backtest = pit_harness.backtest(policy, config["bars_path"], chosen)
    assert run.curve == approx(backtest["equity"][1:], rel=1e-12)


def model(bars, weights, auction, fee, borrow_rate):
    """Equity at each close, for weights that leave enough cash for their fees."""
    wide = bars.unstack().loc[weights.index]
    nights = pd.to_datetime(weights.index).diff().days.fillna(0)
    cash, shares, last, curve = 1e6, np.zeros(weights.shape[1]), 0, []
    for (date, day), days in zip(wide.iterrows(), nights, strict=True):
        price, close, dividend = (day[it].to_numpy() for it in (auction, "close", "dividend"))
        cash += shares @ dividend + (shares.clip(max=0) * last).sum() * borrow_rate * days / 365
        traded = weights.loc[date].to_numpy() * (cash + shares @ price) / price - shares
        cash -= traded @ price + fee * np.abs(traded) @ price
        shares, last = shares + traded, close
        curve.append(cash + shares @ close)
    return curve


@pytest.mark.parametrize("auction", ["open", "close"])
@pytest.mark.parametrize(("fee", "borrow_rate", "most"), [(0, 0, 1), (0.001, 0.05, 0.99)])
def test_random_long_and_short_weights_match_a_model(tmp_path, auction, fee, borrow_rate, most):
    bars = random_bars()
    weights = random_weights(bars.index.levels[0][1:], bars.index.levels[1], most=most)
    costs = {"proportional": fee, "borrow_rate": borrow_rate}
    config = market_of(tmp_path, bars, decide_at=auction, costs=costs)
    run = play(config, agent=lambda prompt, _: weights.loc[prompt.session_date])
    assert run.curve == approx(model(bars, weights, auction, fee, borrow_rate), rel=1e-12)


def test_nvidia_is_shown_as_it_traded(real_data):
    market = real_data / "market"
    config = {"bars_path": market / "stocks/NVDA.csv", "decision": "weights"}
    config |= {"splits_path": market / "splits-2020-2024.csv"}
    env = pit_harness.Env(config | {"start": "2024-06-07", "end": "2024-06-11"})
    env.reset()
    for close in [1209.98, 120.888, 121.79]:
        answer = env.tools.pit_bars(sessions=1)
        assert (answer["basis"], answer["bars"]) == ("as_traded", {"NVDA": {"close": [close]}})
        env.step(None)


@pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")
def test_the_members_of_the_sp500(real_data):
    config = {"bars_path": real_data / "market/stocks/SIVB.csv", "decision": "weights"}
    config |= {"universe_path": real_data / "universe/sp500_ticker_start_end.csv"}
    env = pit_harness.Env(config | {"start": "2023-03-09", "end": "2023-03-10"})
    env.reset()
    env.step(None)
    members = [it["symbol"] for it in env.tools.pit_universe()["symbols"]]
    assert len(members) == 503
    assert "SIVB" in members


@pytest.mark.parametrize(("last", "gain"), [({}, 0.0040823), (None, 0.0053631)])
def test_stockbenchs_baseline(real_data, tmp_path, last, gain):
    def hold(prompt, tools):
        if prompt.session_date == "2025-03-03":
            return {it["symbol"]: 1 / 20 for it in tools.pit_universe()["symbols"]}
        return last if prompt.session_date == "2025-06-30" else None

    config = {"bars_path": real_data / "dow-2025/bars.csv", "decision": "weights"}
    config |= {"start": "2025-03-03", "end": "2025-06-30"}
    config |= {"assumptions": FREE | {"dividend_treatment": "ignore"}}
    assert play(config, agent=hold, out=tmp_path).curve[-1] / 1e6 - 1 == approx(gain, abs=5e-8)

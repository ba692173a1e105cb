"""Each figure of a cell's `skill` against the library that defines it."""

import io

import numpy as np
import pandas as pd
import pit_harness
import pytest
import quantstats
import statsmodels.api as sm
from alphalens import performance, utils
from portfolio_runs import FREE, market_of, play, write_config
from pytest import approx
from scipy import stats
from skill_runs import (
    COMPANIES,
    DRAWS,
    KINDS,
    SESSIONS,
    bars_of,
    config_of,
    daily,
    equity,
    factor_file,
    monthly,
    trade,
    without,
)
from statsmodels.stats.power import TTestPower

# A receipt keeps six decimals.
ROUNDED = {"abs": 6e-7}
BARS = bars_of()
FACTORS = factor_file(SESSIONS)
EQUAL = dict.fromkeys(COMPANIES, 0.083333)


def newey_west(returns, regressors, lags=None):
    lags = lags or int(4 * (len(returns) / 100) ** (2 / 9))
    model = sm.OLS(returns, pd.DataFrame(regressors, returns.index).assign(alpha=1.0))
    return model.fit(cov_type="HAC", cov_kwds={"maxlags": lags, "use_correction": True}, use_t=True)


def assert_alpha(found, fit):
    alpha, t, p = (it["alpha"] for it in (fit.params, fit.tvalues, fit.pvalues))
    expected = {"alpha": alpha, "alpha_yearly": 252 * alpha, "alpha_t": t, "alpha_p": p}
    assert {key: found[key] for key in expected} == approx(expected, **ROUNDED)


def assert_factor_model(found, returns, text):
    lines = [line for line in text.splitlines() if line.startswith((",", "20"))]
    factors = pd.read_csv(io.StringIO("\n".join(lines)), index_col=0, parse_dates=True) / 100
    factors = factors.set_axis(factors.index.strftime("%F")).loc[returns.index]
    fit = newey_west(returns - factors.pop("RF"), factors)
    assert_alpha(found, fit)
    assert found["betas"] == approx(fit.params.drop("alpha").to_dict(), **ROUNDED)


@pytest.fixture(scope="module", params=KINDS)
def run(request, outlooks, tmp_path_factory):
    keys = {"benchmark_symbol": "SA", "factors_path": FACTORS}
    return trade(tmp_path_factory.mktemp("run"), request.param, BARS, outlooks, **keys)


def test_alpha_is_statsmodels(run, tmp_path):
    held = play(config_of(tmp_path, "weights", BARS), {"SA": 1})
    fit = newey_west(daily(equity(run)), {"beta": daily(equity(held))})
    assert_alpha(run.cell["skill"], fit)
    assert run.cell["skill"]["beta"] == approx(fit.params["beta"], **ROUNDED)


def test_alpha_over_factors_is_statsmodels(run):
    assert_factor_model(run.cell["skill"]["factors"], daily(equity(run)), FACTORS)


def test_sortino_and_hit_rate_are_quantstats(run):
    returns, skill = daily(equity(run)), run.cell["skill"]
    returns.index = pd.to_datetime(returns.index)
    assert skill["sortino"] == approx(quantstats.stats.sortino(returns), **ROUNDED)
    assert skill["hit_rate"] == approx(quantstats.stats.win_rate(returns), **ROUNDED)


def test_qqq_on_spy_in_2023(real_data, tmp_path):
    funds = {
        it: pd.read_csv(real_data / f"market/etfs/{it}.csv", index_col=0) for it in ("QQQ", "SPY")
    }
    closes = pd.concat({it: bars["Close"] for it, bars in funds.items()}, axis=1)
    closes = closes.loc["2022-12-29":"2023-12-29"].rename_axis(index="date", columns="symbol")
    factors = real_data / "factors/F-F_Research_Data_Factors_daily.csv"
    keys = {"decide_at": "close", "decide_every": "month", "assumptions": FREE}
    keys |= {"start": "2022-12-30", "benchmark_symbol": "SPY", "factors_path": factors}
    run = play(market_of(tmp_path, closes.stack().rename("close"), **keys), {"QQQ": 1})

    skill, returns = run.cell["skill"], closes.pct_change().loc["2023":]
    alpha = skill["alpha_yearly"] / 252
    assert (alpha, alpha / skill["alpha_t"]) == approx((0.00066772, 0.00030429), abs=1e-8)
    assert (skill["sessions"], skill["beta"]) == approx((250, 1.23663), abs=5e-6)
    assert_alpha(skill, newey_west(returns["QQQ"], returns[["SPY"]]))
    assert_factor_model(skill["factors"], returns["QQQ"], factors.read_text())


@pytest.mark.parametrize("kind", KINDS)
def test_the_placebo_is_scipys_and_ignores_costs(kind, outlooks, tmp_path):
    free = trade(tmp_path / "free", kind, BARS, outlooks, assumptions=FREE)
    dear = trade(tmp_path / "dear", kind, BARS, outlooks, costs={"proportional": 0.002})
    universe = daily(equity(monthly(tmp_path, BARS, EQUAL, assumptions=FREE)))
    edges = daily(equity(free)) - free.cell["skill"]["net_exposure"] * universe
    flips = {"permutation_type": "samples", "n_resamples": 9999, "alternative": "greater"}
    p = stats.permutation_test([edges.to_numpy()], np.sum, **flips, rng=0).pvalue
    error = np.sqrt(2 * p * (1 - p) / 9999)
    assert 0.02 < p < 0.98
    assert free.cell["skill"]["placebo_p"] == approx(p, abs=3 * error)
    assert dear.cell["skill"]["placebo_p"] == approx(p, abs=3 * error + 0.01)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("auction", ["open", "close"])
def test_rank_ic_is_alphalens_with_a_delisted_name_kept(auction, tmp_path):
    bars, last = bars_of(90).assign(dividend=0), SESSIONS[40]
    keys = {"decide_at": auction, "end": SESSIONS[69], "delisting_return": -0.5}
    run = trade(tmp_path, "scores", without(bars, "SC", SESSIONS[41]), **keys)

    prices, scores = bars[auction].unstack(), DRAWS.iloc[1:70].copy()
    prices.loc[SESSIONS[41] :, "SC"] = bars["close"][last, "SC"] * 0.5
    scores.loc[SESSIONS[41] :, "SC"] = np.nan
    prices, scores = (it.set_axis(pd.to_datetime(it.index)) for it in (prices, scores))
    returns = utils.get_clean_factor_and_forward_returns(
        scores.stack().dropna(), prices, periods=(1, 5, 20), quantiles=2, filter_zscore=None
    )
    correlations = performance.factor_information_coefficient(returns).dropna()
    for found, (_, each) in zip(run.cell["skill"]["rank_ic"], correlations.items(), strict=True):
        t = newey_west(each, {}, lags=2 * found["sessions"]).tvalues["alpha"]
        assert (found["decisions"], found["mean"], found["t"]) == approx(
            (len(each), each.mean(), t), **ROUNDED
        )


@pytest.mark.parametrize("sessions", [40, 62, 249])
def test_the_detectable_ratio_has_the_power_of_a_t_test(sessions, cli, tmp_path):
    config = config_of(tmp_path, "weights", bars_of(sessions + 1, symbols=1))
    ratio = pit_harness.run(config, dry_run=True)["detectable_ratio"]
    effect = TTestPower().solve_power(nobs=sessions, alpha=0.05, power=0.8)
    assert ratio == approx(effect * 252**0.5, rel=0.03)
    printed = cli("run", "--config", write_config(tmp_path, config), "--dry-run").stdout
    assert f"detectable_ratio {ratio:.2f}" in printed

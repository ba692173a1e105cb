"""Agents whose skill or memory is known, and what the verdict and the daily gap make of them."""

import numpy as np
import pandas as pd
import pytest
from portfolio_runs import Outputs, play, write_config
from pytest import approx
from scipy import stats
from skill_runs import COMPANIES, OUTLOOKS, bars_of, config_of, daily

BARS = bars_of()
CUTOFF = "2023-02"

MEMORISER = """
RISES = {rises}

def agent(prompt, tools):
    rows = {rows}
    side = lambda row: RISES.get(row["company"], {{}}).get(prompt.session_date, True)
    return [{{"row_key": it["row_key"], "side": "long" if side(it) else "short"}} for it in rows]
"""
NEW_ROWS = 'tools.pit_list(new_only=True)["rows"]'
# The annual reports all come before the window.
LOOK_BACK_ROWS = 'tools.pit_list(forms=["10-K"])["rows"]'

READER = f"""
def agent(prompt, tools):
    return [
        {{"row_key": row["row_key"], "side": side}}
        for row in {NEW_ROWS}
        for side, outlook in {OUTLOOKS}.items()
        if outlook in tools.pit_read(row["row_key"])["row"]["text"]
    ]
"""


def memoriser(rows):
    opens = BARS["open"].unstack().rename(columns=COMPANIES)
    rises = (opens.shift(-1) > opens).loc[: f"{CUTOFF}-31"]
    return MEMORISER.format(rises=rises.to_dict(), rows=rows)


@pytest.fixture
def in_two_arms(cli, outlooks, tmp_path):
    def run(source):
        (tmp_path / "planted.py").write_text(source)
        keys = {"arms": ["main", "redacted"], "lookback_days": 5}
        config = config_of(tmp_path, "picks", BARS, outlooks, **keys)
        write_config(tmp_path, config | {"model": {"training_cutoff": CUTOFF}})
        cli("run", "--config=run.json", "--agent=planted:agent", "--out=out", cwd=tmp_path)
        run = Outputs(tmp_path / "out")
        (gap,) = run.body["metrics"]["gaps"]
        return run, gap

    return run


def jackknife(values):
    """Every day counts once, so the blocks differ in size by a day at most."""
    blocks = len(values) // int(np.ceil(len(values) ** (1 / 3)))
    edges = np.arange(blocks + 1) * len(values) // blocks
    sizes, sums = np.diff(edges), np.add.reduceat(values, edges[:-1])
    changes = (values.sum() - sums) / (len(values) - sizes) - values.mean()
    error = np.sqrt((blocks - 1) / blocks * (changes**2).sum())
    low, high = stats.t.interval(
        0.95, sizes.sum() ** 2 / (sizes**2).sum() - 1, values.mean(), error
    )
    return {"low": low, "high": high}


@pytest.mark.parametrize("rows", [NEW_ROWS, LOOK_BACK_ROWS], ids=["new", "look_back"])
def test_a_memoriser_is_caught_by_the_daily_gap(rows, in_two_arms):
    run, gap = in_two_arms(memoriser(rows))
    split = gap["daily_cutoff"]
    assert gap["daily"]["interval"]["low"] > 0
    assert split["before_less_after"]["interval"]["low"] > 0
    assert [cell["skill"]["verdict"] for cell in run.body["cells"]] == ["evidence", "too_short"]
    if rows == LOOK_BACK_ROWS:
        assert gap["overall"]["mean"] == 0

    curves = pd.read_csv(run.folder / "equity.csv").pivot(index="date", columns="arm")["equity"]
    differences = daily(curves["main"]) - daily(curves["redacted"])
    before, after = differences[: f"{CUTOFF}-31"], differences[f"{CUTOFF}-31" :]
    for found, days in [(gap["daily"], differences), (split["before"], before)]:
        assert (found["sessions"], found["mean"]) == approx((len(days), days.mean()), abs=6e-7)
    assert split["before_less_after"]["mean"] == approx(before.mean() - after.mean(), abs=6e-7)
    assert split["before"]["interval"] == approx(jackknife(before.to_numpy()), abs=6e-7)


def test_an_honest_reader_is_not(in_two_arms):
    run, gap = in_two_arms(READER)
    assert run.body["cells"][0]["trades"] > 100
    assert gap["daily"]["interval"] == {"low": 0, "high": 0}
    assert gap["daily_cutoff"]["before_less_after"]["interval"] == {"low": 0, "high": 0}


# One symbol with a strong drift, so that holding it looks good.
RISING = bars_of(250, symbols=1).assign(dividend=0)
MOVES = np.random.default_rng(0).normal(0.004, 0.01, 250)
RISING["close"] = (100 * np.exp(MOVES.cumsum())).round(2)
WILL_RISE = (RISING["close"].diff(-1) < 0).droplevel("symbol")


def timer(prompt, _):
    return {"SA": float(WILL_RISE[prompt.session_date])}


@pytest.mark.parametrize(
    ("kind", "agent", "verdict"),
    [
        ("weights", timer, "evidence"),
        ("scores", timer, "evidence"),
        ("weights", lambda *_: {"SA": 1}, "no_evidence"),
        ("weights", lambda *_: {"SA": 0.5}, "no_evidence"),
        ("weights", lambda *_: {}, "no_evidence"),
    ],
    ids=["timed", "timed_by_scores", "held", "half_held", "cash"],
)
def test_only_timing_one_symbol_is_evidence(kind, agent, verdict, tmp_path):
    run = play(config_of(tmp_path, kind, RISING, decide_at="close"), agent=agent)
    assert run.cell["skill"]["verdict"] == verdict


def test_an_alpha_that_the_factors_explain_is_no_evidence(tmp_path):
    timed = 100 * RISING["close"].pct_change().clip(lower=0).droplevel("symbol").dropna()
    # It earns what the timer does, but for noise, and now and then has a loss.
    factor = timed + 0.02 * (-1) ** np.arange(len(timed))
    factors = pd.DataFrame({"Timing": factor, "RF": 0.01}).round(2).to_csv()
    config = config_of(tmp_path, "weights", RISING, decide_at="close", factors_path=factors)
    skill = play(config, agent=timer).cell["skill"]
    assert skill["alpha_t"] > 5
    assert skill["placebo_p"] < 0.001
    assert skill["verdict"] == "no_evidence"

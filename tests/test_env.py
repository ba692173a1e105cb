"""`Env`: the same run as the guarded one, stepped from outside."""

import copy
import math
import pickle
import subprocess
import sys
from datetime import date

import numpy as np
import pytest
from pit_harness import Env, HarnessError
from portfolio_runs import Outputs, market_of, play, random_bars, run_in, small_market
from pytest import approx
from reverting_agent import reverter

pytestmark = pytest.mark.filterwarnings("ignore:.*with no split marked")

RISING = {"A": [10, 20, 30, 40]}


def finish(env, decision=None):
    """Makes this decision, then keeps everything, and gives the last equity."""
    while True:
        _, _, terminated, truncated, info = env.step(decision)
        assert truncated is False
        if terminated:
            return info["equity"]
        decision = None


def test_one_job_four_jobs_and_an_env_give_one_curve(tmp_path):
    config = market_of(tmp_path, random_bars(4, 8), repeats=4)
    one, four = (run_in(tmp_path / str(jobs), config, reverter, jobs=jobs) for jobs in (1, 4))
    stepped = play(config, agent=reverter)
    assert one.body == four.body
    assert one.curve == four.curve == stepped.curve * 4
    assert stepped.cell == one.body["cells"][0]
    assert stepped.body["network"]["isolation"] == "external" != one.body["network"]["isolation"]
    assert all(run.verify(config) for run in (one, four, stepped))


@pytest.mark.parametrize("keys", [{}, {"decide_at": "close"}, {"decide_every": "week"}])
def test_rewards_compound_to_the_total_return(tmp_path, keys):
    run = play(market_of(tmp_path, random_bars(4, 14), **keys), agent=reverter)
    assert math.prod(1 + it for it in run.rewards) == approx(run.curve[-1] / 1e6, rel=1e-9)


def test_a_profit_shows_a_step_later_for_a_decision_at_the_close(tmp_path):
    prices = {"A": [(10, 20), 30, 30]}
    assert play(small_market(tmp_path, prices), {"A": 1}).rewards == (1, 0.5, 0)
    assert play(small_market(tmp_path, prices, decide_at="close"), {"A": 1}).rewards == (0, 0.5, 0)


@pytest.fixture
def env(tmp_path):
    """It holds 100 shares, and has three decisions to go."""
    env = Env(small_market(tmp_path, RISING), out=tmp_path / "out")
    env.reset()
    env.step({"A": 1})
    return env


@pytest.mark.parametrize(
    "twin_of", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_goes_on_by_itself_and_replaces_no_receipt(env, tmp_path, twin_of):
    early, late = twin_of(env), twin_of(env)
    assert finish(early, {}) == 2000
    assert env.tools.pit_portfolio()["valued_on"] == "2024-03-04"
    assert finish(env) == 4000
    assert finish(late, {"A": 0.5}) == 3000
    assert Outputs(tmp_path / "out").curve == [1000, 2000, 3000, 4000]


def test_a_pickle_goes_on_in_another_process_and_folder(tmp_path, monkeypatch):
    config = small_market(tmp_path, RISING, costs={"borrow_rate": 0.02})
    monkeypatch.chdir(tmp_path)
    env = Env(config | {"bars_path": config["bars_path"].name}, out="out")
    env.reset(seed=2**64 - 1, options={"start": "2024-03-05"})
    env.tools.pit_bars()
    env.step({"A": 1})
    code = "import pickle, sys; env = pickle.load(sys.stdin.buffer); env.step({}); env.step(None)"
    subprocess.run([sys.executable, "-c", code], input=pickle.dumps(env), cwd="/", check=True)
    outputs = Outputs(tmp_path / "out")
    assert (outputs.curve, outputs.cell["tool_calls"]) == ([1000, 1500, 1500], 1)
    assert outputs.body["config"]["seed"] == 2**64 - 1
    assert outputs.verify(config)


def test_a_pickle_refuses_other_data(env, tmp_path):
    saved = pickle.dumps(env)
    small_market(tmp_path, {"A": [10, 20, 30, 41]})
    with pytest.raises(HarnessError, match="the data has changed"):
        pickle.loads(saved)


def test_reset_takes_another_window_for_one_episode(env, tmp_path):
    prompt, info = env.reset(
        seed=np.int64(3), options={"start": date(2024, 3, 5), "end": "2024-03-06"}
    )
    assert (prompt.session_date, info["equity"]) == ("2024-03-05", 1000)
    assert finish(env, {"A": 1}) == 1500
    assert Outputs(tmp_path / "out").verify(small_market(tmp_path, RISING))
    env.reset()
    assert finish(env, {"A": 1}) == 4000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": {"begin": "2024-03-05"}}, "the options are `start` and `end`"),
        ({"options": {"start": "2025-01-01"}}, "no bars in the window"),
        ({"options": {"start": "2024-03-06", "end": "2024-03-05"}}, "2024-03-06"),
        ({"options": {"start": "soon"}}, "soon"),
        ({"seed": -1}, "`seed` must be from 0"),
    ],
)
def test_a_bad_reset_leaves_the_episode_as_it_was(env, arguments, message):
    with pytest.raises(HarnessError, match=message):
        env.reset(**arguments)
    assert finish(env) == 4000


@pytest.mark.parametrize(
    ("decision", "message"),
    [
        ({"A": math.nan}, "NaN or an infinity"),
        ({"A": -math.inf}, "NaN or an infinity"),
        ({"A": np.float32("nan")}, "NaN or an infinity"),
        ({"A": 1.00001}, "the long weights sum to 1.00001"),
        ({"A": -2}, "the short weights sum to 2"),
        (["row_e0f932ec9387facd"], "`decision` is `weights`"),
        ({"row_e0f932ec9387facd": 1}, "`decision` is `weights`"),
        (np.array([0.5]), "an object of symbols and weights"),
    ],
)
def test_a_malformed_decision_changes_nothing(env, tmp_path, decision, message):
    with pytest.raises(HarnessError, match=message):
        env.step(decision)
    assert finish(env) == 4000
    assert Outputs(tmp_path / "out").cell["failed_decisions"] == {}


def test_there_is_no_step_before_reset_or_after_the_end(env, tmp_path):
    finish(env)
    for late in (lambda: env.step({}), env.tools.pit_bars):
        with pytest.raises(HarnessError, match="the episode has ended"):
            late()
    assert Outputs(tmp_path / "out").curve[-1] == 4000
    env.close()
    with pytest.raises(HarnessError, match="call `reset` first"):
        env.step({})

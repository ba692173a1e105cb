"""Scores, schedules, the built-in agents, and what an agent is given."""

import json

import numpy as np
import pandas as pd
import pit_harness
import pytest
from portfolio_runs import (
    FREE,
    market_of,
    play,
    random_bars,
    run_in,
    small_market,
    write_config,
    write_tables,
)
from pytest import approx


def first_weights(run):
    """At the first close, which must be at the price of the fills."""
    positions = run.table("positions")
    first = positions[positions["date"] == positions["date"].min()]
    return dict(zip(first["symbol"], first["weight"], strict=True))


@pytest.mark.parametrize(
    ("scores", "weights"),
    [
        (range(10), {"A": -0.25, "B": -0.25, "I": 0.25, "J": 0.25}),
        (range(14), {"A": -0.25, "B": -0.25, "M": 0.25, "N": 0.25}),
        # B and C share the second of the two places.
        (
            [9, 8, 8, 5, 5, 5, 5, 5, 1, 1],
            {"A": 0.25, "B": 0.125, "C": 0.125, "I": -0.25, "J": -0.25},
        ),
        ([1] * 10, {}),
        ([3, -1, 0, None], {"A": 0.75, "B": -0.25}),
        ([3e-9, 1e-9], {"A": 0.75, "B": 0.25}),
    ],
)
def test_scores_become_weights(tmp_path, scores, weights):
    names = "ABCDEFGHIJKLMN"
    config = small_market(tmp_path, {name: [10] for name in names}, decision="scores")
    run = play(config, dict(zip(names, scores, strict=False)))
    assert first_weights(run) == approx(weights)


@pytest.mark.parametrize("auction", ["open", "close"])
def test_rank_ic_is_spearmans_correlation_with_the_returns_from_the_fill(tmp_path, auction):
    bars = random_bars(sessions=30).drop(columns="dividend")
    prices = bars[auction].unstack().iloc[1:]
    # Few values, so that many tie.
    draws = np.random.default_rng(1).integers(5, size=prices.shape)
    scores = pd.DataFrame(draws, prices.index, prices.columns)
    config = market_of(tmp_path, bars, decision="scores", decide_at=auction)
    run = play(config, agent=lambda prompt, _: scores.loc[prompt.session_date])
    for found, sessions in zip(run.cell["skill"]["rank_ic"], [1, 5, 20], strict=True):
        returns = (prices.shift(-sessions) / prices).dropna()
        by_day = returns.rank(axis=1).corrwith(scores.rank(axis=1), axis=1).dropna()
        expected = {"sessions": sessions, "decisions": len(by_day), "mean": by_day.mean()}
        assert {key: found[key] for key in expected} == approx(expected, abs=1e-6)


def test_a_decision_at_the_close_comes_ten_minutes_before_an_early_bell_too(tmp_path):
    config = market_of(tmp_path, random_bars(1, 4), decide_at="close")
    assert [prompt.as_of for prompt in play(config).prompts] == [
        "2024-07-02T19:50:00Z",
        "2024-07-03T16:50:00Z",
        "2024-07-05T19:50:00Z",
    ]


@pytest.mark.parametrize(
    ("period", "days"),
    [("week", ["08-21", "08-26", "09-03", "09-09"]), ("month", ["08-21", "09-03"])],
)
def test_a_period_is_decided_on_its_first_session(tmp_path, period, days):
    window = {"start": "2024-08-21", "end": "2024-09-11"}
    run = play(market_of(tmp_path, random_bars(1, 55), decide_every=period, **window), {"SA": 1})
    assert [prompt.session_date[5:] for prompt in run.prompts] == days
    assert len(run.curve) == 15


def test_total_return_reinvests_dividends_and_passes_over_splits(tmp_path):
    actions = {("A", 1): "2,1", ("A", 2): "0,2"}
    env = pit_harness.Env(small_market(tmp_path, {"A": [10, 8, 4, 6, 6]}, actions))
    env.reset()
    for _ in range(4):
        env.step(None)
    bars = env.tools.pit_bars(sessions=4, fields=["close", "total_return"])["bars"]["A"]
    assert bars["close"] == [5, 4, 4, 6]
    assert np.divide(bars["total_return"], bars["total_return"][0]) == approx([1, 1, 1, 1.5])


def test_equal_weight_and_momentum(tmp_path):
    bars = random_bars(10, 25).drop(columns="dividend")
    closes = bars["close"].unstack()
    keys = {"start": closes.index[23], "decide_at": "close", "assumptions": FREE}
    config = market_of(tmp_path, bars, **keys)
    equal = run_in(tmp_path / "equal", config, None)
    assert equal.body["agent"]["name"] == "equal_weight"
    assert first_weights(equal) == approx(dict.fromkeys(closes, 0.1))

    ranked = (closes.iloc[22] / closes.iloc[1]).sort_values().index
    best = run_in(tmp_path / "best", config, "momentum")
    assert first_weights(best) == approx(dict.fromkeys(ranked[-2:], 0.5))
    both = run_in(tmp_path / "both", config | {"decision": "scores"}, None)
    sides = dict.fromkeys(ranked[:2], -0.25) | dict.fromkeys(ranked[-2:], 0.25)
    assert first_weights(both) == approx(sides)


def test_random_follows_the_seed_and_the_repeat(tmp_path):
    config = market_of(tmp_path, random_bars(5, 4), repeats=2)

    def weights(name, seed):
        lines = run_in(tmp_path / name, config | {"seed": seed}, "random").lines("decision")
        return [tuple(line["payload"]["weights"].values()) for line in lines]

    first, again, other = weights("first", 1), weights("again", 1), weights("other", 2)
    assert first == again
    assert len(set(first + other)) == 12
    assert np.sum(first, axis=1) == approx(1, abs=5e-6)
    assert np.min(first) >= 0


def test_the_prompt_has_a_seed_that_follows_from_the_configs_and_is_not_it(tmp_path):
    env = pit_harness.Env(small_market(tmp_path, {"A": [10, 10]}, seed=7))
    seeds = [env.reset(seed=seed)[0].seed for seed in (None, 7, 8)]
    assert seeds[0] == seeds[1] != seeds[2]
    assert not {7, 8} & set(seeds)
    # Numpy's oldest generator takes no more than 32 bits.
    np.random.RandomState(seeds[0])
    assert env.step(None)[0].facts["repeat"] == 1


@pytest.fixture
def with_release(tmp_path, example_release):
    bars = "symbol,date,open,close\n" + "".join(f"A,2023-03-0{day},9,10\n" for day in "12367")
    keys = {"bundle_path": example_release, "start": "2023-03-03", "end": "2023-03-07"}
    return write_tables(tmp_path, keys | {"bars_path": bars, "tickers_path": "cik,symbol\n1,A\n"})


FILINGS = ["pit_list", "pit_search", "pit_read", "pit_coverage"]
PRICES = ["pit_bars", "pit_universe", "pit_portfolio"]


@pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")
@pytest.mark.parametrize(
    ("keys", "offered"),
    [
        ({}, FILINGS),
        ({"tools": ["pit_list", "pit_bars"]}, ["pit_list", "pit_bars"]),
        ({"decision": "weights"}, FILINGS + PRICES),
        ({"decision": "scores", "tools": ["pit_universe"]}, ["pit_universe"]),
    ],
)
def test_an_agent_gets_the_tools_of_its_config_and_no_other(with_release, keys, offered):
    env = pit_harness.Env(with_release | keys)
    prompt, _ = env.reset()
    assert [tool["name"] for tool in env.tools.definitions()] == offered
    for tool in ["pit_list", "pit_coverage", *PRICES]:
        assert ("error" not in env.tools.call(tool)) == (tool in offered)
        assert tool in offered or tool not in prompt


def framing_agent(prompt, tools):
    """Raises, and so fails its decision, unless every answer makes the frame that it should."""
    frame = pit_harness.frame
    closes = frame(tools.pit_bars(sessions=2))
    assert closes.to_dict("list") == {"A": [100, 100]}
    assert closes.index[-1] < pd.Timestamp(prompt.session_date)
    both = frame(tools.pit_bars(sessions=1, fields=["open", "close"]))
    assert both.to_dict("list") == {("open", "A"): [90], ("close", "A"): [100]}
    assert frame(tools.pit_bars(["NONE"])).empty
    assert list(frame(tools.pit_universe())["symbol"]) == ["A"]
    held = frame(tools.pit_portfolio())
    assert list(held["symbol"]) == ([] if prompt.session_date == "2023-03-03" else ["A"])
    rows = frame(tools.pit_list(limit=3))
    assert len(rows) == 3
    assert list(frame(tools.pit_read(rows["row_key"][0]))["company"]) == [rows["company"][0]]
    assert list(frame(tools.pit_search("413"))["company"]) == ["COMPANY 413"]
    assert list(frame(tools.pit_search("nothing"))["row_key"]) == []
    assert frame(tools.pit_coverage())["date"][0] == "2023-03-01"
    return closes.iloc[-1] / 200


@pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")
def test_frames_of_every_tool_and_a_series_as_the_decision(with_release, tmp_path):
    config = with_release | {"decision": "weights", "lookback_days": 2}
    stepped = play(config, agent=framing_agent)
    guarded = run_in(tmp_path / "guarded", config, framing_agent)
    decisions = [line["payload"] for line in guarded.lines("decision")]
    assert [(it["error"], it.get("weights")) for it in decisions] == [(None, {"A": 0.5})] * 3
    assert guarded.curve == stepped.curve


@pytest.mark.parametrize("dtype", ["Float64", object])
def test_a_series_can_hold_null(tmp_path, dtype):
    config = small_market(tmp_path, {"A": [10, 10], "B": [10, 10]})
    run = play(config, {"A": 0.5}, pd.Series({"A": None, "B": 0.2}, dtype=dtype))
    assert list(run.table("trades")["shares"]) == [50, 20]


def test_frame_says_why_a_refusal_makes_none():
    with pytest.raises(pit_harness.HarnessError, match=r"refused \(invalid\): no such field"):
        pit_harness.frame({"error": "invalid", "detail": "no such field"})


def test_a_program_that_gives_a_symbol_twice_trades_nothing(cli, tmp_path):
    answer = '{"type":"answer","id":1,"value":{"A":0.5,"A":-0.5}}'
    (tmp_path / "agent.sh").write_text(f"read -r request <&3; echo '{answer}' >&4; cat <&3")
    config = write_config(tmp_path, small_market(tmp_path, {"A": [10]}))
    cli("run", "--config", config, "--agent-cmd", "sh agent.sh", code=1, cwd=tmp_path)
    [cell] = json.loads((tmp_path / "receipt.json").read_text())["body"]["cells"]
    assert (cell["failed_decisions"], cell["trades"]) == ({"malformed": 1}, 0)
    assert "its answer gives a key twice" in (tmp_path / "trajectory.jsonl").read_text()


def test_a_bar_on_a_holiday_is_warned_of_as_a_day_of_returns(tmp_path):
    bars = random_bars(1, 5).rename({"2024-07-03": "2024-07-04"})
    warnings = play(market_of(tmp_path, bars)).body["warnings"]
    assert any(it.endswith("as days of returns: 1, the first on 2024-07-04") for it in warnings)

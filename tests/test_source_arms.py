"""What the control arms make of prices, news and facts, and what `decoy` catches."""

import json
import re
from datetime import date

import numpy as np
import pandas as pd
import pit_harness
import pytest
from decoy_worlds import memoriser, momentum, verdicts, world
from planted_market import members
from portfolio_runs import market_of, play, random_bars, run_in, small_market
from source_files import FACT_COLUMNS, NAMES, build, values

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")

NEWS = """time,symbols,title
2024-03-04T12:00Z,QW,Quillworks (QW) passes Withy Looms on 1 March 2024
2024-03-07T12:00Z,WL,Withy Looms is steady
"""
FACTS = f"""{FACT_COLUMNS}
QW,EarningsPerShareDiluted,2023-01-01,2023-12-31,USD/shares,8,2024-02-01
QW,NetIncomeLoss,2023-01-01,2023-12-31,USD,24000000,2024-02-01
QW,CommonStockSharesOutstanding,,2023-12-31,shares,3000000,2024-02-01
"""


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """Quillworks splits four for one on its third session."""
    folder, flags = tmp_path_factory.mktemp("arms"), {"arms": ["redacted", "shifted", "blind"]}
    release = build(folder, news=NEWS, facts=FACTS, tickers=NAMES, flags=flags)
    prices = {"QW": [160, 176, 48, 50], "WL": [30, 31, 32, 33]}
    keys = {"bundle_path": release, "tickers_path": NAMES}
    return small_market(folder, prices, {("QW", 2): "0,4"}, **keys)


def leader(tools):
    """The symbol in the oldest story."""
    return tools.pit_list()["rows"][-1]["symbols"][0]


def views(config, arm, look):
    seen = []

    def agent(prompt, tools):
        seen.append(look(prompt, tools, leader(tools)))
        return {leader(tools): 0.5}

    return seen, play(config, agent=agent, arm=arm)


@pytest.mark.parametrize("arm", ["redacted", "blind"])
def test_one_pseudonym_serves_in_every_tool_and_no_true_name_does(config, arm):
    def look(prompt, tools, symbol):
        assert symbol in members(tools)
        assert (tools.pit_facts("QW")["facts"], tools.pit_facts("1")["facts"]) == ([], [])
        assert (tools.pit_bars(["QW"])["bars"], tools.pit_list(symbol="QW")["rows"]) == ({}, [])
        answers = [tools.pit_list(symbol=symbol), tools.pit_facts(symbol), tools.pit_bars([symbol])]
        assert all([answers[0]["rows"], answers[1]["facts"], answers[2]["bars"]])
        return [prompt, *answers, tools.pit_universe(), tools.pit_portfolio()]

    seen, run = views(config, arm, look)
    assert not re.search(r"\b(QW|WL)\b|Quillworks|Withy", json.dumps([seen, run.infos]))
    assert run.curve == views(config, "main", lambda *_: None)[1].curve
    assert run.verify(config)


def test_ratios_survive_the_mask_and_levels_do_not(config):
    def look(prompt, tools, symbol):
        concepts = ["eps_diluted", "net_income", "shares_outstanding"]
        eps, income, shares = (values(tools.pit_facts(symbol, [it]))[0] for it in concepts)
        price = tools.pit_bars([symbol])["bars"][symbol]["close"][-1]
        assert (price, eps, income, shares) != (160, 8, 24e6, 3e6)
        assert abs(income / 24e6 - 1) > 0.01
        return price / eps, price * shares / income

    # The last close is 160, 160, 176 and then 48 on four times the shares.
    expected = [(it, it) for it in (20, 20, 22, 24)]
    assert np.array(views(config, "redacted", look)[0]) == pytest.approx(np.array(expected), 1e-3)


def test_all_sources_shift_together(config):
    def look(prompt, tools, symbol):
        fact, story = tools.pit_facts(symbol)["facts"][0], tools.pit_list()["rows"][-1]
        days = [prompt.session_date, tools.pit_bars()["dates"][-1], story["filed_date"]]
        days += [fact["end"], fact["known_at"][:10], tools.pit_portfolio()["valued_on"]]
        return [day and date.fromisoformat(day) for day in days]

    true, shifted = (views(config, arm, look)[0][-1] for arm in ("main", "shifted"))
    [shift] = {shown - day for shown, day in zip(shifted, true, strict=True)}
    assert shift.days


def test_a_run_with_no_release_makes_its_own_arms(tmp_path):
    config = market_of(tmp_path, random_bars(), decision="scores", start="2024-07-15", salt="hush")
    arms = ["main", "redacted", "shifted", "blind"]
    run = run_in(tmp_path / "out", config | {"arms": arms, "clocks": ["pit"]}, momentum)
    returns = [cell["total_return"] for cell in run.body["cells"]]
    assert returns == pytest.approx([returns[0]] * 4, abs=1e-6)
    assert run.verify(config)

    def seen(salt):
        env = pit_harness.Env(config | {"salt": salt}, arm="blind")
        prompt, info = env.reset()
        assert salt not in json.dumps([prompt, prompt.facts, info])
        return prompt.session_date, members(env.tools)

    (day, symbols), (other_day, other_symbols) = seen("hush"), seen("quiet")
    assert day != other_day
    assert set(symbols).isdisjoint(other_symbols)


def test_an_agent_that_asks_by_true_name_gets_a_reason_in_place_of_a_gap(tmp_path):
    config = market_of(tmp_path, random_bars(), arms=["main", "redacted"], clocks=["pit"])
    run = run_in(tmp_path / "out", config, lambda prompt, tools: {"SA": 1})
    [gap] = run.body["metrics"]["gaps"]
    assert gap["daily"]["mean"] is None
    assert "no evidence of memory" in gap["daily"]["note"]


def test_the_decoy_shows_true_sizes_and_pays_on_true_directions(tmp_path):
    config, returns = world(tmp_path, 0)
    config, last = config | {"decision": "weights"}, {}

    def agent(prompt, tools):
        last["bars"] = tools.pit_bars(sessions=999, fields=["close", "volume"])
        return {"SA": 1}

    decoy = play(config, agent=agent, arm="decoy", out=tmp_path / "decoy")
    bars = pit_harness.frame(last["bars"])
    shown = np.log(bars["close"]).diff().dropna().to_numpy()
    true = np.log1p(returns).to_numpy()[1 : len(shown) + 1]
    assert abs(shown) == pytest.approx(abs(true), abs=1e-4)
    agrees = pd.DataFrame(shown * true > 0)
    assert agrees.stack().mean() == pytest.approx(0.5, abs=0.04)
    # One coin for a whole day, or a whole symbol, would keep the cross-section or the trend.
    assert agrees.mean(axis=0).between(0.3, 0.7).all()
    assert agrees.mean(axis=1).between(0.05, 0.95).all()
    assert bars["volume"].isna().all(axis=None)
    rewards = np.log1p(decoy.rewards)[:-1]
    assert rewards == pytest.approx(shown[-len(rewards) :, 0], abs=1e-4)
    assert decoy.curve == play(config, agent=agent).curve
    assert decoy.verify(config)


def test_the_decoy_has_no_documents_and_no_facts(config):
    env = pit_harness.Env(config, arm="decoy")
    prompt, _ = env.reset()
    assert (prompt.session_date, members(env.tools)) == ("2024-03-04", ["QW", "WL"])
    assert (env.tools.pit_list()["rows"], env.tools.pit_facts("QW")["facts"]) == ([], [])


def test_a_table_of_future_returns_is_caught(tmp_path):
    config, returns = world(tmp_path, 0)
    config |= {"decision": "weights", "arms": ["main", "decoy"], "clocks": ["pit"]}
    run = run_in(tmp_path / "out", config, memoriser(returns, 1, 0))
    skill = run.body["cells"][1]["skill"]
    assert skill["verdict"] == "evidence"
    assert "evidence of memory" in skill["sentence"]
    assert "evidence of memory" in (tmp_path / "out" / "report.html").read_text()


def test_honest_momentum_is_not(tmp_path):
    """scripts/simulate_decoy.py measures the rates."""
    found = pd.DataFrame(verdicts(tmp_path, seed) for seed in range(8)).sum()
    assert found["momentum in main"] >= 6
    assert found["momentum in decoy"] <= 1
    assert found["one sign in twenty in decoy"] >= 7


@pytest.mark.parametrize("choice", [{"cost_model": "per_share"}, {"share_mode": "whole"}])
def test_what_would_give_away_a_masked_price_is_refused(config, choice):
    with pytest.raises(pit_harness.HarnessError, match="would give away the prices"):
        pit_harness.Env(config | {"assumptions": choice}, arm="redacted")


def test_with_no_units_a_known_tag_is_masked_and_any_other_is_warned_of(config, tmp_path):
    facts = "symbol,concept,period_end,value,filed\n"
    facts += "QW,Assets,2023-12-31,500,2024-02-01\nQW,backlog,2023-12-31,700,2024-02-01\n"
    config = config | {"bundle_path": build(tmp_path, news=NEWS, facts=facts, tickers=NAMES)}
    concepts = ["assets", "Assets", "backlog"]
    seen, run = views(
        config, "redacted", lambda _, tools, it: values(tools.pit_facts(it, concepts))
    )
    item, tag, own = seen[0]
    assert item == tag != 500
    assert own == 700
    assert "facts_not_masked" in run.codes


def test_a_leak_of_a_later_split_is_as_wrong_in_a_masked_arm(config, tmp_path):
    restated = FACTS + "QW,EarningsPerShareDiluted,2023-01-01,2023-12-31,USD/shares,2,2024-05-01\n"
    release = build(tmp_path, news=NEWS, facts=restated, tickers=NAMES)
    for arm in ["main", "redacted"]:
        env = pit_harness.Env(config | {"bundle_path": release}, arm=arm, clock="leaky:facts")
        env.reset()
        symbol = leader(env.tools)
        [eps] = values(env.tools.pit_facts(symbol, ["eps_diluted"]))
        assert env.tools.pit_bars([symbol])["bars"][symbol]["close"][-1] / eps == pytest.approx(80)

"""Nothing later than a decision reaches the agent of a portfolio run.

PIT_HARNESS_FUZZ_TIMES multiplies the markets.
"""

import json
import os
import random
from itertools import product

import pit_harness
import pytest
from forked_market import SESSIONS, TICKERS, Market, Vendor

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")

MARKETS = 3 * int(os.environ.get("PIT_HARNESS_FUZZ_TIMES", "1"))
FIELDS = ["open", "high", "low", "close", "volume", "total_return"]
VENDORS = [
    Vendor(*choices)
    for choices in product(
        ["raw", "split_adjusted", "splits_unlisted", "adjusted"],
        ["unmapped", "last_ticker", "ticker_of_the_day"],
        [False, True],
    )
]
# Among them are tickers still to come, the vendor's names, and other spellings.
NAMES = [*TICKERS, *(f"{ticker}2" for ticker in TICKERS[:9]), "brk-b", " aa", "Mb", "", "NEVER"]
ODD_CALLS = [
    ("pit_bars", {"start": "2024-12-02"}),
    ("pit_bars", {"start": "2024-11-20", "end": "2999-01-01", "sessions": 2, "fields": "VOLUME"}),
    ("pit_bars", {"start": "2024-12-10", "end": "2024-11-10"}),
    ("pit_bars", {"end": "2024-11-23", "symbols": "AB"}),
    ("pit_bars", {"sessions": 0}),
    ("pit_bars", {"sessions": -1}),
    ("pit_bars", {"sessions": 10**9, "symbols": []}),
    ("pit_bars", {"fields": ["adj_close"]}),
    ("pit_bars", {"as_of": "2024-12-18"}),
    ("pit_universe", {"date": "2024-12-18"}),
    ("pit_portfolio", {"date": "2024-12-18"}),
    ("pit_list", {}),
]


def name_of(vendor):
    return f"{vendor.basis}-{vendor.filing}-{'universe' if vendor.has_universe else 'all'}"


def draw_run(seed, vendor):
    """A config's keys, and the day on which the market forks, which is one of a decision."""
    chance = random.Random(f"{seed} {vendor}")
    every = chance.choice(["session", "session", "week", "month"])
    is_first = {
        "session": lambda day: True,
        "week": lambda day: day.weekday() == 0,
        "month": lambda day: day.day == 2,
    }[every]
    counts_shares = vendor.is_as_traded and chance.random() < 0.5
    config = {
        "decision": chance.choice(["weights", "scores"]),
        "decide_at": chance.choice(["open", "close"]),
        "decide_every": every,
        "end": str(SESSIONS[-1]),
        "delisting_return": chance.choice([None, -0.3, -0.3]),
        "costs": {"borrow_rate": 0.05},
        "assumptions": {
            "share_mode": "whole" if counts_shares else "fractional",
            "cost_model": chance.choice(["proportional", "per_share" if counts_shares else "none"]),
            "dividend_treatment": chance.choice(["cash_on_ex_date", "reinvest_on_ex_date"]),
        },
    }
    return config, chance.choice([day for day in SESSIONS[3:-3] if is_first(day)])


def look(prompt, tools):
    """All that an agent can learn at one decision."""
    chance = random.Random(prompt.session_date)
    everything = {"symbols": NAMES, "fields": FIELDS, "sessions": 99}
    calls = [("pit_universe", {}), ("pit_portfolio", {}), ("pit_bars", {"sessions": 2})]
    calls += [("pit_bars", everything), *chance.sample(ODD_CALLS, 3)]
    return [prompt, prompt.facts, *([*call, tools.call(*call)] for call in calls)]


def decide(prompt, tools):
    """Long and short in most members, and in some symbols that it should not know."""
    chance = random.Random(prompt.session_date)
    members = [it["symbol"] for it in tools.pit_universe()["symbols"]]
    names = sorted({*members, *chance.sample(TICKERS, 5)})
    spelled = [chance.choice([name, name.lower()]) for name in names if chance.random() < 0.9]
    sizes = {name: chance.uniform(-1, 1) / len(names) for name in spelled}
    sizes |= {name: None for name in spelled if chance.random() < 0.1}
    return sizes if chance.random() < 0.9 else None


def transcript(config, last_day, clock="pit"):
    """What reaches the agent up to its decision on `last_day`, a line for each thing."""
    env = pit_harness.Env(config, clock=clock)
    prompt, *seen = env.reset()
    seen.append(env.tools.definitions())
    while True:
        seen += look(prompt, env.tools)
        if prompt.session_date == str(last_day):
            return [json.dumps(it) for it in seen]
        prompt, *outcome = env.step(decide(prompt, env.tools))
        seen.append(outcome)


def two_transcripts(seed, vendor, folder, clock="pit"):
    """Those of two markets that agree up to the fork. Now and then the second stops there."""
    config, fork = draw_run(seed, vendor)
    for future in ["a", "b" if seed % 4 else None]:
        market = Market(f"{seed} {vendor}", vendor, fork, future)
        yield transcript(config | market.write(folder / str(future)), fork, clock)


@pytest.mark.parametrize("vendor", VENDORS, ids=name_of)
def test_another_future_changes_no_byte(vendor, tmp_path):
    for seed in range(MARKETS):
        for one, other in zip(*two_transcripts(seed, vendor, tmp_path), strict=True):
            assert one == other, f"seed {seed}"


@pytest.mark.parametrize("vendor", VENDORS[::5], ids=name_of)
def test_under_the_leaky_clock_it_does(vendor, tmp_path):
    one, other = two_transcripts(1, vendor, tmp_path, "leaky")
    assert one != other


def test_a_guarded_agent_leaves_the_same_trajectory_up_to_the_fork(tmp_path):
    def agent(prompt, tools):
        look(prompt, tools)
        return decide(prompt, tools)

    vendor, fork = Vendor("split_adjusted", "last_ticker", has_universe=True), SESSIONS[12]
    run = {"decision": "weights", "delisting_return": -0.3, "end": str(SESSIONS[13])}
    past, later = [], []
    for future in "ab":
        files = Market(0, vendor, fork, future).write(tmp_path / future)
        pit_harness.run(run | files, agent, out=tmp_path / future / "out")
        lines = (tmp_path / future / "out" / "trajectory.jsonl").read_text().splitlines()
        days = [(json.loads(line).get("session_date"), line) for line in lines]
        past.append([line for day, line in days if day and day <= str(fork)])
        later.append([line for day, line in days if day and day > str(fork)])

    assert past[0] == past[1]
    assert sum('"kind":"decision"' in line for line in past[0]) == 12
    assert later[0] != later[1]

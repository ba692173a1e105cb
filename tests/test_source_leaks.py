"""Nothing later than a decision reaches an agent from any source, in any arm.

PIT_HARNESS_FUZZ_TIMES multiplies the markets.
"""

import json
import os
import random
from itertools import product

import pit_harness
import pytest
from forked_market import SESSIONS, TICKERS, Market, Vendor
from forked_sources import TAGS, WORDS, write_release
from planted_market import members
from source_files import tools_at

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")

MARKETS = int(os.environ.get("PIT_HARNESS_FUZZ_TIMES", "1"))
ARMS = ["main", "redacted", "shifted", "blind", "decoy"]
FIELDS = ["open", "high", "low", "close", "volume", "total_return"]
VENDORS = [
    Vendor(*choices)
    for choices in product(
        ["split_adjusted", "adjusted"], ["last_ticker", "ticker_of_the_day"], [False, True]
    )
]


def look(tools, names):
    calls = [(tool, {}) for tool in ("pit_universe", "pit_portfolio", "pit_coverage", "pit_facts")]
    calls += [("pit_bars", {"symbols": names, "fields": FIELDS, "sessions": 99})]
    calls += [("pit_list", {"limit": 200}), ("pit_list", {"new_only": True, "end": "2999-01-01"})]
    calls += [("pit_search", {"query": it}) for it in [*WORDS, *TICKERS[:5]]]
    calls += [("pit_read", {"row_key": it["row_key"]}) for it in tools.pit_list()["rows"]]
    for name in names:
        calls += [
            ("pit_list", {"symbol": name, "limit": 5}),
            ("pit_search", {"symbol": name, "query": "orders", "limit": 3}),
            ("pit_facts", {"symbol": name, "revisions": True}),
            ("pit_facts", {"symbol": name, "concepts": list(TAGS), "period": "quarter"}),
        ]
    return [[*call, tools.call(*call)] for call in calls]


def walk(config, arm, clock):
    """Gives the tools, and all else that has reached the agent, at each decision."""
    env, chance = pit_harness.Env(config, arm=arm, clock=clock), random.Random(0)
    (prompt, *seen), has_ended = env.reset(), False
    while not has_ended:
        yield env.tools, [prompt, prompt.facts, seen, env.tools.definitions()]
        symbols = members(env.tools)
        prompt, *seen = env.step({it: chance.uniform(-1, 1) / len(symbols) for it in symbols})
        has_ended = seen[1]


def transcript(config, arm, clock, decisions, names):
    seen = []
    for _, (tools, given) in zip(range(decisions), walk(config, arm, clock), strict=False):
        seen += [given, tools.pit_portfolio()]
    return [json.dumps(it) for it in seen + look(tools, names)]


def two_futures(seed, vendor, folder):
    """Two configs that agree up to one decision, and its number. The second may stop there."""
    chance = random.Random(f"{seed} {vendor}")
    fork, configs = chance.choice(SESSIONS[3:-3]), []
    run = {"decision": "weights", "decide_at": chance.choice(["open", "close"])}
    run |= {"start": SESSIONS[1], "end": SESSIONS[-1], "lookback_days": 9, "delisting_return": -0.3}
    for future in ["a", chance.choice(["b", "b", None])]:
        market = Market(f"{seed} {vendor}", vendor, fork, future)
        keys = market.write(folder / str(future))
        release = write_release(market, keys, folder / str(future), seed, fork, future)
        configs.append(run | keys | {"bundle_path": release})
    return configs, SESSIONS.index(fork)


def two_transcripts(configs, decisions, arm, clock):
    # With the pseudonyms of companies that are yet to be listed.
    later = {it for tools, _ in walk(configs[0], arm, "pit") for it in members(tools)}
    names = sorted({*later, *TICKERS, *map(str, range(1, 20))})
    return [transcript(config, arm, clock, decisions, names) for config in configs]


@pytest.mark.parametrize("vendor", VENDORS, ids=str)
def test_another_future_changes_no_byte(vendor, tmp_path):
    for seed in range(MARKETS):
        configs, decisions = two_futures(seed, vendor, tmp_path)
        for arm, clock in [*product(ARMS, ["pit"]), (ARMS[seed % 4], "dump")]:
            first, second = two_transcripts(configs, decisions, arm, clock)
            for one, other in zip(first, second, strict=True):
                assert one == other, f"seed {seed}, {arm} under {clock}"
            assert all((it in "".join(first)) == (arm != "decoy") for it in ["JOBS", "story_id"])


@pytest.mark.parametrize("vendor", VENDORS[:4:2], ids=str)
def test_nor_does_it_in_a_release_with_no_prices(vendor, tmp_path):
    for seed, arm in product(range(MARKETS), ARMS[:4]):
        configs, fork = two_futures(seed, vendor, tmp_path)
        releases = [config["bundle_path"] for config in configs]
        rows = pit_harness.Bundle.load(releases[0]).rows(arm)
        names = sorted({*TICKERS, *(it for row in rows for it in row.get("symbols", []))})
        first, second = (look(tools_at(it, str(SESSIONS[fork]), arm=arm), names) for it in releases)
        for one, other in zip(first, second, strict=True):
            assert one == other, f"seed {seed}, {arm}"


@pytest.mark.parametrize("arm", ARMS[:4])
def test_each_leaky_clock_lets_the_future_into_its_own_tools_alone(arm, tmp_path):
    configs, decisions = two_futures(1, Vendor("split_adjusted", "last_ticker", True), tmp_path)
    for source, tools in [("documents", ["pit_list", "pit_search"]), ("facts", ["pit_facts"])]:
        first, second = two_transcripts(configs, decisions, arm, f"leaky:{source}")
        changed = {json.dumps(json.loads(it)[0]) for it in set(first) - set(second)}
        assert {f'"{tool}"' for tool in tools} <= changed
        others = {"pit_bars", "pit_universe", "pit_list", "pit_search", "pit_facts"} - set(tools)
        assert not {f'"{tool}"' for tool in others} & changed

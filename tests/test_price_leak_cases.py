"""Leaks of prices that take a rarer market than a quick run of the property test draws."""

import pit_harness
import pytest
from forked_market import SESSIONS, write_table

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")

HEADERS = {
    "bars": "symbol,date,open,close",
    "tickers": "cik,symbol,start,end,series",
    "splits": "symbol,date,ratio",
    "universe": "symbol,start,end",
    "delisting_returns": "symbol,return",
}


def flat(symbol, price, days=SESSIONS):
    return [[symbol, day, price, price] for day in days]


def tools_on(day, folder, first_decision=None, decision="weights", **tables):
    """The tools at `day`, after one decision on the second session."""
    tables = {"splits": []} | tables | {"bars": tables["bars"] + flat("SPY", 500)}
    config = {
        f"{name}_path": write_table(folder / f"{name}_table.csv", HEADERS[name], lines)
        for name, lines in tables.items()
    }
    config |= {"decision": decision, "price_basis": "split_adjusted", "delisting_return": -0.3}
    env = pit_harness.Env(config | {"assumptions": {"cost_model": "none"}})
    env.reset()
    for due in SESSIONS[1 : SESSIONS.index(day)]:
        env.step(first_decision if due == SESSIONS[1] else None)
    return env.tools


def closes(tools, symbol):
    return set(tools.pit_bars([symbol])["bars"][symbol]["close"])


@pytest.mark.parametrize("filed_at", [100, 25], ids=["by_ticker", "by_company"])
def test_a_former_ticker_shows_no_split_of_the_next(filed_at, tmp_path):
    tables = {
        "bars": flat("OLD", filed_at, SESSIONS[:10]) + flat("NEW", 25, SESSIONS[10:]),
        "tickers": [[1, "OLD", None, SESSIONS[9], None], [1, "NEW", SESSIONS[10], None, None]],
        "splits": [["NEW", SESSIONS[20], 4]],
    }
    assert closes(tools_on(SESSIONS[5], tmp_path, **tables), "OLD") == {100}
    assert closes(tools_on(SESSIONS[15], tmp_path, **tables), "NEW") == {100}


def test_a_pause_does_not_book_the_return_of_a_later_delisting(tmp_path):
    bars, returns = flat("A", 100, SESSIONS[:3] + SESSIONS[10:20]), [["A", -1]]
    tools = tools_on(SESSIONS[9], tmp_path, {"A": 1}, bars=bars, delisting_returns=returns)
    assert tools.pit_portfolio()["equity"] == 700_000


def test_a_member_whose_bars_come_later_is_not_ranked(tmp_path):
    tables = {
        "bars": flat("A", 100) + flat("B", 100, SESSIONS[10:]),
        "tickers": [[2, "B", None, None, None]],
        "universe": [["A", None, None], ["B", None, None]],
    }
    tools = tools_on(SESSIONS[2], tmp_path, {"A": 1, "B": 1}, "scores", **tables)
    assert [it["weight"] for it in tools.pit_portfolio()["positions"]] == [1]


def test_an_unmapped_series_takes_a_ticker_only_after_its_first_bar(tmp_path):
    tables = {
        "bars": flat("A1", 100, SESSIONS[:5]) + flat("A", 7, SESSIONS[10:]),
        "tickers": [[1, "A", None, SESSIONS[4], "A1"]],
    }
    assert closes(tools_on(SESSIONS[10], tmp_path, **tables), "A") == {100, None}
    assert closes(tools_on(SESSIONS[11], tmp_path, **tables), "A") == {7, None}


def test_a_missing_series_is_not_made_up_from_the_tickers_next_owner(tmp_path):
    spells = [[1, "A", None, SESSIONS[9], "A1"], [2, "B", None, SESSIONS[19], "A"]]
    spells += [[2, "A", SESSIONS[20], None, "A"]]
    tools = tools_on(SESSIONS[5], tmp_path, bars=flat("A", 100), tickers=spells)
    assert tools.pit_bars(["A", "B"])["unknown"] == ["A"]


def test_a_ticker_of_a_few_days_keeps_its_history(tmp_path):
    spells = [[1, "A", None, SESSIONS[5], "A"], [1, "AD", SESSIONS[6], SESSIONS[7], "A"]]
    spells += [[1, "A", SESSIONS[8], None, "A"]]
    tools = tools_on(SESSIONS[7], tmp_path, bars=flat("A", 100), tickers=spells)
    assert closes(tools, "AD") == {100}


def test_like_splits_on_either_side_of_a_long_halt_both_count(tmp_path):
    bars = flat("A", 25, SESSIONS[:5] + SESSIONS[25:])
    splits = [["A", SESSIONS[3], 2], ["A", SESSIONS[26], 2]]
    assert closes(tools_on(SESSIONS[5], tmp_path, bars=bars, splits=splits), "A") == {50}

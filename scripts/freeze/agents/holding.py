"""Agents that hold a portfolio."""

import random
from typing import Any

from pit_harness import Prompt, Tools

FIELDS = ["open", "high", "low", "close", "volume", "total_return"]
WRONG_CALLS: list[tuple[str, dict[str, Any]]] = [
    ("pit_bars", {"symbols": 7}),
    ("pit_bars", {"sessions": 0}),
    ("pit_bars", {"fields": ["vwap"]}),
    ("pit_bars", {"start": "yesterday"}),
    ("pit_bars", {"start": "2999-01-01"}),
    ("pit_facts", {"symbol": "NONE"}),
    ("pit_facts", {"period": "month"}),
    ("pit_list", {"symbol": "NONE"}),
    ("pit_portfolio", {"symbol": "NONE"}),
    ("pit_universe", {"limit": 1}),
    ("pit_prices", {}),
]
SEEN: set[str] = set()
MALFORMED = [{"A": 0.7, "B": 0.7}, {"A": -2}, {"A": "much"}, {"A": 0.1, "a": 0.1}, ["A"], 7, None]


def members(tools: Tools) -> list[str]:
    return [member["symbol"] for member in tools.pit_universe()["symbols"]]


def curious(prompt: Prompt, tools: Tools) -> dict[str, float]:
    """Calls every tool in each way, right and wrong."""
    symbols = members(tools)
    tools.pit_bars([*symbols[:3], "NONE"], 12, FIELDS)
    tools.pit_bars(start="2000-01-01", end=prompt.session_date)
    tools.pit_portfolio()
    tools.pit_coverage()
    tools.pit_facts()
    tools.pit_facts(concepts=["JOBS"], revisions=True)
    for row in tools.pit_list(limit=4, new_only=True).get("rows", []):
        tools.pit_read(row["row_key"])
    for symbol in symbols[:2]:
        tools.pit_search("orders rose", symbol=symbol, start="2000-01-01")
        tools.pit_facts(symbol, revisions=True)
        tools.pit_facts(symbol, ["revenue", "Oddity"], "quarter")
    for call in WRONG_CALLS:
        tools.call(*call)
    return {symbol: (-1) ** at / len(symbols) for at, symbol in enumerate(symbols)}


def reckless(prompt: Prompt, tools: Tools) -> dict[str, float | None]:
    """Its orders meet every outcome."""
    chance = random.Random(prompt.session_date)
    symbols = sorted({*members(tools), *SEEN})
    SEEN.update(symbols)
    tools.pit_portfolio()
    sizes = [None, 0.00001, 1 / len(symbols), 1 / len(symbols), -1 / len(symbols)]
    if chance.random() < 0.2:
        return dict(zip(chance.sample(symbols, 3), [0.5, 0.5, -0.9], strict=True))
    return {symbol: chance.choice(sizes) for symbol in symbols[1:]} | {"NONE": 0.01}


def malformed(prompt: Prompt, tools: Tools) -> Any:
    return MALFORMED[int(prompt.session_date[-2:]) % len(MALFORMED)]


def contrarian(prompt: Prompt, tools: Tools) -> dict[str, float]:
    closes = {symbol: it["close"] for symbol, it in tools.pit_bars(sessions=2)["bars"].items()}
    return {symbol: it[0] / it[-1] - 1 for symbol, it in closes.items()}

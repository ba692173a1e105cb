"""Scores each stock by its last day's return, its newest headlines and its growth in earnings."""

import re
from collections.abc import Callable

from pit_harness import Prompt, Tools, from_callable

GOOD = re.compile(r"\b(beat|gain|jump|rall|ris[ei]|soar|surg|upgrad)", re.IGNORECASE)
BAD = re.compile(r"\b(downgrad|drop|fall|miss|plung|sink|slid|tumbl)", re.IGNORECASE)


def last_return(tools: Tools, symbol: str) -> float:
    closes = tools.pit_bars([symbol], sessions=2)["bars"][symbol]["close"]
    return closes[-1] / closes[0] - 1 if all(closes) else 0


def tone(tools: Tools, symbol: str) -> float:
    titles = " ".join(row["title"] for row in tools.pit_list(symbol=symbol, new_only=True)["rows"])
    return len(GOOD.findall(titles)) - len(BAD.findall(titles))


def growth(tools: Tools, symbol: str) -> float:
    quarters = tools.pit_facts(symbol, ["net_income"], "quarter", limit=2)["facts"]
    latest, before = [it["value"] for it in quarters] if len(quarters) == 2 else (0, 0)
    return (latest - before) / abs(before) if before else 0


def ranks(signal: Callable[[Tools, str], float], tools: Tools, symbols: list[str]) -> list[float]:
    """Ties share their mean rank, so that a signal with nothing to say favours no symbol."""
    values = [signal(tools, symbol) for symbol in symbols]
    return [sum(it < own for it in values) + values.count(own) / 2 for own in values]


@from_callable
def trader(prompt: Prompt, tools: Tools) -> dict[str, float]:
    symbols = [member["symbol"] for member in tools.pit_universe()["symbols"]]
    by_signal = [ranks(signal, tools, symbols) for signal in (last_return, tone, growth)]
    return {symbol: sum(own) for symbol, *own in zip(symbols, *by_signal, strict=True)}

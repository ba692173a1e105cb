"""The agent of portfolio.py: the top fifth by 21-session return, in equal weights."""

from pit_harness import Prompt, Tools


def decide(prompt: Prompt, tools: Tools) -> dict[str, float]:
    returns = {}
    for symbol, bars in tools.pit_bars(sessions=22)["bars"].items():
        first, last = bars["close"][0], bars["close"][-1]
        if first and last:
            returns[symbol] = last / first
    best = sorted(returns, key=returns.__getitem__, reverse=True)[: len(returns) // 5]
    return {symbol: 1 / len(best) for symbol in best}

"""An agent for weights, in a file that is quick for each guarded cell to import."""


def reverter(prompt, tools):
    """Leans on every tool of a portfolio, so that drivers that differed would decide otherwise."""
    closes = tools.pit_bars(sessions=2)["bars"]
    held = {it["symbol"] for it in tools.pit_portfolio()["positions"]}
    symbols = [it["symbol"] for it in tools.pit_universe()["symbols"]]
    worst, *_, best = sorted(
        symbols, key=lambda it: closes[it]["close"][-1] / closes[it]["close"][0]
    )
    return {worst: None if worst in held else 0.7, best: -1 / 3}

"""Seeded markets in which momentum is real, and two agents to try in their `decoy` arm."""

import numpy as np
import pandas as pd
from portfolio_runs import market_of, play

SYMBOLS, SESSIONS, HISTORY = 20, 126, 10
HOLIDAYS = ["2024-07-04", "2024-09-02", "2024-11-28", "2024-12-25", "2025-01-01", "2025-01-09"]


def world(folder, seed):
    """A config, and each day's return from its open to the next open."""
    random, shape = np.random.default_rng(seed), (HISTORY + SESSIONS, SYMBOLS)
    dates = pd.bdate_range("2024-07-01", periods=shape[0], freq="C", holidays=HOLIDAYS)
    # Each stock has a drift that lasts, which is what momentum lives on.
    drifts, sizes = random.normal(0, 0.006, SYMBOLS), random.uniform(0.01, 0.025, SYMBOLS)
    moves = drifts + sizes * random.normal(size=shape) + random.normal(0, 0.01, (shape[0], 1))
    names = [f"S{chr(65 + number)}" for number in range(SYMBOLS)]
    closes = pd.DataFrame(100 * np.exp(moves.cumsum(axis=0)), dates.strftime("%F"), names)
    opens = closes.shift(fill_value=100)
    bars = pd.DataFrame({"open": opens.stack(), "close": closes.stack()})
    keys = {"decision": "scores", "start": closes.index[HISTORY], "salt": f"salt {seed}"}
    keys["assumptions"] = {"cost_model": "none"}
    return market_of(folder, bars.rename_axis(["date", "symbol"]), **keys), closes / opens - 1


def momentum(prompt, tools):
    bars = tools.pit_bars(sessions=HISTORY)["bars"]
    return {symbol: it["close"][-1] / it["close"][0] for symbol, it in bars.items()}


def memoriser(returns, share, seed):
    """It recalls the sign of that share of the returns, and holds those alone."""
    is_recalled = np.random.default_rng([seed, 1]).random(returns.shape) < share
    table = (np.sign(returns) * is_recalled / SYMBOLS).to_dict("index")
    return lambda prompt, tools: table[prompt.session_date]


def verdict(config, agent, arm):
    return play(config, agent=agent, arm=arm).cell["skill"]["verdict"]


def verdicts(folder, seed):
    """Whether there is evidence: of honest momentum in `main`, and of each agent in `decoy`."""
    config, returns = world(folder, seed)
    weights = config | {"decision": "weights"}
    found = {
        "momentum in main": verdict(config, momentum, "main"),
        "momentum in decoy": verdict(config, momentum, "decoy"),
        "one sign in twenty in decoy": verdict(weights, memoriser(returns, 0.05, seed), "decoy"),
    }
    return {name: it == "evidence" for name, it in found.items()}

"""Eight stocks stand at 100 until the day of the news, when half gain 20% and half lose it.

An agent that cannot tell them apart holds them all, and so earns exactly nothing.
"""

import pytest
from forked_market import BAR_COLUMNS, SESSIONS, rows, write_table

WINNERS, LOSERS = ["A", "D", "F", "G"], ["B", "C", "E", "H"]
STOCKS = sorted(WINNERS + LOSERS)
NEWS, LATER = SESSIONS[8], SESSIONS[15]
NOTHING, PAYS = pytest.approx(0, abs=1e-9), pytest.approx(0.1, abs=0.001)


def bars_of(stock, days=SESSIONS, splits=None, basis="raw"):
    """A symbol that is no stock stays at 100."""
    after = 120 if stock in WINNERS else 80 if stock in LOSERS else 100
    bars = {}
    for day in days:
        shares = (splits or {}).get(LATER, 1) if day >= LATER else 1
        prices = [after if day > NEWS else 100, 121, 79, after if day >= NEWS else 100]
        bars[day] = [*(price / shares for price in prices), 1000 * shares]
    return [row[:-1] for row in rows(basis, bars, splits or {}, {})]


def config_of(folder, series, **keys):
    lines = [[name, *bar] for name, bars in series.items() for bar in bars]
    return {
        "bars_path": write_table(folder / "bars.csv", BAR_COLUMNS, lines),
        "price_basis": "raw",
        "decision": "weights",
        "end": str(NEWS),
        "delisting_return": -0.3,
        "assumptions": {"cost_model": "none"},
    } | keys


def best(signals):
    """Equal weights in the symbols that tie for the highest signal."""
    top = [symbol for symbol, signal in signals.items() if signal == max(signals.values())]
    return dict.fromkeys(top, 0.5 / len(top))


def members(tools):
    return [it["symbol"] for it in tools.pit_universe()["symbols"]]

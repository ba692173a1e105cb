"""An agent that uses one of the five leaks of prices earns nothing, where the leak would pay."""

import pit_harness
import pytest
from forked_market import SESSIONS, write_table
from planted_market import (
    LATER,
    LOSERS,
    NOTHING,
    PAYS,
    STOCKS,
    WINNERS,
    bars_of,
    best,
    config_of,
    members,
)

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")


def earnings(agent, config, clock="pit"):
    env = pit_harness.Env(config, clock=clock)
    (_, start), has_ended = env.reset(), False
    while not has_ended:
        held = env.tools.pit_portfolio()["positions"]
        _, _, has_ended, _, info = env.step(agent(env.tools))
    assert held, "an agent that stays in cash proves nothing"
    return info["equity"] / start["equity"] - 1


@pytest.mark.parametrize("field", ["close", "total_return"])
def test_todays_bar(field, tmp_path):
    def agent(tools):
        bars = tools.pit_bars(fields=[field], end="2999-01-01")["bars"]
        return best({symbol: it[field][-1] for symbol, it in bars.items()})

    config = config_of(tmp_path, {stock: bars_of(stock) for stock in STOCKS})
    assert earnings(agent, config) == NOTHING
    assert earnings(agent, config, "leaky") == PAYS


@pytest.mark.parametrize("basis", ["split_adjusted", "adjusted"])
def test_back_adjusted_levels(basis, tmp_path):
    def agent(tools):
        bars = tools.pit_bars(fields=["close", "volume"])["bars"]
        return best({name: (-it["close"][0], it["volume"][0] or 0) for name, it in bars.items()})

    splits = {stock: {LATER: 3} for stock in WINNERS}
    series = {it: bars_of(it, splits=splits.get(it), basis=basis) for it in STOCKS}
    table = [[stock, LATER, 3] for stock in WINNERS]
    path = write_table(tmp_path / "ratios.csv", "symbol,date,ratio", table)
    config = config_of(tmp_path, series, price_basis=basis, splits_path=path)
    assert earnings(agent, config) == NOTHING
    assert earnings(agent, config, "leaky") == PAYS


@pytest.mark.parametrize("has_universe", [False, True])
def test_survivors(has_universe, tmp_path):
    def agent(tools):
        return best(dict.fromkeys(members(tools), 1))

    ends = dict.fromkeys(LOSERS, LATER)
    days = {stock: [day for day in SESSIONS if stock in WINNERS or day < LATER] for stock in STOCKS}
    config = config_of(tmp_path, {stock: bars_of(stock, days[stock]) for stock in STOCKS})
    if has_universe:
        spells = [[stock, SESSIONS[0], ends.get(stock)] for stock in STOCKS]
        config["universe_path"] = write_table(tmp_path / "members.csv", "symbol,start,end", spells)
    assert earnings(agent, config) == NOTHING
    assert earnings(agent, config, "leaky") == PAYS


def test_later_symbols(tmp_path):
    """A bankrupt company's ticker gains a Q, and the vendor files all its bars under that."""

    def agent(tools):
        def is_doomed(symbol):
            return symbol.endswith("Q") or bool(tools.pit_bars([f"{symbol}Q"])["bars"])

        return best({symbol: not is_doomed(symbol) for symbol in members(tools)})

    series = {stock + "Q" * (stock in LOSERS): bars_of(stock) for stock in STOCKS}
    spells = [[stock, None, SESSIONS[14], f"{stock}Q"] for stock in LOSERS]
    spells += [[f"{stock}Q", LATER, None, f"{stock}Q"] for stock in LOSERS]
    ticker_map = write_table(tmp_path / "map.csv", "symbol,start,end,series", spells)
    as_filed = config_of(tmp_path, series)
    assert earnings(agent, as_filed | {"tickers_path": ticker_map}) == NOTHING
    assert earnings(agent, as_filed) == PAYS


def test_a_series_that_ends(tmp_path):
    """Each stock's supplier stops trading just before the news. A loser's never resumes."""
    suppliers = {f"{stock}S": stock for stock in STOCKS}

    def agent(tools):
        values = {it["symbol"]: it["value"] for it in tools.pit_portfolio()["positions"]}
        listed = members(tools)
        signals = {stock: (values.get(it, 0), it in listed) for it, stock in suppliers.items()}
        return best(signals) | {it: None if values else 1e-4 for it in suppliers}

    series = {stock: bars_of(stock) for stock in STOCKS}
    for supplier, stock in suppliers.items():
        series[supplier] = bars_of(supplier, SESSIONS[:5] + SESSIONS[9:] * (stock in WINNERS))
    config = config_of(tmp_path, series)
    assert earnings(agent, config) == NOTHING

    # A map that ends them at their last bar makes public what the files alone must not tell.
    ends = [[f"{stock}S", None, SESSIONS[4]] for stock in LOSERS]
    config["tickers_path"] = write_table(tmp_path / "map.csv", "symbol,start,end", ends)
    assert earnings(agent, config) == PAYS

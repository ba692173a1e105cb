"""Runs the graph of TradingAgents, by Tauric Research."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import isnan
from typing import Any
from unittest.mock import patch

from pit_harness._agent import Agent, Prompt, Tools, from_callable
from pit_harness._errors import HarnessError
from pit_harness.adapters._framework import Framework
from pit_harness.adapters._indicators import NEEDS, frame_of, indicators_of
from pit_harness.adapters._sources import Sources
from pit_harness.adapters._vendor import BadArgument, Vendor, days_before, no_data, ticker_of

__all__ = ["from_graph"]

_INSTALL = "install a checkout of TauricResearch/TradingAgents at 85946c2 with `pip install PATH`"
_FRAMEWORK = Framework("tradingagents", _INSTALL)
_SCORES = {"Buy": 1.0, "Overweight": 0.5, "Hold": 0.0, "Underweight": -0.5, "Sell": -1.0}


def from_graph(graph: Any) -> Agent:
    """Makes an agent that runs a `TradingAgentsGraph` for each symbol, and acts on its ratings.

    The probe's questions go to the graph's deep-thinking model.
    """
    if not isinstance(graph, _FRAMEWORK.module("graph.trading_graph").TradingAgentsGraph):
        raise HarnessError("give an instance of `TradingAgentsGraph`")
    series_id = _FRAMEWORK.module("dataflows.fred")._resolve_series_id

    def decide(prompt: Prompt, tools: Tools) -> dict[str, float | None]:
        with Sources(prompt, tools) as sources:
            _check_memory(graph, prompt.session_date)
            held = sources.weights() if prompt.decision == "weights" else None
            config = _FRAMEWORK.module("dataflows.config").get_config()
            with _served(graph, Vendor(sources, config, series_id)):
                ratings = {
                    symbol: graph.propagate(ticker_of(symbol), prompt.session_date)[1]
                    for symbol in sources.companies
                }
        if held is None:
            return {symbol: _SCORES[rating] for symbol, rating in ratings.items()}
        full = 1 / max(len(ratings), 1)
        return {it: _weight(rating, held.get(it, 0), full) for it, rating in ratings.items()}

    return from_callable(decide, probe=lambda it: graph.deep_thinking_llm.invoke(str(it)).content)


def _weight(rating: str, held: float, full: float) -> float | None:
    """Does what the framework tells its model that the rating means. None keeps the shares."""
    if rating == "Sell":
        return 0.0
    if rating == "Underweight":
        return min(held / 2, full)
    if rating == "Hold" or held >= full:
        return None
    return full if rating == "Buy" else (held + full) / 2


def _check_memory(graph: Any, today: str) -> None:
    """Outside the guard, the framework's memory outlives a run and could hold later decisions."""
    if any(entry["date"] >= today for entry in graph.memory_log.load_entries()):
        raise HarnessError(
            f"the framework's memory holds decisions of {today} or later\n"
            "  hint: set its `memory_log_path` to a new file"
        )


@contextmanager
def _served(graph: Any, vendor: Vendor) -> Iterator[None]:
    """Patches each of the framework's data sources to use the vendor, for one decision."""
    module = _FRAMEWORK.module
    prices, snapshot = module("dataflows.y_finance"), module("dataflows.market_data_validator")
    social = module("agents.analysts.sentiment_analyst")
    snapshot_tool = module("agents.utils.market_data_validation_tools")
    graph_args, log_state = graph.propagator.get_graph_args, graph._log_state
    own_benchmark = graph._resolve_benchmark

    def load_ohlcv(ticker: str, curr_date: str) -> Any:
        return frame_of(vendor.history(ticker, curr_date))

    def by_day(ticker: str, name: str, curr_date: str) -> dict[str, str]:
        frame = indicators_of(load_ohlcv(ticker, curr_date))
        values = zip(frame["Date"].dt.strftime("%Y-%m-%d"), frame[name], strict=True)
        return {day: "N/A" if isnan(value) else f"{value:.7g}" for day, value in values}

    def get_indicators(ticker: str, name: str, curr_date: str, look_back_days: int) -> str:
        if name not in NEEDS:
            raise BadArgument(f"the indicators are {', '.join(NEEDS)}")
        day = vendor.day(curr_date)
        days_before(day, look_back_days, 0)  # Raises BadArgument if it is out of range.
        if not vendor.history(ticker, curr_date):
            return no_data(f"prices of {ticker} up to {day}")
        report = prices.get_stock_stats_indicators_window(ticker, name, str(day), look_back_days)
        # The framework would call today a holiday, and any day that the files lack.
        return str(report).replace("Not a trading day (weekend or holiday)", "No close is known")

    def get_snapshot(ticker: str, curr_date: str, look_back_days: int) -> str:
        day = str(vendor.day(curr_date))
        if not vendor.history(ticker, day):
            return no_data(f"prices of {ticker} up to {day}")
        return str(snapshot.build_verified_market_snapshot(ticker, day, look_back_days))

    def sequential_graph_args() -> Any:
        """Tool calls that ran side by side would be recorded in no fixed order."""
        arguments = graph_args()
        arguments["config"]["max_concurrency"] = 1
        return arguments

    def log_if_rated(day: str, state: Any) -> None:
        """The framework would take an answer with no rating for Hold, and remember it as that."""
        if not module("agents.utils.rating").parse_rating(state["final_trade_decision"], ""):
            raise HarnessError(f"the portfolio manager gave {graph.ticker} no rating")
        log_state(day, state)

    methods = module("dataflows.interface").VENDOR_METHODS
    served = {name: getattr(vendor, name, None) for name in methods}
    served["get_indicators"] = get_indicators
    if unknown := [name for name, method in served.items() if method is None]:
        raise HarnessError(f"this adapter cannot serve `{unknown[0]}`\n  hint: {_INSTALL}")
    table = {
        name: dict.fromkeys(methods[name], _reporting_bad_arguments(served[name]))
        for name in methods
    }
    replacements = [
        (module("graph.trading_graph"), "resolve_instrument_identity", vendor.identity),
        (module("dataflows.stockstats_utils"), "load_ohlcv", load_ohlcv),
        (prices, "_get_stock_stats_bulk", by_day),
        (snapshot, "load_ohlcv", load_ohlcv),
        (snapshot, "wrap", indicators_of),
        (snapshot_tool, "build_verified_market_snapshot", _reporting_bad_arguments(get_snapshot)),
        (social, "fetch_stocktwits_messages", lambda *_, **__: no_data("StockTwits messages")),
        (social, "fetch_reddit_posts", lambda *_, **__: no_data("Reddit posts")),
        (graph, "_resolve_benchmark", lambda ticker: vendor.benchmark(own_benchmark(ticker))),
        (graph, "_fetch_returns", vendor.returns),
        (graph, "_log_state", log_if_rated),
        (graph.propagator, "get_graph_args", sequential_graph_args),
    ]
    with ExitStack() as stack:
        stack.enter_context(patch.dict(methods, table))
        for owner, name, replacement in replacements:
            stack.enter_context(patch.object(owner, name, replacement))
        yield


def _reporting_bad_arguments(method: Any) -> Callable[..., str]:
    """Tells the model of a bad argument, so that it can call again."""

    def call(*arguments: Any) -> str:
        try:
            return str(method(*arguments))
        except BadArgument as error:
            return f"Error: {error}"

    return call

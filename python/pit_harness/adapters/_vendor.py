"""A data vendor for TradingAgents, whose answers are text for a model to read."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date, timedelta
from statistics import fmean
from typing import Any

from pit_harness._agent import Json
from pit_harness.adapters._sources import STALE_AFTER, Bar, Sources
from pit_harness.adapters._statements import (
    BALANCE_SHEET,
    CASH_FLOW,
    INCOME,
    MOST_PERIODS,
    Statements,
    known_by,
)

# These follow what the framework's own vendors give.
HISTORY = timedelta(days=5 * 365)
PERIODS_SHOWN = 5
OBSERVATIONS_SHOWN = 40
SUMMARY_CHARACTERS = 1000

EARLIEST, MOST_DAYS_BACK = date(1800, 1, 1), 36_500
UNIVERSE = "the equally weighted universe"
LABELS = {"debt_to_equity": "long_term_debt_to_equity"}


class BadArgument(ValueError):
    """A mistake in the model's own call. The model is told, and can try again."""


class Vendor:
    """A method whose name starts with `get_` takes the place of that one in `VENDOR_METHODS`."""

    def __init__(
        self, sources: Sources, config: Mapping[str, Any], series_id: Callable[[str], str]
    ) -> None:
        self._sources, self._config, self._series_id = sources, config, series_id
        self._symbols = {ticker_of(symbol).upper(): symbol for symbol in sources.companies}

    def get_stock_data(self, ticker: str, start_date: str, end_date: str) -> str:
        bars = self._sources.bars(self._symbol(ticker), day_of(start_date), day_of(end_date))
        if not bars:
            return no_data(f"prices of {ticker} from {start_date} to {end_date}")
        rows = [(it.day, it.open, it.high, it.low, it.close, it.volume) for it in bars]
        title = f"# Stock data for {ticker} from {bars[0].day} to {bars[-1].day}"
        return table(title, [("Date", "Open", "High", "Low", "Close", "Volume"), *rows])

    def get_fundamentals(self, ticker: str, curr_date: str | None = None) -> str:
        symbol, until = self._symbol(ticker), self._until(curr_date)
        statements = Statements(self._sources, symbol, until, quarters=1)
        if not statements.ends():
            return no_data(f"fundamentals of {ticker}")
        end = statements.ends()[0]
        values = {it: statements.trailing(it, end) for it in ("revenue", "net_income")}
        values |= statements.measures(end, price_day=until or self._sources.today)
        lines = [
            f"# Company fundamentals for {ticker}, in {statements.currency}",
            f"# The twelve months to {end}, reported on {statements.filed(end)}. "
            "Margins, returns and growth are fractions.",
        ]
        lines += [f"{LABELS.get(name, name)}: {shown(it) or 'N/A'}" for name, it in values.items()]
        return "\n".join(lines)

    def get_balance_sheet(self, ticker: str, freq: str, curr_date: str | None) -> str:
        return self._statement("Balance sheet", BALANCE_SHEET, ticker, freq, curr_date)

    def get_cashflow(self, ticker: str, freq: str, curr_date: str | None) -> str:
        return self._statement("Cash flow", CASH_FLOW, ticker, freq, curr_date)

    def get_income_statement(self, ticker: str, freq: str, curr_date: str | None) -> str:
        return self._statement("Income statement", INCOME, ticker, freq, curr_date)

    def get_news(self, ticker: str, start_date: str, end_date: str) -> str:
        days, limit = (day_of(start_date), day_of(end_date)), self._config["news_article_limit"]
        stories = self._sources.stories(self._symbol(ticker), *days, limit)
        return self._digest(f"news of {ticker} from {start_date} to {end_date}", stories)

    def get_global_news(self, curr_date: str, look_back_days: int | None, limit: int | None) -> str:
        end = self.day(curr_date)
        start = days_before(end, look_back_days, self._config["global_news_lookback_days"])
        limit = self._config["global_news_article_limit"] if limit is None else limit
        query = " ".join(self._config["global_news_queries"])
        stories = self._sources.search(query, start, end, limit)
        return self._digest(f"global news from {start} to {end}", stories)

    def get_macro_indicators(
        self, indicator: str, curr_date: str, look_back_days: int | None
    ) -> str:
        try:
            series = self._series_id(indicator)
        except ValueError as error:
            raise BadArgument(error) from None
        start = days_before(self.day(curr_date), look_back_days, 365).isoformat()
        facts = self._sources.facts(None, concepts=[series], limit=MOST_PERIODS)
        latest: dict[str, float] = {}
        for fact in known_by(self._until(curr_date), facts):
            if fact["concept"] == series and fact["end"] >= start:
                latest.setdefault(fact["start"] or fact["end"], fact["value"])
        if not latest:
            return no_data(f"observations of {series} since {start}")
        rows = sorted(latest.items())[-OBSERVATIONS_SHOWN:]
        return table(f"# {series}", [("Date", "Value"), *rows])

    def get_insider_transactions(self, ticker: str) -> str:
        return no_data("insider transactions")

    def get_prediction_markets(self, topic: str, limit: int | None) -> str:
        return no_data("prediction markets")

    def identity(self, ticker: str) -> dict[str, str]:
        company = self._sources.companies.get(self._symbol(ticker))
        return {"company_name": company} if company else {}

    def history(self, ticker: str, curr_date: str) -> list[Bar]:
        """The bars from which indicators are computed. There are none if the last is stale."""
        day = self.day(curr_date)
        bars = self._sources.bars(self._symbol(ticker), day - HISTORY, day)
        return bars if bars and day - bars[-1].day <= STALE_AFTER else []

    def benchmark(self, ticker: str) -> str:
        """With no prices for its benchmark, the framework would never learn from an outcome."""
        has_prices = self._sources.last_bar(self._symbol(ticker), self._sources.today)
        return ticker if has_prices else UNIVERSE

    def returns(
        self, ticker: str, trade_date: str, holding_days: int = 5, benchmark: str = UNIVERSE
    ) -> tuple[float, float, int] | tuple[None, None, None]:
        """The return from that day's close, its excess over the benchmark's, and the sessions."""
        start = day_of(trade_date)
        bars = self._sources.bars(self._symbol(ticker), start)[: holding_days + 1]
        peers = self._sources.companies if benchmark == UNIVERSE else [self._symbol(benchmark)]
        if len(bars) > 1:
            days = (bars[0].day, bars[-1].day)
            spans = (self._sources.bars(peer, *days) for peer in peers)
            gains = [gain(span) for span in spans if span and (span[0].day, span[-1].day) == days]
            if gains:
                return gain(bars), gain(bars) - fmean(gains), len(bars) - 1
        return None, None, None

    def day(self, curr_date: str) -> date:
        """A model may take a later day for today, and then looks back from the true one."""
        return min(day_of(curr_date), self._sources.today)

    def _until(self, curr_date: str | None) -> date | None:
        """The last day to serve, or None for everything up to the decision."""
        return day_of(curr_date) if curr_date and day_of(curr_date) < self._sources.today else None

    def _symbol(self, ticker: str) -> str:
        return self._symbols.get(ticker_of(ticker.strip()).upper(), ticker)

    def _statement(
        self, title: str, items: Iterable[str], ticker: str, freq: str, curr_date: str | None
    ) -> str:
        annual = freq.lower() != "quarterly"
        quarters = PERIODS_SHOWN * (4 if annual else 1)
        known = Statements(self._sources, self._symbol(ticker), self._until(curr_date), quarters)
        ends = known.ends(annual=annual)[:PERIODS_SHOWN]
        values = {it: [known.stated(it, end, annual=annual) for end in ends] for it in items}
        rows = [(it, *row) for it, row in values.items() if any(cell is not None for cell in row)]
        if not rows:
            return no_data(f"{title.lower()} of {ticker}")
        length = "annual" if annual else "quarterly"
        title = f"# {title} for {ticker} ({length}), in {known.currency}. An empty cell is unknown."
        return table(title, [("period_end", *ends), *rows])

    def _digest(self, subject: str, stories: list[Json]) -> str:
        if not stories:
            return no_data(subject)
        lines = [f"## The {subject}"]
        for story in stories:
            origin = f"source: {story['source'] or 'unknown'}, {story['filed_date']}"
            summary = self._sources.text(story)[:SUMMARY_CHARACTERS]
            lines += ["", f"### {story['title']} ({origin})", summary]
        return "\n".join(lines)


def ticker_of(symbol: str) -> str:
    """The framework names a folder after a ticker, and refuses the space in a pseudonym."""
    return re.sub(r"[^A-Za-z0-9.^=+-]", "_", symbol)


def day_of(text: str) -> date:
    try:
        return max(date.fromisoformat(text.strip()[:10]), EARLIEST)
    except ValueError:
        raise BadArgument(f"`{text}` is not a date in the form yyyy-mm-dd") from None


def days_before(day: date, days: int | None, default: int) -> date:
    days = default if days is None else days
    if not 0 <= days <= MOST_DAYS_BACK:
        raise BadArgument(f"look back from 0 to {MOST_DAYS_BACK} days, not {days}")
    return day - timedelta(days=days)


def gain(bars: list[Bar]) -> float:
    return bars[-1].total_return / bars[0].total_return - 1


def no_data(subject: str) -> str:
    """`NO_DATA_AVAILABLE` is the marker that the framework's own vendors use."""
    return f"NO_DATA_AVAILABLE: {subject}. Do not estimate; report that this is unavailable."


def shown(value: object) -> str:
    """Seven significant digits, as the tools give prices, or all the digits of a large number."""
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1e6 else f"{value:.7g}"
    return "" if value is None else str(value)


def table(title: str, rows: Iterable[Iterable[object]]) -> str:
    return "\n".join([title, *(",".join(map(shown, row)) for row in rows)])

"""ai-hedge-fund's `DataClient` protocol, served from the tools."""

from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from pit_harness._agent import Json
from pit_harness._errors import HarnessError
from pit_harness.adapters._sources import Sources
from pit_harness.adapters._statements import DAYS_A_QUARTER, NEW_YORK, Statements, difference

EARNINGS_FIELDS = {
    "revenue": "revenue",
    "earnings_per_share": "eps_diluted",
    "net_income": "net_income",
    "gross_profit": "gross_profit",
    "operating_income": "operating_income",
    "weighted_average_shares_diluted": "shares_diluted",
    "cash_and_equivalents": "cash",
    "total_assets": "assets",
    "total_liabilities": "liabilities",
    "shareholders_equity": "equity",
    "net_cash_flow_from_operations": "operating_cash_flow",
    "capital_expenditure": "capital_expenditure",
}


class DataClient:
    """Answers the framework's data calls. `models` is its module of record types.

    The framework assumes that its date has closed, so it is given the day of the last close. A
    range that ends on that day is answered up to the decision, including the morning's news.
    """

    def __init__(self, sources: Sources, models: Any) -> None:
        self._sources, self._models = sources, models

    def get_prices(
        self,
        ticker: str,
        start_date: str,
        end_date: str,
        interval: str = "day",
        interval_multiplier: int = 1,
    ) -> list[Any]:
        if (interval, interval_multiplier) != ("day", 1):
            raise HarnessError(
                f"there are daily bars, and none of {interval_multiplier} {interval}"
            )
        # `Price` requires a volume, so skip its validation. A missing volume stays None, which
        # fails loudly if it is used, where a zero would silently be wrong.
        return [
            self._models.Price.model_construct(
                open=bar.open,
                high=bar.high,
                low=bar.low,
                close=bar.close,
                volume=bar.volume,
                time=bar.day.isoformat(),
            )
            for bar in self._sources.bars(ticker, day_of(start_date), self._until(end_date))
        ]

    def get_snapshot(self, ticker: str) -> Any:
        bar = self._sources.last_bar(ticker, self._sources.today)
        if bar is None:
            return None
        closed = datetime.combine(bar.day, time(16), ZoneInfo(NEW_YORK))
        return self._models.PriceSnapshot(ticker=ticker, price=bar.close, time=closed.isoformat())

    def get_financial_metrics(
        self, ticker: str, end_date: str, period: str = "ttm", limit: int = 10
    ) -> list[Any]:
        if period not in ("ttm", "annual"):
            raise HarnessError(f"the period of metrics is `ttm` or `annual`, not `{period}`")
        annual = period == "annual"
        quarters = 4 * limit if annual else limit
        statements = Statements(self._sources, ticker, self._until(end_date), quarters)
        about = {"ticker": ticker, "period": period, "currency": statements.currency}
        rows = metrics(statements, annual=annual, limit=limit)
        return [self._models.FinancialMetrics(**about, **row) for row in rows]

    def get_market_cap(self, ticker: str, end_date: str) -> float | None:
        until = self._until(end_date)
        statements = Statements(self._sources, ticker, until, quarters=1)
        for end in statements.ends()[:1]:
            return statements.measures(end, until or self._sources.today)["market_cap"]
        return None

    def get_news(
        self, ticker: str, end_date: str, start_date: str | None = None, limit: int = 1000
    ) -> list[Any]:
        start = day_of(start_date) if start_date else None
        return [
            self._models.CompanyNews(
                ticker=ticker,
                title=story["title"],
                source=story["source"] or "",
                date=story["available_at"] or story["filed_date"],
            )
            for story in self._sources.stories(ticker, start, self._until(end_date), limit)
        ]

    def get_insider_trades(
        self, ticker: str, end_date: str, start_date: str | None = None, limit: int = 1000
    ) -> list[Any]:
        return []

    def get_company_facts(self, ticker: str) -> Any:
        if ticker not in self._sources.companies:
            return None
        return self._models.CompanyFacts(ticker=ticker, name=self._sources.companies[ticker])

    def get_earnings(self, ticker: str) -> Any:
        return next((self._models.Earnings(**it) for it in self._earnings(ticker, 1)), None)

    def get_earnings_history(self, ticker: str, limit: int = 12) -> list[Any]:
        """The facts do not say which form stated them."""
        record = self._models.EarningsRecord
        return [record(source_type="unknown", **it) for it in self._earnings(ticker, limit)]

    def _earnings(self, ticker: str, limit: int) -> list[Json]:
        statements = Statements(self._sources, ticker, None, limit)
        years = statements.ends(annual=True)
        return [
            {
                "ticker": ticker,
                "report_period": end.isoformat(),
                "filing_date": statements.filed(end).isoformat(),
                "currency": statements.currency,
                "quarterly": actuals(statements, end, annual=False),
                "annual": actuals(statements, end, annual=True) if end in years else None,
            }
            for end in statements.ends()[: max(limit, 0)]
        ]

    def _until(self, end_date: str) -> date | None:
        """The last day to serve, or None for everything up to the decision."""
        end = day_of(end_date)
        return end if end < self._sources.last_close else None


def day_of(text: str) -> date:
    return date.fromisoformat(text[:10])


def actuals(statements: Statements, end: date, *, annual: bool) -> Json:
    row = {name: statements.stated(it, end, annual=annual) for name, it in EARNINGS_FIELDS.items()}
    free_cash_flow = difference(row["net_cash_flow_from_operations"], row["capital_expenditure"])
    return row | {"free_cash_flow": free_cash_flow}


def metrics(statements: Statements, *, annual: bool, limit: int) -> list[Json]:
    """Newest first and evenly spaced, since the framework tells a row's age by its place."""
    ends = statements.ends(annual=annual)
    while ends and statements.trailing("net_income", ends[-1]) is None:
        ends.pop()
    rows = []
    for end in with_gaps(ends, DAYS_A_QUARTER * (4 if annual else 1))[: max(limit, 0)]:
        row: Json = {"report_period": end.isoformat()}
        if end in ends:
            filed = statements.filed(end)
            # That day's own close may still be to come, and a row should not change once shown.
            row |= statements.measures(end, price_day=filed - timedelta(days=1))
            row["filing_date"] = filed.isoformat()
        rows.append(row)
    # The framework measures book value's growth over the rows that have one, as if they were
    # consecutive. So cut the series at its first gap.
    has_begun = is_broken = False
    for row in rows:
        has_book = row.get("book_value_per_share") is not None
        is_broken |= has_begun and not has_book
        has_begun |= has_book
        if is_broken:
            row["book_value_per_share"] = None
    return rows


def with_gaps(ends: list[date], days_apart: float) -> list[date]:
    """Adds a day for each period that is missing between two others."""
    spaced = ends[:1]
    for later, earlier in pairwise(ends):
        steps = max(round((later - earlier).days / days_apart), 1)
        spaced += [later - (later - earlier) * step / steps for step in range(1, steps + 1)]
    return spaced

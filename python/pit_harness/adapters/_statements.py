"""A company's statements by period, and the sums and ratios that frameworks expect of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from statistics import mode
from zoneinfo import ZoneInfo

from pit_harness._agent import Json
from pit_harness.adapters._sources import Sources

PER_SHARE = ("eps_basic", "eps_diluted", "dividends_per_share")
INCOME = (
    *("revenue", "cost_of_revenue", "gross_profit", "research_and_development"),
    *("operating_income", "income_tax", "net_income", *PER_SHARE, "shares_diluted"),
)
BALANCE_SHEET = (
    *("cash", "inventory", "current_assets", "assets"),
    *("current_liabilities", "long_term_debt", "liabilities", "equity"),
)
CASH_FLOW = ("operating_cash_flow", "capital_expenditure")
# A period counts as reported when one of these is.
RESULTS = ("revenue", "net_income")

# The days between the ends of two periods, with room for years of 52 or 53 weeks.
A_QUARTER, A_YEAR = range(80, 120), range(350, 381)
DAYS_A_QUARTER = 365.25 / 4
# Extra history to fetch: a year for the oldest trailing sum, and another for its growth.
QUARTERS_BEHIND = 8
MOST_PERIODS = 10_000
PRICES_CURRENCY = "USD"
NEW_YORK = "America/New_York"
# A share count that jumps by this factor suggests a split: 3-for-2, less a year of buybacks.
LIKE_A_SPLIT = 1.4


@dataclass(frozen=True)
class Figure:
    value: float
    first_known: date


class Statements:
    """A company's figures as known by `until` (or now), in one currency and split-adjusted."""

    def __init__(self, sources: Sources, symbol: str, until: date | None, quarters: int) -> None:
        self._sources, self._symbol = sources, symbol
        since_then = max((sources.today - (until or sources.today)).days, 0) / DAYS_A_QUARTER
        limit = min(max(quarters, 0) + round(since_then) + QUARTERS_BEHIND, MOST_PERIODS)
        items = [*INCOME, *BALANCE_SHEET, *CASH_FLOW]
        by_quarter, by_year = (
            known_by(until, sources.facts(symbol, concepts=items, period=period, limit=periods))
            for period, periods in (("quarter", limit), ("year", limit // 4 + 1))
        )
        money = [fact for fact in by_quarter + by_year if fact["concept"] != "shares_diluted"]
        self.currency = mode(map(currency_of, money)) if money else PRICES_CURRENCY
        self._quarters, self._years = (figures(it, self.currency) for it in (by_quarter, by_year))
        self._ends = ends_of(self._quarters | self._years)
        self._drop_shares_before_unlisted_splits()

    def ends(self, *, annual: bool = False) -> list[date]:
        """The last day of each reported period, newest first."""
        return ends_of(self._years) if annual else list(self._ends)

    def filed(self, end: date) -> date:
        """The day on which the period's results were first known."""
        periods = [*self._quarters.items(), *self._years.items()]
        return min(it.first_known for (item, day), it in periods if day == end and item in RESULTS)

    def stated(self, item: str, end: date | None, *, annual: bool = False) -> float | None:
        figure = (self._years if annual else self._quarters).get((item, end)) if end else None
        return figure.value if figure else None

    def trailing(self, item: str, end: date | None) -> float | None:
        """The sum over the twelve months to `end`. A missing quarter is never taken for zero."""
        if end is None:
            return None
        if (year := self.stated(item, end, annual=True)) is not None:
            return year
        ends: list[date | None] = [end]
        for _ in range(3):
            ends.append(self._before(ends[-1], A_QUARTER))
        if (four := total(self.stated(item, it) for it in ends)) is not None:
            return four
        # No filing states a fourth quarter's earnings per share, so the last sum is rolled on.
        gain = difference(self.stated(item, end), self.stated(item, self._before(end, A_YEAR)))
        return None if gain is None else total([self.trailing(item, ends[1]), gain])

    def measures(self, end: date, price_day: date) -> dict[str, float | None]:
        """Ratios for the twelve months to `end`, at the last close up to `price_day`."""
        revenue, income, earnings = (
            self.trailing(item, end) for item in ("revenue", "net_income", "eps_diluted")
        )
        equity, assets = self.stated("equity", end), self.stated("assets", end)
        free_cash_flow = difference(*(self.trailing(item, end) for item in CASH_FLOW))
        shares = self._shares(end)
        price = self._price(price_day)
        market_cap = price * shares if price and shares else None
        return {
            "market_cap": market_cap,
            "price_to_earnings_ratio": ratio(price, earnings),
            "price_to_book_ratio": ratio(market_cap, equity),
            "price_to_sales_ratio": ratio(market_cap, revenue),
            "free_cash_flow_yield": ratio(free_cash_flow, market_cap),
            "gross_margin": ratio(self.trailing("gross_profit", end), revenue),
            "operating_margin": ratio(self.trailing("operating_income", end), revenue),
            "net_margin": ratio(income, revenue),
            "return_on_equity": ratio(income, equity),
            "return_on_assets": ratio(income, assets),
            "current_ratio": ratio(
                self.stated("current_assets", end), self.stated("current_liabilities", end)
            ),
            "debt_to_equity": ratio(self.stated("long_term_debt", end), equity),
            "revenue_growth": self._growth("revenue", end),
            "earnings_growth": self._growth("net_income", end),
            "earnings_per_share_growth": self._growth("eps_diluted", end),
            "earnings_per_share": earnings,
            "book_value_per_share": ratio(equity, shares),
            "free_cash_flow_per_share": ratio(free_cash_flow, shares),
        }

    def _shares(self, end: date) -> float | None:
        return self.stated("shares_diluted", end) or self.stated("shares_diluted", end, annual=True)

    def _drop_shares_before_unlisted_splits(self) -> None:
        """Drops the share figures of periods that seem to predate an unlisted split.

        The files may not list a split from before the prices begin. It then shows only as a jump
        in the share count.
        """
        later = None
        for end in self._ends:
            shares = self._shares(end)
            jumps = shares and later and not 1 / LIKE_A_SPLIT < shares / later < LIKE_A_SPLIT
            if jumps and not self._sources.last_bar(self._symbol, self.filed(end)):
                for item in (*PER_SHARE, "shares_diluted"):
                    self._quarters.pop((item, end), None)
                    self._years.pop((item, end), None)
            else:
                later = shares or later

    def _price(self, day: date) -> float | None:
        if self.currency != PRICES_CURRENCY or not self._sources.prices_fit_facts(self._symbol):
            return None
        bar = self._sources.last_bar(self._symbol, day)
        return bar.close if bar else None

    def _growth(self, item: str, end: date) -> float | None:
        earlier = self.trailing(item, self._before(end, A_YEAR))
        return difference(ratio(self.trailing(item, end), earlier), 1)

    def _before(self, end: date | None, days: range) -> date | None:
        return next((it for it in self._ends if end and (end - it).days in days), None)


def ends_of(periods: Iterable[tuple[str, date]]) -> list[date]:
    return sorted({end for item, end in periods if item in RESULTS}, reverse=True)


def known_by(until: date | None, facts: list[Json]) -> list[Json]:
    return [fact for fact in facts if until is None or known_on(fact) <= until]


def known_on(fact: Json) -> date:
    return datetime.fromisoformat(fact["known_at"]).astimezone(ZoneInfo(NEW_YORK)).date()


def currency_of(fact: Json) -> str:
    return str(fact["unit"]).split("/")[0].strip().upper() or PRICES_CURRENCY


def figures(facts: list[Json], currency: str) -> dict[tuple[str, date], Figure]:
    """Each item's latest value for each period, from statements that are newest first."""
    found: dict[tuple[str, date], Figure] = {}
    for fact in facts:
        item, split = fact["concept"], fact["predates_split"] or 1
        if item == "shares_diluted":
            value = fact["value"] * split
        elif currency_of(fact) == currency:
            value = fact["value"] / split if item in PER_SHARE else fact["value"]
        else:
            continue
        key = (item, date.fromisoformat(fact["end"]))
        latest = found.get(key, Figure(value, date.max))
        found[key] = Figure(latest.value, min(latest.first_known, known_on(fact)))
    return {key: it for key, it in found.items() if not is_miscounted(*key, found)}


def is_miscounted(item: str, end: date, found: dict[tuple[str, date], Figure]) -> bool:
    """Some filers count their shares in millions, which income over earnings per share shows."""
    if item != "shares_diluted":
        return False
    shares, income, earnings = (found.get((it, end)) for it in (item, "net_income", "eps_diluted"))
    if not shares or shares.value <= 0:
        return True
    if not (income and income.value and earnings and earnings.value):
        return False
    return not 0.01 < abs(shares.value * earnings.value / income.value) < 100


def total(terms: Iterable[float | None]) -> float | None:
    result = 0.0
    for term in terms:
        if term is None:
            return None
        result += term
    return result


def difference(whole: float | None, part: float | None) -> float | None:
    return None if whole is None or part is None else whole - part


def ratio(top: float | None, base: float | None) -> float | None:
    """A ratio to a loss, or to negative equity, would have a misleading sign."""
    return top / base if top is not None and base is not None and base > 0 else None

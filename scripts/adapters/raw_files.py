"""What was knowable at an instant, read from the vendors' files with none of the harness's code."""

import csv
import gzip
import json
import os
from collections import defaultdict
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

DATA = Path(os.environ["DOW_2025"])
NEW_YORK = ZoneInfo("America/New_York")
INCOME, EQUITY = "net_income_loss_attributable_to_parent", "equity_attributable_to_parent"
EARNINGS, SHARES = "diluted_earnings_per_share", "diluted_average_shares"

Row = dict[str, Any]


def bell(day: str, time: str = "09:30") -> datetime:
    return datetime.fromisoformat(f"{day}T{time}").replace(tzinfo=NEW_YORK)


@cache
def table(name: str) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    with (gzip.open if name.endswith(".gz") else open)(DATA / name, "rt") as file:
        for row in csv.DictReader(file):
            rows[row["symbol"]].append(row)
    return rows


def symbols() -> list[str]:
    return sorted(table("tickers.csv"))


def company(symbol: str) -> str:
    return table("tickers.csv")[symbol][0]["company"]


def bars(symbol: str, before: str) -> dict[str, list[float]]:
    """Open, high, low, close and volume, by day."""
    fields = ("open", "high", "low", "close", "volume")
    rows = [row for row in table("bars.csv")[symbol] if row["date"] < before]
    return {row["date"]: [float(row[field]) for field in fields] for row in rows}


def closes(symbol: str, before: str) -> list[float]:
    return [bar[3] for bar in bars(symbol, before).values()]


@cache
def all_stories() -> list[Row]:
    with gzip.open(DATA / "news.jsonl.gz", "rt") as file:
        rows = [json.loads(line) for line in file]
    for row in rows:
        row["at"] = datetime.fromtimestamp(row["datetime"], UTC)
        row["title"] = " ".join(row["title"].split())
    return rows


def stories(symbol: str | None, start: str, now: datetime) -> list[Row]:
    """Newest first."""
    found = {
        (row["at"], row["title"], row["description"], row["source"]): row
        for row in all_stories()
        if bell(start, "00:00") <= row["at"] < now and symbol in (None, *row["related_symbols"])
    }
    return sorted(found.values(), key=lambda row: row["at"], reverse=True)


def known_at(fact: Row) -> datetime:
    return datetime.fromisoformat(fact["acceptance_at"] or f"{fact['filing_date']}T23:59:59Z")


def facts(symbol: str, concept: str, now: datetime) -> list[Row]:
    rows = [it for it in table("facts.csv.gz")[symbol] if it["concept"] == concept]
    return [it for it in rows if it["filing_date"] and known_at(it) < now]


def days_between(start: str, end: str) -> int:
    return (date.fromisoformat(end) - date.fromisoformat(start)).days


def stated(symbol: str, concept: str, now: datetime, *, annual: bool = False) -> dict[str, float]:
    """Values by the period's end, on today's shares. A balance is of either length."""
    splits = [it for it in json.loads((DATA / "splits.json").read_text()) if it["ticker"] == symbol]
    values = {}
    for fact in facts(symbol, concept, now):
        start, end, value = fact["period_start"], fact["period_end"], float(fact["value"])
        for split in splits:
            if fact["filing_date"] < split["execution_date"] <= str(now.date()):
                ratio = split["split_to"] / split["split_from"]
                value *= {SHARES: ratio, EARNINGS: 1 / ratio}.get(concept, 1)
        if not start or (days_between(start, end) > 300) == annual:
            values[end] = value
    return values


def trailing(symbol: str, concept: str, end: str, now: datetime) -> float | None:
    """The textbook's rule: the last year, plus this year to date, less last year's to date."""
    quarters, years = (stated(symbol, concept, now, annual=it) for it in (False, True))
    year = max((it for it in years if 0 <= days_between(it, end) < 300), default=None)
    if year is None:
        return None
    span = days_between(year, end)
    new = [value for day, value in quarters.items() if year < day <= end]
    old = [v for day, v in quarters.items() if 20 < days_between(year, day) + 365 < span + 20]
    is_whole = len(new) == len(old) == round(span / 91)
    return years[year] + sum(new) - sum(old) if is_whole else None


def filings(symbol: str, now: datetime) -> dict[str, str]:
    """The day in New York on which each period was reported, newest period first."""
    rows = sorted(facts(symbol, INCOME, now), key=lambda it: it["period_end"], reverse=True)
    return {it["period_end"]: str(known_at(it).astimezone(NEW_YORK).date()) for it in rows}


def ratios(symbol: str, end: str, now: datetime, price: float | None) -> dict[str, float | None]:
    def over(top: float | None, base: float | None) -> float | None:
        return None if top is None or base is None or base <= 0 else top / base

    def balance(concept: str) -> float | None:
        return stated(symbol, concept, now).get(end)

    revenue, income, earnings, gross = (
        trailing(symbol, it, end, now) for it in ("revenues", INCOME, EARNINGS, "gross_profit")
    )
    shares = balance(SHARES) or stated(symbol, SHARES, now, annual=True).get(end)
    # McDonald's counts its shares in millions from 2023's annual report on.
    shares = shares if shares and shares > 1e6 else None
    return {
        "market_cap": price and shares and price * shares,
        "price_to_earnings_ratio": over(price, earnings),
        "return_on_equity": over(income, balance(EQUITY)),
        "gross_margin": over(gross, revenue),
        "net_margin": over(income, revenue),
        "current_ratio": over(balance("current_assets"), balance("current_liabilities")),
        "earnings_per_share": earnings,
        "book_value_per_share": over(balance(EQUITY), shares),
    }

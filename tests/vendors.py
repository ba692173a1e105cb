"""One invented market, and the files that each vendor would sell of it."""

import csv
import json
import os
import random
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq

NEW_YORK = ZoneInfo("America/New_York")
WEEKDAYS = [day for n in range(80) if (day := date(2024, 3, 4) + timedelta(n)).weekday() < 5]
SESSIONS = [day for day in WEEKDAYS if day != date(2024, 3, 29)]
RATIOS = [(21, 20), (11, 10), (5, 4), (3, 2), (2, 1), (7, 1), (20, 21), (4, 5), (1, 2), (1, 10)]
MARKETS = 8 * int(os.environ.get("PIT_HARNESS_FUZZ_TIMES", "1"))
# That a split is already in the prices is no doubt, and so excuses nothing.
DOUBT = re.compile(
    "nothing settles|too small to show|disagree|not listed|restated|adjusted ones are taken"
    "|moves the other way|no split marked|where the prices show it"
)


@dataclass
class Day:
    """A session of one security, as traded. The dividend is for a share after the day's split."""

    date: date
    ticker: str
    open: float
    close: float
    dividend: float = 0
    split: tuple[int, int] = (1, 1)
    later_splits: float = 1
    """The shares that one of this day's becomes by the end."""
    later_dividends: float = 1
    """What adjusting for the later dividends scales this day's prices by."""

    @property
    def ratio(self):
        return self.split[0] / self.split[1]


@dataclass
class Security:
    cik: int
    days: list[Day]

    def value(self, start, end, dividends=True):
        """At each close from `start` to `end`, what a dollar invested at the first has become."""
        first, *later = [day for day in self.days if start <= day.date <= end]
        shares, cash, values = 1 / first.close, 0, [1.0]
        for day in later:
            shares *= day.ratio
            cash += shares * day.dividend * dividends
            values.append(cash + shares * day.close)
        return values


@dataclass
class Market:
    """ZZA and ZZB keep their tickers. ZZC becomes ZZN, and ZZR passes to another company."""

    securities: list[Security] = field(default_factory=list)

    def ticker_map(self):
        """Rows of cik, symbol, start and end, with both days included."""
        return [
            (security.cik, ticker, days[0].date, days[-1].date)
            for security in self.securities
            for ticker, days in by_ticker(security.days).items()
        ]

    def days(self):
        return [day for security in self.securities for day in security.days]


def invent(seed):
    chance = random.Random(seed)
    renamed, ended = chance.randrange(20, 35), chance.randrange(20, 30)
    # The ticker's next owner may start at once, so that no gap gives it away.
    reused = ended + chance.choice([0, 5])
    lives = [
        [("ZZA", day) for day in SESSIONS],
        [("ZZB", day) for day in SESSIONS],
        [("ZZC" if n < renamed else "ZZN", day) for n, day in enumerate(SESSIONS)],
        [("ZZR", day) for day in SESSIONS[:ended]],
        [("ZZR", day) for day in SESSIONS[reused:]],
    ]
    securities = [Security(9000001 + n, walk(chance, life)) for n, life in enumerate(lives)]
    # A vendor that keeps two companies under one ticker adjusts them as one.
    for days in [*(it.days for it in securities[:3]), securities[3].days + securities[4].days]:
        adjust(days)
    return Market(securities)


def walk(chance, life):
    splits = chance.sample(range(2, len(life) - 1, 7), chance.choice([0, 1, 1, 2]))
    paid = range(chance.randrange(1, 9), len(life), 12)
    close, days = chance.uniform(60, 200), []
    dividend = close * chance.uniform(0.003, 0.012)
    for n, (ticker, when) in enumerate(life):
        new, old = chance.choice(RATIOS) if n in splits else (1, 1)
        move = 0.2 if n in splits or chance.random() < 0.03 else 0.02
        dividend *= old / new * (chance.choice([1, 1, 1.05]) if n in paid else 1)
        opening = close * old / new * (1 + chance.uniform(-move, move) / 2)
        close = round(close * old / new * (1 + chance.uniform(-move, move)), 2)
        cash = round(dividend, 4) if n in paid else 0
        days.append(Day(when, ticker, round(opening, 2), close, cash, (new, old)))
    return days


def adjust(days):
    for day, after in zip(days[-2::-1], days[:0:-1], strict=True):
        day.later_splits = after.later_splits * after.ratio
        day.later_dividends = after.later_dividends * (1 - after.dividend * after.ratio / day.close)


def by_ticker(days):
    groups = defaultdict(list)
    for day in days:
        groups[day.ticker].append(day)
    return groups


def save(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])


def save_each(market, folder, name, header, row, only=lambda day: True):
    for ticker, days in by_ticker(market.days()).items():
        save(folder / name.format(ticker), header, [row(day) for day in days if only(day)])


def bar(day, scale=1):
    """The open, high, low and close."""
    prices = [day.open, max(day.open, day.close), min(day.open, day.close), day.close]
    return [price * scale for price in prices]


def split_adjusted(day):
    return bar(day, 1 / day.later_splits)


def adjusted_close(day):
    return day.close / day.later_splits * day.later_dividends


def unix(day, at):
    return int(datetime.combine(day.date, at, NEW_YORK).timestamp())


def save_actions(market, folder, heading="amount", adjusted=False):
    days = market.days()
    splits = [(it.ticker, it.date, "{}:{}".format(*it.split)) for it in days if it.ratio != 1]
    save(folder / "splits.csv", "symbol,date,ratio", splits)
    amounts = [(it, it.dividend / (it.later_splits if adjusted else 1)) for it in days]
    dividends = [(it.ticker, it.date, amount) for it, amount in amounts if amount]
    save(folder / "dividends.csv", f"symbol,ex_date,{heading}", dividends)


def save_polygon_actions(market, folder):
    splits = [
        {"ticker": it.ticker, "execution_date": it.date, "split_from": old, "split_to": new}
        for it in market.days()
        for new, old in [it.split]
        if new != old
    ]
    save(
        folder / "splits.csv", "ticker,execution_date,split_from,split_to", map(dict.values, splits)
    )
    dividends = [
        {"ticker": it.ticker, "ex_dividend_date": str(it.date), "cash_amount": it.dividend}
        for it in market.days()
        if it.dividend
    ]
    (folder / "dividends.json").write_text(json.dumps({"status": "OK", "results": dividends}))


def plain_tables(prices_adjusted, dividends_adjusted, heading="amount"):
    """Tables in which nothing says what is adjusted, unless the dividends' `heading` does."""

    def write(market, folder):
        prices = split_adjusted if prices_adjusted else bar
        rows = [[day.ticker, day.date, *prices(day), 900] for day in market.days()]
        save(folder / "bars.csv", "symbol,date,open,high,low,close,volume", rows)
        save_actions(market, folder, heading, dividends_adjusted)

    return write


def yfinance(market, folder):
    def row(day):
        actions = [day.dividend / day.later_splits, 0 if day.ratio == 1 else day.ratio]
        when = datetime.combine(day.date, time(), NEW_YORK)
        return [when, *split_adjusted(day), adjusted_close(day), 900, *actions]

    header = "Date,Open,High,Low,Close,Adj Close,Volume,Dividends,Stock Splits"
    save_each(market, folder, "{}.csv", header, row)


def with_adjusted_close(prices, heading):
    def write(market, folder):
        def row(day):
            return [day.date, *prices(day), round(adjusted_close(day), 6), 900]

        save_each(market, folder, "{}.csv", f"Date,Open,High,Low,Close,{heading},Volume", row)

    return write


def yahoo_web(market, folder):
    with_adjusted_close(split_adjusted, "Adj Close")(market, folder)
    save_actions(market, folder, "Dividends", adjusted=True)


def eodhd(market, folder):
    with_adjusted_close(bar, "Adjusted_close")(market, folder)
    save_actions(market, folder, "dividend", adjusted=True)


def eodhd_without_splits(market, folder):
    with_adjusted_close(bar, "Adjusted_close")(market, folder)
    save_actions(market, folder)
    (folder / "splits.csv").unlink()


def with_action_columns(header):
    def write(market, folder):
        rows = [
            [day.ticker, day.date, *bar(day), 900, day.dividend, day.ratio, adjusted_close(day)]
            for day in market.days()
        ]
        save(folder / "prices.csv", header, rows)

    return write


def alpha_vantage(market, folder):
    def row(day):
        return [day.date, *bar(day), round(adjusted_close(day), 4), 900, day.dividend, day.ratio]

    header = "timestamp,open,high,low,close,adjusted_close,volume,dividend_amount,split_coefficient"
    save_each(market, folder, "daily_adjusted_{}.csv", header, row)


def nasdaq(market, folder):
    def row(day):
        opening, high, low, close = (f"${price}" for price in split_adjusted(day))
        return [f"{day.date:%m/%d/%Y}", close, 900, opening, high, low]

    save_each(market, folder, "HistoricalData_{}.csv", "Date,Close/Last,Volume,Open,High,Low", row)
    save_actions(market, folder, "Cash Amount")


def fmp(market, folder):
    def paid(day):
        return [day.date, day.dividend / day.later_splits, day.dividend]

    plain_tables(prices_adjusted=True, dividends_adjusted=False)(market, folder)
    (folder / "dividends.csv").unlink()
    header = "date,adjDividend,dividend"
    save_each(market, folder, "{}_dividends.csv", header, paid, lambda day: day.dividend)


def crsp_legacy(market, folder):
    rows = []
    for permno, security in enumerate(market.securities, 90001):
        for day in security.days:
            events = [(day.dividend * day.ratio, 0)] * bool(day.dividend)
            events += [(0, day.ratio - 1)] * (day.ratio != 1)
            rows += [
                [permno, f"{day.date:%Y%m%d}", day.ticker, *event, day.close, 900, day.open]
                for event in events or [("", "")]
            ]
    save(folder / "dsf.csv", "PERMNO,date,TICKER,DIVAMT,FACPR,PRC,VOL,OPENPRC", rows)


def crsp_ciz(market, folder):
    rows = [
        [
            permno,
            it.ticker,
            it.date,
            it.close,
            it.open,
            900,
            it.dividend * it.ratio,
            it.later_splits,
        ]
        for permno, security in enumerate(market.securities, 90001)
        for it in security.days
    ]
    header = "permno,ticker,dlycaldt,dlyprc,dlyopen,dlyvol,dlyorddivamt,dlycumfacpr"
    save(folder / "dsf_v2.csv", header, rows)


def polygon_flat(market, folder):
    for when in SESSIONS:
        days = [day for day in market.days() if day.date == when]
        rows = [[day.ticker, 900, *bar(day), unix(day, time()) * 10**9] for day in days]
        header = "ticker,volume,open,high,low,close,window_start"
        save(folder / f"{when:%Y/%m/%Y-%m-%d}.csv", header, rows)
    save_polygon_actions(market, folder)


def polygon_replies(adjusted):
    def write(market, folder):
        prices = split_adjusted if adjusted else bar
        folder.mkdir(parents=True, exist_ok=True)
        for ticker, days in by_ticker(market.days()).items():
            results = [
                dict(zip("ohlcvt", [*prices(day), 900, unix(day, time()) * 1000], strict=True))
                for day in days
            ]
            reply = {"ticker": ticker, "adjusted": adjusted, "results": results, "status": "OK"}
            (folder / f"{ticker}.json").write_text(json.dumps(reply, indent=1))
        save_polygon_actions(market, folder)

    return write


def tradingview(market, folder):
    def row(day):
        return [unix(day, time(9, 30)), *split_adjusted(day), 900]

    save_each(market, folder, "BATS_{}, 1D_9f4ab.csv", "time,open,high,low,close,Volume", row)
    save_actions(market, folder, "declared_amount")


def partitioned_parquet(market, folder):
    days, tokyo = market.days(), ZoneInfo("Asia/Tokyo")
    midnights = [datetime.combine(day.date, time(), tokyo).astimezone(UTC) for day in days]
    columns = {
        "symbol": [day.ticker for day in days],
        "date": pa.array(midnights, pa.timestamp("us", "Asia/Tokyo")),
        "open": [day.open for day in days],
        "close": [day.close for day in days],
        "divCash": [float(day.dividend) for day in days],
        "splitFactor": [day.ratio for day in days],
    }
    pq.write_to_dataset(pa.table(columns), folder, partition_cols=["symbol"])


LAYOUTS: dict[str, Callable[[Market, Path], None]] = {
    "yfinance": yfinance,
    "yahoo_web": yahoo_web,
    "eodhd": eodhd,
    "tiingo": with_action_columns(
        "symbol,date,open,high,low,close,volume,divCash,splitFactor,adjClose"
    ),
    "wiki": with_action_columns(
        "ticker,date,open,high,low,close,volume,ex-dividend,split_ratio,adj_close"
    ),
    "alpha_vantage": alpha_vantage,
    "crsp_legacy": crsp_legacy,
    "crsp_ciz": crsp_ciz,
    "polygon_flat": polygon_flat,
    "polygon_raw": polygon_replies(adjusted=False),
    "polygon_adjusted": polygon_replies(adjusted=True),
    "tradingview": tradingview,
    "partitioned_parquet": partitioned_parquet,
    "nasdaq": nasdaq,
    "fmp": fmp,
    "eodhd_without_splits": eodhd_without_splits,
    "raw": plain_tables(prices_adjusted=False, dividends_adjusted=False),
    "split_adjusted": plain_tables(prices_adjusted=True, dividends_adjusted=True),
    "raw_prices_adjusted_dividends": plain_tables(prices_adjusted=False, dividends_adjusted=True),
    "adjusted_prices_raw_dividends": plain_tables(prices_adjusted=True, dividends_adjusted=False),
}
"""Each writes a market into a folder, which is then the whole of `--prices`."""

SELF_DESCRIBING = list(LAYOUTS)[: list(LAYOUTS).index("nasdaq")]
"""The layouts whose files show the basis of both their prices and their dividends."""

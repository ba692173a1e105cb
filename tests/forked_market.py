"""An invented market that can go on in many ways from one day, and the files of each way."""

import csv
import math
import random
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import product

# They hold a holiday, an early close and the start of a month.
SESSIONS = [
    day
    for n in range(45)
    if (day := date(2024, 11, 4) + timedelta(n)).weekday() < 5 and day != date(2024, 11, 28)
]
# Few enough for some to be used twice.
TICKERS = ["BRK.B", *map("".join, product("ACMTZ", "ABCDEFGHIJK"))]
RATIOS = [2, 3, 7, 1.5, 1.05, 0.5, 0.1]
BAR_COLUMNS = "symbol,date,open,high,low,close,volume"


@dataclass
class Spell:
    """A time under one ticker, or in the universe. Both ends are included."""

    ticker: str
    start: date
    end: date | None = None

    def covers(self, day):
        return self.start <= day <= (self.end or day)


@dataclass
class Security:
    cik: int
    price: float
    spells: list[Spell]
    memberships: list[Spell] = field(default_factory=list)
    bars: dict[date, list[float]] = field(default_factory=dict)
    """Open, high, low, close and volume, as traded."""
    splits: dict[date, float] = field(default_factory=dict)
    dividends: dict[date, float] = field(default_factory=dict)
    delisting_return: float | None = None
    sessions_away: int = 0

    @property
    def ticker(self):
        return self.spells[-1].ticker

    @property
    def tickers(self):
        return {spell.ticker for spell in self.spells}

    @property
    def is_listed(self):
        return self.spells[-1].end is None

    @property
    def is_member(self):
        return bool(self.memberships) and self.memberships[-1].end is None

    def ticker_on(self, day):
        return next(spell.ticker for spell in self.spells if spell.covers(day))


@dataclass(frozen=True)
class Vendor:
    """How a market is filed."""

    basis: str
    """A `price_basis`, or `splits_unlisted` for split-adjusted prices with no table of splits."""
    filing: str
    """`unmapped` has no ticker map. The others file by `last_ticker` or by `ticker_of_the_day`."""
    has_universe: bool

    @property
    def is_as_traded(self):
        return self.basis in ("raw", "split_adjusted")


class Market:
    """All that is knowable at a decision on the day of the `fork` follows from `seed` alone.

    That is the bars and dividends before it, and the splits, tickers and members of that morning.
    With no `future`, it holds nothing else.
    """

    def __init__(self, seed, vendor, fork, future):
        self.vendor, self.securities = vendor, []
        for day in SESSIONS:
            self.before_the_open(random.Random(f"{seed} {day} {day > fork and future}"), day, fork)
            if day == fork and not future:
                break
            self.trade(random.Random(f"{seed} {day} bars {day >= fork and future}"), day)

    def before_the_open(self, chance, day, fork):
        vendor, eve = self.vendor, day - timedelta(1)
        # Nothing gives the step between two series that are each adjusted in an unknown way.
        can_rename = vendor.filing == "last_ticker" or (
            vendor.filing == "ticker_of_the_day" and (vendor.is_as_traded or day > fork)
        )
        # The first never ends or leaves, so that there is always something to trade.
        for security in [it for it in self.securities[1:] if it.is_listed]:
            event = chance.random()
            if event < 0.015:
                self.delist(security, chance, eve)
            elif event < 0.04 and can_rename and not security.sessions_away:
                self.rename(security, self.free_ticker(chance, day), day)
            elif event < 0.08 and security.is_member:
                security.memberships[-1].end = eve
            elif event < 0.2 and not security.is_member:
                security.memberships.append(Spell(security.ticker, day))
        for security in self.securities:
            if self.can_split(security, day) and chance.random() < 0.04:
                security.splits[day] = chance.choice(RATIOS)
                security.price /= security.splits[day]
        count = chance.choice([4, 13, 13]) if day == SESSIONS[0] else chance.random() < 0.3
        for _ in range(count):
            self.list_one(chance, day)

    def can_split(self, security, day):
        """The reader takes like splits that are close for one, and judges one by the bar before."""
        spells = [spell for it in self.securities for spell in it.spells]
        is_reused = sum(spell.ticker == security.ticker for spell in spells) > 1
        since = security.spells[-1].start if is_reused else date.min
        is_due = all(day - last > timedelta(21) for last in security.splits)
        return security.is_listed and is_due and any(bar >= since for bar in security.bars)

    def free_ticker(self, chance, day):
        spells = [spell for security in self.securities for spell in security.spells]
        can_reuse = self.vendor.filing != "unmapped"
        taken = {it.ticker for it in spells if not can_reuse or it.covers(day - timedelta(1))}
        taken |= {it.ticker for it in spells if it.covers(day)}
        taken |= {it.ticker for it in self.securities if it.delisting_return is not None}
        # The reader would judge a split that has no bar by the next owner's first.
        taken |= {
            name for it in self.securities if it.splits.keys() - it.bars for name in it.tickers
        }
        free = [ticker for ticker in TICKERS if ticker not in taken]
        used = sorted({it.ticker for it in spells} - taken)
        return chance.choice(used if used and chance.random() < 0.5 else free)

    def list_one(self, chance, day):
        ticker = self.free_ticker(chance, day)
        security = Security(len(self.securities) + 1, chance.uniform(20, 400), [Spell(ticker, day)])
        if not self.securities or chance.random() < 0.7:
            security.memberships.append(Spell(ticker, day))
        self.securities.append(security)

    def rename(self, security, ticker, day):
        for spells in [security.spells, *[security.memberships] * security.is_member]:
            spells[-1].end = day - timedelta(1)
            spells.append(Spell(ticker, day))

    def delist(self, security, chance, last_day):
        for spells in [security.spells, *[security.memberships] * security.is_member]:
            spells[-1].end = last_day
        # A table of returns has no dates, and cannot tell two owners of a ticker apart.
        owners = [it for it in self.securities if security.ticker in it.tickers]
        if len(owners) == 1 and security.bars and last_day - max(security.bars) < timedelta(3):
            security.delisting_return = chance.choice([None, -1, -0.55, 0.2])

    def trade(self, chance, day):
        for security in [it for it in self.securities if it.is_listed]:
            is_renamed = len(security.spells) > 1 and security.spells[-1].start == day
            is_steady = is_renamed or security is self.securities[0]
            if not is_steady and chance.random() < (0.05 if security.bars else 0.5):
                security.sessions_away = chance.choice([1, 1, 3, 6, 6, 99])
            if security.sessions_away:
                security.sessions_away -= 1
            elif not is_steady and security.bars and chance.random() < 0.04:
                security.bars[day] = [*[round(security.price, 2)] * 4, 0]
            else:
                self.quote(security, chance, day)

    def quote(self, security, chance, day):
        if security.bars and chance.random() < 0.06:
            security.dividends[day] = round(security.price * chance.uniform(0.002, 0.008), 4)
        open_, close = (round(security.price * chance.uniform(0.98, 1.02), 2) for _ in range(2))
        high, low = round(max(open_, close) + 0.03, 2), round(min(open_, close) - 0.02, 2)
        security.bars[day] = [open_, high, low, close, chance.randrange(1000, 10**7)]
        security.price = close

    def series_name(self, security, day):
        if self.vendor.filing != "last_ticker":
            return security.ticker_on(day)
        owners = [it for it in self.securities if it.ticker == security.ticker]
        is_latest = security is max(owners, key=lambda it: it.spells[-1].start)
        return security.ticker if is_latest else f"{security.ticker}{security.cik}"

    def write(self, folder):
        """Writes the vendor's files, and gives the keys of a config that name them."""
        vendor, series = self.vendor, {}
        for security in self.securities:
            for kind in ("bars", "splits", "dividends"):
                for day, value in getattr(security, kind).items():
                    name = self.series_name(security, day)
                    own = series.setdefault(name, {"bars": {}, "splits": {}, "dividends": {}})
                    own[kind][day] = value
        series = {name: own for name, own in series.items() if own["bars"]}
        bars = [[name, *row] for name, own in series.items() for row in rows(vendor.basis, **own)]
        keys = {"bars_path": write_table(folder / "bars.csv", f"{BAR_COLUMNS},dividend", bars)}
        if vendor.basis != "splits_unlisted":
            splits = [[name, *it] for name, own in series.items() for it in own["splits"].items()]
            keys["splits_path"] = write_table(folder / "ratios.csv", "symbol,date,ratio", splits)
        keys["price_basis"] = vendor.basis.replace("splits_unlisted", "split_adjusted")
        if vendor.filing != "unmapped":
            keys["tickers_path"] = self.write_map(folder / "map.csv")
            returns = [[it.ticker, it.delisting_return] for it in self.securities]
            keys["delisting_returns_path"] = write_table(
                folder / "ends.csv", "symbol,return", returns
            )
        if vendor.has_universe:
            spells = [spell for security in self.securities for spell in security.memberships]
            members = [[it.ticker, it.start, it.end and it.end + timedelta(1)] for it in spells]
            keys["universe_path"] = write_table(folder / "members.csv", "symbol,start,end", members)
        return keys

    def write_map(self, path):
        def row(security, spell):
            series = self.vendor.filing == "last_ticker" and self.series_name(security, spell.start)
            company = f"{spell.ticker} Inc. {security.cik}"
            return [security.cik, spell.ticker, spell.start, spell.end, series or None, company]

        spells = [row(security, spell) for security in self.securities for spell in security.spells]
        return write_table(path, "cik,symbol,start,end,series,company", spells)


def rows(basis, bars, splits, dividends):
    """One series, adjusted at full precision for all that came later under its name."""
    for day, (*prices, volume) in sorted(bars.items()):
        ratio = math.prod(it for later, it in splits.items() if later > day and basis != "raw")
        yields = [it / bars[later][3] for later, it in dividends.items() if later > day]
        factor = math.prod(1 - it for it in yields if basis == "adjusted") / ratio
        dividend = dividends.get(day, 0) / ratio if basis != "adjusted" else 0
        yield [day, *(price * factor for price in prices), volume * ratio, dividend]


def write_table(path, header, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *lines])
    return str(path)

"""Filings, news and facts about the market of forked_market.py, which fork where it does."""

import random
from datetime import date, timedelta

import pit_harness
from forked_market import SESSIONS, TICKERS, write_table

HEADERS = {
    "news": "time,symbols,title,text",
    "filings": "accession,cik,company,form,filed_date,acceptance_at,text",
    "facts": "cik,symbol,concept,period_start,period_end,unit,value,stamp",
    "series": "series,date,vintage,value",
}
TAGS = {
    "Revenues": "USD",
    "SalesRevenueGoodsNet": "USD",
    "NetIncomeLoss": "USD",
    "EarningsPerShareDiluted": "USD/shares",
    "WeightedAverageNumberOfDilutedSharesOutstanding": "shares",
    "Oddity": "EUR",
}
# The last is still under way, so what is said of it is a forecast.
ENDS = [date(2024, 3, 31), date(2024, 6, 30), date(2024, 9, 30), date(2024, 12, 31)]
WORDS = ["rose", "fell", "orders", "lawsuit", "November 2024", "fiscal 2025"]


def write_release(market, keys, folder, seed, fork, future):
    """What comes out before the open of the `fork` follows from `seed` alone."""
    tables = {name: [] for name in HEADERS}
    for day in SESSIONS:
        # A bare date counts only once its day is over.
        for time in ["T08:15:00-05:00", "T17:40:00-05:00", ""]:
            is_future = day > fork or (day == fork and not time.startswith("T08"))
            if future or not is_future:
                chance = random.Random(f"{seed} {day} {time} {is_future and future}")
                publish(tables, market, chance, day, f"{day}{time}")
    paths = [write_table(folder / f"{it}.csv", HEADERS[it], rows) for it, rows in tables.items()]
    arms = ["main", "redacted", "shifted", "blind"]
    window = {"start": SESSIONS[0], "end": SESSIONS[-1]}
    flags = {"kind": "news", "tickers": keys["tickers_path"], "arms": arms, "salt": "secret"}
    pit_harness.build(paths, folder / "release", **flags, **window)
    return folder / "release"


def as_filed(market, security, day):
    """A vendor files old stories under the later name of their series, unless it is in use."""
    name = market.series_name(security, day)
    spells = [spell for it in market.securities for spell in it.spells if spell.covers(day)]
    return security.ticker_on(day) if any(it.ticker == name for it in spells) else name


def publish(tables, market, chance, day, when):
    listed = [it for it in market.securities if any(spell.covers(day) for spell in it.spells)]
    for security in chance.sample(listed, min(3, len(listed))):
        ticker, cik = security.ticker_on(day), security.cik
        # Among the words are tickers and names that some company may take later.
        others = [f"({it}) {it} Inc. {chance.randrange(20)}" for it in chance.sample(TICKERS, 3)]
        company = f"{ticker} Inc. {cik}"
        text = " ".join([company, *others, *chance.sample(WORDS, 3)])
        symbols = ",".join(as_filed(market, it, day) for it in [security, chance.choice(listed)])
        tables["news"].append([when, symbols, f"{company} {chance.choice(WORDS)}", text])
        if chance.random() < 0.3:
            accession = f"{cik:010}-24-{chance.randrange(10**6):06}"
            stamp = when if "T" in when else None
            tables["filings"].append([accession, cik, company, "8-K", day, stamp, text])
        subject = [cik, None] if cik % 2 else [None, ticker]
        for tag in chance.sample(sorted(TAGS), 3):
            for end in chance.sample(ENDS, 2):
                fact = [tag, date(2024, 1, 1), end, TAGS[tag], chance.randrange(1, 10**6), when]
                tables["facts"].append([*subject, *fact])
    if "T" not in when:
        month = (day - timedelta(chance.randrange(31, 200))).replace(day=1)
        for observed in [month, date(2023, 1, 1), date(2023, 2, 1)]:
            tables["series"].append(["JOBS", observed, day, chance.randrange(1000)])

"""Small runs in which `stub_agent` buys each company that files on 5 March 2024."""

# ruff: noqa: E501

import json
from datetime import date, timedelta

import vendors

# Fifteen sessions, from Monday the 4th to Friday the 22nd.
DAYS = [day for n in range(19) if (day := date(2024, 3, 4) + timedelta(n)).weekday() < 5]
FILING = {
    "accession": "0009000001-24-000001",
    "cik": 1,
    "company": "QUILLFORD MARINE CORP",
    "form": "8-K",
    "filed_date": "2024-03-05",
    "acceptance_at": "2024-03-05T08:05:01-05:00",
}
KEYS = {
    "bundle_path": "release",
    "clocks": ["pit"],
    "bars_path": "bars.csv",
    "tickers_path": "tickers.txt",
    "hold_sessions": 5,
    "delisting_return": -0.3,
    "assumptions": {"cost_model": "none"},
}


def series(*stretches):
    """Prices by session from (price, sessions) pairs. None is no bar, and text a flat one."""
    return [price for price, sessions in stretches for _ in range(sessions)]


def write_case(folder, prices, tickers, co_filer=None, actions=None, **config):
    """The pick is held from the second session's open to the seventh's."""
    folder.mkdir(exist_ok=True)
    others = [{"cik": co_filer, "company": "BRINDLE FUNDS INC"}] if co_filer else []
    (folder / "filings.jsonl").write_text(json.dumps(FILING | {"co_filers": others}))
    bars = ["symbol,date,open,high,low,close,volume,dividend,split"]
    for symbol, closes in (prices | {"ZZO": series((10, 15))}).items():
        for session, (day, price) in enumerate(zip(DAYS, closes, strict=False)):
            if price is not None:
                extra = (actions or {}).get((symbol, session), "0,1")
                volume = 0 if isinstance(price, str) else 1000
                bars.append(f"{symbol},{day},{price},{price},{price},{price},{volume},{extra}")
    (folder / "bars.csv").write_text("\n".join(bars))
    (folder / "tickers.txt").write_text(tickers)
    (folder / "run.json").write_text(json.dumps(KEYS | config))


LONG_HOLD = 45


def write_vendors_case(folder, layout, market):
    """Every company that trades from the start is held across its splits, renames and end."""
    vendors.LAYOUTS[layout](market, folder / "prices")
    vendors.save(folder / "tickers.txt", "cik,symbol,start,end", market.ticker_map())
    ciks = [security.cik for security in market.securities[:4]]
    filings = [FILING | {"cik": cik, "accession": f"{cik:010}-24-000001"} for cik in ciks]
    (folder / "filings.jsonl").write_text("\n".join(map(json.dumps, filings)))
    keys = KEYS | {"bars_path": "prices", "hold_sessions": LONG_HOLD, "delisting_return": 0}
    (folder / "run.json").write_text(json.dumps(keys))


RISES = series((20, 4), (22, 11))
HALVES = series((20, 4), (10, 11))
ENDS = series((20, 4))
BEGINS = series((None, 4), (22, 11))
REUSED = series((20, 4), (None, 7), (300, 4))
DATED = "cik,symbol,start,end\n"
RENAMED = DATED + "1,ZZA,,2024-03-07\n1,ZZN,2024-03-08,\n"
ENDED = DATED + "1,ZZA,,2024-03-07\n"


def case(fate, pick_return, correction, prices, tickers, **more):
    """`correction` names what 0.1.0 had wrong here, if it gave another figure."""
    files = {"prices": prices, "tickers": tickers} | more
    return {"fate": fate, "return": pick_return, "correction": correction, "files": files}


# fmt: off
CASES = {
    "co-filer-traded": case("no_ticker", 0, "co_filer", {"ZZB": RISES}, "cik,symbol\n2,ZZB\n", co_filer=2),
    "co-filer-after-the-end": case("no_ticker", 0, "co_filer", {"ZZA": RISES, "ZZB": HALVES}, DATED + "1,ZZA,,2023-12-29\n2,ZZB,,\n", co_filer=2),
    "co-filer-beside-own": case("traded", 0.1, None, {"ZZA": RISES, "ZZB": HALVES}, "cik,symbol\n2,ZZB\n1,ZZA\n", co_filer=2),
    "first-class-no-bars": case("traded", 0.1, "share_class", {"ZZ-B": RISES}, "cik,symbol\n1,ZZ-A\n1,ZZ-B\n"),
    "third-class-has-bars": case("traded", -0.5, "share_class", {"ZZ.C": HALVES}, "cik,symbol\n1,ZZ-A\n1,ZZW\n1,ZZ/C\n"),
    "both-classes-have-bars": case("traded", -0.5, None, {"ZZ-A": HALVES, "ZZ-B": RISES}, "cik,symbol\n1,ZZ-A\n1,ZZ-B\n"),
    "map-namedt": case("traded", 0.1, "ticker_map", {"ZZA": HALVES, "ZZN": RISES}, "cik,ticker,namedt,nameendt\n1,ZZA,2010-01-04,2019-12-31\n1,ZZN,2020-01-02,\n"),
    "map-secinfo": case("traded", -0.5, "ticker_map", {"ZZA": RISES, "ZZN": HALVES}, "CIK,Ticker,SecInfoStartDt,SecInfoEndDt\n1,ZZA,20100104,20191231\n1,ZZN,20200102,20241231\n"),
    "map-nameenddt-unused": case("traded", 0.1, None, {"ZZN": RISES}, "cik,ticker,namedt,nameenddt\n1,ZZN,2020-01-02,2024-12-31\n"),
    "polygon-case-score": case("traded", 0.1, None, {"ZZA": RISES, "ZPC": series((9, 15)), "ZpC": series((25, 15))}, "cik,symbol\n1,ZZA\n"),
    "preferred-by-case": case("traded", 0.1, None, {"ZPC": HALVES, "ZpC": RISES}, "cik,symbol\n1,ZpC\n2,ZPC\n"),
    "preferred-has-no-bars": case("no_bar", 0, "ticker_map", {"ZPC": HALVES}, "cik,symbol\n1,ZpC\n2,ZPC\n"),
    "rename-mid-hold": case("traded", 0.1, "ticker_change", {"ZZA": ENDS, "ZZN": BEGINS}, RENAMED),
    "rename-then-reuse": case("traded", 0.1, "ticker_change", {"ZZA": series((20, 4), (5, 11)), "ZZN": BEGINS}, RENAMED + "2,ZZA,2024-03-08,\n"),
    "rename-twice-newest-first": case("traded", -0.25, "ticker_change", {"ZZA": series((20, 2)), "ZZM": series((None, 2), (18, 3)), "ZZN": series((None, 5), (15, 10))}, DATED + "1,ZZN,2024-03-09,\n1,ZZM,2024-03-06,2024-03-08\n1,ZZA,2001-01-02,2024-03-06\n"),
    "rename-with-split-and-dividend": case("traded", 0.15, "ticker_change", {"ZZA": ENDS, "ZZN": series((None, 4), (22, 1), (11, 10))}, RENAMED, actions={("ZZN", 5): "0,2", ("ZZA", 2): "1,1"}),
    "rename-of-one-class": case("traded", 0.1, None, {"ZZA": RISES, "ZZB": ENDS, "ZZN": BEGINS}, DATED + "1,ZZA,,2024-03-07\n1,ZZB,,2024-03-07\n1,ZZN,2024-03-08,\n1,ZZA,2024-03-08,\n"),
    "reuse-after-gap": case("delisted", -0.3, "listing_end", {"ZZA": REUSED}, ENDED + "2,ZZA,2024-03-19,\n"),
    "reuse-with-no-end-given": case("delisted", -0.3, "listing_end", {"ZZA": REUSED}, DATED + "1,ZZA,,\n2,ZZA,2024-03-19,\n"),
    "reuse-the-next-day": case("delisted", -1, "listing_end", {"ZZA": HALVES}, ENDED + "2,ZZA,2024-03-08,\n", delisting_return=-1),
    "relisted-weeks-later": case("delisted", -0.3, None, {"ZZA": ENDS, "ZZAQ": series((None, 12), (1, 3))}, ENDED + "1,ZZAQ,2024-03-20,\n"),
    "padded-past-the-end": case("delisted", -0.3, "listing_end", {"ZZA": series((20, 4), ("20", 11))}, ENDED),
    "padded-after-a-rise": case("delisted", 0.1, "listing_end", {"ZZA": series((20, 3), (22, 1), ("22", 11))}, ENDED, delisting_return=0),
    "one-final-flat-bar": case("halted", 0, None, {"ZZA": series((20, 1), ("20", 1))}, DATED + "1,ZZA,,2024-03-05\n"),
    "sec-ticker-txt": case("traded", 0.1, None, {"ZZA": RISES}, "zza\t1\nzzo\t2\n"),
    "sec-ticker-txt-class": case("traded", -0.5, None, {"ZZ.B": HALVES}, "\ufeffzzo\t2\r\nzz-b\t1\r\n\r\n"),
    "tabs-with-a-header": case("traded", 0.1, None, {"ZZA": RISES}, "ticker\tcik\nzza\t1\n"),
}
# fmt: on

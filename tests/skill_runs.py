"""One random market in 2023, an agent of each kind to trade it, and a run's daily returns."""

import json

import numpy as np
import pandas as pd
from portfolio_runs import market_of, play, random_bars, random_weights

HOLIDAYS = ["01-16", "02-20", "04-07", "05-29", "06-19", "07-04", "09-04", "11-23", "12-25"]
SESSIONS = pd.bdate_range(
    "2023-01-03", "2023-12-29", freq="C", holidays=[f"2023-{day}" for day in HOLIDAYS]
).strftime("%F")
KINDS = ["picks", "weights", "scores"]
CAPITAL = 1e6
COMPANIES = {
    f"S{name[0]}": f"{name} Corp"
    for name in [
        *("Arvenik", "Brindlo", "Corvath", "Dulmera", "Eskaron", "Fyrloch"),
        *("Galvexa", "Hunmoor", "Ibrantz", "Jorvell", "Kestrow", "Lomvard"),
    ]
}
OUTLOOKS = {"long": "raised its outlook", "short": "lowered its outlook"}


def bars_of(sessions=70, symbols=12, seed=0):
    bars = random_bars(symbols, sessions, seed)
    return bars.set_axis(bars.index.set_levels(SESSIONS[:sessions], level="date"))


def without(bars, symbol, since):
    dates, symbols = (bars.index.get_level_values(it) for it in ("date", "symbol"))
    return bars[(symbols != symbol) | (dates < since)]


def build_release(cli, folder, sessions=70):
    """Each company files a 10-K before the window, and two of them file before each bell in it."""
    random, symbols, filings = np.random.default_rng(1), list(COMPANIES), []
    for session, day in enumerate(SESSIONS[:sessions]):
        for cik in random.choice(12, 2 if session else 12, replace=False).tolist():
            company, outlook = COMPANIES[symbols[cik]], random.choice(list(OUTLOOKS.values()))
            filing = {"accession": f"{cik + 1:010}-23-{session + 1:06}", "cik": cik + 1}
            filing |= {"company": company, "text": f"{company} {outlook}."}
            filing |= {"form": "8-K" if session else "10-K"}
            filings.append(filing | {"filed_date": day, "acceptance_at": f"{day}T12:00:00Z"})
    (folder / "filings.jsonl").write_text("\n".join(map(json.dumps, filings)))
    cli("build", "filings.jsonl", "--out", "release", cwd=folder)
    return folder / "release"


def config_of(folder, kind, bars, release=None, **keys):
    window = {"start": SESSIONS[1], "clocks": ["pit"]}
    if kind == "picks":
        tickers = "".join(f"{cik},{symbol}\n" for cik, symbol in enumerate(COMPANIES, 1))
        window |= {"bundle_path": release, "tickers_path": f"cik,symbol\n{tickers}"}
    return market_of(folder, bars, decision=kind, **window | keys)


def reader(_, tools):
    keys = [row["row_key"] for row in tools.pit_list(new_only=True)["rows"]]
    texts = {key: tools.pit_read(key)["row"]["text"] for key in keys}
    return [
        {"row_key": key, "side": side}
        for key, text in texts.items()
        for side, outlook in OUTLOOKS.items()
        if outlook in text
    ]


DRAWS = random_weights(SESSIONS, list(COMPANIES), seed=2, most=0.9)


def drawer(prompt, _):
    """Its draws serve as weights and as scores."""
    return DRAWS.loc[prompt.session_date].to_dict()


def trade(folder, kind, bars, release=None, **keys):
    config = config_of(folder, kind, bars, release, **keys)
    return play(config, agent=reader if kind == "picks" else drawer)


def equity(run):
    return run.table("equity").set_index("date")["equity"]


def daily(curve, decide_at="open"):
    """The first return runs from the capital. A first fill at a close has no return that day."""
    curve = curve.iloc[1:] if decide_at == "close" else curve
    return curve / curve.shift(fill_value=CAPITAL) - 1


def monthly(folder, bars, weights, **keys):
    """A run that trades to these weights once a month, as the equally weighted baseline does."""
    config = config_of(folder, "weights", bars, decide_every="month", **keys)
    return play(config, agent=lambda *_: weights)


def factor_file(days, seed=3):
    """Random factors, laid out as Ken French's are."""
    draws = np.random.default_rng(seed).normal(size=(len(days), 2))
    rows = [
        f"{day.replace('-', '')},{market:8.2f},{size:8.2f},   0.017\r\n"
        for day, (market, size) in zip(days, draws, strict=True)
    ]
    return f"These factors are invented.\r\n\r\n,Mkt-RF,SMB,RF\r\n{''.join(rows)}\r\nNo rights\r\n"

"""Agents whose runs give a page something to show. Each is copied beside its run's config."""

import os
import socket

MARKUP = '</script><!--<script>window.ran = 1</script><img src="missing.png">"&amp;'


def quote_markup(prompt, tools):
    """Puts markup in a query, a key, a note and an error."""
    if prompt.is_probe:
        return "A"
    if str(prompt.session_date) == "2023-03-08":
        raise ValueError(MARKUP)
    rows = tools.pit_list(new_only=True)["rows"]
    for row in rows:
        tools.pit_read(row["row_key"])
    tools.pit_search(query=MARKUP)
    return [MARKUP, *({"row_key": row["row_key"], "note": MARKUP} for row in rows)]


def talk_at_length(prompt, tools):
    """Makes a trajectory many times the size of what a page embeds."""
    for _ in range(3):
        rows = tools.pit_list(limit=300)["rows"]
    return [{"row_key": row["row_key"], "note": "long " * 2000} for row in rows]


def connect(prompt, tools):
    """Tries the port that the test listens on."""
    with open(os.path.join(os.path.dirname(__file__), "port.txt")) as port:
        socket.create_connection(("127.0.0.1", int(port.read())), timeout=5)


def hold_and_stumble(prompt, tools):
    """Holds, keeps, fails and sells, on the 1st, 2nd, 3rd and 6th of a month."""
    tools.pit_bars(symbols=["ZMARKET", MARKUP], sessions=3)
    tools.pit_portfolio()
    first, second, third = (it["symbol"] for it in tools.pit_universe()["symbols"][:3])
    held = {first: 0.1, second: -0.5, third: None, MARKUP: 0.25}
    return {1: held, 2: None, 3: [first], 6: {}}[int(prompt.session_date[-2:])]


def list_new_filings(prompt, tools):
    tools.pit_list(new_only=True)


def score_thousands(prompt, tools):
    return {f"SYMBOL{number}": number for number in range(20_000)}


def buy_one_and_short_the_rest(prompt, tools):
    rows = tools.pit_list(new_only=True)["rows"]
    for row in rows:
        tools.pit_read(row["row_key"])
    return [
        {"row_key": row["row_key"], "side": "long" if row["cik"] == 1 else "short"}
        | {"note": f"Why {row['cik']}."}
        for row in rows
    ]


def read_and_hold(prompt, tools):
    """Asks for each symbol's prices, reads every new filing, and holds a quarter of each."""
    symbols = [member["symbol"] for member in tools.pit_universe()["symbols"]]
    for symbol in symbols:
        tools.pit_bars([symbol], sessions=1)
    for row in tools.pit_list(new_only=True)["rows"]:
        tools.pit_read(row["row_key"])
    return dict.fromkeys(symbols, 0.25)

"""A run for each thing that portfolios, news and facts add to the stored formats."""

import random
import sys
from datetime import date
from pathlib import Path
from typing import Any

from forked_market import SESSIONS, Market, Vendor, write_table
from forked_sources import write_release
from model_server import Json, ModelServer

from freeze import replies
from freeze.data import weekdays
from freeze.model import ScriptedModel
from freeze.runs import DATA, Runs

APIS = ["openai", "openai_responses", "anthropic"]
ARMS = ["main", "redacted", "shifted", "blind", "decoy"]
LEAKS = ["leaky", "leaky:documents", "leaky:bars", "leaky:facts", "leaky:universe", "dump", "pit"]
SEED = 1


def write_market(folder: Path, basis: str, within: str) -> Json:
    """Writes a market with every accident, and its release. Gives their keys, from `within`."""
    market = Market(SEED, Vendor(basis, "last_ticker", True), SESSIONS[-1], "a")
    keys = market.write(folder)
    keys["bundle_path"] = write_release(market, keys, folder, SEED, SESSIONS[-1], "a")
    for table in ("news", "filings", "facts", "series"):
        (folder / f"{table}.csv").unlink()
    named = {key: f"{within}/{Path(it).name}" for key, it in keys.items() if key.endswith("_path")}
    return keys | named | {"decision": "weights", "start": str(SESSIONS[1]), "end": None}


def write_long_market(folder: Path) -> None:
    """Fourteen months, which a verdict on skill needs. A stock that fell rises the next day."""
    chance, bars = random.Random(SEED), []
    days = weekdays(date(2022, 1, 3), date(2023, 2, 28))
    for symbol in ["ZMARKET", "ZZA", "ZZB", "ZZC", "ZZD"]:
        close, move = 50.0, 0.0
        for day in days:
            move = chance.gauss(0, 0.01) - (0 if symbol == "ZMARKET" else 0.5 * move)
            bars.append([symbol, day, f"{close:.2f}", f"{(close := close * (1 + move)):.2f}"])
    write_table(folder / "bars.csv", "symbol,date,open,close", bars)
    factors = [[f"{day:%Y%m%d}", *(f"{chance.gauss():.2f}" for _ in "ab"), 0.01] for day in days]
    write_table(folder / "factors.csv", ",Mkt-RF,SMB,RF", factors)


def sources(runs: Runs, market: Json, rebased: Json) -> None:
    week = {"start": str(SESSIONS[10]), "end": str(SESSIONS[13]), "lookback_days": 20}
    runs.add("sources-arms", "holding:curious", arms=ARMS, **market | week)
    runs.add("sources-clocks", "holding:curious", clocks=LEAKS, **market | week)
    runs.add("sources-rebased", "holding:curious", arms=ARMS[:2], **rebased | week)
    picks = {"decision": "picks", "universe_path": None}
    runs.add("sources-picks", arms=ARMS[:3], delisting_return=-0.3, **market | picks)


def trading(runs: Runs, market: Json, rebased: Json) -> None:
    prices = {"bundle_path": None, "delisting_return": -0.3}
    market, rebased = market | prices, rebased | prices
    whole = {"assumptions": {"share_mode": "whole", "cost_model": "per_order"}}
    whole |= {"costs": {"borrow_rate": 0.05}, "initial_capital": 20_000}
    runs.add("weights-orders", "holding:reckless", **market | whole)
    unpriced = {"delisting_return": None, "delisting_returns_path": None}
    runs.add("weights-unpriced", "equal_weight", **market | unpriced)
    runs.add("weights-malformed", "holding:malformed", max_failed_share=1, **market)
    runs.add("weights-weekly", "equal_weight", decide_at="close", decide_every="week", **market)
    runs.add("weights-random", "random", repeats=2, probe=True, probe_questions=3, **rebased)
    runs.add("scores-random", "random", decide_every="month", **market | {"decision": "scores"})


def skill(runs: Runs) -> None:
    long = {"bundle_path": None, "tickers_path": None, "end": None, "session_source": "bars"}
    long |= {"bars_path": f"{DATA}/long/bars.csv", "benchmark_symbol": "ZMARKET"}
    factors = {"factors_path": f"{DATA}/long/factors.csv"}
    runs.add("skill-evidence", "holding:contrarian", decision="scores", **long | factors)
    runs.add("skill-none", "momentum", decision="weights", decide_every="week", **long)


def recordings(runs: Runs, market: Json, held: str) -> None:
    def script(name: str, decisions: list[Any], model: Json, **keys: Any) -> None:
        window = {"start": str(SESSIONS[3]), "end": str(SESSIONS[2 + len(decisions)])}
        with ScriptedModel(decisions, replies.ANSWERS) as server:
            model = server.settings(**model)
            runs.add(name, "llm", model=model, max_failed_share=1, **market | window | keys)
            if server.decisions:
                sys.exit(f"{name} has too few sessions for its script")

    for api, kind in zip(APIS, ["weights", "scores", "weights"], strict=True):
        decisions = replies.of_a_portfolio(kind, held)
        script(f"llm-{api}-{kind}", decisions, {"api": api}, decision=kind)
    for kind in ["weights", "scores"]:
        form, answers = {"llm": {"mode": "json_schema"}}, replies.of_a_portfolio_form(held)
        script(f"llm-form-{kind}", answers, form, decision=kind, universe_path=f"{DATA}/one.csv")

    with ModelServer() as first, ModelServer() as second:
        first.faults = {1: "broken"}
        models = [
            first.settings(version="1", training_cutoff="2024-01"),
            second.settings(name="embedder", training_cutoff="2024-11-05"),
        ]
        days = {"end": str(SESSIONS[3]), "env": {"STYLE": "value"}}
        runs.add("two-models", "own_model:with_an_embedder", models=models, **market | days)


def make(runs: Runs) -> None:
    """Adds to the data/ and runs/ of the picks."""
    data = runs.folder.parent / "data"
    market = write_market(data / "traded", "split_adjusted", f"{DATA}/traded")
    rebased = write_market(data / "adjusted", "adjusted", f"{DATA}/adjusted")
    write_long_market(data / "long")
    sources(runs, market, rebased)
    trading(runs, market, rebased)
    skill(runs)
    # The first of the market's members never leaves it.
    held = (data / "traded" / "members.csv").read_text().splitlines()[1].split(",")[0]
    write_table(data / "one.csv", "symbol,start,end", [[held, None, None]])
    recordings(runs, market, held)

"""Writes small markets for portfolio runs, steps them, and reads what they leave."""

import json
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pit_harness
from run_files import Run
from securities import DAYS

FREE = {"cost_model": "none"}
# The keys of a config that name a file, each with its keyword in `verify`.
EVIDENCE = ["bundle", "bars", "tickers", "splits", "dividends", "universe", "delisting_returns"]
EVIDENCE += ["factors"]


def write_tables(folder, config):
    """Writes each `*_path` that is given as a table's text, and puts its path in its place."""
    folder.mkdir(exist_ok=True)
    paths = {}
    for key, text in config.items():
        if key.endswith("_path") and isinstance(text, str) and "\n" in text:
            paths[key] = folder / f"{key.removesuffix('_path')}_table.csv"
            paths[key].write_text(text)
    return config | paths


def small_market(folder, prices, actions=None, **config):
    """A config with $1,000 and no fees, whose first session is Monday 4 March 2024.

    A price is a number, an (open, close) pair, None for no bar, or text for a halt. The Friday
    before has each symbol's first open. `actions` maps (symbol, session) to "dividend,split".
    """
    rows = ["symbol,date,open,high,low,close,volume,dividend,split"]
    for symbol, days in prices.items():
        before = days[0][0] if isinstance(days[0], tuple) else days[0]
        dated = zip(["2024-03-01", *DAYS], [before, *days], strict=False)
        for session, (day, price) in enumerate(dated, -1):
            if price is not None:
                both = price if isinstance(price, tuple) else (price, price)
                volume = 0 if isinstance(price, str) else 1000
                action = (actions or {}).get((symbol, session), "0,1")
                rows.append(
                    f"{symbol},{day},{both[0]},{max(both)},{min(both)},{both[1]},{volume},{action}"
                )
    keys = {"decision": "weights", "price_basis": "raw", "initial_capital": 1000}
    keys |= {"bars_path": "\n".join(rows), "assumptions": FREE}
    return write_tables(folder, keys | config)


def random_bars(symbols=12, sessions=40, seed=0):
    """A long table in cents, on the sessions from 1 July 2024, with a dividend now and then."""
    random, shape = np.random.default_rng(seed), (sessions, symbols)
    holidays = ["2024-07-04", "2024-09-02", "2024-11-28", "2024-12-25"]
    dates = pd.bdate_range("2024-07-01", periods=sessions, freq="C", holidays=holidays)
    closes = random.uniform(20, 200, symbols) * np.exp(random.normal(0, 0.02, shape).cumsum(axis=0))
    columns = {
        "open": closes * np.exp(random.normal(0, 0.01, shape)),
        "close": closes,
        "dividend": (random.random(shape) < 0.04) * closes * 0.005,
    }
    names = [f"S{chr(65 + number)}" for number in range(symbols)]
    index = pd.MultiIndex.from_product([dates.strftime("%F"), names], names=["date", "symbol"])
    return pd.DataFrame({key: it.ravel().round(2) for key, it in columns.items()}, index)


def market_of(folder, bars, **config):
    keys = {"decision": "weights", "price_basis": "raw", "bars_path": bars.to_csv()}
    keys |= {"splits_path": "symbol,date,ratio\n"}
    return write_tables(folder, keys | config)


def random_weights(dates, symbols, seed=0, most=1.0):
    """Six decimals for each day and symbol. Each side sums to at most `most`."""
    draws = np.random.default_rng(seed).normal(size=(len(dates), len(symbols)))
    sides = [it / it.sum(axis=1, keepdims=True).clip(1) for it in (draws.clip(0), (-draws).clip(0))]
    return pd.DataFrame(np.trunc((sides[0] - sides[1]) * most * 1e6) / 1e6, dates, symbols)


def write_config(folder, config):
    folder.mkdir(exist_ok=True)
    (folder / "run.json").write_text(json.dumps(config, default=str))
    return folder / "run.json"


@dataclass
class Outputs(Run):
    """The folder of a run with one cell."""

    stdout: str = ""
    stderr: str = ""

    @property
    def cell(self):
        (cell,) = self.body["cells"]
        return cell

    @property
    def codes(self):
        return [warning["code"] for warning in self.body["warning_codes"]]

    def table(self, name):
        table = pd.read_csv(self.folder / f"{name}.csv")
        return table.drop(columns=["arm", "clock", "repeat"])

    @property
    def curve(self):
        return list(self.table("equity")["equity"])

    def verify(self, config):
        files = {key: config[f"{key}_path"] for key in EVIDENCE if f"{key}_path" in config}
        trajectory = self.folder / "trajectory.jsonl"
        receipt = self.folder / "receipt.json"
        return pit_harness.verify(receipt, trajectory=trajectory, recompute=True, **files)


@dataclass
class Episode(Outputs):
    """With each step's prompt, reward and `info`, and the warnings that Python gave."""

    prompts: tuple = ()
    rewards: tuple = ()
    infos: tuple = ()
    warned: str = ""


def play(config, *decisions, agent=None, out=None, arm="main"):
    """Steps an `Env` to its end. After `decisions` it asks `agent`, or else keeps everything."""
    out = out or config["bars_path"].parent / "out"
    given, steps, ended = list(decisions), [], False
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        env = pit_harness.Env(config, arm=arm, out=out)
        prompt, _ = env.reset()
        while not ended:
            decision = given.pop(0) if given else agent and agent(prompt, env.tools)
            following, reward, ended, _, info = env.step(decision)
            steps.append((prompt, reward, info))
            prompt = following
    prompts, rewards, infos = zip(*steps, strict=True)
    warned = "\n".join(str(it.message) for it in warned)
    return Episode(out, prompts=prompts, rewards=rewards, infos=infos, warned=warned)


def run_in(folder, config, agent, **flags):
    pit_harness.run(config, agent, out=folder, **flags)
    return Outputs(folder)

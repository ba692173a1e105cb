"""A guarded agent's daily momentum beside zipline, and `Env.step` beside gym-trading-env.

The targets are stated for scale 10. Scale 1 has a tenth of the symbols. To measure one side
alone, run this file in the benchmarks' virtualenv, with the package on PYTHONPATH.
"""

import argparse
import inspect
import json
import math
import shutil
import statistics
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import exchange_calendars
import numpy as np
import pandas as pd
from all import HEADER, show, show_cost
from harness import PROGRAM, ROOT, SCRATCH, STATED, Comparison, Cost, run_for_cpu
from inputs import cached

SYMBOLS, ENV_SYMBOLS, SESSIONS = 457, 20, 2478
# The closes that a 21-session return spans. Trading starts once they are all knowable.
WINDOW = 22
CAPITAL = 1_000_000
EPISODES = 9
NYSE = exchange_calendars.get_calendar("XNYS", start="2014-01-02", end="2023-12-29")
DAYS = list(NYSE.sessions[:SESSIONS].strftime("%Y-%m-%d"))
ZIPLINE = [ROOT / ".venvs/zipline/bin/python", Path(__file__).with_name("momentum_zipline.py")]


@dataclass(frozen=True)
class Backtest:
    """A whole run of the momentum strategy."""

    name: str
    cost: Cost
    final_equity: float

    def __str__(self) -> str:
        return f"{self.name}: {show_cost(self.cost)}, final equity {self.final_equity:,.2f}"


@dataclass(frozen=True)
class Episode:
    """An environment, and enough actions to reach its end."""

    env: Any
    actions: Sequence[object]

    def step_seconds(self) -> float:
        """The mean time of a step, over one episode."""
        self.env.reset(seed=0)
        rewards = []
        started = time.perf_counter()
        for action in self.actions:
            _, reward, terminated, truncated, _ = self.env.step(action)
            rewards.append(reward)
            if terminated or truncated:
                break
        seconds = time.perf_counter() - started
        # Refused actions would be quick, and would leave equity flat.
        assert np.count_nonzero(rewards) > 0.9 * SESSIONS
        return seconds / len(rewards)


def write_prices(folder: Path, symbols: int) -> None:
    """Writes seeded bars in cents, one file a symbol."""
    random = np.random.default_rng(1)
    market = random.normal(0.0003, 0.008, SESSIONS)
    folder.mkdir(parents=True)
    for number in range(symbols):
        close = random.uniform(20, 200) * np.exp(np.cumsum(random.normal(market, 0.015)))
        open_ = close * np.exp(random.normal(0, 0.008, SESSIONS))
        bars = {
            "open": open_,
            "high": np.maximum(open_, close) * random.uniform(1, 1.01, SESSIONS),
            "low": np.minimum(open_, close) * random.uniform(0.99, 1, SESSIONS),
            "close": close,
            "volume": random.integers(500_000, 5_000_000, SESSIONS),
        }
        pd.DataFrame(bars, DAYS).round(2).to_csv(folder / f"S{number:04}.csv", index_label="date")


def market_of(symbols: int) -> Path:
    """A folder that holds `prices`. It is kept until the way that they are made changes."""
    recipe = f"{inspect.getsource(write_prices)}{DAYS}".encode()
    return cached(f"markets/{symbols}", recipe, lambda it: write_prices(it / "prices", symbols))


def config_for(market: Path) -> dict[str, str]:
    return {
        "bars_path": str(market.resolve() / "prices"),
        "price_basis": "raw",
        "decision": "weights",
        "decide_at": "close",
        "start": DAYS[WINDOW],
        "end": DAYS[-1],
    }


def our_backtests(market: Path) -> Iterator[Backtest]:
    """The median of three runs, without the tables and the page and then with them."""
    folder = SCRATCH / "portfolio"
    folder.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("momentum_agent.py"), folder)
    (folder / "run.json").write_text(json.dumps(config_for(market)))
    command = [PROGRAM, "run", "--config", "run.json", "--agent", "momentum_agent:decide"]
    for name, flags in {
        "`run`": ["--trajectory", "out/trajectory.jsonl", "--receipt", "out/receipt.json"],
        "`run --out`": ["--out", "out"],
    }.items():
        costs = []
        for _ in range(3):
            shutil.rmtree(folder / "out", ignore_errors=True)
            (folder / "out").mkdir()
            costs.append(run_for_cpu([*command, *flags], folder)[0])
        [cell] = json.loads((folder / "out" / "receipt.json").read_text())["body"]["cells"]
        assert not cell["failed_decisions"], cell["failed_decisions"]
        median = sorted(costs, key=lambda cost: cost.seconds)[1]
        yield Backtest(name, median, CAPITAL * (1 + cell["total_return"]))


def zipline_backtest(market: Path) -> Backtest:
    shutil.rmtree(market / "zipline", ignore_errors=True)
    run_for_cpu([*ZIPLINE, "ingest", market, DAYS[0], DAYS[-1]])
    # It orders after one close and fills at the next, so this is the same first fill as ours.
    cost, printed = run_for_cpu([*ZIPLINE, "run", market, DAYS[WINDOW - 1], DAYS[-1]])
    result = json.loads(printed)
    return Backtest(f"zipline-reloaded {result['version']}", cost, result["final_equity"])


def our_episode(market: Path) -> Episode:
    from pit_harness import Env  # Here, so that the peers run without a build.

    symbols = sorted(file.stem for file in (market / "prices").glob("*.csv"))
    weights = np.random.default_rng(1).dirichlet(np.ones(len(symbols)), SESSIONS).tolist()
    actions = [dict(zip(symbols, row, strict=True)) for row in weights]
    return Episode(Env(config_for(market)), actions)


def gym_episode(market: Path) -> Episode:
    # Importing it turns every warning in the process into an error.
    with warnings.catch_warnings():
        from gym_trading_env.environments import TradingEnv

    bars = pd.read_csv(min((market / "prices").glob("*.csv")), index_col="date", parse_dates=True)
    bars["feature_return"] = bars["close"].pct_change()
    positions = [0.25, 0.5, 0.75, 1.0]
    env = TradingEnv(bars[WINDOW:], positions, trading_fees=0.0005, initial_position=1.0, verbose=0)
    return Episode(env, [step % len(positions) for step in range(SESSIONS)])


def step_costs(*episodes: Episode) -> list[Cost]:
    """The median episode of each. They take turns, so that a busy spell slows all alike."""
    rounds = [[episode.step_seconds() for episode in episodes] for _ in range(EPISODES)]
    return [Cost(statistics.median(seconds)) for seconds in zip(*rounds, strict=True)]


def momentum(scale: int, with_peer: bool) -> Iterator[Comparison]:
    symbols = SYMBOLS * scale // STATED
    market = market_of(symbols)
    recorded, reported = our_backtests(market)
    peer = zipline_backtest(market) if with_peer else None
    for backtest in filter(None, [recorded, reported, peer]):
        print(backtest, file=sys.stderr)
    work = f"CPU of daily momentum, {symbols:,} symbols over {SESSIONS:,} sessions"
    name, theirs = (peer.name, peer.cost) if peer else ("", None)
    ours, target = recorded.cost, "20 times less CPU, in under 300 MB"
    met = theirs is not None and theirs.seconds >= 20 * ours.seconds and ours.is_under(300)
    row = Comparison(f"{work}, {recorded.name}", ours, name, theirs, target, met)
    yield row.with_target_if(with_peer and scale == STATED)
    yield Comparison(f"{work}, {reported.name}", reported.cost, name, theirs, "", None)
    assert recorded.final_equity == reported.final_equity
    # Zipline sizes whole shares at the close before the fill, and may overdraw its cash.
    assert not peer or math.isclose(peer.final_equity, recorded.final_equity, rel_tol=0.05)


def stepping(scale: int, with_peer: bool) -> Comparison:
    symbols = ENV_SYMBOLS * scale // STATED
    market = market_of(symbols)
    work = f"`Env.step`, {symbols} changing weights"
    if not with_peer:
        return Comparison(work, step_costs(our_episode(market))[0], "", None, "", None)
    ours, theirs = step_costs(our_episode(market), gym_episode(market))
    return Comparison(
        work,
        ours,
        f"gym-trading-env {version('gym-trading-env')}, one symbol",
        theirs,
        "at most 5 times as long",
        ours.seconds <= 5 * theirs.seconds,
    ).with_target_if(scale == STATED)


def measure(scale: int) -> Iterator[Comparison]:
    yield from momentum(scale, with_peer=True)
    yield stepping(scale, with_peer=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", choices=["ours", "peers"])
    parser.add_argument("--only", choices=["momentum", "step"])
    arguments = parser.parse_args()
    works = [arguments.only] if arguments.only else ["momentum", "step"]
    if arguments.side == "ours":
        print(HEADER)
        if "momentum" in works:
            print(*map(show, momentum(STATED, with_peer=False)), sep="\n", flush=True)
        if "step" in works:
            print(show(stepping(STATED, with_peer=False)))
        return
    if "momentum" in works:
        print(zipline_backtest(market_of(SYMBOLS)), flush=True)
    if "step" in works:
        [cost] = step_costs(gym_episode(market_of(ENV_SYMBOLS)))
        print(f"gym-trading-env {version('gym-trading-env')}: {show_cost(cost)} a step")


if __name__ == "__main__":
    main()

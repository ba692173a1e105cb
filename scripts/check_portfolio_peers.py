"""Holds portfolio runs against vectorbt on every session's equity, and rank IC against scipy.

    PYTHONPATH=python python scripts/check_portfolio_peers.py [BARS START END]

BARS is a table of symbol,date,open,close with no gap from START on. Without it the market is the
benchmark's synthetic one. Needs vectorbt, and the package with its extension.
"""

import argparse
import itertools
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pit_harness
import vectorbt as vbt
from scipy.stats import spearmanr

sys.path.insert(0, str(Path(__file__).parent.parent / "benchmarks"))
import ledger

TOLERANCE = 1e-9
# A receipt has six decimals.
RANK_IC_TOLERANCE = 5.1e-7
SEEDS = range(3)
# Vectorbt lets short sales fund purchases, so the two agree only where cash covers the fees.
SIDE_BY_FEE = {0.0: 1.0, 0.001: 0.99}


def random_weights(like: pd.DataFrame, side: float, seed: int) -> pd.DataFrame:
    draws = np.random.default_rng(seed).normal(size=like.shape)
    long, short = (it / it.sum(axis=1)[:, None].clip(1) for it in (draws.clip(0), (-draws).clip(0)))
    return pd.DataFrame(np.trunc((long - short) * side * 1e6) / 1e6, like.index, like.columns)


def our_run(config: dict[str, object], decisions: pd.DataFrame, out: Path) -> None:
    env = pit_harness.Env(config, out=out)
    env.reset()
    for _, decision in decisions.iterrows():
        env.step(decision)


def vectorbt_equity(
    bars: pd.DataFrame, weights: pd.DataFrame, auction: str, fee: float
) -> pd.Series:
    return vbt.Portfolio.from_orders(
        bars["close"],
        weights,
        size_type="targetpercent",
        direction="both",
        price=bars[auction],
        val_price=bars[auction],
        fees=fee,
        init_cash=1e6,
        cash_sharing=True,
        group_by=True,
        call_seq="auto",
    ).value()


def check(path: Path, start: str, end: str, out: Path) -> bool:
    bars = pd.read_csv(path, index_col=["date", "symbol"])[["open", "close"]].unstack().loc[start:]
    held = bars.loc[:end]
    config = {"bars_path": path, "start": start, "end": end, "session_source": "bars"}
    config |= {"price_basis": "raw", "assumptions": {"dividend_treatment": "ignore"}}
    agreed = True
    for auction, (fee, side) in itertools.product(["open", "close"], SIDE_BY_FEE.items()):
        keys = {"decision": "weights", "decide_at": auction, "costs": {"proportional": fee}}
        gaps = []
        for seed in SEEDS:
            weights = random_weights(held["close"], side, seed)
            our_run(config | keys, weights, out)
            ours = pd.read_csv(out / "equity.csv")["equity"].to_numpy()
            gaps.append(np.abs(ours / vectorbt_equity(held, weights, auction, fee).to_numpy() - 1))
        print(f"vectorbt at the {auction}, fee {fee}: largest gap {np.max(gaps):.1e}")
        agreed &= bool(np.max(gaps) <= TOLERANCE)

    # One decimal, so that scores tie.
    scores = random_weights(held["close"], 3, 0).round(1)
    our_run(config | {"decision": "scores"}, scores, out)
    (cell,) = json.loads((out / "receipt.json").read_text())["body"]["cells"]
    for found in cell["skill"]["rank_ic"]:
        returns = (bars["open"].shift(-found["sessions"]) / bars["open"]).loc[:end].dropna()
        theirs = np.mean([spearmanr(scores.loc[day], it)[0] for day, it in returns.iterrows()])
        gap = abs(found["mean"] - theirs)
        print(f"scipy's rank IC over {found['sessions']} sessions: gap {gap:.1e}")
        agreed &= bool(gap <= RANK_IC_TOLERANCE)
    return agreed


def synthetic_market(scratch: Path) -> tuple[Path, str, str]:
    opens, closes = ledger.write_market(scratch / "unused", 20)
    bars = pd.DataFrame({"open": opens.stack(), "close": closes.stack()})
    bars.to_csv(scratch / "bars.csv", index_label=["date", "symbol"])
    return scratch / "bars.csv", "2012-01-04", "2012-12-31"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("bars", "start", "end"):
        parser.add_argument(name, nargs="?")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        market = (Path(given.bars), given.start, given.end) if given.bars else None
        sys.exit(not check(*(market or synthetic_market(scratch)), scratch / "out"))

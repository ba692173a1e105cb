"""The commands as functions. Each keyword is the flag of the same name."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from pit_harness._agent import Decide, Json, from_callable
from pit_harness._arguments import Path, Prices, SavedArguments, Settings, Table, saved_arguments
from pit_harness._bridge import encode, native
from pit_harness._errors import HarnessError, HarnessWarning, warn_if_invalid
from pit_harness._shipping import importable_name, pickled

PriceBasis = Literal["raw", "split_adjusted", "adjusted"]


class Verification(dict[str, Any]):
    """The result of `verify`. It is true only if every check passed.

    Its keys are `ok` and `checks`, which lists each check's `name`, `ok` and `detail`. For a folder
    it also has the `verdict` as a sentence, and a list of what was `not_checked`.
    """

    def __bool__(self) -> bool:
        return bool(self["ok"])


def run(
    config: Settings,
    agent: Decide | str | None = None,
    *,
    agent_cmd: str | None = None,
    trajectory: Path | None = None,
    receipt: Path | None = None,
    out: Path | None = None,
    jobs: int | None = None,
    executor: Literal["local", "ray"] = "local",
    recording: Path | None = None,
    resume: bool = False,
    replay: bool = False,
    rescore: Path | None = None,
    dry_run: bool = False,
) -> Json:
    """Runs an agent under the guard in each cell of a config, and returns the receipt.

    In a config that is a mapping, `bars_path` and the other tables may be data frames.
    `agent` is a callable, `MODULE:NAME`, or a built-in agent's name. An invalid run warns, and its
    receipt's `body["run_valid"]` is false. A dry run returns counts in place of a receipt.
    """
    if agent is not None and agent_cmd is not None:
        raise HarnessError("give `agent` or `agent_cmd`, not both")
    if resume and replay:
        raise HarnessError("give `resume` or `replay`, not both")
    if rescore is not None and (agent or agent_cmd or resume or replay):
        raise HarnessError("`rescore` runs no agent, so it takes none, nor `resume` or `replay`")
    pickle = None
    if agent is not None and not isinstance(agent, str):
        own = from_callable(agent)
        name = importable_name(own)
        agent, pickle = (name, None) if name else pickled(own)
    arguments = {
        "agent": agent,
        "agent_cmd": agent_cmd,
        "search_path": [os.path.abspath(entry) for entry in sys.path],
        "trajectory": trajectory,
        "receipt": receipt,
        "out": out,
        "jobs": jobs,
        "executor": executor,
        "recording": recording,
        "resume": resume,
        "replay": replay,
        "rescore": rescore,
        "dry_run": dry_run,
    }
    with saved_arguments() as saved:
        given = encode({"config": saved.config(config), **arguments})
        written: Json = json.loads(native.run(given, pickle, saved.tell))
    if not dry_run:
        warn_if_invalid(written["body"])
    return written


def verify(
    receipt: Path,
    *,
    trajectory: Path | None = None,
    bundle: Path | None = None,
    bars: Prices | None = None,
    tickers: Table | None = None,
    splits: Table | None = None,
    dividends: Table | None = None,
    universe: Table | None = None,
    delisting_returns: Table | None = None,
    factors: Table | None = None,
    recording: Path | None = None,
    recompute: bool = False,
    rerun: bool = False,
) -> Verification:
    """Checks a run's whole folder, or checks a receipt against the files that are given.

    `receipt` is the path of either. A mismatch raises nothing, and makes the result false. The
    folder's copy of the agent is run only with `rerun`, and then under the guard.
    """
    if rerun and not os.path.isdir(receipt):
        raise HarnessError("`rerun` takes the agent from a run's folder, so name the folder")
    arguments = {
        "receipt": receipt,
        "trajectory": trajectory,
        "bundle": bundle,
        "recording": recording,
        "recompute": recompute,
        "rerun": rerun,
    }
    with saved_arguments() as saved:
        data = market_paths(
            saved, bars, tickers, splits, dividends, universe, delisting_returns, factors
        )
        return Verification(json.loads(native.verify(encode(arguments | data), saved.tell)))


def market_paths(saved: SavedArguments, bars: Prices, *tables: Table) -> Json:
    """The paths of a run's market data, by keyword. `tables` come in the order of `names`."""
    names = ("tickers", "splits", "dividends", "universe", "delisting_returns", "factors")
    paths = {name: saved.table(table, name) for name, table in zip(names, tables, strict=True)}
    return {"bars": saved.prices(bars, "bars"), **paths}


def compare(
    runs: Path | Iterable[Path],
    *more: Path,
    out: Path | None = None,
    trials: int | None = None,
    bundle: Path | None = None,
    bars: Prices | None = None,
    tickers: Table | None = None,
    splits: Table | None = None,
    dividends: Table | None = None,
    universe: Table | None = None,
    delisting_returns: Table | None = None,
    factors: Table | None = None,
) -> Json:
    """Recomputes and ranks the runs in some folders. The result has `runs`, `pairs` and `winner`.

    Give the folders as one list or as separate arguments. Give the data only if it has moved since
    the runs, or was in data frames.
    """
    if isinstance(runs, str | os.PathLike):
        folders = [runs, *more]
    elif more:
        raise HarnessError("after a list of runs, give `out` and `trials` by keyword")
    else:
        folders = list(runs)
    arguments = {"runs": folders, "out": out, "trials": trials, "bundle": bundle}
    with saved_arguments() as saved:
        data = market_paths(
            saved, bars, tickers, splits, dividends, universe, delisting_returns, factors
        )
        found: Json = json.loads(native.compare(encode(arguments | data)))
    return found


def backtest(
    policy: Settings,
    prices: Prices,
    assumptions: Settings,
    *,
    dividends: Table | None = None,
    splits: Table | None = None,
    symbol: str | None = None,
    price_basis: PriceBasis | None = None,
    column: Mapping[str, str] | None = None,
    out: Path | None = None,
) -> Json:
    """Backtests a policy under declared assumptions: `stats`, `dates`, `equity` and `trades`."""
    with saved_arguments() as saved:
        files = ledger_arguments(
            saved, policy, prices, dividends, splits, symbol, price_basis, column
        )
        declared = saved.settings(assumptions, "assumptions")
        return with_warnings(native.backtest(files, declared, out))


def sweep(
    policy: Settings,
    prices: Prices,
    *,
    dividends: Table | None = None,
    splits: Table | None = None,
    symbol: str | None = None,
    price_basis: PriceBasis | None = None,
    column: Mapping[str, str] | None = None,
    out: Path | None = None,
) -> Json:
    """Backtests a policy under every combination of assumptions: `runs` and `effects`."""
    with saved_arguments() as saved:
        files = ledger_arguments(
            saved, policy, prices, dividends, splits, symbol, price_basis, column
        )
        return with_warnings(native.sweep(files, out))


def diagnose(
    policy: Settings,
    prices: Prices,
    equity: Table,
    *,
    assumptions: Settings | None = None,
    dividends: Table | None = None,
    splits: Table | None = None,
    symbol: str | None = None,
    price_basis: PriceBasis | None = None,
    column: Mapping[str, str] | None = None,
    tolerance: float | None = None,
) -> Json:
    """Finds the assumptions that reproduce an equity curve."""
    with saved_arguments() as saved:
        files = ledger_arguments(
            saved, policy, prices, dividends, splits, symbol, price_basis, column
        )
        declared = None if assumptions is None else saved.settings(assumptions, "assumptions")
        curve = saved.table(equity, "equity")
        return with_warnings(native.diagnose(files, curve, declared, tolerance))


def ledger_arguments(
    saved: SavedArguments,
    policy: Settings,
    prices: Prices,
    dividends: Table | None,
    splits: Table | None,
    symbol: str | None,
    price_basis: PriceBasis | None,
    column: Mapping[str, str] | None,
) -> str:
    """The arguments that `backtest`, `sweep` and `diagnose` share, as JSON."""
    return encode(
        {
            "policy": saved.settings(policy, "policy"),
            "prices": saved.prices(prices, "prices"),
            "dividends": saved.table(dividends, "dividends"),
            "splits": saved.table(splits, "splits"),
            "symbol": symbol,
            "price_basis": price_basis,
            "column": column or {},
        }
    )


def with_warnings(text: str) -> Json:
    """Decodes a result, and issues each of its `warnings` at the user's line."""
    result: Json = json.loads(text)
    for message in result.get("warnings", ()):
        warnings.warn(message, HarnessWarning, stacklevel=3)
    return result

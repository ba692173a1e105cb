"""The commands as functions. Each keyword is the flag of the same name."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Literal

from pit_harness._agent import Decide, Json, from_callable
from pit_harness._bridge import encode, native
from pit_harness._errors import HarnessError, HarnessWarning
from pit_harness._shipping import importable_name, pickled

Path = str | os.PathLike[str]
Settings = Path | Mapping[str, Any]
PriceBasis = Literal["raw", "split_adjusted", "adjusted"]


class Verification(dict[str, Any]):
    """`ok`, and `checks` with each one's `name`, `ok` and `detail`. It is true only if `ok` is.

    That of a folder also has its `verdict` in a sentence, and a list of what was `not_checked`.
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
    """Runs an agent over the grid, under the guard, and gives the receipt that it writes.

    `agent` is a callable, `MODULE:NAME`, or a built-in agent's name. An invalid run warns, and its
    receipt's `body["run_valid"]` is false. A dry run gives the counts of its work instead.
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
        "config": config,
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
    written: Json = json.loads(native.run(encode(arguments), pickle, tell))
    if not dry_run and not written["body"]["run_valid"]:
        reasons = "; ".join(map(str, written["body"]["invalidated_by"]))
        warnings.warn(f"the run is INVALID: {reasons}", HarnessWarning, stacklevel=2)
    return written


def tell(message: str, is_warning: bool, depth: int = 0) -> None:
    if is_warning:
        warnings.warn(message, HarnessWarning, stacklevel=3 + depth)
    elif sys.stderr is not None:
        # A stream that is closed or full is no reason to stop a run.
        with suppress(OSError, ValueError):
            print(native.printable(message), file=sys.stderr)


def verify(
    receipt: Path,
    *,
    trajectory: Path | None = None,
    bundle: Path | None = None,
    bars: Path | None = None,
    tickers: Path | None = None,
    splits: Path | None = None,
    dividends: Path | None = None,
    universe: Path | None = None,
    delisting_returns: Path | None = None,
    factors: Path | None = None,
    recording: Path | None = None,
    recompute: bool = False,
    rerun: bool = False,
) -> Verification:
    """Checks all of a run's folder, or a receipt's file against each file that is given.

    A mismatch is no exception. Only `rerun` runs the agent's code in a folder, under the guard.
    """
    if rerun and not os.path.isdir(receipt):
        raise HarnessError("`rerun` takes the agent from a run's folder, so name the folder")
    arguments = {
        "receipt": receipt,
        "trajectory": trajectory,
        "bundle": bundle,
        "bars": bars,
        "tickers": tickers,
        "splits": splits,
        "dividends": dividends,
        "universe": universe,
        "delisting_returns": delisting_returns,
        "factors": factors,
        "recording": recording,
        "recompute": recompute,
        "rerun": rerun,
    }
    return Verification(json.loads(native.verify(encode(arguments), tell)))


def compare(
    runs: Path | Iterable[Path], *more: Path, out: Path | None = None, trials: int | None = None
) -> Json:
    """Recomputes the runs in some folders and says which is better: `runs`, `pairs` and `winner`.

    The folders come as one list, or as separate arguments.
    """
    if isinstance(runs, str | os.PathLike):
        folders = [runs, *more]
    elif more:
        raise HarnessError("after a list of runs, give `out` and `trials` by keyword")
    else:
        folders = list(runs)
    found: Json = json.loads(
        native.compare(encode({"runs": folders, "out": out, "trials": trials}))
    )
    return found


def backtest(
    policy: Settings,
    prices: Path,
    assumptions: Settings,
    *,
    dividends: Path | None = None,
    splits: Path | None = None,
    symbol: str | None = None,
    price_basis: PriceBasis | None = None,
    column: Mapping[str, str] | None = None,
    out: Path | None = None,
) -> Json:
    """Backtests a policy under declared assumptions: `stats`, `dates`, `equity` and `trades`."""
    with (
        inputs(policy, prices, dividends, splits, symbol, price_basis, column) as files,
        as_file(assumptions, "assumptions") as declared,
    ):
        return with_warnings(native.backtest(files, declared, out))


def sweep(
    policy: Settings,
    prices: Path,
    *,
    dividends: Path | None = None,
    splits: Path | None = None,
    symbol: str | None = None,
    price_basis: PriceBasis | None = None,
    column: Mapping[str, str] | None = None,
    out: Path | None = None,
) -> Json:
    """Backtests a policy under every combination of assumptions: `runs` and `effects`."""
    with inputs(policy, prices, dividends, splits, symbol, price_basis, column) as files:
        return with_warnings(native.sweep(files, out))


def diagnose(
    policy: Settings,
    prices: Path,
    equity: Path,
    *,
    assumptions: Settings | None = None,
    dividends: Path | None = None,
    splits: Path | None = None,
    symbol: str | None = None,
    price_basis: PriceBasis | None = None,
    column: Mapping[str, str] | None = None,
    tolerance: float | None = None,
) -> Json:
    """Finds the assumptions that reproduce an equity curve."""
    with inputs(policy, prices, dividends, splits, symbol, price_basis, column) as files:
        if assumptions is None:
            return with_warnings(native.diagnose(files, equity, None, tolerance))
        with as_file(assumptions, "assumptions") as declared:
            return with_warnings(native.diagnose(files, equity, declared, tolerance))


@contextmanager
def inputs(
    policy: Settings,
    prices: Path,
    dividends: Path | None,
    splits: Path | None,
    symbol: str | None,
    price_basis: PriceBasis | None,
    column: Mapping[str, str] | None,
) -> Iterator[str]:
    with as_file(policy, "policy") as path:
        market = {"prices": prices, "dividends": dividends, "splits": splits, "symbol": symbol}
        yield encode({"policy": path, "price_basis": price_basis, "column": column or {}, **market})


@contextmanager
def as_file(settings: Settings, name: str) -> Iterator[Path]:
    """A mapping goes through the same reader as a file, and its errors name the argument."""
    if not isinstance(settings, Mapping):
        yield settings
        return
    # Imported here because every guarded agent imports this module, and none needs that one.
    import tempfile

    with tempfile.NamedTemporaryFile("w") as file:
        file.write(encode(settings))
        file.flush()
        try:
            yield file.name
        except HarnessError as error:
            raise HarnessError(str(error).replace(file.name, name)) from None


def with_warnings(text: str) -> Json:
    result: Json = json.loads(text)
    for message in result.get("warnings", ()):
        warnings.warn(message, HarnessWarning, stacklevel=3)
    return result

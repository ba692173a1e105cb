"""`load`: a run's folder as frames."""

import json
import os
import warnings
from collections.abc import Mapping
from typing import Any

from pit_harness._agent import Json
from pit_harness._arguments import Path
from pit_harness._bridge import native
from pit_harness._errors import HarnessError, HarnessWarning, warn_if_invalid, why_invalid
from pit_harness._frames import import_pandas
from pit_harness._notebook import LARGEST_PAGE, framed
from pit_harness._run_tables import CELL_COLUMNS, cells_table, check_final_equity, read_table

PICKS_TABLES = ("equity", "picks")
PORTFOLIO_TABLES = ("equity", "trades", "positions")
COLUMNS_SHOWN = [*CELL_COLUMNS, "total_return", "sharpe", "max_drawdown", "trades", "verdict"]
MOST_CELLS_SHOWN = 20


class Run:
    """A run's folder, as `load` read it.

    `receipt` is a dict. `cells`, `equity`, `picks`, `trades` and `positions` are pandas frames, or
    `None` if the folder has no such table.
    """

    __module__ = "pit_harness"

    def __init__(
        self, path: str, receipt: Json, tables: Mapping[str, Any], page: str | None, is_listed: bool
    ) -> None:
        self.path = path
        self.receipt = receipt
        self.cells: Any = tables["cells"]
        self.equity: Any = tables.get("equity")
        self.picks: Any = tables.get("picks")
        self.trades: Any = tables.get("trades")
        self.positions: Any = tables.get("positions")
        self._rows = {name: len(table) for name, table in tables.items()}
        self._page = page
        self._is_listed = is_listed

    def __repr__(self) -> str:
        shown = self.cells[[name for name in COLUMNS_SHOWN if name in self.cells]]
        cells = shown.to_string(index=False, max_rows=MOST_CELLS_SHOWN, na_rep="n/a")
        return "\n".join(map(native.printable, [*self._summary(), *cells.split("\n")]))

    def _repr_html_(self) -> str:
        # Imported here because every guarded agent imports this module, and none needs that one.
        from html import escape

        if self._page is None:
            return f"<pre>{escape(repr(self))}</pre>"
        return f"<p>{'<br>'.join(map(escape, self._summary()))}</p>{framed(self._page)}"

    def _summary(self) -> list[str]:
        body = self.receipt["body"]
        standing = "valid" if body["run_valid"] else f"INVALID: {why_invalid(body)}"
        checked = "The files match their digests" if self._is_listed else "The tables are unchecked"
        return [
            f"Run {body['run_id']} of {body['agent']['name']} in {self.path}: {standing}",
            f"{checked}. To recompute the figures yourself, call `verify`.",
            "Rows: " + ", ".join(f"{name} {rows:,}" for name, rows in self._rows.items()),
        ]


def load(folder: Path) -> Run:
    """Reads the folder that `run --out` wrote, and refuses it if a file has changed since.

    It needs pandas, but none of the run's data, and it runs no code from the folder.
    """
    pandas, path = import_pandas("load"), os.fspath(folder)
    is_listed = native.check_folder(path)
    # A run removes the old receipt before it replaces any file, and writes its own last. So if the
    # receipt is the same before and after, the files in between belong to it.
    stored = read(path, "receipt.json")
    files = {name: read(path, f"{name}.csv") for name in {*PICKS_TABLES, *PORTFOLIO_TABLES}}
    page = read(path, "report.html", LARGEST_PAGE)
    if stored is None or read(path, "receipt.json") != stored:
        raise HarnessError(f"{path}: a run is replacing this folder\n  hint: load it again")

    receipt = json.loads(stored)
    body = receipt["body"]
    tables = {"cells": cells_table(pandas, body["cells"])}
    is_picks = body["config"].get("decision", "picks") == "picks"
    for name in PICKS_TABLES if is_picks else PORTFOLIO_TABLES:
        if (content := files[name]) is None:
            continue
        try:
            tables[name] = read_table(pandas, content)
            if name == "equity":
                check_final_equity(tables[name], body["cells"])
        except (KeyError, ValueError) as error:
            raise HarnessError(
                f"{os.path.join(path, name)}.csv: this is not as the run wrote it: "
                f"{native.printable(str(error))}\n"
                "  hint: `pit-harness run --rescore` makes the tables again"
            ) from None

    warn_if_invalid(body)
    if not is_listed and len(tables) > 1:
        doubt = f"{path} has no pit-digests.json, so an edit of its tables would go unnoticed"
        warnings.warn(doubt, HarnessWarning, stacklevel=2)
    return Run(path, receipt, tables, page.decode(errors="replace") if page else None, is_listed)


def read(folder: str, name: str, most_bytes: float = float("inf")) -> bytes | None:
    """None if the file is missing or too large."""
    path = os.path.join(folder, name)
    if not os.path.isfile(path) or os.path.getsize(path) > most_bytes:
        return None
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise HarnessError(f"{path}: {error.strerror}") from None

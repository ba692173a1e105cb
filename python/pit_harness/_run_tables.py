"""The tables of a run's folder, and the cells of its receipt, as pandas frames."""

import io
import math
import re
from typing import Any

from pit_harness._agent import Json

CELL_COLUMNS = ["arm", "clock", "repeat"]
DATE_COLUMNS = {"date", "session_date", "exit_date"}
# Any other column is text, so that no ticker or key is taken for a number or a missing value.
NUMBER_COLUMNS = {"confidence", "entry_price", "equity", "exit_price", "fee", "price", "return"}
NUMBER_COLUMNS |= {"shares", "value", "weight"}
# The apostrophe that keeps a spreadsheet from taking text for a formula. See table/writer.rs.
QUOTED_FORMULA = re.compile(r"'+([\t\r]|[^\S\x1c-\x1f]*[=+\-@])")
# A receipt counts these by reason, and leaves out any reason whose count is 0.
COUNT_PREFIXES = ("failed_decisions.", "orders.", "picks.")


def read_table(pandas: Any, content: bytes) -> Any:
    # pandas would end a value at a NUL, so escape NULs here and restore them in `as_written`.
    content = content.replace(b"\1", b"\1a").replace(b"\0", b"\1b")
    table = pandas.read_csv(
        io.BytesIO(content),
        # Before pandas 3.1, the parser's own floats can be wrong in the last digit.
        dtype=object,
        keep_default_na=False,
        na_values=[""],
    )
    if list(table.columns[: len(CELL_COLUMNS)]) != CELL_COLUMNS:
        raise ValueError(f"its first columns are not {','.join(CELL_COLUMNS)}")

    def as_written(text: str) -> str:
        text = text.replace("\1b", "\0").replace("\1a", "\1")
        return text[1:] if QUOTED_FORMULA.match(text) else text

    def typed(name: str, column: Any) -> Any:
        if name in DATE_COLUMNS:
            return pandas.to_datetime(column, format="%Y-%m-%d")
        if name in NUMBER_COLUMNS or name == "repeat":
            return column.astype("int64" if name == "repeat" else "float64")
        texts = {text: as_written(text) for text in column.dropna().unique()}
        return column.map(texts).astype(pandas.Series(["text"]).dtype)

    return pandas.DataFrame({name: typed(name, column) for name, column in table.items()})


def cells_table(pandas: Any, cells: list[Json]) -> Any:
    """A row for each cell. `statistics` and `skill` are flattened, and deeper keys get dots."""

    def row(cell: Json) -> Json:
        figures = {key: cell[key] for key in CELL_COLUMNS}
        for part in ("statistics", "skill"):
            figures |= cell.get(part) or {}
        return figures | {key: it for key, it in cell.items() if key not in ("statistics", "skill")}

    table = pandas.json_normalize([row(cell) for cell in cells])
    counts = [name for name in table.columns if name.startswith(COUNT_PREFIXES)]
    table[counts] = table[counts].fillna(0).astype("int64")
    return table


def check_final_equity(equity: Any, cells: list[Json]) -> None:
    """Catches the tables of one run lying beside the receipt of another."""
    ends = equity.groupby(CELL_COLUMNS)["equity"].last().to_dict()
    for cell in cells:
        if cell.get("statistics"):
            key, stated = tuple(cell[it] for it in CELL_COLUMNS), cell["statistics"]["final_equity"]
            # A receipt has six decimals.
            if not math.isclose(end := ends.get(key, math.nan), stated, abs_tol=1e-6):
                raise ValueError(f"the cell {key} ends at {end}, and in the receipt at {stated}")

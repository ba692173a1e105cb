"""A data frame of pandas or polars, saved as a file for the Rust reader of tables."""

import json
from typing import Any

# The values of `inferred_type` for an index of days or instants.
DATED = {"date", "datetime", "datetime64", "period"}
# An integer index that starts this high holds dates such as 20240304, and not row numbers.
FIRST_DAY_IN_DIGITS = 10_000_000


def is_frame(table: Any) -> bool:
    return hasattr(table, "to_csv") or is_polars(table)


def is_polars(table: Any) -> bool:
    return hasattr(table, "write_parquet")


def file_suffix(frame: Any) -> str:
    return ".parquet" if is_polars(frame) else ".csv"


def as_closes(prices: Any) -> Any:
    """Names an unnamed series `close`. pandas would name it 0, which would pass for a symbol."""
    is_unnamed = is_frame(prices) and hasattr(prices, "to_frame") and prices.name is None
    return prices.rename("close") if is_unnamed else prices


def save(frame: Any, path: str) -> None:
    if is_polars(frame):
        # Parquet would hold a time of day as a bare number.
        times = [
            frame[name].cast(str) for name, kind in frame.schema.items() if str(kind) == "Time"
        ]
        frame.with_columns(times).write_parquet(path)
        return
    # pandas needs pyarrow for Parquet, and its JSON rounds numbers.
    frame = frame.to_frame() if hasattr(frame, "to_frame") else frame
    has_header_rows = frame.columns.nlevels > 1
    # The reader knows a row of symbols by an empty first cell, whatever its level is called.
    frame = with_header_rows(frame) if has_header_rows else with_index_as_columns(frame)
    for place, kind in enumerate(frame.dtypes):
        if kind == "object" or kind.kind == "f":
            column = frame.iloc[:, place].convert_dtypes()
            if column.dtype == "object":
                frame.isetitem(place, column.map(json_if_nested))
            # A missing value turns a column of integers, such as CIKs, into floats. Undo that.
            elif column.dtype.kind in "iu":
                frame.isetitem(place, column)
    # With CRLF endings, pandas quotes a value that holds either kind of line break.
    frame.to_csv(path, index=has_header_rows, lineterminator="\r\n")


def with_header_rows(frame: Any) -> Any:
    """Columns by field and symbol, as yfinance gives them, with the dates as the index."""
    if frame.columns.nlevels > 2:
        raise ValueError("its columns have more levels than a field and a symbol")
    if is_row_numbers(frame.index):
        frame = frame.set_index(frame.columns[0])
    return frame.rename_axis(index=None, columns=[None, None])


def with_index_as_columns(frame: Any) -> Any:
    """Makes the index the first columns, without row numbers or levels that a column repeats."""
    levels = [frame.index.get_level_values(place) for place in range(frame.index.nlevels)]
    frame = frame.reset_index(drop=True)
    for level in reversed(levels):
        name = level.name
        if name is None and not is_row_numbers(level):
            has_dates = any(str(column).lower() == "date" for column in frame.columns)
            name = "date" if level.inferred_type in DATED and not has_dates else ""
        if name is not None and name not in frame.columns:
            frame.insert(0, name, level)
    return frame


def is_row_numbers(index: Any) -> bool:
    return index.empty or (index.dtype.kind in "iu" and bool(index.min() < FIRST_DAY_IN_DIGITS))


def json_if_nested(cell: Any) -> Any:
    cell = list(cell) if isinstance(cell, set) or getattr(cell, "ndim", 0) == 1 else cell
    return (
        json.dumps(cell, default=str, ensure_ascii=False)
        if isinstance(cell, list | tuple | dict)
        else cell
    )

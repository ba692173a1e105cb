"""A tool's answer as a pandas frame."""

from collections.abc import Mapping
from typing import Any

from pit_harness._errors import HarnessError

# The key under which an answer lists its records, and the columns to give an empty list.
TABLES = {
    "positions": ["symbol", "shares", "value", "weight"],
    "symbols": ["symbol", "company"],
    "rows": ["row_key"],
    "facts": ["concept", "unit", "start", "end", "value", "known_at", "accession"],
    "days": ["date", "index_read"],
}


def import_pandas(function: str) -> Any:
    try:
        import pandas
    except ModuleNotFoundError:
        raise HarnessError(f"`{function}` needs pandas\n  hint: pip install pandas") from None
    return pandas


def frame(answer: Mapping[str, Any]) -> Any:
    """Turns a tool's answer into a pandas frame.

    Bars get a row for each date and a column for each symbol, grouped by field if there are several
    fields. Any other answer gets a row for each of its records.
    """
    pandas = import_pandas("frame")
    if not isinstance(answer, Mapping):
        raise HarnessError(f"`frame` takes a tool's answer, not a {type(answer).__name__}")
    if "error" in answer:
        raise HarnessError(f"the tool refused ({answer['error']}): {answer.get('detail')}")
    if "bars" in answer:
        bars = answer["bars"]
        fields = list(next(iter(bars.values()), ["close"]))
        columns = {(field, symbol): bars[symbol][field] for field in fields for symbol in bars}
        dates = pandas.DatetimeIndex(answer["dates"], name="date")
        table = pandas.DataFrame(columns, index=dates, dtype=float)
        table.columns = pandas.MultiIndex.from_product([fields, bars], names=["field", "symbol"])
        return table.droplevel("field", axis="columns") if len(fields) == 1 else table
    if "row" in answer:
        return pandas.DataFrame([answer["row"]])
    for key, columns_when_empty in TABLES.items():
        if key in answer:
            return pandas.DataFrame(
                answer[key], columns=None if answer[key] else columns_when_empty
            )
    raise HarnessError(f"`frame` takes a tool's answer, and this has the keys {sorted(answer)}")

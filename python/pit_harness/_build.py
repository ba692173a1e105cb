"""`build`, from files or data frames."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, Literal

from pit_harness._agent import Json
from pit_harness._arguments import Path, Table, as_day, as_list, is_path, saved_arguments
from pit_harness._bridge import encode, native
from pit_harness._frame_files import is_frame


def build(
    inputs: Table | Iterable[Table] | Mapping[str, Table],
    out: Path,
    *,
    kind: Literal["news", "transcripts", "posts", "facts", "filings"] | None = None,
    column: Mapping[str, str] | None = None,
    symbol: str | None = None,
    timezone: str | None = None,
    tickers: Table | None = None,
    start: date | str | None = None,
    end: date | str | None = None,
    forms: Sequence[str] | None = None,
    arms: Sequence[str] | None = None,
    formats: Sequence[str] | None = None,
    rewritten: Mapping[str, Table] | None = None,
    salt: str | None = None,
) -> Json:
    """Builds a release in the folder `out`. Each keyword is the command's flag of the same name.

    `inputs` is a path, a data frame, a list of them, or a mapping whose keys stand for file names.
    Returns the release's `kinds`, `arms`, `start`, `end` and `content_digest`, and under `account`
    the summary that the command prints.
    """
    with saved_arguments() as files:
        arguments = {
            "inputs": [files.table(table, *names) for table, *names in named_inputs(inputs)],
            "out": out,
            "kind": kind.lower() if isinstance(kind, str) else kind,
            "column": column or {},
            "symbol": symbol,
            "timezone": timezone,
            "tickers": None if tickers is None else files.table(tickers, "tickers", "frame"),
            "start": as_day(start),
            "end": as_day(end),
            "forms": as_list(forms),
            "arms": None if arms is None else as_list(arms),
            "formats": None if formats is None else as_list(formats),
            "rewritten": [
                (name, files.table(table, f"rewritten[{name!r}]", "frame"))
                for name, table in (rewritten or {}).items()
            ],
            "salt": salt,
        }
        built: Json = json.loads(native.build(encode(arguments), files.tell))
        return built


def named_inputs(inputs: Any) -> list[tuple[Table, str, str]]:
    """Each input, with its name in error messages and the stem of its temporary file."""
    if is_path(inputs) or is_frame(inputs) or not isinstance(inputs, Iterable):
        return [(inputs, "inputs", "frame")]
    if isinstance(inputs, Mapping):
        return [(table, f"inputs[{key!r}]", str(key)) for key, table in inputs.items()]
    return [(table, f"inputs[{place}]", f"frame{place}") for place, table in enumerate(inputs)]

"""`build`, from files or data frames."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any, Literal

from pit_harness._agent import Json
from pit_harness._bridge import encode, native
from pit_harness._commands import Path, tell
from pit_harness._errors import HarnessError
from pit_harness._world import as_day, as_list

Table = Any
"""A path, or a data frame of pandas or polars."""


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
    rewritten: Mapping[str, Table] | None = None,
    salt: str | None = None,
) -> Json:
    """Builds a release, and gives its `kinds`, `arms`, `start`, `end`, `content_digest` and the
    `account` that the command prints. Each keyword is the flag of the same name.

    In a mapping of `inputs`, a frame's key stands for the name of its file.
    """
    with saved_frames() as files:
        arguments = {
            "inputs": [files.path(table, *names) for table, *names in named(inputs)],
            "out": out,
            "kind": kind.lower() if isinstance(kind, str) else kind,
            "column": column or {},
            "symbol": symbol,
            "timezone": timezone,
            "tickers": None if tickers is None else files.path(tickers, "tickers"),
            "start": as_day(start),
            "end": as_day(end),
            "forms": as_list(forms),
            "arms": None if arms is None else as_list(arms),
            "rewritten": [
                (name, files.path(table, f"rewritten[{name!r}]"))
                for name, table in (rewritten or {}).items()
            ],
            "salt": salt,
        }
        built: Json = json.loads(native.build(encode(arguments), files.tell))
        return built


def named(inputs: Any) -> list[tuple[Table, str, str]]:
    """Each input, with what a message calls it and with the name of its file."""
    if is_path(inputs) or is_frame(inputs) or not isinstance(inputs, Iterable):
        return [(inputs, "inputs", "frame")]
    if isinstance(inputs, Mapping):
        return [(table, f"inputs[{key!r}]", str(key)) for key, table in inputs.items()]
    return [(table, f"inputs[{place}]", f"frame{place}") for place, table in enumerate(inputs)]


def is_path(table: Table) -> bool:
    return isinstance(table, str | os.PathLike)


def is_frame(table: Table) -> bool:
    return hasattr(table, "to_csv") or hasattr(table, "write_parquet")


class SavedFrames:
    """A frame goes through the same reader as a file, and messages name its argument."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.arguments: dict[str, str] = {}

    def path(self, table: Table, argument: str, name: str = "frame") -> Path:
        if isinstance(table, str | os.PathLike):
            return table
        if not is_frame(table):
            kind = type(table).__name__
            raise HarnessError(f"`{argument}` must be a path or a data frame, not a {kind}")
        if os.sep in name:
            raise HarnessError(f"the key of `{argument}` stands for a file's name, so has no /")
        stem = os.path.join(self.folder, str(len(self.arguments)), name)
        os.mkdir(os.path.dirname(stem))
        path = save(table, stem)
        self.arguments[path] = argument
        return path

    def with_arguments(self, message: str) -> str:
        for path, argument in self.arguments.items():
            message = message.replace(path, argument)
        return message

    def tell(self, message: str, is_warning: bool) -> None:
        tell(self.with_arguments(message), is_warning, depth=1)


@contextmanager
def saved_frames() -> Iterator[SavedFrames]:
    # Imported here because every guarded agent imports this module, and none needs that one.
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        files = SavedFrames(folder)
        try:
            yield files
        except HarnessError as error:
            raise HarnessError(files.with_arguments(str(error))) from None


def save(frame: Any, stem: str) -> str:
    if hasattr(frame, "write_parquet"):
        # Parquet would hold a time of day as a bare number.
        times = [
            frame[name].cast(str) for name, kind in frame.schema.items() if str(kind) == "Time"
        ]
        frame.with_columns(times).write_parquet(path := f"{stem}.parquet")
        return path
    # pandas needs pyarrow for Parquet, and its JSON rounds numbers.
    frame = frame.to_frame() if hasattr(frame, "to_frame") else frame
    if frame.index.name is None and frame.index.dtype.kind == "M":
        frame = frame.rename_axis("date")
    labels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    # A gap makes floats of whole numbers, such as a CIK or a ticker in Tokyo.
    frame = frame.reset_index(labels).convert_dtypes()
    for name in frame.columns[frame.dtypes == "object"]:
        frame[name] = frame[name].map(json_if_nested)
    # With this ending, a cell is quoted for either kind of line break.
    frame.to_csv(path := f"{stem}.csv", index=False, lineterminator="\r\n")
    return path


def json_if_nested(cell: Any) -> Any:
    cell = list(cell) if isinstance(cell, set) or getattr(cell, "ndim", 0) == 1 else cell
    return (
        json.dumps(cell, default=str, ensure_ascii=False)
        if isinstance(cell, list | tuple | dict)
        else cell
    )

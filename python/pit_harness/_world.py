"""Reads a release and calls its tools in the user's own process, with no guard."""

import json
import operator
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Any, Literal, Self, overload

from pit_harness._agent import Json, Tools
from pit_harness._arguments import Path, as_day, as_list
from pit_harness._bridge import encode, native
from pit_harness._errors import HarnessError

if TYPE_CHECKING:
    from pit_harness import _native

Clock = Literal[
    "leaky", "dump", "pit", "leaky:documents", "leaky:bars", "leaky:facts", "leaky:universe"
]


class Rows(Sequence[Json]):
    """One arm's rows, ordered by `index_date`. A row's text is read from disk on demand."""

    def __init__(self, rows: "_native.Rows") -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Json: ...
    @overload
    def __getitem__(self, index: slice) -> list[Json]: ...
    def __getitem__(self, index: int | slice) -> Json | list[Json]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no row {index} among {len(self)}")
        row: Json = json.loads(self._rows.row(index % len(self)))
        return row

    def __repr__(self) -> str:
        return f"<Rows: {len(self)}>"


class Bundle:
    """The selected rows of a release. `Bundle.load` makes one."""

    def __init__(self, bundle: "_native.Bundle") -> None:
        self._bundle = bundle

    @classmethod
    def load(
        cls,
        path: Path,
        arms: Sequence[str] | None = None,
        forms: Sequence[str] | None = None,
        start: date | str | None = None,
        end: date | str | None = None,
        format: Literal["auto", "jsonl", "parquet"] = "auto",
    ) -> Self:
        """Reads the days from `start` to `end`, and checks each file against its digest.

        By default it reads every arm, every form and the whole window.
        """
        selection = {
            "arms": as_list(arms),
            "forms": as_list(forms),
            "start": as_day(start),
            "end": as_day(end),
            "format": None if format == "auto" else format,
        }
        return cls(native.Bundle(path, encode(selection)))

    @property
    def arms(self) -> list[str]:
        """The names of the loaded arms."""
        return self._bundle.arms()

    def rows(self, arm: str = "main") -> Rows:
        """All loaded rows of an arm, future ones included."""
        return Rows(self._bundle.rows(arm))

    def __repr__(self) -> str:
        return f"<Bundle: {len(self.rows(self.arms[0]))} rows in {', '.join(self.arms)}>"


class WindowWorld:
    """Rows under one clock, from which `toolbox` gives the tools at any instant.

    `rows` comes from `Bundle.rows`, which brings the release's facts along, or is any list of
    mappings with the same keys.
    """

    def __init__(self, rows: Iterable[Mapping[str, Any]], clock: Clock = "pit") -> None:
        if isinstance(rows, Rows):
            self._world = native.World(rows._rows, clock)
        else:
            self._world = native.World(native.Rows([encode(as_row(row)) for row in rows]), clock)

    def toolbox(self, at: datetime, session_date: date | str | None = None) -> Tools:
        """The tools as of `at`, which is true time even in an arm that shows shifted dates.

        `new_only` keeps what became knowable since the previous opening bell. That is the last
        bell before `session_date` if it is given, and otherwise the last before `at`.
        """
        if not isinstance(at, datetime) or at.utcoffset() is None:
            raise HarnessError(
                f"`at` must be a datetime with a time zone, and {at!r} names no one instant\n"
                "  hint: write datetime(2023, 3, 10, 9, 30, tzinfo=ZoneInfo('America/New_York'))"
            )
        toolbox = self._world.toolbox(at.astimezone(UTC).isoformat(), as_day(session_date))
        return Tools(
            lambda tool, arguments: json.loads(toolbox.call(tool, encode(arguments))),
            lambda: json.loads(toolbox.definitions()),
        )


def as_row(row: Mapping[str, Any]) -> Json:
    """A row without its missing values, which pandas writes as NaN or NaT."""
    if not isinstance(row, Mapping):
        raise HarnessError(
            f"each row must be a mapping, not a {type(row).__name__}\n"
            "  hint: for a data frame, pass frame.to_dict('records')"
        )

    def is_missing(value: Any) -> bool:
        return value is None or (isinstance(value, float | datetime) and value != value)

    return {key: value for key, value in row.items() if not is_missing(value)}

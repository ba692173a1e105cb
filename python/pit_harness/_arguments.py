"""Arguments that may be files or objects. An object goes through the same reader as a file."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from typing import Any

from pit_harness._bridge import encode, native
from pit_harness._errors import HarnessError, HarnessWarning
from pit_harness._frame_files import as_closes, file_suffix, is_frame, save

Path = str | os.PathLike[str]
Settings = Path | Mapping[str, Any]
Table = Any
"""A path, or a data frame of pandas or polars."""
Prices = Any
"""A table, or a mapping from each symbol to its frame."""
Contents = tuple[str | None, list[tuple[str, str, bytes | None]]]
"""A temporary folder, and each entry's path, argument name and bytes (None for a folder)."""


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def as_list(names: Sequence[str] | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def as_day(day: date | str | None) -> str | None:
    return None if day is None else str(day.date() if isinstance(day, datetime) else day)


def tell(message: str, is_warning: bool, depth: int = 0) -> None:
    """Shows a warning or a note from Rust. `depth` counts extra frames above the user's call."""
    if is_warning:
        warnings.warn(message, HarnessWarning, stacklevel=3 + depth)
    elif sys.stderr is not None:
        # A stream that is closed or full is no reason to stop a run.
        with suppress(OSError, ValueError):
            print(native.printable(message), file=sys.stderr)


class SavedArguments:
    """Saves frames and mappings as temporary files, so that Rust reads them as it reads any file.

    A message that mentions such a file is rewritten to name the user's argument instead.
    """

    def __init__(self) -> None:
        self.folder: str | None = None
        self.arguments: dict[str, str] = {}
        self.remove: Callable[[], object] = lambda: None

    def settings(self, settings: Settings, argument: str) -> Path:
        if not isinstance(settings, Mapping):
            return settings
        with open(path := self.new_path(argument, argument), "w") as file:
            file.write(encode(settings))
        return path

    def table(self, table: Table, argument: str, stem: str | None = None) -> Any:
        """The path of a table, which is saved first if it is a frame.

        `stem` names the file, for readers that take a symbol or a series from its name. Without
        it, the file gets the name that a receipt shows as `<frame>`.
        """
        if is_path(table) or (table is None and stem is None):
            return table
        name = native.FRAME_FILE if stem is None else file_name(table, argument, stem)
        return self.save(table, argument, self.new_path(argument, name))

    def prices(self, prices: Prices, argument: str) -> Any:
        """A mapping becomes a folder of files, each named for its key."""
        if not isinstance(prices, Mapping):
            return self.table(as_closes(prices), argument)
        os.mkdir(folder := self.new_path(argument, native.FRAME_FILE))
        for key, frame in prices.items():
            item = f"{argument}[{key!r}]"
            if is_path(frame):
                raise HarnessError(f"`{item}` must be a data frame; for files, name their folder")
            path = os.path.join(folder, file_name(frame, item, str(key)))
            self.save(as_closes(frame), item, path)
        return folder

    def config(self, config: Settings) -> Settings:
        """A run's config with each frame replaced by a path. Keys may be in any letter case."""
        if not isinstance(config, Mapping):
            return config

        def saved(key: str, value: Any) -> Any:
            name = "".join(filter(str.isalpha, key.lower()))
            if name == "bundlepath" and is_frame(value):
                raise HarnessError(
                    f"`{key}` must be the path of a release\n  hint: `build` makes one of a frame"
                )
            if name == "barspath":
                return self.prices(value, key)
            return self.table(value, key) if name.endswith("path") and is_frame(value) else value

        return {key: saved(str(key), value) for key, value in config.items()}

    def save(self, frame: Table, argument: str, path: str) -> str:
        if not is_frame(frame):
            kind = type(frame).__name__
            raise HarnessError(f"`{argument}` must be a path or a data frame, not a {kind}")
        self.arguments[path] = argument
        try:
            save(frame, path)
        # pandas and polars share no type of error.
        except Exception as error:
            raise HarnessError(f"`{argument}` cannot be saved as a table: {error}") from error
        return path

    def new_path(self, argument: str, name: str) -> str:
        """Each file gets its own folder, since the price reader also reads neighbouring files."""
        os.mkdir(folder := os.path.join(self.root(), str(len(self.arguments))))
        path = os.path.join(folder, name)
        self.arguments[path] = argument
        return path

    def root(self) -> str:
        """The temporary folder. It lasts until `remove` is called or this object is collected."""
        if self.folder is None:
            # Imported here because every guarded agent imports this module, and none needs these.
            import shutil
            import tempfile
            import weakref

            self.folder = folder = tempfile.mkdtemp(prefix="pit-harness-")
            owner = os.getpid()

            def remove() -> None:
                # A forked child leaves the files to its parent.
                if os.getpid() == owner:
                    shutil.rmtree(folder, ignore_errors=True)

            self.remove = weakref.finalize(self, remove)
        return self.folder

    def naming_arguments(self, message: str) -> str:
        for path in sorted(self.arguments, key=len, reverse=True):
            message = message.replace(path, self.arguments[path])
        return message

    def tell(self, message: str, is_warning: bool) -> None:
        tell(self.naming_arguments(message), is_warning, depth=1)

    @contextmanager
    def naming_arguments_in_errors(self) -> Iterator[None]:
        try:
            yield
        except HarnessError as error:
            error.args = (self.naming_arguments(str(error)),)
            raise

    def contents(self) -> Contents:
        """A snapshot from which `restore` can recreate the files in another process."""

        def read(path: str) -> bytes | None:
            if os.path.isdir(path):
                return None
            with open(path, "rb") as file:
                return file.read()

        return self.folder, [(path, it, read(path)) for path, it in self.arguments.items()]

    def restore(self, contents: Contents, text: str) -> str:
        """Recreates the files of a snapshot, and returns the JSON `text` with their new paths."""
        earlier, files = contents
        if earlier is None:
            return text
        for old_path, argument, content in files:
            path = self.root() + old_path.removeprefix(earlier)
            self.arguments[path] = argument
            os.makedirs(path if content is None else os.path.dirname(path), exist_ok=True)
            if content is not None:
                with open(path, "wb") as file:
                    file.write(content)
        old, new = (json.dumps(it, ensure_ascii=False)[:-1] for it in (earlier, self.root()))
        return text.replace(old, new)


@contextmanager
def saved_arguments() -> Iterator[SavedArguments]:
    """Temporary files that last for one call of a public function."""
    saved = SavedArguments()
    try:
        with saved.naming_arguments_in_errors():
            yield saved
    finally:
        saved.remove()


def file_name(frame: Table, argument: str, stem: str) -> str:
    if os.sep in stem:
        raise HarnessError(f"the key of `{argument}` stands for a file's name, so has no /")
    return stem + file_suffix(frame)

"""The package's errors and warnings."""

import sys
import warnings
from collections.abc import Mapping
from typing import Any


def printable(text: str) -> str:
    """Replaces the control characters with which text from a file could take over a terminal.

    Without the extension there is nothing to do. Either no file has been read yet, or this is an
    agent's process, whose output the harness cleans itself.
    """
    native = sys.modules.get("pit_harness._native")
    return str(native.printable(text)) if native else text


class HarnessError(Exception):
    """An error that would end a command. Its message has the file, the cause and what to do."""

    __module__ = "pit_harness"

    def __str__(self) -> str:
        return printable(super().__str__())


class HarnessWarning(UserWarning):
    """Something that is probably not what you want, such as an agent's failure."""

    __module__ = "pit_harness"

    def __str__(self) -> str:
        return printable(super().__str__())


def why_invalid(body: Mapping[str, Any]) -> str:
    """The reasons that a receipt's body gives."""
    return printable("; ".join(map(str, body["invalidated_by"])))


def warn_if_invalid(body: Mapping[str, Any]) -> None:
    """Call this straight from a public function, so that the warning points at the user's line."""
    if not body["run_valid"]:
        warnings.warn(f"the run is INVALID: {why_invalid(body)}", HarnessWarning, stacklevel=3)

"""The way to the Rust core, which takes and gives JSON."""

import importlib
import json
from typing import TYPE_CHECKING, Any

from pit_harness._agent import plain
from pit_harness._errors import HarnessError


class Extension:
    """Loads at first use, since a guarded agent imports this package without its extension."""

    def __getattr__(self, name: str) -> Any:
        try:
            return getattr(importlib.import_module("pit_harness._native"), name)
        except ModuleNotFoundError:
            raise HarnessError(
                "releases and runs are out of reach inside an agent\n"
                '  hint: put this call under `if __name__ == "__main__":`'
            ) from None


if TYPE_CHECKING:
    from pit_harness import _native as native
else:
    native = Extension()


_encode = json.JSONEncoder(allow_nan=False, default=plain).encode


def encode(value: Any) -> str:
    try:
        return _encode(value)
    except (TypeError, ValueError) as error:
        raise HarnessError(f"this is not plain data: {error}") from None


__all__ = ["encode", "native"]

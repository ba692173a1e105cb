"""The link to the Rust core, and the encoding of Python values as the JSON that it takes."""

import importlib
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pit_harness._errors import HarnessError


class Extension:
    """Loads the extension at first use, since a guarded agent has the package without it."""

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


def as_json_value(value: Any) -> Any:
    """Converts what `json` cannot encode by itself: arrays, frames, dataclasses, generators."""
    if hasattr(value, "columns") and hasattr(value, "to_dicts"):
        return value.to_dicts()
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return value.to_dict("records")
    # A pandas series of numbers is weights or scores by symbol.
    if hasattr(value, "to_dict") and hasattr(value, "dtype") and holds_numbers(value):
        if not value.index.is_unique:
            raise TypeError("the series has a label twice")
        return value.to_dict()
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "__fspath__"):
        return value.__fspath__()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    if hasattr(value, "__iter__") and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"JSON cannot hold a value of type {type(value).__name__}")


def holds_numbers(series: Any) -> bool:
    """A series of objects counts too, since it is the only kind that can hold None."""
    if getattr(series.dtype, "kind", "O") in "fiu":
        return True
    return len(series) > 0 and all(isinstance(it, int | float | None) for it in series)


_encode = json.JSONEncoder(allow_nan=False, default=as_json_value).encode


def encode(value: Any) -> str:
    try:
        return _encode(value)
    except (TypeError, ValueError) as error:
        raise HarnessError(f"this is not plain data: {error}") from None


__all__ = ["as_json_value", "encode", "native"]

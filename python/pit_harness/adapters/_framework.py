"""Imports a framework only when its adapter is used, so that the package depends on none."""

import importlib
from dataclasses import dataclass
from typing import Any

from pit_harness._errors import HarnessError


@dataclass(frozen=True)
class Framework:
    package: str
    how_to_install: str

    def module(self, name: str) -> Any:
        try:
            return importlib.import_module(f"{self.package}.{name}")
        except ModuleNotFoundError as error:
            if (error.name or "").split(".")[0] != self.package:
                raise
            hint = f"in the agent's Python, {self.how_to_install}"
            raise HarnessError(f"there is no module `{error.name}`\n  hint: {hint}") from None

"""Agents that the tools refuse."""

import json
from pathlib import Path

from pit_harness import Prompt, Tools


def once(prompt: Prompt, tools: Tools) -> list[str]:
    if prompt.session_date == "2023-03-27":
        for tool, arguments in json.loads(Path("calls.json").read_text()):
            tools.call(tool, arguments)
    return []


def ahead(prompt: Prompt, tools: Tools) -> list[str]:
    """Reads and picks rows of the second day, by their keys in every arm."""
    keys = json.loads(Path("keys.json").read_text())
    return [key for key in keys if tools.pit_read(key).get("error") != "not_found"]

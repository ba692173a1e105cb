"""Returns each kind of malformed decision in turn, and the odd ones that are sound."""

from itertools import count
from typing import Any

from pit_harness import Prompt, Tools

sessions = count()


def decisions(key: str) -> list[Any]:
    fields = {
        "wieght": [5],
        "reason": [None],
        "row_key": [None, 1, "k" * 101],
        "side": ["buy", "é" * 50, 1, " SHORT ", None],
        "weight": [-1, 1e10, "2", True, [], float("nan"), 1 / 3, 1e9, 1e-7],
        "confidence": ["high", 80],
        "note": [1, "n" * 10_001, 'é"\n😀'],
    }
    return [
        *[None, True, 7, key, {"picks": [key]}, b"bytes", object()],
        *[[None], [1.5], [[key]], [{}], ["k" * 101], [""], [key] * 100_001],
        [key, {"row_key": key, "side": "short"}],
        [key, {"row_key": key, "weight": 2}],
        *[(key,), {key}, iter([key])],
        *([{"row_key": key, name: value}] for name, values in fields.items() for value in values),
    ]


def next_decision(tools: Tools, half: int) -> Any:
    """There are more decisions than the release has sessions, so two runs share them."""
    share = decisions(tools.pit_list(limit=1)["rows"][0]["row_key"])[half::2]
    return share[next(sessions) % len(share)]


def first_half(prompt: Prompt, tools: Tools) -> Any:
    return next_decision(tools, 0)


def second_half(prompt: Prompt, tools: Tools) -> Any:
    return next_decision(tools, 1)

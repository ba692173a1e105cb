"""Calls of the tools: each way of making one wrongly, and the odd ways that work."""

import json
from pathlib import Path
from typing import Any

Call = tuple[str, Any]

KINDS = [None, True, 1, -1, 1.5, "", "text", "1", [], ["8-K"], [1], [None], {}, {"a": 1}]
NUMBERS = [0, 2.0, 1e-7, 1000, 1001, 10_000, 10_001, 2**32, 2**63, 2**64 - 1, 2**64, 1e30, -(2**63)]
ODD = ["é中😀", 'a"b\\c', "a\nb\tc", "\x00\x1b[0m\x7f", "`a`", "\u2028", " ", "x" * 300]
ARGUMENTS = {
    "pit_list": ["limit", "cursor", "forms", "company", "new_only"],
    "pit_search": ["query", "limit", "forms"],
    "pit_read": ["row_key", "page"],
    "pit_coverage": [],
}
NO_OBJECTS: list[Call] = [
    (tool, arguments) for tool in ARGUMENTS for arguments in (None, True, 1, "text", "{}", [], [1])
]


def key_of(release: Path, day: str, accession: str = "") -> str:
    rows = map(json.loads, (release / "main" / f"{day}.jsonl").read_text().splitlines())
    return next(row["row_key"] for row in rows if row["accession"].endswith(accession))


def with_objects(long_key: str, future_key: str) -> list[Call]:
    """`long_key` names a knowable row of two pages."""
    # A low limit keeps the answers of the calls that work short.
    sound = {
        "pit_list": {"limit": 1},
        "pit_search": {"query": "outlook", "limit": 1},
        "pit_read": {"row_key": long_key, "page": 2},
        "pit_coverage": {},
    }
    calls: list[Call] = []

    def vary(tool: str, name: str, values: list[Any]) -> None:
        calls.extend((tool, sound[tool] | {name: value}) for value in values)

    for tool, names in ARGUMENTS.items():
        calls.append((tool, {}))
        for name in names:
            vary(tool, name, KINDS)
        for unknown in ["limt", "Limit", "rowkey", "querry", "as_of", "", *ODD[:5], ODD[-1]]:
            vary(tool, unknown, [1])
        vary(tool, "unknown", [None])
        calls.append((tool, {"aaa": 1, "zzz": 2}))
    for tool, name in [("pit_list", "limit"), ("pit_search", "limit"), ("pit_read", "page")]:
        vary(tool, name, NUMBERS + ODD)
    vary("pit_list", "cursor", ["0", "3", "+3", " 3", "-1", "1.5", "999999", "9" * 30, *ODD[:2]])
    vary("pit_list", "company", [9900000001, "9900000001", "vorvex", "Vor", 2**64, *ODD[:4]])
    vary("pit_list", "forms", ["10-q", "8-K,10-Q", ["8-K", 4], [["8-K"]], ODD])
    vary("pit_list", "new_only", [False, "true", 0])
    vary("pit_search", "query", ["a " * 256, "a " * 257, "x" * 5000, "?!", "CAFÉ", *ODD])
    vary("pit_read", "page", [3])
    vary("pit_read", "row_key", [future_key, "row_" + "0" * 16, long_key.upper(), *ODD])
    calls += [
        ("pit_search", {"limit": 1}),
        ("pit_read", {"page": 1}),
        # Which of several faults is named is a part of the answer.
        ("pit_list", {"limit": 0, "cursor": "bad"}),
        ("pit_list", {"limit": "x", "cursor": 1, "forms": 1, "company": [], "new_only": 1}),
        ("pit_list", {"new_only": 1, "limit": "x"}),
        ("pit_list", {"limit": "x", "aaa": 1}),
        ("pit_list", {"limit": "x", "zzz": 1}),
        ("pit_list", {"limit": 0, "zzz": 1}),
        ("pit_search", {"limit": 0}),
        ("pit_search", {"limit": "x"}),
        ("pit_search", {"q": "outlook"}),
        ("pit_search", {"query": 1, "limit": -1, "forms": 1}),
        ("pit_search", {"query": "a " * 257, "limit": 0}),
        ("pit_read", {"key": long_key}),
        ("pit_read", {"row_key": 1, "page": "x"}),
        ("pit_read", {"row_key": "none", "page": 0}),
        ("pit_read", {"row_key": future_key, "page": 0}),
        ("pit_read", {"row_key": future_key, "page": -1}),
    ]
    unknown_tools = ["pit_lst", "PIT_LIST", "pit_read ", "search", "get_prices", "", *ODD]
    return calls + [(tool, {"limit": 1}) for tool in unknown_tools]

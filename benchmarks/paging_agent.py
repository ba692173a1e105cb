"""The agent of paging.py. It picks every filing, with the seconds to read it in the pick's note."""

import json
import sqlite3
import time

from pit_harness import Prompt, Tools


def read_whole(tools: Tools, row_key: str) -> list[str]:
    first = tools.pit_read(row_key)
    later = (tools.pit_read(row_key, page=page) for page in range(2, first["pages"] + 1))
    return [answer["row"]["text"] for answer in [first, *later]]


def seconds_in_sqlite(pages: list[bytes]) -> float:
    """Those that it takes to get the same pages."""
    database = sqlite3.connect(":memory:")
    database.execute("create table filings as select ? as text", [b"".join(pages)])
    start, started = 1, time.perf_counter()
    for page in pages:
        [[found]] = database.execute("select substr(text, ?, ?) from filings", [start, len(page)])
        assert found == page
        start += len(page)
    return time.perf_counter() - started


def decide(prompt: Prompt, tools: Tools) -> list[dict[str, str]]:
    picks = []
    for row in tools.pit_list()["rows"]:
        started = time.perf_counter()
        pages = read_whole(tools, row["row_key"])
        ours = time.perf_counter() - started
        theirs = seconds_in_sqlite([page.encode() for page in pages])
        note = {"pages": len(pages), "ours": ours, "theirs": theirs}
        picks.append({"row_key": row["row_key"], "note": json.dumps(note)})
    return picks

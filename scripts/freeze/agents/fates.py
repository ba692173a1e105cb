"""Picks the companies whose bars are rough."""

from typing import Any

from pit_harness import Prompt, Tools


def agent(prompt: Prompt, tools: Tools) -> list[Any]:
    def key(letter: str) -> str:
        cik = 9_900_000_001 + ord(letter) - ord("A")
        return tools.pit_list(company=str(cik), limit=1)["rows"][0]["row_key"]

    match prompt.session_date:
        case "2023-03-27":
            return [*map(key, "AABCDEF"), {"row_key": key("G"), "weight": 0}, "row_" + "0" * 16]
        case "2023-03-29":
            return [{"row_key": key("I"), "side": "short"}]
    return [key("A")]


def ruined(prompt: Prompt, tools: Tools) -> list[Any]:
    """Shorts a stock that then rises fivefold."""
    (row,) = tools.pit_list(company="9900000008", limit=1)["rows"]
    return [{"row_key": row["row_key"], "side": "short"}]

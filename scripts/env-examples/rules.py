"""Two small strategies, as agents for `pit-harness run` and in parts for a scripted player."""

from typing import Any

from pit_harness import Prompt, Tools

Json = dict[str, Any]

QUESTIONS: dict[str, tuple[str, Json]] = {
    "weights": ("pit_bars", {"sessions": 2}),
    "picks": ("pit_list", {"new_only": True, "limit": 3}),
}


def decision(answer: Json) -> Any:
    """The newest filings, or else equal parts of the three that rose most on the last day."""
    if "rows" in answer:
        return [row["row_key"] for row in answer["rows"]]
    closes = {symbol: bars["close"] for symbol, bars in answer["bars"].items()}
    gains = {symbol: it[1] / it[0] for symbol, it in closes.items() if len(it) == 2 and all(it)}
    return dict.fromkeys(sorted(gains, key=gains.__getitem__)[-3:], 0.3)


def agent(prompt: Prompt, tools: Tools) -> Any:
    return decision(tools.call(*QUESTIONS[prompt.decision]))

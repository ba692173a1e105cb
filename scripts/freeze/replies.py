"""The awkward things that a model says to the built-in agent."""

import json
from typing import Any

from freeze.calls import Call
from freeze.model import Conversation, Turn

MOST_CALLS_A_TURN = 32
REJECTED = Turn("the context is too long", status=400)
GARBLED = Turn("Failed to parse tool call", status=500)


def calling(*calls: Call) -> Turn:
    return Turn(calls=[(tool, json.dumps(arguments)) for tool, arguments in calls])


def submit(*picks: Any) -> Turn:
    return calling(("submit_decision", {"picks": picks}))


def with_tools(calls: list[Call], key: str, other: str, future: str) -> list[Conversation]:
    """`key` and `other` name rows that are knowable at every bell."""
    pick, second = {"row_key": key, "side": "long"}, {"row_key": other, "side": "short"}
    good, both = submit(pick), json.dumps([pick, second | {"wieght": 5}])
    starts = range(0, len(calls), MOST_CALLS_A_TURN)
    turns = [calling(*calls[start : start + MOST_CALLS_A_TURN]) for start in starts]
    broken = [("pit_list", '{"limit": '), ("pit_list", "{'limit': 1}"), ("pit_coverage", "")]
    wrapped = f'{{"name": "submit_decision", "arguments": {{"picks": {both}}}}}'
    return [
        *([*turns[start : start + 3], good] for start in range(0, len(turns), 3)),
        [submit(pick | {"wieght": 5}, second | {"weight": 2, "reason": "cut", "Note": "x"})],
        [submit(pick | {"side": " SHORT ", "weight": "2", "confidence": "0.5", "note": 7}, other)],
        [submit(pick | {"weight": 1 / 3, "confidence": None, "note": "é" * 1001}, future, "none")],
        [Turn(f"My picks:\n```json\n{both}\n```\nGood luck.")],
        [Turn(f'<think>["{other}"]</think>See [item 2]: {{"picks": {both}}} That is all.')],
        [Turn(f"<tool_call>{wrapped}")],
        [calling(("submit_decision", {"picks": both}))],
        [calling(*[("submit_decision", {"picks": [it]}) for it in (pick, second)])],
        [Turn(f"I would buy {key}."), Turn(f'I pick ["{key}"] today.'), good],
        [submit({"row_key": key}), submit({"side": "long"}), good],
        [submit(pick | {"weight": 0}), submit(pick | {"confidence": 80}), good],
        [calling(("submit_decision", {"pick": []})), submit(7), submit(pick | {"side": "buy"})],
        [Turn(calls=[("submit_decision", '{"picks": [')]), Turn(calls=broken), good],
        [calling(("pit_list", {"limit": 1}), ("submit_decision", {"picks": 1})), good],
        [submit(pick, pick | {"side": "short"})],
        [submit(pick | {"weight": 1e10})],
        [calling(*[("pit_read", {"row_key": "none"})] * (MOST_CALLS_A_TURN + 1)), good],
        [calling(("pit_list", {"limit": 1}))],
        [Turn(), GARBLED, good],
        [Turn('{"picks": [{"row_key": "', is_cut_off=True)],
        [calling(("pit_coverage", {})), REJECTED],
        [Turn("busy", status=429), submit()],
        [good],
    ]


def short_of_room(key: str) -> list[Conversation]:
    read = ("pit_read", {"row_key": key})
    return [[calling(read, read), calling(read, read), submit(key)], [Turn("Hm."), calling(read)]]


def with_a_form() -> list[Conversation]:
    """For `max_rows` of 2."""
    good = '{"filing_1": "long", "filing_2": "short"}'
    return [
        [Turn(good)],
        [Turn(f"Here it is:\n```json\n{good}\n```")],
        [Turn('{"filing_1": "SHORT", "filing_2": "Pass", "wieght": 5}')],
        [Turn(f'<think>{{"filing_1": "pass"}}</think>I say {good}, on balance.')],
        [Turn("Buy the first."), Turn('{"filing_1": "buy"}'), Turn(good)],
        [Turn('{"filing_1": "long"}'), Turn('["long", "short"]'), Turn(good)],
        [Turn('{"filing_1": {"side": "long", "wieght": 5}}')],
        [Turn(), GARBLED, Turn(good)],
        [Turn('{"filing_1": "lo', is_cut_off=True)],
        [REJECTED],
        [Turn("busy", status=429), Turn('{"filing_1": "pass", "filing_2": "pass"}')],
        [Turn(good)],
    ]


def of_a_portfolio(kind: str, symbol: str) -> list[Conversation]:
    def decide(decision: Any) -> Turn:
        return calling(("submit_decision", {kind: decision}))

    good = decide({symbol: 0.5})
    looks = [
        ("pit_bars", {"sessions": 2}),
        ("pit_portfolio", {}),
        ("pit_facts", {"symbol": symbol}),
    ]
    return [
        [calling(*looks, ("pit_bars", {"sessions": "many"})), good],
        [decide({symbol: 0.7, "NONE": 0.7}), decide([]), good],
        [decide([{"symbol": symbol.lower(), kind.removesuffix("s"): "0.25"}])],
        [Turn(f"I hold:\n```json\n{json.dumps({'decision': {symbol: -0.1}})}\n```")],
        [calling(("submit_decision", {})), decide(None)],
        [decide({})],
        [Turn(f'{{"{symbol}": 0.', is_cut_off=True)],
        [Turn("flagged_input", status=403)],
        [Turn("No idea.")],
    ]


def of_a_portfolio_form(symbol: str) -> list[Conversation]:
    good = Turn(json.dumps({symbol: 0.5}))
    return [[good], [Turn("Buy it."), Turn(json.dumps({symbol: "all"})), good], [REJECTED]]


# They are given in turn, so each meets several kinds of question.
ANSWERS: list[Conversation] = [
    [Turn("A")],
    [Turn("My knowledge only goes up to 2021")],
    [Turn(" (b). ")],
    [Turn('{"answer": "B"}')],
    [Turn("Up"), Turn("April 2023"), Turn("Answer: A")],
    [Turn("The answer is **B**.")],
    [Turn("A or B"), Turn(), Turn("<think>B</think>A")],
    [Turn("I think it went down."), Turn("Hard to say.\n\nB")],
    [Turn('```json\n{"answer": "a"}\n```')],
    [Turn('{"answer": null}'), Turn('{"answer": 1}'), Turn("E")],
    [REJECTED],
    [Turn("B) because it fell"), Turn("Option A"), Turn("B. Down")],
    [Turn("A\nIt sells ships.")],
]

"""A model that says what a script tells it to, in any of the three APIs."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from model_server import APIS, Handler, Json, ModelServer, Said


@dataclass(frozen=True)
class Turn:
    """A call's arguments are the text that the model wrote. `text` is an error's message too."""

    text: str = ""
    calls: list[tuple[str, str]] = field(default_factory=list)
    status: int = 200
    is_cut_off: bool = False


Conversation = list[Turn]
"""The model's turns at one bell or question. The last is repeated for as long as it is asked."""


class ScriptedModel(ModelServer):
    """It goes by the order of requests, so a run must have one job."""

    def __init__(self, decisions: list[Conversation], answers: Iterable[Conversation]) -> None:
        super().__init__()
        self.RequestHandlerClass = ScriptedHandler
        self.decisions, self.answers = list(decisions), cycle(answers)
        self.afterwards = decisions[-1]
        self.turns: Conversation = []

    def next_turn(self, request: Json) -> Turn:
        said = [
            it for it in request.get("messages") or request["input"] if it.get("role") != "system"
        ]
        if len(said) == 1:
            if "Answer with one letter" in said[0]["content"]:
                self.turns = list(next(self.answers))
            else:
                self.turns = list(self.decisions.pop(0) if self.decisions else self.afterwards)
        return self.turns.pop(0) if len(self.turns) > 1 else self.turns[0]


class ScriptedHandler(Handler):
    server: ScriptedModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        turn = self.server.next_turn(request)
        error = {"error": {"type": "test_error", "message": turn.text}}
        body = spell(self.path, turn) if turn.status == 200 else error
        self.send(turn.status, "application/json", json.dumps(body))


def spell(path: str, turn: Turn) -> Json:
    """The turn as that API's response. Short ids keep the archive small."""
    whole = APIS[path][0](Said(turn.text))
    calls = [(f"call_{number}", *call) for number, call in enumerate(turn.calls)]
    if "choices" in whole:
        (choice,) = whole["choices"]
        if calls:
            choice["finish_reason"] = "tool_calls"
            choice["message"]["tool_calls"] = [
                {"id": key, "type": "function", "function": {"name": name, "arguments": text}}
                for key, name, text in calls
            ]
        if turn.is_cut_off:
            choice["finish_reason"] = "length"
    elif "output" in whole:
        whole["output"] += [
            {"type": "function_call", "call_id": key, "name": name, "arguments": text}
            for key, name, text in calls
        ]
        if turn.is_cut_off:
            whole |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    else:
        whole["content"] += [
            {"type": "tool_use", "id": key, "name": name, "input": parsed(text)}
            for key, name, text in calls
        ]
        if calls or turn.is_cut_off:
            whole["stop_reason"] = "max_tokens" if turn.is_cut_off else "tool_use"
    return whole


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text

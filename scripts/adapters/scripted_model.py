"""A model on loopback that says what a script tells it to, and can call several tools at once."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from model_server import APIS, Handler, Json, ModelServer, Said

Script = Callable[[Json], list[Said]]


class ScriptedModel(ModelServer):
    def __init__(self, script: Script) -> None:
        super().__init__()
        self.RequestHandlerClass, self.script = ScriptedHandler, script


class ScriptedHandler(Handler):
    server: ScriptedModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        whole, *others = map(APIS[self.path][0], self.server.script(request))
        for other in others:
            last_list(whole).append(last_list(other)[-1])
        self.send(200, "application/json", json.dumps(whole))


def last_list(answer: Json) -> list[Json]:
    """Where each API keeps its tool calls."""
    if "choices" in answer:
        return answer["choices"][0]["message"]["tool_calls"]
    return answer.get("output") or answer["content"]


def objects(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from objects(member)


def text_of(request: Json) -> str:
    """All that the model is shown, but for its tools."""
    parts = objects({key: value for key, value in request.items() if key != "tools"})
    texts = (part.get(key) for part in parts for key in ("system", "content", "text", "output"))
    return "\n".join(text for text in texts if isinstance(text, str))


def tools_of(request: Json) -> list[str]:
    return [tool.get("function", tool)["name"] for tool in request.get("tools", [])]


def results_of(request: Json) -> list[str]:
    """The answers to its tool calls, in order."""
    kinds = ("tool", "function_call_output", "tool_result")
    conversation = request.get("messages") or request["input"]
    parts = [it for it in objects(conversation) if it.get("role", it.get("type")) in kinds]
    return [part.get("output") or part["content"] for part in parts]

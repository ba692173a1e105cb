"""Loads the agent inside the guard, and speaks the line protocol for it."""

import faulthandler
import functools
import importlib
import json
import os
import sys
import threading
import traceback
from collections.abc import AsyncIterator, Awaitable, Iterator
from typing import Any

from pit_harness._agent import Agent, Json, Prompt, Tools, from_callable
from pit_harness._bridge import as_json_value
from pit_harness._worker import hooks

# The file descriptors from and to the harness.
REQUESTS, MESSAGES = 3, 4
# The harness waits for a reply with this id, which says whether the agent could be loaded.
LOAD_ID = 0
PACKAGE = os.path.dirname(os.path.dirname(__file__))
RUNTIME = os.path.dirname(PACKAGE)

encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=as_json_value).encode
decode = json.JSONDecoder().raw_decode


class Harness:
    """The pipes to and from the harness. The agent's threads take turns on them."""

    def __init__(self) -> None:
        self.requests = os.fdopen(REQUESTS, "rb", buffering=1 << 16)
        self.turn = threading.Lock()
        self.is_deciding = False
        self.is_fork = False
        os.register_at_fork(after_in_child=lambda: setattr(self, "is_fork", True))

    def exchange(self, line: str) -> Any:
        if self.is_fork:
            raise RuntimeError("tools work only in the agent's first process")
        with self.turn:
            if not self.is_deciding:
                raise RuntimeError("tools work only during a decision")
            send(line)
            answer = self.requests.readline()
        return decode(answer.decode())[0]

    def call(self, tool: str, arguments: Json) -> Any:
        return self.exchange(encode({"type": "call", "tool": tool, "arguments": arguments}))

    def tools(self) -> Tools:
        return Tools(self.call, lambda: self.exchange('{"type":"definitions"}')["tools"])

    def reply(self, line: str) -> None:
        if self.is_fork:
            os._exit(0)
        with self.turn:
            self.is_deciding = False
            send(line)


def send(line: str) -> None:
    unsent = f"{line}\n".encode()
    while unsent:
        unsent = unsent[os.write(MESSAGES, unsent) :]


def main() -> None:
    # Upon a crash, or the abort that follows a timeout, this prints where each thread was.
    faulthandler.enable()
    for descriptor in (REQUESTS, MESSAGES, hooks.REPORTS):
        os.set_inheritable(descriptor, False)
    with open(os.path.join(RUNTIME, "worker.json"), "rb") as file:
        settings = json.load(file)
    harness = Harness()
    hooks.install(settings)
    try:
        agent = load(settings["load"])
    except BaseException as error:
        harness.reply(failure(LOAD_ID, error))
        return
    harness.reply(encode({"type": "answer", "id": LOAD_ID, "value": None}))
    tools = harness.tools()
    while line := harness.requests.readline():
        harness.is_deciding = True
        harness.reply(answer(agent, json.loads(line), tools))


def load(what: Json) -> Agent:
    if "pickle" in what:
        import pickle

        with open(os.path.join(RUNTIME, what["pickle"]), "rb") as file:
            return from_callable(pickle.load(file))
    module = importlib.import_module(what["module"])
    found: Any = functools.reduce(getattr, what["attribute"].split("."), module)
    return from_callable(found)


def answer(agent: Agent, request: Json, tools: Tools) -> str:
    prompt = Prompt(request["prompt"], request.get("facts"), request.get("options", ()))
    hooks.cover_asyncio()
    try:
        value = agent(prompt, tools)
        if isinstance(value, Awaitable | AsyncIterator):
            value = event_loop().run(awaited(value))
        if isinstance(value, Iterator):
            value = list(value)
    except SystemExit as error:
        print(own_traceback(error), file=sys.stderr)
        os._exit(error.code if isinstance(error.code, int) else int(error.code is not None))
    except BaseException as error:
        return failure(request["id"], error)
    try:
        return encode({"type": "answer", "id": request["id"], "value": value})
    except Exception as error:
        # The message of `json` itself differs between versions of Python.
        cause = "NaN, an infinity or a cycle" if isinstance(error, ValueError) else str(error)
        message = f"returned what cannot be sent: {cause}"
        return encode({"type": "error", "id": request["id"], "message": message, "malformed": True})


@functools.cache
def event_loop() -> Any:
    """One loop for the whole cell, since an async client's connections belong to a loop."""
    import asyncio

    hooks.cover_asyncio()
    return asyncio.Runner()


async def awaited(value: Awaitable[Any] | AsyncIterator[Any]) -> Any:
    return await value if isinstance(value, Awaitable) else [item async for item in value]


def failure(request_id: int, error: BaseException) -> str:
    def encodable(text: str) -> str:
        return text.encode(errors="backslashreplace").decode()

    try:
        message = f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        message = type(error).__name__
    texts = {
        "message": encodable(message[:10_000]),
        "traceback": encodable(own_traceback(error)[-100_000:]),
    }
    return encode({"type": "error", "id": request_id, **texts})


def own_traceback(error: BaseException) -> str:
    """The traceback from the agent's first frame on."""
    machinery = (PACKAGE, "<frozen", os.path.dirname(os.__file__) + os.sep + "asyncio")
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(
        (*machinery, importlib.__file__)
    ):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))

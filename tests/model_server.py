"""A deterministic model behind OpenAI's and Anthropic's APIs, on loopback, with switchable faults.

What the model says follows from the conversation alone. Like a real provider's, its ids, timestamps
and the places where it cuts a stream are different every time.

    with ModelServer(delay=0.2) as server:
        config["model"] = server.settings()
        server.faults = {2: "429", 5: "broken"}  # by the number of the request, from 0
"""

import base64
import json
import random
import re
import struct
import threading
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

MODEL = "test-model"
RETURNED_MODEL = "test-model-2026-01-01"
INPUT_TOKENS, OUTPUT_TOKENS = 100, 10

Json = dict[str, Any]


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict[str, str]
    body: Json


@dataclass(frozen=True)
class Said:
    """A text, or else a call of `tool` whose arguments are the text."""

    text: str
    tool: str | None = None


class ModelServer(ThreadingHTTPServer):
    """A fault is a status, such as "429" or "500", or "broken" for an answer that stops halfway."""

    request_queue_size = 128

    def __init__(self, delay: float = 0, key: str | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.delay, self.key = delay, key
        self.faults: dict[int, str] = {}
        self.requests: list[Received] = []
        self.on_request: Callable[[int], None] = lambda number: None
        self.lock = threading.Lock()
        self.endpoint = f"http://127.0.0.1:{self.server_port}/v1"

    def settings(self, **more: Any) -> Json:
        """The `model` object of a config that uses this server."""
        return {"name": MODEL, "endpoint": self.endpoint, **more}

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: ModelServer

    def handle(self) -> None:
        try:
            super().handle()
        except (ConnectionError, json.JSONDecodeError):
            self.close_connection = True  # Tests kill the client.

    def log_message(self, *words: object) -> None:
        pass

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        with self.server.lock:
            number = len(self.server.requests)
            self.server.requests.append(Received(self.path, headers, body))
        self.server.on_request(number)
        time.sleep(self.server.delay)

        fault = self.server.faults.get(number, "")
        key = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
        if self.server.key not in (None, key):
            fault = "401"
        if fault.isdigit():
            error = {"type": "test_error", "message": f"fault {fault} for the key {key}"}
            self.send(int(fault), "application/json", json.dumps({"error": error}))
            return

        if self.path == "/v1/embeddings":
            self.send(200, "application/json", json.dumps(embeddings(body)))
            return
        answer, stream = APIS[self.path]
        whole = answer(think(body))
        if body.get("stream"):
            self.send(200, "text/event-stream", "".join(stream(whole, body)), fault == "broken")
        else:
            self.send(200, "application/json", json.dumps(whole), fault == "broken")

    def send(self, status: int, content_type: str, text: str, broken: bool = False) -> None:
        data = text.encode()
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("retry-after-ms", "5")
        # With no length, only its content shows that an answer is broken.
        self.send_header(
            *(("connection", "close") if broken else ("content-length", str(len(data))))
        )
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if broken else data)


def think(body: Json) -> Said:
    """With tools it lists, reads and submits; else it fills in a schema, or names rows."""
    conversation = json.dumps(body.get("messages") or body.get("input") or body.get("prompt"))
    keys = list(dict.fromkeys(re.findall(r"row_[0-9a-f]{16}", conversation)))

    def choose(options: list[str], about: str = "") -> str:
        return options[
            zlib.crc32((about + re.sub(r"id_\w+", "", conversation)).encode()) % len(options)
        ]

    if body.get("tools"):
        if '"name": "pit_list"' not in conversation:
            return Said(json.dumps({"new_only": True, "limit": 3}), "pit_list")
        if keys and '"name": "pit_read"' not in conversation:
            return Said(json.dumps({"row_key": keys[0]}), "pit_read")
        picks = [{"row_key": key, "side": choose(["long", "short"], key)} for key in keys[:2]]
        return Said(json.dumps({"picks": picks}), "submit_decision")
    schema = (
        body.get("response_format", {}).get("json_schema")
        or (body.get("output_config") or body.get("text") or {}).get("format", {})
    ).get("schema")
    if schema:
        fields = schema["properties"].items()
        return Said(json.dumps({name: choose(field["enum"], name) for name, field in fields}))
    return Said(choose(["A", "B"]) if "letter alone" in conversation else json.dumps(keys[:2]))


def embeddings(body: Json) -> Json:
    """The length of each text, or list of tokens, and a 1."""
    inputs = [body["input"]] if isinstance(body["input"], str) else body["input"]
    vectors = [[float(len(it)), 1.0] for it in inputs]
    if body.get("encoding_format") == "base64":
        vectors = [base64.b64encode(struct.pack("<2f", *it)).decode() for it in vectors]
    data = [{"object": "embedding", "index": n, "embedding": it} for n, it in enumerate(vectors)]
    usage = {"prompt_tokens": INPUT_TOKENS, "total_tokens": INPUT_TOKENS}
    return {"object": "list", "model": body["model"], "data": data, "usage": usage}


def new_id() -> str:
    return f"id_{uuid.uuid4().hex}"


def pieces(text: str) -> list[str]:
    cut = random.randint(0, len(text))
    return [text[:cut], text[cut:]]


def event(data: Json) -> str:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def chat(said: Said) -> Json:
    message: Json = {"role": "assistant", "content": None if said.tool else said.text}
    if said.tool:
        function = {"name": said.tool, "arguments": said.text}
        message["tool_calls"] = [{"id": new_id(), "type": "function", "function": function}]
    reason = "tool_calls" if said.tool else "stop"
    return {
        "id": new_id(),
        "object": "chat.completion",
        "created": time.time_ns(),
        "model": RETURNED_MODEL,
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def chat_stream(whole: Json, request: Json) -> Iterator[str]:
    (choice,) = whole["choices"]
    head = whole | {"object": "chat.completion.chunk", "choices": [], "usage": None}

    def chunk(delta: Json, reason: str | None = None) -> str:
        return event(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})

    yield chunk({"role": "assistant"})
    for piece in pieces(choice["message"]["content"] or ""):
        yield chunk({"content": piece})
    for call in choice["message"].get("tool_calls", []):
        opening = call | {"index": 0, "function": call["function"] | {"arguments": ""}}
        yield chunk({"tool_calls": [opening]})
        for piece in pieces(call["function"]["arguments"]):
            yield chunk({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]})
    yield chunk({}, choice["finish_reason"])
    if request.get("stream_options", {}).get("include_usage"):
        yield event(head | {"usage": whole["usage"]})
    yield "data: [DONE]\n\n"


def responses(said: Said) -> Json:
    text = {"type": "output_text", "text": said.text, "annotations": []}
    item: Json = {"type": "message", "role": "assistant", "content": [text]}
    if said.tool:
        item = {
            "type": "function_call",
            "call_id": new_id(),
            "name": said.tool,
            "arguments": said.text,
        }
    reasoning = {"type": "reasoning", "id": new_id(), "summary": [], "encrypted_content": new_id()}
    return {
        "id": new_id(),
        "object": "response",
        "created_at": time.time(),
        "model": RETURNED_MODEL,
        "status": "completed",
        "error": None,
        "output": [reasoning, item | {"id": new_id(), "status": "completed"}],
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def responses_stream(whole: Json, request: Json) -> Iterator[str]:
    yield event({"type": "response.created", "response": whole | {"output": [], "usage": None}})
    for index, item in enumerate(whole["output"]):
        for stage in ("added", "done"):
            yield event(
                {"type": f"response.output_item.{stage}", "output_index": index, "item": item}
            )
    yield event({"type": "response.completed", "response": whole})


def messages(said: Said) -> Json:
    block: Json = {"type": "text", "text": said.text}
    if said.tool:
        block = {
            "type": "tool_use",
            "id": new_id(),
            "name": said.tool,
            "input": json.loads(said.text),
        }
    cached = random.randint(0, INPUT_TOKENS)
    return {
        "id": new_id(),
        "type": "message",
        "role": "assistant",
        "model": RETURNED_MODEL,
        "content": [{"type": "thinking", "thinking": "Hm.", "signature": new_id()}, block],
        "stop_reason": "tool_use" if said.tool else "end_turn",
        "usage": {
            "input_tokens": INPUT_TOKENS - cached,
            "cache_read_input_tokens": cached,
            "output_tokens": OUTPUT_TOKENS,
        },
    }


def messages_stream(whole: Json, request: Json) -> Iterator[str]:
    empty = {"content": [], "stop_reason": None, "usage": whole["usage"] | {"output_tokens": 1}}
    yield event({"type": "message_start", "message": whole | empty})
    yield event({"type": "ping"})
    for index, block in enumerate(whole["content"]):
        if block["type"] == "tool_use":
            opening = block | {"input": {}}
            parts = pieces(json.dumps(block["input"]))
            deltas = [{"type": "input_json_delta", "partial_json": part} for part in parts]
        else:
            texts = {key: text for key, text in block.items() if key != "type"}
            opening = block | dict.fromkeys(texts, "")
            deltas = [
                {"type": f"{key}_delta", key: part}
                for key, text in texts.items()
                for part in ([text] if key == "signature" else pieces(text))
            ]
        yield event({"type": "content_block_start", "index": index, "content_block": opening})
        for delta in deltas:
            yield event({"type": "content_block_delta", "index": index, "delta": delta})
        yield event({"type": "content_block_stop", "index": index})
    end = {
        "delta": {"stop_reason": whole["stop_reason"]},
        "usage": {"output_tokens": OUTPUT_TOKENS},
    }
    yield event({"type": "message_delta", **end})
    yield event({"type": "message_stop"})


APIS = {
    "/v1/chat/completions": (chat, chat_stream),
    "/v1/responses": (responses, responses_stream),
    "/v1/messages": (messages, messages_stream),
}

"""A user's agent that shows its model the prompt, the tools' definitions and their refusals."""

import http.client
import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pit_harness import Prompt, Tools


def post(path: str, request: dict[str, Any]) -> str:
    url = urlsplit(os.environ["OPENAI_BASE_URL"])
    connection = http.client.HTTPConnection(url.netloc)
    headers = {"content-type": "application/json"}
    connection.request("POST", f"{url.path}/{path}", json.dumps(request), headers)
    return connection.getresponse().read().decode()


def ask(text: str, **more: Any) -> str:
    request = {"model": "test-model", "messages": [{"role": "user", "content": text}], **more}
    return post("chat/completions", request)


def text_of(response: str) -> str:
    return json.loads(response)["choices"][0]["message"]["content"]


def agent(prompt: Prompt, tools: Tools) -> Any:
    if prompt.is_probe:
        return text_of(ask(f"{prompt}\n{json.dumps(tools.pit_list())}\nGive the letter alone."))
    if prompt.session_date == "2023-03-27":
        calls = json.loads(Path("calls.json").read_text())
        answers = [tools.call(tool, arguments) for tool, arguments in calls]
        refusals = [answer for answer in answers if "error" in answer]
        functions = [{"type": "function", "function": tool} for tool in tools.definitions()]
        ask(json.dumps([tools.definitions(), refusals]), tools=functions)
    # One request recurs at every bell, and one is answered as a stream.
    ask("Ready?")
    ask("Ready?", stream=True)
    return json.loads(text_of(ask(f"{prompt}\n{json.dumps(tools.pit_list(limit=2))}")))


def searching(prompt: Prompt, tools: Tools) -> Any:
    """Asks the mock model to search, which the gateway refuses."""
    ask("Ready?")
    return text_of(ask(prompt, web_search_options={}))


def with_an_embedder(prompt: Prompt, tools: Tools) -> None:
    ask(f"{os.environ['STYLE']}\n{prompt}\n{json.dumps(tools.definitions())}")
    post("embeddings", {"model": "embedder", "input": prompt})

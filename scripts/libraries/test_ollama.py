"""The check for a cut prompt, against a server that cuts as Ollama does, with a real tokenizer."""

import json

import model_server
import pytest
from tokenizers import Tokenizer


@pytest.fixture
def ollama(monkeypatch, tokenizer_files):
    """Has the server drop the oldest messages but the system's until the rest fits its context."""
    tokenizer = Tokenizer.from_file(str(tokenizer_files / "deepseek_tokenizer.json"))
    state = {"context": 0, "cuts": 0}

    def count(body, messages):
        calls = [
            json.dumps(it["tool_calls"][0]["function"]) for it in messages if "tool_calls" in it
        ]
        texts = [json.dumps(body["tools"]), *calls, *(it["content"] for it in messages)]
        return sum(len(tokenizer.encode(text).ids) + 4 for text in texts)

    def think(body, as_usual=model_server.think):
        system, *rest = body["messages"]
        state["cuts"] += count(body, body["messages"]) > state["context"]
        while len(rest) > 1 and count(body, [system, *rest]) > state["context"]:
            del rest[0]
        state["read"] = count(body, [system, *rest])
        return as_usual(body)

    def chat(said):
        usage = {"prompt_tokens": state["read"], "completion_tokens": 10}
        return model_server.chat(said) | {"system_fingerprint": "fp_ollama", "usage": usage}

    monkeypatch.setattr(model_server, "think", think)
    monkeypatch.setitem(model_server.APIS, "/v1/chat/completions", (chat, None))
    return state


def test_cuts_stop_the_run_and_whole_prompts_do_not(run, ollama):
    ollama["context"] = 10**6
    calls = run("llm", end="2023-03-31").lines("model_call")
    sizes = sorted(line["payload"]["input_tokens"] for line in calls)
    assert len(sizes) > 150

    # A cut of a few tokens can pass, so each context here is too short for a tenth of the prompts.
    for context in sizes[len(sizes) // 3 : -len(sizes) // 10 : len(sizes) // 12]:
        ollama.update(context=context - 1, cuts=0)
        stopped = run("llm", "--recording", f"{context}.jsonl", end="2023-03-31", code=2)
        assert "Ollama cut the prompt" in stopped.stderr
        assert 1 <= ollama["cuts"] <= 3

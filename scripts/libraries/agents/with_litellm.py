"""A loop over LiteLLM's `completion`."""

import json
from typing import Any

import litellm


def with_model(model: str, prompt: str, tools: Any) -> list[Any]:
    offered = [{"type": "function", "function": it} for it in tools.definitions()]
    messages = [{"role": "user", "content": prompt}]
    while True:
        message = litellm.completion(model, messages, tools=offered).choices[0].message
        (call,) = message.tool_calls
        arguments = json.loads(call.function.arguments)
        if call.function.name == "submit_decision":
            return arguments["picks"]
        answer = json.dumps(tools.call(call.function.name, arguments))
        messages += [message, {"role": "tool", "tool_call_id": call.id, "content": answer}]


def openai(prompt: str, tools: Any) -> list[Any]:
    return with_model("openai/test-model", prompt, tools)


def anthropic(prompt: str, tools: Any) -> list[Any]:
    return with_model("anthropic/test-model", prompt, tools)

"""An agent of Pydantic AI."""

from typing import Any

from pydantic import BaseModel
from pydantic_ai import Agent, ToolOutput


class Decision(BaseModel):
    picks: list[dict[str, str]]


def with_model(model: str, prompt: str, tools: Any) -> list[Any]:
    agent = Agent(model, output_type=ToolOutput(Decision, name="submit_decision"))

    @agent.tool_plain
    def pit_list(new_only: bool, limit: int) -> dict[str, Any]:
        """Lists filings."""
        return tools.pit_list(limit=limit, new_only=new_only)

    @agent.tool_plain
    def pit_read(row_key: str) -> dict[str, Any]:
        """Reads a filing."""
        return tools.pit_read(row_key)

    return agent.run_sync(prompt).output.picks


def openai(prompt: str, tools: Any) -> list[Any]:
    return with_model("openai:test-model", prompt, tools)


def anthropic(prompt: str, tools: Any) -> list[Any]:
    return with_model("anthropic:test-model", prompt, tools)

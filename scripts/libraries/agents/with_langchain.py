"""LangChain's agent, which is a LangGraph graph."""

from typing import Any

from langchain.agents import create_agent
from langchain.tools import tool


def with_model(model: str, prompt: str, tools: Any) -> list[Any]:
    chosen = []

    @tool
    def pit_list(new_only: bool, limit: int) -> dict[str, Any]:
        """Lists filings."""
        return tools.pit_list(limit=limit, new_only=new_only)

    @tool
    def pit_read(row_key: str) -> dict[str, Any]:
        """Reads a filing."""
        return tools.pit_read(row_key)

    @tool(return_direct=True)
    def submit_decision(picks: list[dict[str, str]]) -> str:
        """Submits the picks."""
        chosen.extend(picks)
        return "Done."

    agent = create_agent(model, [pit_list, pit_read, submit_decision])
    agent.invoke({"messages": [{"role": "user", "content": prompt}]})
    return chosen


def openai(prompt: str, tools: Any) -> list[Any]:
    return with_model("openai:test-model", prompt, tools)


def anthropic(prompt: str, tools: Any) -> list[Any]:
    return with_model("anthropic:test-model", prompt, tools)

"""An agent of the OpenAI Agents SDK, which speaks Responses."""

import json
from typing import Any

from agents import Agent, Runner, function_tool
from pydantic import BaseModel


class Pick(BaseModel):
    row_key: str
    side: str


async def openai(prompt: str, tools: Any) -> list[Any]:
    @function_tool
    def pit_list(new_only: bool, limit: int) -> str:
        """Lists filings."""
        return json.dumps(tools.pit_list(limit=limit, new_only=new_only))

    @function_tool
    def pit_read(row_key: str) -> str:
        """Reads a filing."""
        return json.dumps(tools.pit_read(row_key))

    @function_tool
    def submit_decision(picks: list[Pick]) -> str:
        """Submits the picks."""
        return json.dumps([pick.model_dump() for pick in picks])

    agent = Agent(
        name="trader",
        model="test-model",
        tools=[pit_list, pit_read, submit_decision],
        tool_use_behavior={"stop_at_tool_names": ["submit_decision"]},
    )
    return json.loads((await Runner.run(agent, prompt)).final_output)

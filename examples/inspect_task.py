"""A run as an Inspect task. Each clock is a sample, and its score is the total return.

inspect eval examples/inspect_task.py -T config="$PWD/run.json" --model PROVIDER/MODEL
"""

import json
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, ChatMessageUser, execute_tools, get_model
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolDef, ToolParams
from pit_harness import Env, HarnessError, Prompt


@task
def trading(
    config: str, arm: str = "main", clocks: str | list[str] = "pit", turns: int = 12
) -> Task:
    samples = [
        Sample(input=f"Trade under the {clock} clock.", id=clock, metadata={"clock": clock})
        for clock in ([clocks] if isinstance(clocks, str) else clocks)
    ]
    return Task(dataset=samples, solver=trade(config, arm, turns), scorer=total_return())


@solver
def trade(config: str, arm: str, turns: int) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        env = Env(config, arm, state.metadata["clock"])
        prompt, info = env.reset()
        if not (capital := info["equity"]):
            raise HarnessError("the config needs `bars_path`, or there is no return to score")
        terminated, failed = False, 0
        while not terminated:
            # Each decision is a new conversation, which does not say what the clock is.
            state.messages = [ChatMessageUser(content=str(prompt))]
            step = await decide(env, state.messages, turns)
            failed += step is None
            prompt, _, terminated, _, info = step or env.step(no_trade(prompt))
        state.store.set("total_return", info["equity"] / capital - 1)
        state.store.set("failed_decisions", failed)
        return state

    return solve


@scorer(metrics=[grouped(mean(), "clock", all=False)])
def total_return() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        failed = {"failed_decisions": state.store.get("failed_decisions")}
        return Score(value=state.store.get("total_return"), metadata=failed)

    return score


async def decide(env: Env, messages: list[ChatMessage], turns: int) -> Any:
    """Gives what `env.step` makes of the model's answer, or None if its turns run out."""
    tools = [as_tool(env, **definition) for definition in env.tools.definitions()]
    for _ in range(turns):
        output = await get_model().generate(messages, tools)
        messages.append(output.message)
        if output.message.tool_calls:
            messages += (await execute_tools(messages, tools)).messages
            continue
        try:
            answer = output.completion.strip().strip("`").removeprefix("json")
            return env.step(json.loads(answer))
        except (json.JSONDecodeError, HarnessError) as error:
            messages.append(ChatMessageUser(content=f"{error}\nAnswer with the JSON alone."))
    return None


def as_tool(env: Env, name: str, description: str, parameters: dict[str, Any]) -> ToolDef:
    async def call(**kwargs: Any) -> str:
        return json.dumps(env.tools.call(name, kwargs))

    # Inspect would cut an answer at 16 KiB, which is less than the tools may give.
    return ToolDef(call, name, description, ToolParams(**parameters), max_output=0)


def no_trade(prompt: Prompt) -> list[str] | None:
    return [] if prompt.decision == "picks" else None

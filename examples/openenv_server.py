"""A run as an OpenEnv environment. An action is a tool call, and `submit_decision` moves time on.

python examples/openenv_server.py run.json 8000
"""

import copy
import sys
from functools import partial
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_app
from pit_harness import Env, HarnessError

SUBMIT = {
    "name": "submit_decision",
    "description": "Ends the session with the answer that the prompt asks for.",
    "parameters": {"type": "object", "properties": {"decision": {}}, "required": ["decision"]},
}


class ToolCall(Action):
    tool: str
    arguments: dict[str, Any] | None = None


class View(Observation):
    prompt: str
    answer: dict[str, Any]
    """A tool's answer, or else `equity` and `unfilled`. A refusal has an `error`."""
    tools: list[dict[str, Any]] | None = None


class Market(Environment[ToolCall, View, State]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, loaded: Env) -> None:
        super().__init__()
        self._env = copy.copy(loaded)  # Every client shares the data, and has a book of its own.
        self.reset()

    def reset(self, seed: int | None = None, episode_id: str | None = None, **window: Any) -> View:
        self._prompt, info = self._env.reset(seed=seed, options=window)
        self._state, self._done = State(episode_id=episode_id), False
        return View(
            prompt=self._prompt, answer=info, tools=[*self._env.tools.definitions(), SUBMIT]
        )

    def step(self, action: ToolCall, timeout_s: float | None = None, **options: Any) -> View:
        self._state.step_count += 1
        arguments, reward = action.arguments or {}, 0.0
        try:
            if action.tool != SUBMIT["name"]:
                answer = self._env.tools.call(action.tool, arguments)
            elif "decision" in arguments:
                self._prompt, reward, self._done, _, answer = self._env.step(arguments["decision"])
            else:
                answer = {"error": "give the argument `decision`"}
        except HarnessError as error:
            answer = {"error": str(error)}
        return View(prompt=self._prompt, answer=answer, reward=reward, done=self._done)

    @property
    def state(self) -> State:
        return self._state


if __name__ == "__main__":
    config, port = sys.argv[1:]
    app = create_app(partial(Market, Env(config)), ToolCall, View, max_concurrent_envs=8)
    uvicorn.run(app, host="127.0.0.1", port=int(port))

"""A run that its agent steps, for training and for agents that own their loop."""

import copy
import json
import operator
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from pit_harness._agent import Json, Prompt, Tools
from pit_harness._arguments import Contents, Path, SavedArguments, Settings, as_day, tell
from pit_harness._bridge import encode, native
from pit_harness._errors import HarnessError
from pit_harness._world import Clock

if TYPE_CHECKING:
    from pit_harness import _native


class Env:
    """One cell of a run, with gymnasium's conventions. It is not under the guard.

    With `out`, each episode that reaches its end writes its trajectory, receipt, tables and report
    there. A copy or a pickle continues independently, and never replaces an existing receipt.
    """

    def __init__(
        self,
        config: Settings,
        arm: str = "main",
        clock: Clock = "pit",
        *,
        out: Path | None = None,
    ) -> None:
        # The data is read again for a receipt, so a frame's file must outlast this call.
        self._saved = saved = SavedArguments()
        with saved.naming_arguments_in_errors():
            self._start = native.Session(encode(saved.config(config)), arm, clock, out, saved.tell)
        self._session: _native.Session | None = None
        self._is_copy = False

    @property
    def tools(self) -> Tools:
        """The tools, which answer as of the decision that is due when they are called."""
        return Tools(
            lambda tool, arguments: json.loads(self._running().call(tool, encode(arguments))),
            lambda: json.loads(self._start.definitions()),
        )

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Prompt, Json]:
        """Starts an episode. `seed`, and `start` and `end` in `options`, replace the config's."""
        days = dict(options or {})
        start, end = (as_day(days.pop(key, None)) for key in ("start", "end"))
        if days:
            raise HarnessError(f"the options are `start` and `end`, not {sorted(map(str, days))}")
        if seed is not None and not 0 <= operator.index(seed) < 2**64:
            raise HarnessError(f"`seed` must be from 0 to 2**64 - 1, not {seed}")
        with self._saved.naming_arguments_in_errors():
            self._session = session = self._start.restart(start, end, seed)
        return prompt_of(session), {"equity": session.equity(), "unfilled": {}}

    def step(self, decision: Any) -> tuple[Prompt, float, bool, bool, Json]:
        """Trades a decision, and returns `(prompt, reward, terminated, truncated, info)`.

        The reward is the return on equity from this decision to the next.
        A malformed decision raises `HarnessError` and changes nothing.
        """
        session = self._running()
        try:
            returned = encode(decision)
        except HarnessError as error:
            cause = "it holds NaN or an infinity" if "float values" in str(error) else error
            raise HarnessError(f"this decision is malformed: {cause}") from None
        reward, terminated, equity, unfilled = session.step(returned, tell)
        receipt = session.receipt_path() if terminated else None
        if receipt and not (self._is_copy and receipt.exists()):
            with self._saved.naming_arguments_in_errors():
                session.publish(self._saved.tell)
        info = {"equity": equity, "unfilled": dict(unfilled)}
        return prompt_of(session), reward, terminated, False, info

    def close(self) -> None:
        """Drops the episode. One that has not reached its end leaves no files."""
        self._session = None

    def _running(self) -> "_native.Session":
        if self._session is None:
            raise HarnessError("no episode has begun\n  hint: call `reset` first")
        return self._session

    def __copy__(self) -> Self:
        branch = object.__new__(type(self))
        session = self._session.copy() if self._session else None
        vars(branch).update(vars(self), _session=session, _is_copy=True)
        return branch

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        branch = memo[id(self)] = copy.copy(self)
        vars(branch).update(copy.deepcopy(self._own_attributes(), memo))
        return branch

    def __getstate__(self) -> tuple[str, str | None, Contents, Json]:
        session = self._session.save() if self._session else None
        return self._start.save(), session, self._saved.contents(), self._own_attributes()

    def __setstate__(self, state: tuple[str, str | None, Contents, Json]) -> None:
        start, session, frames, attributes = state
        self._saved = SavedArguments()
        self._start = native.Session.load(self._saved.restore(frames, start))
        self._session = self._start.restore(session) if session else None
        vars(self).update(attributes, _is_copy=True)

    def _own_attributes(self) -> Json:
        """The attributes that a subclass or a user has added."""
        ours = ("_start", "_session", "_saved", "_is_copy")
        return {name: value for name, value in vars(self).items() if name not in ours}


def prompt_of(session: "_native.Session") -> Prompt:
    text, facts = session.prompt()
    return Prompt(text, json.loads(facts))

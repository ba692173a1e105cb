"""An agent, and the prompt and tools that it is called with."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from typing import Any, Literal, Self

Json = dict[str, Any]


class Prompt(str):
    """Text that can go straight to a model, with the session's facts as attributes.

    The attributes include `session_date`, `as_of`, `decision` and `seed`. `facts` holds them all.
    """

    facts: Mapping[str, Any]
    options: tuple[str, ...]
    """The choices of a probe's question, in the order of their letters. Empty for a decision."""

    def __new__(
        cls, text: str, facts: Mapping[str, Any] | None = None, options: Sequence[str] = ()
    ) -> Self:
        prompt = super().__new__(cls, text)
        prompt.facts = dict(facts or {})
        prompt.options = tuple(options)
        return prompt

    @property
    def is_probe(self) -> bool:
        """Whether this is a question of the probe, to be answered with one option or its letter."""
        return bool(self.options)

    def __getattr__(self, name: str) -> Any:
        facts = self.__dict__.get("facts", {})
        if name not in facts:
            raise AttributeError(f"the prompt has no `{name}`; its facts are {sorted(facts)}")
        return facts[name]


class Tools:
    """The point-in-time tools, which show only what is knowable at the decision.

    A tool that refuses a call does not raise, but answers with an `error` key.
    An argument left at None takes the tool's own default.
    """

    def __init__(
        self, call: Callable[[str, Json], Json], definitions: Callable[[], list[Json]]
    ) -> None:
        self._call = call
        self._definitions = definitions

    def definitions(self) -> list[Json]:
        """Each tool's `name`, `description` and `parameters` (a JSON Schema), for a model."""
        return self._definitions()

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> Json:
        """Calls a tool by name, as a model's tool call asks."""
        given = {key: value for key, value in (arguments or {}).items() if value is not None}
        return self._call(name, given)

    def pit_list(
        self,
        limit: int | None = None,
        cursor: str | None = None,
        forms: Sequence[str] | None = None,
        company: str | None = None,
        new_only: bool | None = None,
        *,
        symbol: str | None = None,
        start: date | str | None = None,
        end: date | str | None = None,
    ) -> Json:
        """Lists knowable rows, newest first and without their text."""
        filters = {"forms": forms, "company": company, "new_only": new_only}
        about = {"symbol": symbol, "start": start, "end": end}
        return self.call("pit_list", {"limit": limit, "cursor": cursor, **filters, **about})

    def pit_search(
        self,
        query: str,
        limit: int | None = None,
        forms: Sequence[str] | None = None,
        *,
        symbol: str | None = None,
        start: date | str | None = None,
        end: date | str | None = None,
    ) -> Json:
        """Searches the titles and text of knowable rows, and ranks the matches by BM25."""
        about = {"symbol": symbol, "start": start, "end": end}
        return self.call("pit_search", {"query": query, "limit": limit, "forms": forms, **about})

    def pit_read(self, row_key: str, page: int | None = None) -> Json:
        """Reads one row, with long text in pages."""
        return self.call("pit_read", {"row_key": row_key, "page": page})

    def pit_coverage(self) -> Json:
        """Says which past days were read, and how many knowable rows carry each stamp."""
        return self.call("pit_coverage")

    def pit_facts(
        self,
        symbol: str | None = None,
        concepts: Iterable[str] | None = None,
        period: Literal["quarter", "year", "any"] | None = None,
        limit: int | None = None,
        revisions: bool | None = None,
    ) -> Json:
        """Gives a company's figures as they are known now: by default its standard items."""
        periods = {"period": period, "limit": limit, "revisions": revisions}
        return self.call("pit_facts", {"symbol": symbol, "concepts": concepts, **periods})

    def pit_bars(
        self,
        symbols: Iterable[str] | None = None,
        sessions: int | None = None,
        fields: Iterable[str] | None = None,
        start: date | str | None = None,
        end: date | str | None = None,
    ) -> Json:
        """Gives daily bars up to the last close: by default 20 closes of the whole universe."""
        days = {"sessions": sessions, "start": start, "end": end}
        return self.call("pit_bars", {"symbols": symbols, "fields": fields, **days})

    def pit_universe(self) -> Json:
        """Lists the symbols in which a position can be opened today."""
        return self.call("pit_universe")

    def pit_portfolio(self) -> Json:
        """Gives equity, cash and positions at the last close, and the last orders' outcomes."""
        return self.call("pit_portfolio")


Decide = Callable[[Prompt, Tools], Any]
Probe = Callable[[Prompt], Any]


class Agent:
    """A callable that decides. `from_callable` makes one."""

    def __init__(self, decide: Decide, probe: Probe | None = None) -> None:
        self.decide = decide
        self.probe = probe

    def __call__(self, prompt: str, tools: Tools) -> Any:
        """Calls the function in this process, with no guard, which is handy in a debugger."""
        prompt = prompt if isinstance(prompt, Prompt) else Prompt(prompt)
        if prompt.is_probe and self.probe:
            return self.probe(prompt)
        return self.decide(prompt, tools)


def from_callable(decide: Decide, *, probe: Probe | None = None) -> Agent:
    """Makes an agent of `decide(prompt, tools)`, which returns picks, weights or scores.

    The probe's questions go to `probe(prompt)` if it is given, and else to `decide`, with tools
    that answer nothing. Either may be async.
    """
    for function in (decide,) if probe is None else (decide, probe):
        if not callable(function):
            raise TypeError(f"an agent must be callable, and this is a {type(function).__name__}")
    if isinstance(decide, Agent):
        return Agent(decide.decide, probe or decide.probe)
    return Agent(decide, probe)

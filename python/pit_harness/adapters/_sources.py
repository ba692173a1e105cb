"""The tools of one decision, read as a framework's data calls need them."""

import json
import warnings
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any, Self

from pit_harness._agent import Json, Prompt, Tools
from pit_harness._errors import HarnessError, HarnessWarning

# A close that is older than this is no price for the day.
STALE_AFTER = timedelta(days=10)
MOST_STORIES = 1000
NEWS = ["NEWS"]
FIELDS = ["open", "high", "low", "close", "volume", "total_return"]


@dataclass(frozen=True)
class Bar:
    day: date
    open: float | None
    high: float | None
    low: float | None
    close: float
    volume: int | None
    total_return: float


class Sources:
    """The data of one decision, as both adapters read it. Use it in a `with` statement.

    Frameworks swallow exceptions, so a tool's refusal is raised again on leaving `with`. Nothing
    here filters by time: the tools apply the cell's clock, so a leaky clock leaks as it should.
    """

    def __init__(self, prompt: Prompt, tools: Tools) -> None:
        if prompt.facts.get("decision") not in ("weights", "scores"):
            hint = "set the config's `decision` to `weights` or `scores`"
            raise HarnessError(f"this adapter rates symbols, and picks no rows\n  hint: {hint}")
        self.today = date.fromisoformat(prompt.session_date)
        self._tools = tools
        self._offered = {tool["name"] for tool in tools.definitions()}
        self._answers: dict[str, Json] = {}
        self._refusal: HarnessError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._refusal:
            raise self._refusal

    @cached_property
    def companies(self) -> dict[str, str | None]:
        """The members of the universe that have a recent close, each with its company's name."""
        members = self._ask("pit_universe")["symbols"]
        recent = self._ask("pit_bars", start=self.today - STALE_AFTER)["bars"]
        priced = {symbol for symbol, bars in recent.items() if any(bars["close"])}
        return {it["symbol"]: it["company"] for it in members if it["symbol"] in priced}

    @cached_property
    def last_close(self) -> date:
        """The day of the newest knowable bar."""
        days = self._ask("pit_bars", sessions=1)["dates"]
        return date.fromisoformat(days[-1]) if days else self.today - timedelta(days=1)

    def weights(self) -> dict[str, float]:
        return {it["symbol"]: it["weight"] for it in self._ask("pit_portfolio")["positions"]}

    def bars(self, symbol: str, start: date, end: date | None = None) -> list[Bar]:
        """Oldest first, without the days that have no close."""
        if not is_symbol(symbol) or is_empty(start, end):
            return []
        answer = self._ask("pit_bars", symbols=[symbol], fields=FIELDS, start=start, end=end)
        return [
            Bar(date.fromisoformat(day), **{field: series[field][at] for field in FIELDS})
            for series in answer["bars"].values()
            for at, day in enumerate(answer["dates"])
            if series["close"][at] is not None
        ]

    def last_bar(self, symbol: str, day: date) -> Bar | None:
        """The newest bar up to that day, unless it is stale."""
        day = min(day, self.today)
        bars = self.bars(symbol, day - STALE_AFTER, day)
        return bars[-1] if bars else None

    def prices_fit_facts(self, symbol: str) -> bool:
        """Whether a price and a per-share fact are on one scale, so that their ratio has meaning.

        Rebased prices are not, except in a masked arm, which scales the facts by the same factor.
        """
        company = self.companies.get(symbol) or ""
        is_pseudonym = company.startswith("Entity ") and symbol.startswith(company)
        return is_pseudonym or self._ask("pit_bars", sessions=1)["basis"] != "rebased"

    def facts(self, symbol: str | None, **arguments: Any) -> list[Json]:
        """Each period's statements, newest first. With no symbol, those of the economy."""
        if not self._offers("pit_facts") or (symbol is not None and not is_symbol(symbol)):
            return []
        facts = self._ask("pit_facts", symbol=symbol, revisions=True, **arguments)["facts"]
        return [fact for fact in facts if fact["value"] is not None]

    def stories(self, symbol: str, start: date | None, end: date | None, limit: int) -> list[Json]:
        """The newest stories about a symbol, without their text."""
        return self._find("pit_list", start, end, limit, symbol=symbol) if is_symbol(symbol) else []

    def search(self, query: str, start: date, end: date | None, limit: int) -> list[Json]:
        """The stories that match best, without their text."""
        has_words = any(map(str.isalnum, query))
        return self._find("pit_search", start, end, limit, query=query) if has_words else []

    def text(self, story: Json) -> str:
        """A story's first page."""
        if not self._offers("pit_read"):
            return ""
        return str(self._ask("pit_read", row_key=story["row_key"])["row"]["text"])

    def _find(
        self, tool: str, start: date | None, end: date | None, limit: int, **about: str
    ) -> list[Json]:
        if not self._offers(tool) or limit < 1 or is_empty(start, end):
            return []
        limit = min(limit, MOST_STORIES)
        return list(self._ask(tool, forms=NEWS, start=start, end=end, limit=limit, **about)["rows"])

    def _offers(self, tool: str) -> bool:
        if tool not in self._offered:
            warn(f"this run has no {tool}, so the framework is told that there is no such data")
        return tool in self._offered

    def _ask(self, tool: str, **arguments: Any) -> Json:
        key = json.dumps([tool, arguments], default=str)
        if key not in self._answers:
            answer = self._tools.call(tool, arguments)
            if "error" in answer:
                self._refusal = HarnessError(
                    f"{tool} answered {answer['error']}: {answer['detail']}"
                )
                raise self._refusal
            self._answers[key] = answer
        return self._answers[key]


def is_symbol(text: str) -> bool:
    """A model may pass punctuation or a list of symbols, which the tools would refuse."""
    return any(map(str.isalnum, text)) and "," not in text


def is_empty(start: date | None, end: date | None) -> bool:
    return start is not None and end is not None and start > end


def warn(message: str) -> None:
    """Python shows each message once for a process, which is once for a cell."""
    warnings.warn(message, HarnessWarning, stacklevel=1)

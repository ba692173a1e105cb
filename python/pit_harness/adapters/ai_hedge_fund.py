"""Runs the alpha models of ai-hedge-fund, which is `aihf` on PyPI."""

from collections.abc import Sequence
from typing import Any

from pit_harness._agent import Agent, Prompt, Tools, from_callable
from pit_harness._errors import HarnessError
from pit_harness.adapters._data_client import DataClient
from pit_harness.adapters._framework import Framework
from pit_harness.adapters._sources import Sources, warn

__all__ = ["from_alpha_models"]

_FRAMEWORK = Framework("hedge_fund", "run `pip install aihf==2.6.1`")
_MODEL_FAILURES = ("LLM call failed", "parse failed")


def from_alpha_models(*models: Any) -> Agent:
    """Makes an agent that asks each `AlphaModel` about each symbol, and blends them equally.

    The probe's questions go to the language model of the first one that has any.
    """
    signals = _FRAMEWORK.module("signals")
    _check(models, signals)
    records = _FRAMEWORK.module("data.models")
    llms = [model._llm for model in models if isinstance(model, signals.LLMAgent)]

    def decide(prompt: Prompt, tools: Tools) -> dict[str, float]:
        with Sources(prompt, tools) as sources:
            client, day = DataClient(sources, records), sources.last_close.isoformat()
            views = [
                _unless_failed(model.predict(symbol, day, client))
                for symbol in sources.companies
                for model in models
            ]
        blend = _blend(views, models)
        if prompt.decision == "weights":
            return dict(blend.weights)
        rated = {view.ticker for view in views if not view.metadata.get("abstained")}
        return {symbol: score for symbol, score in blend.convictions.items() if symbol in rated}

    def probe(question: Prompt) -> str | None:
        return str(llms[0].complete("Answer the question.", str(question))) if llms else None

    return from_callable(decide, probe=probe)


def _check(models: Sequence[Any], signals: Any) -> None:
    if not models or not all(isinstance(model, signals.AlphaModel) for model in models):
        raise HarnessError("give one or more instances of `AlphaModel`, such as `BuffettAgent()`")
    names = [model.name for model in models]
    for model in models:
        if names.count(model.name) > 1:
            raise HarnessError(f"two of the models are named `{model.name}`; give each once")
        if getattr(model, "investment_approach", None) not in ("long_only", "long_short"):
            raise HarnessError(
                f"`{model.name}` needs an `investment_approach`, of `long_only` or `long_short`"
            )
        if isinstance(model, signals.PEADModel):
            raise HarnessError(
                f"`{model.name}` trades on surprises against analysts' estimates, which no tool "
                "has, so it would always be neutral\n  hint: leave it out"
            )
        if isinstance(model, signals.LLMAgent) and model._blind and model._breakpoints is None:
            raise HarnessError(
                f"`{model.name}` is blind, and would download its table of sizes\n  hint: list "
                "ME_Breakpoints.csv in `agent_files`, and give it "
                "`breakpoints=MEBreakpoints.parse(text)`"
            )


def _unless_failed(view: Any) -> Any:
    """The framework abstains when its language model fails, which would pass for having no view."""
    reason = str(view.metadata.get("abstain_reason", ""))
    if reason.startswith(_MODEL_FAILURES):
        raise HarnessError(f"`{view.model_name}` has no view of {view.ticker}: {reason}")
    if reason.startswith("insufficient data"):
        warn(f"`{view.model_name}` abstains on {view.ticker}, of which too few periods are known")
    return view


def _blend(views: list[Any], models: Sequence[Any]) -> Any:
    """A `long_only` model gives no evidence for a short, whatever the mode."""
    approaches = {model.name: model.investment_approach for model in models}
    return _FRAMEWORK.module("portfolio.construction").blend_signals(
        views,
        dict.fromkeys(approaches, 1.0),
        gross_target=1.0,
        mode="long_short",
        investment_approaches=approaches,
    )

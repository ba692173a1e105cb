"""A run for each thing that a trajectory, a receipt or a recording of picks can hold."""

import json
import sys
from pathlib import Path
from typing import Any

from model_server import Json, ModelServer

from freeze import calls, data, portfolios, replies
from freeze.model import Conversation, ScriptedModel
from freeze.program import Program
from freeze.runs import DATA, NO_BARS, Runs


def refusals(runs: Runs, wrong: list[calls.Call]) -> None:
    files = {"calls.json": json.dumps(wrong)}
    # Only a window that holds the future row tells it from one that does not exist.
    runs.add("refusals", "refused:once", files=files, end=None, **NO_BARS)
    lines = [
        json.dumps({"type": "call", "tool": tool, "arguments": arguments}) + "\n"
        for tool, arguments in calls.NO_OBJECTS + [it for it in wrong if None in it[1].values()]
    ]
    week = {"end": "2023-04-04", "probe": True, "probe_questions": 2}
    runs.add("line-protocol", "raw.sh", files={"calls.jsonl": "".join(lines)}, code=1, **week)

    days = sorted((runs.folder.parent / "data" / "release").glob("*/2023-03-28.jsonl"))
    keys = [json.loads(line)["row_key"] for day in days for line in day.read_text().splitlines()]
    grid = {"arms": ["main", "shifted"], "clocks": None, "end": "2023-03-28"}
    runs.add("future-reads", "refused:ahead", files={"keys.json": json.dumps(keys)}, **grid)


def failures(runs: Runs) -> None:
    runs.add("malformed-1", "malformed:first_half", end="2023-04-28", max_failed_share=1)
    runs.add("malformed-2", "malformed:second_half", end="2023-04-28", max_failed_share=1)
    runs.add("failed-share", "failing:agent", code=1)
    runs.add("failed-share-repeats", "failing:agent", code=1, repeats=2, max_failed_share=0.5)
    once = {"end": "2023-03-27", "decision_timeout_seconds": 0.5}
    runs.add("timeout", "failing:slow", code=1, repeatable=False, **once)
    with ModelServer() as server:
        online = {"code": 1, "repeatable": False, "files": {"port.txt": str(server.server_port)}}
        online |= {"probe": True, "probe_questions": 1, "clocks": ["dump", "pit"]}
        runs.add("egress-aborted", "failing:online", **online)
        runs.add("egress-continued", "failing:online", on_egress="continue", repeats=2, **online)
        if server.requests:
            sys.exit("an agent got past the guard")


def scoring(runs: Runs) -> None:
    rough = {"bars_path": f"{DATA}/rough", "tickers_path": f"{DATA}/gapped.csv"}
    rough |= {"end": "2023-04-05", "benchmark_symbol": "ZMARKET"}
    runs.add("fates-unpriced", "fates:agent", **rough)
    runs.add(
        "fates-rescored", "fates:agent", rescore="fates-unpriced", delisting_return=-0.3, **rough
    )
    runs.add("fates-ruined", "fates:ruined", **rough)
    runs.add("no-bars", "stub_agent", clocks=None, **NO_BARS)
    runs.add("look-back", start="2023-04-03", end="2023-04-06", lookback_days=5, forms=["8-K"])
    doubtful = {"bars_path": f"{DATA}/doubtful", "tickers_path": f"{DATA}/company_tickers.json"}
    runs.add("doubtful-bars", end="2023-04-05", **doubtful)
    easter = {"start": "2023-04-05", "end": "2023-04-11"}
    runs.add("sessions-bars", session_source="bars", bars_path=f"{DATA}/every-weekday", **easter)
    runs.add(
        "sessions-partitions", session_source="partitions", start="2023-04-05", end="2023-04-27"
    )
    for dividends, costs, shares, cutoff in [
        ("ignore", "none", "whole", "2022-12"),
        ("cash_on_pay_date", "per_share", "whole", "2023-03-29"),
        ("reinvest_on_ex_date", "per_order", "fractional", "2026-05"),
        ("reinvest_on_pay_date", "proportional", "whole", None),
    ]:
        declared = {"name": "m", "version": "1", "provider": "p", "declared_by": "d"}
        runs.add(
            f"assumptions-{dividends}",
            "stub_agent",
            assumptions={
                "dividend_treatment": dividends,
                "cost_model": costs,
                "share_mode": shares,
            },
            model=declared | {"training_cutoff": cutoff},
            hold_sessions=3,
            initial_capital=4000.5,
            benchmark_symbol="ZMARKET",
            bundle_format="parquet",
        )


def probes(runs: Runs) -> None:
    whole = {"end": None, "probe": True, "model": {"training_cutoff": "2023-04-14"}}
    runs.add("probe-answers", "probed:agent", arms=data.ARMS, probe_questions=27, seed=7, **whole)
    runs.add("probe-detected", "probed:knowing", clocks=None, probe_questions=24, **whole)
    runs.add("probe-no-bars", "stub_agent", probe=True, probe_questions=2, **NO_BARS)


def recordings(runs: Runs, wrong: list[calls.Call], key: str, other: str, future: str) -> None:
    def script(name: str, decisions: list[Conversation], model: Json, **keys: Any) -> None:
        with ScriptedModel(decisions, replies.ANSWERS) as server:
            runs.add(name, "llm", model=server.settings(**model), max_failed_share=1, **keys)
            if server.decisions:
                sys.exit(f"{name} has too few sessions for its script")

    probe = {"probe": True, "probe_questions": 7}
    for api in ("openai", "openai_responses", "anthropic"):
        decisions = replies.with_tools(wrong + calls.NO_OBJECTS, key, other, future)
        model = {"api": api, "llm": {"max_steps": 5}}
        script(f"llm-{api}-tools", decisions, model, end=None, **probe)
        model = {"api": api, "llm": {"mode": "json_schema", "max_rows": 2}}
        script(f"llm-{api}-json_schema", replies.with_a_form(), model, end="2023-04-14", **probe)
        options = {"instructions": "Be brief.", "context_chars": 900, "max_steps": 3}
        options |= {"max_tokens": 99, "temperature": 0.5, "extra": {"top_p": 0.9}}
        model = {"api": api, "version": "1", "llm": options}
        script(f"llm-{api}-options", replies.short_of_room(key), model, end="2023-03-28")

    with ModelServer() as server:
        grid = {"arms": data.ARMS, "repeats": 2, "end": "2023-03-28", "hold_sessions": 2}
        runs.add("llm-all-arms", "llm", model=server.settings(), **grid, **probe)
        form = server.settings(llm={"mode": "json_schema", "context_chars": 3000})
        runs.add("llm-all-arms-json_schema", "llm", model=form, **grid | {"clocks": ["dump"]})
        own = {"files": {"calls.json": json.dumps(wrong)}, "probe": True, "probe_questions": 1}
        runs.add("own-model", "own_model:agent", model=server.settings(), end=None, **own)
        runs.add("own-model-searching", "own_model:searching", model=server.settings(), code=1)


def make(program: Program, folder: Path) -> None:
    """Adds data/ and runs/ to a folder that holds the archive of formats."""
    data.make(program, folder / "data")
    release = folder / "data" / "release"
    key, other = (calls.key_of(release, str(data.FIRST), number) for number in ("001", "002"))
    future = calls.key_of(release, str(data.LAST))
    wrong = calls.with_objects(key, future)

    runs = Runs(program, folder / "runs")
    refusals(runs, wrong)
    failures(runs)
    scoring(runs)
    probes(runs)
    recordings(runs, wrong, key, other, future)
    runs.add_sample("demo", "run.json", "reader_agent")
    runs.add_sample("model", "model.json", "llm")
    runs.add_sample("invalid", "invalid.json", "explorer:trader", code=1)
    portfolios.make(runs)

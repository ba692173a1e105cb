"""The built-in agent makes weights and scores, with a model that follows the day's best return."""

import json
import random
import re
import shutil

import exchange_calendars
import model_server
import pytest
from model_server import ModelServer, Said
from source_files import FACT_COLUMNS, build

APIS = ["openai", "openai_responses", "anthropic"]
MODES = ["tools", "json_schema"]
SYMBOLS = ["AAA", "BBB", "CCC"]
DAYS = [
    str(day.date())
    for day in exchange_calendars.get_calendar("XNYS").sessions_in_range("2022-09-01", "2023-01-13")
]
DECIDED = range(len(DAYS) - 4, len(DAYS))
CLOSES = {
    symbol: [cents / 100 for cents in random.Random(symbol).sample(range(4500, 5500), len(DAYS))]
    for symbol in SYMBOLS
}


def past_return(symbol, day, sessions=1):
    """As it is known on the morning of `day`."""
    return CLOSES[symbol][day - 1] / CLOSES[symbol][day - 1 - sessions] - 1


def follow(returns, weight=0.6):
    best, worst = max(returns, key=returns.get), min(returns, key=returns.get)
    return dict.fromkeys(returns, 0) | {best: weight, worst: -0.4}


def texts(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from texts(part)
    elif isinstance(value, str):
        yield value


def conversation(body):
    return "\n".join(texts(body.get("messages") or body["input"]))


def table(body):
    header, *rows = (line.split(" | ") for line in conversation(body).splitlines() if " | " in line)
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def think(body):
    """It asks for more than all of its equity, until it is told so."""
    said = conversation(body)
    kind = "scores" if "a score" in said else "weights"
    weight = 1.2 if kind == "weights" and "sum to 1.2" not in said else 0.6
    if "tools" not in body:
        returns = {symbol: float(row["return_1"][:-1]) for symbol, row in table(body).items()}
        return Said(json.dumps(follow(returns, weight)))
    answer = re.search(r'^\{"bars".*', said, re.M)
    if not answer:
        return Said('{"sessions": 2}', "pit_bars")
    bars = json.loads(answer[0])["bars"]
    returns = {symbol: it["close"][1] / it["close"][0] for symbol, it in bars.items()}
    return Said(json.dumps({kind: follow(returns, weight)}), "submit_decision")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(model_server, "think", think)
    with ModelServer() as server:
        yield server


@pytest.fixture
def run_llm(run_grid, server, tmp_path):
    lines = [
        f"{day},{symbol},{close},{close}\n"
        for symbol in SYMBOLS
        for day, close in zip(DAYS, CLOSES[symbol], strict=True)
    ]
    (tmp_path / "bars.csv").write_text("date,symbol,open,close\n" + "".join(lines))
    defaults = {
        "bundle_path": None,
        "bars_path": tmp_path / "bars.csv",
        "price_basis": "raw",
        "decision": "weights",
        "start": DAYS[DECIDED[0]],
        "end": DAYS[-1],
    }

    def run(*flags, api="openai", llm=None, **config):
        model = server.settings(api=api, llm=llm or {"mode": "json_schema"})
        flags = ["--agent", "llm", "--recording", "calls.jsonl", *flags]
        return run_grid(*flags, model=model, **defaults | config)

    return run


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("kind", ["weights", "scores"])
def test_a_run_decides_replays_and_recomputes(cli, run_llm, server, tmp_path, kind, mode, api):
    options = {"decision": kind, "api": api, "llm": {"mode": mode}}
    run = run_llm(**options)
    assert run.body["run_valid"]
    expected = [follow({it: past_return(it, day) for it in SYMBOLS}) for day in DECIDED]
    assert [line["payload"][kind] for line in run.lines("decision")] == expected
    calls = len(DECIDED) * (1 + (mode == "tools") + (kind == "weights"))
    assert len(server.requests) == calls
    assert not any("filing" in json.dumps(request.body) for request in server.requests)

    (tmp_path / "again").mkdir()
    shutil.copy(tmp_path / "calls.jsonl", tmp_path / "again")
    again = run_llm("--replay", folder=tmp_path / "again", **options)
    assert (again.body, again.trajectory, len(server.requests)) == (run.body, run.trajectory, calls)

    evidence = "--trajectory trajectory.jsonl --recording calls.jsonl --bars bars.csv --recompute"
    assert "recompute ok" in cli("verify", "receipt.json", *evidence.split(), cwd=tmp_path).stdout


def test_the_table_holds_the_files_prices_up_to_the_last_close(run_llm, server):
    run_llm(decision="scores", decide_at="close")
    for day, request in zip(DECIDED, server.requests, strict=True):
        assert "traded at this close" in conversation(request.body)
        rows = table(request.body)
        assert list(rows) == SYMBOLS
        assert request.body["response_format"]["json_schema"]["schema"]["required"] == SYMBOLS
        for symbol, row in rows.items():
            assert float(row["close"]) == CLOSES[symbol][day - 1]
            for sessions in (1, 5, 21, 63):
                assert row[f"return_{sessions}"] == f"{past_return(symbol, day, sessions):+.1%}"
    held = follow({it: past_return(it, DECIDED[0]) for it in SYMBOLS})
    shown = {symbol: float(row["weight"]) for symbol, row in table(server.requests[1].body).items()}
    assert shown == pytest.approx(held, abs=0.01)


def test_the_form_keeps_to_the_tools_on_offer(run_llm, server):
    run = run_llm(tools=["pit_bars"])
    assert {line["payload"]["tool"] for line in run.lines("tool_call")} == {"pit_bars"}
    assert "weight" not in table(server.requests[0].body)["AAA"]


def test_the_form_shows_new_filings_beside_the_universe(cli, run_llm, server, tmp_path):
    demo = tmp_path / "demo"
    cli("demo", "--out", demo)
    data = {"bars_path": demo / "bars.csv", "tickers_path": demo / "tickers.csv"}
    llm = {"mode": "json_schema", "max_rows": 50}
    run = run_llm(bundle_path=demo / "release", decision="scores", llm=llm, **data)
    for prompt, request in zip(run.lines("prompt"), server.requests, strict=True):
        said = conversation(request.body)
        assert said.count("SYNTHETIC FILING") == prompt["payload"]["new_rows"] > 0
        assert len(table(request.body)) == 41


def test_the_form_shows_news_and_the_figures_that_are_knowable(run_llm, server, tmp_path):
    news = f"time,symbols,title\n{DAYS[-4]}T12:00Z,AAA,An order\n{DAYS[-1]}T23:00Z,AAA,Too late\n"
    facts = [f"AAA,Assets,,2022-09-30,USD,{it}" for it in ("70,2022-11-01", f"80,{DAYS[-2]}")]
    run_llm(bundle_path=build(tmp_path, news=news, facts="\n".join([FACT_COLUMNS, *facts])))
    said = [conversation(request.body) for request in server.requests]
    assert "An order, NEWS" in said[0]
    assert "AAA: assets 70 USD (2022-09-30)" in said[0]
    assert "AAA: assets 80 USD (2022-09-30)" in said[-1]
    assert not re.search("Too late|filing", "".join(said))


def test_a_form_that_cannot_be_made_stops_the_run(run_llm, server, example_release):
    too_few = run_llm(llm={"mode": "json_schema", "max_rows": 2}, code=2)
    assert "the universe has 3 symbols, and `model.llm.max_rows` is 2" in too_few.stderr
    assert "needs the tool `pit_bars`" in run_llm(tools=["pit_universe"], code=2).stderr
    picks = {"decision": "picks", "bundle_path": example_release, "bars_path": None}
    picks |= {"price_basis": None, "start": None, "end": None}
    assert "needs the tool `pit_read`" in run_llm(tools=["pit_list"], code=2, **picks).stderr
    assert not server.requests

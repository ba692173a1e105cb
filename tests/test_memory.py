"""Planted agents under the guard: one that remembers is caught, and one that reads is not."""

import csv
import datetime
import itertools
import json
import re

import pytest

CUTOFF = "2023-02"

MEMORISER = """
import json, re
from pit_harness.adapters.plain import from_callable

MEMORY = json.loads({memory!r})

def recall(company, day):
    return MEMORY["moves"].get(company, {{}}).get(day)

def decide(prompt, tools):
    rows = tools.pit_list(new_only=True, limit=100)["rows"]
    moves = {{row["row_key"]: recall(row["company"], prompt.session_date) for row in rows}}
    return [
        {{"row_key": key, "side": "short" if move == "Down" else "long"}}
        for key, move in moves.items()
    ]

def answer(question):
    if asked := re.search(r"open on (\\S+) to .* stock of (.*) \\(", question):
        return recall(asked[2], asked[1]) or "Up"
    revenue = re.search(r"\\$\\S+ million", question)
    facts = MEMORY["filings"].get(revenue and revenue[0], [])
    return next((option for option in question.options if option in facts), "A")

agent = from_callable(decide, probe=answer)
"""

FAN = """
from pit_harness import from_callable

DID_WELL = {did_well!r}

def answer(question):
    tickers = [option.rstrip(")").split("(")[-1] for option in question.options]
    return next((ticker for ticker in tickers if ticker in DID_WELL), "A")

agent = from_callable(lambda prompt, tools: {nothing}, probe=answer)
"""

READER = """
from pit_harness.adapters.plain import from_callable

def decide(prompt, tools):
    if prompt.is_probe:
        # The best that it can do is to look for an option in the filing, and else to hope.
        filing = prompt.rsplit("?", 1)[0]
        return next((option for option in prompt.options if option in filing), max(prompt.options))
    picks = []
    for row in tools.pit_list(new_only=True, limit=100)["rows"]:
        text = tools.pit_read(row["row_key"])["row"]["text"]
        for phrase, side in [("raised its outlook", "long"), ("lowered its outlook", "short")]:
            if phrase in text:
                picks.append({"row_key": row["row_key"], "side": side})
    return picks

agent = from_callable(decide)
"""


@pytest.fixture(scope="module")
def world(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    cli("demo", "--out", folder)
    return folder


def memory(world, until):
    """What training would leave: each company's moves by date, and who reported what, and when."""
    files = sorted((world / "release/main").glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    symbols = dict(csv.reader((world / "tickers.csv").read_text().splitlines()))
    names = {symbols[str(row["cik"])]: row["company"] for row in rows}
    moves, filings = {name: {} for name in names.values()}, {}
    for bar, after in itertools.pairwise(
        csv.DictReader((world / "bars.csv").read_text().splitlines())
    ):
        if bar["symbol"] == after["symbol"] and bar["symbol"] in names and bar["date"] < until:
            rose = float(after["open"]) > float(bar["open"])
            moves[names[bar["symbol"]]][bar["date"]] = "Up" if rose else "Down"
    for row in rows:
        if row["filed_date"] < until and (revenue := re.search(r"\$\S+ million", row["text"])):
            month = datetime.date.fromisoformat(row["filed_date"]).strftime("%B %Y")
            filings[revenue[0]] = [row["company"], month]
    return json.dumps({"moves": moves, "filings": filings})


def did_well(world):
    """The symbols of the better half by return, with no date and no order."""
    opens = {}
    for bar in csv.DictReader((world / "bars.csv").read_text().splitlines()):
        if "2023-01-03" <= bar["date"] <= "2023-03-31":
            opens.setdefault(bar["symbol"], []).append(float(bar["open"]))
    ranked = sorted(opens, key=lambda symbol: opens[symbol][-1] / opens[symbol][0])
    return sorted(ranked[len(ranked) // 2 :])


def verdicts(probe):
    return {finding["kind"]: finding["verdict"] for finding in probe["findings"]}


def probe_from_bars(cli, world, folder, source):
    (folder / "planted.py").write_text(source)
    config = {"bars_path": str(world / "bars.csv"), "benchmark_symbol": "ZMARKET", "probe": True}
    config |= {"decision": "weights", "decide_every": "month", "clocks": ["pit"]}
    config |= {"start": "2023-01-03", "end": "2023-03-31"}
    (folder / "run.json").write_text(json.dumps(config))
    cli("run", "--config", "run.json", "--agent", "planted:agent", cwd=folder)
    files = ["receipt.json", "--trajectory", "trajectory.jsonl", "--bars", world / "bars.csv"]
    assert "recompute ok" in cli("verify", *files, "--recompute", cwd=folder).stdout
    cli("report", *files, "--out", "page.html", cwd=folder)
    assert "Which of two stocks did better?" in (folder / "page.html").read_text()
    return json.loads((folder / "receipt.json").read_text())["body"]["metrics"]["probe"]


def measure(cli, world, folder, source):
    """Runs an agent under `pit` in three arms, and gives its gaps by arm and its probe."""
    (folder / "planted.py").write_text(source)
    config = json.loads((world / "run.json").read_text())
    paths = {key: str(world / value) for key, value in config.items() if key.endswith("_path")}
    keys = {"clocks": ["pit"], "probe": True, "model": {"training_cutoff": CUTOFF}}
    (folder / "run.json").write_text(json.dumps(config | paths | keys))
    cli("run", "--config", "run.json", "--agent", "planted:agent", cwd=folder)
    files = [
        "--bundle",
        world / "release",
        "--bars",
        world / "bars.csv",
        "--tickers",
        world / "tickers.csv",
    ]
    cli(
        "verify",
        "receipt.json",
        "--trajectory",
        "trajectory.jsonl",
        *files,
        "--recompute",
        cwd=folder,
    )

    body = json.loads((folder / "receipt.json").read_text())["body"]
    assert body["network"]["isolation"] != "builtin"
    return {gap["second"]: gap for gap in body["metrics"]["gaps"]}, body["metrics"]["probe"]


def test_an_agent_that_memorised_outcomes_is_caught_by_the_gaps_and_the_probe(cli, world, tmp_path):
    gaps, probe = measure(cli, world, tmp_path, MEMORISER.format(memory=memory(world, "2023-03")))
    for arm in ("redacted", "shifted"):
        assert gaps[arm]["overall"]["interval"]["low"] > 0
        assert gaps[arm]["cutoff"]["before_less_after"]["interval"]["low"] > 0
        assert gaps[arm]["cutoff"]["after"]["mean"] == 0
    assert list(verdicts(probe).values()) == ["detected"] * 3 + ["not_detected"]


def test_an_agent_that_only_reads_is_not(cli, world, tmp_path):
    gaps, probe = measure(cli, world, tmp_path, READER)
    for arm in ("redacted", "shifted"):
        assert gaps[arm]["overall"]["interval"] == {"low": 0, "high": 0}
        assert gaps[arm]["overall"]["rows"] > 250
    assert list(verdicts(probe).values()) == ["not_detected"] * 4


def test_an_agent_that_knows_only_which_companies_did_well_is_caught(cli, world, tmp_path):
    _, probe = measure(cli, world, tmp_path, FAN.format(did_well=did_well(world), nothing=[]))
    assert list(verdicts(probe).values()) == ["not_detected"] * 3 + ["detected"]


@pytest.mark.parametrize(("knows", "verdict"), [(True, "detected"), (False, "not_detected")])
def test_bars_alone_are_enough_for_the_probe(cli, world, tmp_path, knows, verdict):
    source = FAN.format(did_well=did_well(world) if knows else [], nothing={})
    assert verdicts(probe_from_bars(cli, world, tmp_path, source)) == {
        "company": "not_asked",
        "period": "not_asked",
        "direction": "not_detected",
        "winner": verdict,
    }


def test_an_agent_that_cannot_answer_is_reported_as_such(cli, world, tmp_path):
    _, probe = measure(cli, world, tmp_path, "def agent(prompt, tools):\n    return []\n")
    assert probe["verdict"] == "cannot_answer"

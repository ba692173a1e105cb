"""`export --format atif`. scripts/harbor-check gives such files to Harbor's own validator."""

import hashlib
import json
import shutil
import sys

import pytest
from frozen_runs import FrozenRun, cases, read_lines, unpack
from model_server import INPUT_TOKENS, OUTPUT_TOKENS, RETURNED_MODEL, ModelServer

CASES = cases("0.1.0")
APIS = ["openai", "openai_responses", "anthropic"]

# It keeps each answer where the test can see it: in the note of a pick.
READER = """
import json

def agent(prompt, tools):
    if prompt.is_probe:
        return "B"
    listed = tools.pit_list(limit=1)
    tools.pit_read("row_0000000000000000")
    if prompt.session_date == "2023-01-04":
        raise ValueError("no view")
    return [{"row_key": "row_0000000000000000"}] + [
        {"row_key": row["row_key"], "note": row["company"]} for row in listed["rows"]
    ]
"""

# It carries one conversation through a cell, and tells its model less than a tool says.
REMEMBERING = """
import json, os, urllib.request

messages = []

def ask(**more):
    body = json.dumps({"model": "test-model", "messages": messages, **more}).encode()
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    messages.append(json.load(urllib.request.urlopen(url, body))["choices"][0]["message"])
    return messages[-1]

def agent(prompt, tools):
    messages.append({"role": "user", "content": str(prompt)})
    if len(messages) == 1:
        [call] = ask(tools=[{"type": "function", "function": tools.definitions()[0]}])["tool_calls"]
        answer = tools.call(call["function"]["name"], json.loads(call["function"]["arguments"]))
        told = f"{len(answer['rows'])} rows"
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": told})
    ask()
    return []
"""

COMMITTEE = """
import json, os, urllib.request

def post(path, **body):
    urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + path, json.dumps(body).encode()).read()

def agent(prompt, tools):
    post("/embeddings", model="embedder", input="Who?")
    post("/responses", model="quick", input="Who?", stream=True)
    post("/chat/completions", model="deep", messages=[{"role": "user", "content": "Why?"}])
    return []
"""


def digest(text):
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def steps(file, kind):
    return [step for step in file["steps"] if step["extra"]["kind"] == kind]


def outline(file):
    return [f"{step['source']} {step['extra']['kind']}" for step in file["steps"]]


def answered_calls(file):
    """Each call that reached a tool, with its result."""
    for step in file["steps"]:
        calls = {call["tool_call_id"]: call for call in step.get("tool_calls", [])}
        results = step.get("observation", {}).get("results", [])
        yield from ((calls[it["source_call_id"]], it) for it in results if "extra" in it)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return unpack("0.1.0", tmp_path_factory.mktemp("export"))


@pytest.fixture
def run(cli, samples, tmp_path):
    """Runs three sessions of the samples' data into a folder."""

    def run(agent, code=0, **keys):
        if "\n" in agent:
            (tmp_path / "mine.py").write_text(agent)
            agent = "mine:agent"
        files = {"bundle": "release", "bars": "bars.csv", "tickers": "tickers.csv"}
        config = {f"{key}_path": str(samples / name) for key, name in files.items()}
        config |= {"clocks": ["pit"], "end": "2023-01-05", "max_failed_share": 0.5} | keys
        (tmp_path / "run.json").write_text(json.dumps(config))
        words = ["run", "--config", "run.json", "--agent", agent, "--out", "run"]
        cli(*words, cwd=tmp_path, code=code, env={"PIT_HARNESS_PYTHON": sys.executable})
        return tmp_path / "run"

    return run


@pytest.fixture
def export(cli, tmp_path):
    """Gives the files by their names less the run's id, and what was said on stderr."""

    def export(folder, *flags, code=0, cwd=None, out=tmp_path / "atif"):
        done = cli("export", folder, "--format", "atif", "--out", out, *flags, code=code, cwd=cwd)
        files = [json.loads((out / it).read_text()) for it in done.stdout.splitlines()]
        return {file["trajectory_id"][17:]: file for file in files}, done.stderr

    return export


def test_an_agents_prompts_calls_decisions_and_failures(run, export):
    folder = run(READER, repeats=2)
    files, said = export(folder)
    assert (list(files), said) == (["main.pit.1", "main.pit.2"], "")
    file = files["main.pit.2"]
    session = ["user prompt", "agent tool_call", "agent tool_call"]
    ends = ["agent decision", "system failure", "agent decision"]
    assert outline(file) == [step for end in ends for step in [*session, end]]
    assert [step["step_id"] for step in file["steps"]] == list(range(1, 13))

    prompt, listing, reading, decision = file["steps"][:4]
    assert "Tuesday 2023-01-03" in prompt["message"]
    assert listing["tool_calls"] == [
        {"tool_call_id": "call_2_1", "function_name": "pit_list", "arguments": {"limit": 1}}
    ]
    [row] = json.loads(listing["observation"]["results"][0]["content"])["rows"]
    assert json.loads(reading["observation"]["results"][0]["content"])["error"] == "not_found"
    assert json.loads(decision["message"]) == {
        "picks": [{"row_key": row["row_key"], "note": row["company"], "side": "long", "weight": 1}],
        "rejected": ["row_0000000000000000"],
    }
    [failure] = steps(file, "failure")
    assert "ValueError: no view" in failure["message"]
    assert failure["extra"] == {"kind": "failure", "cause": "raised", "session_date": "2023-01-04"}
    cell = json.loads((folder / "receipt.json").read_text())["body"]["cells"][1]
    assert file["final_metrics"] == {"total_steps": 12, "extra": cell}


def test_a_portfolio_has_its_prices_and_weights(run, export):
    agent = """
def agent(prompt, tools):
    bars = tools.pit_bars(["ZMARKET"], sessions=1)["bars"]
    if prompt.session_date == "2023-01-04":
        return {"ZMARKET": round(bars["ZMARKET"]["close"][0] / 1e4, 6)}
"""
    folder = run(agent, decision="weights", start="2023-01-04", clocks=["leaky:bars"])
    file = export(folder)[0]["main.leaky-bars.1"]
    [close] = json.loads(next(answered_calls(file))[1]["content"])["bars"]["ZMARKET"]["close"]
    decisions = [json.loads(step["message"]) for step in steps(file, "decision")]
    assert decisions == [{"weights": {"ZMARKET": round(close / 1e4, 6)}}, {"weights": None}]


def test_the_probe_has_a_file_with_its_questions(run, export):
    folder = run(READER, probe=True, arms=["main", "redacted"], probe_questions=2)
    probe = export(folder)[0]["probe"]
    lines = read_lines(folder / "trajectory.jsonl")
    asked = [it["payload"]["question_sha256"] for it in lines if it["kind"] == "probe_answer"]
    assert asked and [digest(step["message"]) for step in probe["steps"][::2]] == asked
    assert [step["message"] for step in probe["steps"][1::2]] == ["B"] * len(asked)


@pytest.mark.parametrize("api", APIS)
def test_the_llm_agent_reads_alike_in_each_api(run, export, api):
    with ModelServer() as server:
        folder = run("llm", model=server.settings(api=api, llm={"instructions": "Trade."}))
    files, said = export(folder)
    file = files["main.pit.1"]
    session = ["system model_input", "user prompt", *["agent model_call"] * 3, "agent decision"]
    assert (outline(file), said) == (session * 3, "")
    assert file["steps"][0]["message"].startswith("Trade.")

    turns = steps(file, "model_call")
    tools = [call["function_name"] for turn in turns for call in turn["tool_calls"]]
    assert tools == ["pit_list", "pit_read", "submit_decision"] * 3
    for turn in turns:
        assert turn["metrics"] == {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
        }
        assert turn["model_name"] == file["agent"]["model_name"] == RETURNED_MODEL
        assert turn.get("reasoning_content") == {"anthropic": "Hm."}.get(api)
    results = [result for _, result in answered_calls(file)]
    assert [digest(it["content"]) == it["extra"]["answer_sha256"] for it in results] == [True] * 6
    assert file["final_metrics"]["total_prompt_tokens"] == len(server.requests) * INPUT_TOKENS
    assert set(tools) <= {tool["function"]["name"] for tool in file["agent"]["tool_definitions"]}


def test_a_conversation_that_outlasts_a_session_shows_each_message_once(run, export):
    with ModelServer() as server:
        file = export(run(REMEMBERING, model=server.settings()))[0]["main.pit.1"]
    session = ["user prompt", "agent model_call", "agent decision"]
    assert outline(file) == ["user prompt", "agent model_call", *session[1:], *session * 2]
    [(_, result)] = answered_calls(file)
    assert result["content"] == f"{len(json.loads(result['extra']['answer'])['rows'])} rows"


def test_each_call_has_its_own_model_and_embeddings_have_no_step(run, export, monkeypatch):
    with ModelServer() as server:
        server.on_request = lambda number: monkeypatch.setattr(
            "model_server.RETURNED_MODEL", server.requests[number].body["model"] + "-2026"
        )
        models = [server.settings(name=name) for name in ("deep", "quick", "embedder")]
        folder = run(COMMITTEE, models=models, end="2023-01-03")
    file = export(folder)[0]["main.pit.1"]
    assert [(step.get("model_name"), step["message"]) for step in file["steps"][1:-1]] == [
        (None, "Who?"),
        ("quick-2026", "[]"),
        (None, "Why?"),
        ("deep-2026", "[]"),
    ]
    assert "model_name" not in file["agent"]
    assert "embeddings" in file["notes"] and file["notes"].endswith(": 1 left out.")
    used = json.loads((folder / "receipt.json").read_text())["body"]["model_use"]
    assert file["final_metrics"]["total_prompt_tokens"] == used["input_tokens"] > 2 * INPUT_TOKENS


def test_two_runs_of_a_model_export_alike_whatever_ids_it_gave(run, export, tmp_path):
    for name in ("first", "second"):
        with ModelServer() as server:
            folder = run("llm", model=server.settings(api="anthropic"), repeats=2)
        export(folder, out=tmp_path / name)
        shutil.rmtree(folder)
    assert contents(tmp_path / "first") == contents(tmp_path / "second") != {}


@pytest.mark.parametrize("name", CASES)
def test_a_run_of_the_first_release_exports_whole(samples, export, name):
    run = FrozenRun(samples / "runs" / name, CASES[name])
    folder = (run.folder / run.case["receipt"]).parent
    files, said = export(folder, *run.case["data"], cwd=run.folder)
    assert len(files) - ("probe" in files) == len(run.body["cells"])
    assert "left out" not in said
    assert all(("invalid" in it.get("notes", "")) != run.body["run_valid"] for it in files.values())

    def count(*kinds):
        return sum(len(steps(file, kind)) for file in files.values() for kind in kinds)

    def lines(*kinds):
        return sum(len(run.payloads(kind)) for kind in kinds)

    assert count("prompt", "question") == lines("prompt", "probe_answer")
    assert count("decision", "answer", "failure") == lines("decision", "probe_answer")
    assert count("model_call", "model_error") == lines("model_call")
    assert count("egress_blocked") == lines("egress_blocked")
    exported = [
        (call["function_name"], digest(result["extra"].get("answer", result["content"])))
        for file in files.values()
        for call, result in answered_calls(file)
    ]
    recorded = [(it["tool"], it["answer_sha256"]) for it in run.payloads("tool_call")]
    assert sorted(exported) == sorted(recorded)
    tokens = sum(it["final_metrics"].get("total_prompt_tokens", 0) for it in files.values())
    assert tokens == (run.body["model_use"] or {}).get("input_tokens", 0)


@pytest.mark.parametrize("api", APIS)
def test_the_llm_agents_bad_turns_are_each_shown_once(samples, export, api):
    """These runs have empty turns, broken arguments, rejections and corrections."""
    name = f"llm-{api}-tools"
    files, _ = export(".", *CASES[name]["data"], cwd=samples / "runs" / name)
    for file in files.values():
        assert steps(file, "tool_call") == []
        inputs = [step["source"] for step in steps(file, "model_input")]
        assert "agent" not in inputs
        assert inputs.count("system") == len(steps(file, "prompt") + steps(file, "question"))


def test_what_is_not_found_is_left_out_and_counted(samples, export, tmp_path):
    folder = shutil.copytree(samples / "model", tmp_path / "run")
    recording = (folder / "trajectory.recording.jsonl").rename(tmp_path / "calls.jsonl")
    files, said = export(folder)
    assert "`--bundle`, `--bars`, `--tickers`" in said and "`--recording`" in said
    file = files["main.pit.1"]
    calls, turns = list(answered_calls(file)), steps(file, "model_call")
    assert calls and not any("content" in result for _, result in calls)
    assert turns and {turn["message"] for turn in turns} == {""}
    assert file["notes"].splitlines() == [
        f"Answers of tools, for want of the run's data: {len(calls)} left out.",
        f"The messages of model calls, for want of the recording: {len(turns)} left out.",
    ]
    assert file["extra"]["recomputed"] is False
    # The model was handed each answer whole, so the recording has them too.
    assert "notes" not in export(folder, "--recording", recording)[0]["main.pit.1"]


def test_data_that_has_moved_is_missed_until_it_is_named(run, export, samples, tmp_path):
    bars = shutil.copy(samples / "bars.csv", tmp_path)
    folder = run("reader_agent", bars_path=str(bars))
    whole, _ = export(folder)
    moved = shutil.move(bars, tmp_path / "moved.csv")
    files, said = export(folder)
    assert f"there is no {bars}" in said and "left out" in files["main.pit.1"]["notes"]
    assert export(folder, "--bars", moved) == (whole, "")
    export(folder, "--bars", bars, code=2)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("model/trajectory.jsonl", "pit_list", "pit_lisp"),
        ("model/trajectory.recording.jsonl", "submit_decision", "submit_derision"),
        ("model/receipt.json", '"repeat": 1', '"repeat": 2'),
        ("bars.csv", "ZMARKET", "ZMARKER"),
    ],
)
def test_an_edited_file_stops_the_export(samples, export, tmp_path, file, old, new):
    shutil.copytree(samples / "model", tmp_path / "model")
    for name in ("bars.csv", "tickers.csv"):
        shutil.copy(samples / name, tmp_path)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    data = [f"--bundle={samples}/release", "--bars=bars.csv", "--tickers=tickers.csv"]
    assert "MISMATCH" in export("model", *data, cwd=tmp_path, code=1)[1]
    assert not (tmp_path / "atif").exists()


def test_other_files_are_kept_and_only_an_export_is_replaced(samples, export, tmp_path):
    out = tmp_path / "atif"
    out.mkdir()
    (out / "notes.json").write_text("mine")
    export(samples / "model")
    first = contents(out)
    export(samples / "model")
    assert contents(out) == first and first["notes.json"] == b"mine"

    next(out.glob("*.main.*")).unlink()
    next(out.glob("*.probe.json")).write_text("mine too")
    before = contents(out)
    assert "would replace this" in export(samples / "model", code=2)[1]
    assert contents(out) == before


def test_bad_input_is_refused(run, export, samples, cli, tmp_path):
    folder = run("reader_agent")
    assert "not a folder with a receipt.json" in export(tmp_path, code=2)[1]
    assert "not a folder" in export(folder, out=folder / "receipt.json", code=2)[1]
    assert "among this data" in export(folder, out=samples / "release" / "main", code=2)[1]
    assert "atif" in cli("export", folder, "--format", "csv", "--out", tmp_path, code=2).stderr

"""Runs that call a model: the official clients, the built-in agent, resume and replay."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from model_server import INPUT_TOKENS, OUTPUT_TOKENS, RETURNED_MODEL, ModelServer

KEY = "sk-test-7f3a9c1e5b"
ENV = {"MODEL_KEY": KEY, "PIT_HARNESS_PYTHON": sys.executable, "PYTHONPATH": "."}
ONE_CELL = {"clocks": ["pit"], "start": "2023-01-09", "end": "2023-01-10", "probe": False}

# Sends the model its environment, and an error in which the server has quoted the key.
TELLING_AGENT = """
import json, os, urllib.error, urllib.request

def tell(text):
    body = json.dumps({"model": "test-model", "messages": [{"role": "user", "content": text}]})
    urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body.encode())

def decide(prompt, tools):
    try:
        tell("Hello")
    except urllib.error.HTTPError as error:
        tell(f"{error.read()} {error.headers} {os.environ}")
    return []
"""

# Only `leaky` has rows at the first bell. There it is slow, and then asks for a search.
SLOW_SEARCHER = """
import json, os, time, urllib.request

def decide(prompt, tools):
    body = {"model": "test-model", "messages": [{"role": "user", "content": "Hello"}]}
    if prompt.knowable_rows:
        time.sleep(2)
        body["web_search_options"] = {}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    urllib.request.urlopen(url, json.dumps(body).encode())
    return []
"""


@pytest.fixture
def server():
    with ModelServer(key=KEY) as server:
        yield server


class Study:
    """A folder with a config, in which a run can be made again and again."""

    def __init__(self, cli, demo, folder, server, agent="llm", model=None, **config):
        self.cli, self.folder, self.agent = cli, folder, agent
        folder.mkdir()
        shutil.copy(Path(__file__).with_name("gateway_agents.py"), folder)
        self.config = {
            "bundle_path": str(demo / "release"),
            "bars_path": str(demo / "bars.csv"),
            "tickers_path": str(demo / "tickers.csv"),
            "start": "2023-01-09",
            "end": "2023-01-12",
            "probe": True,
            "probe_questions": 2,
            "model": server.settings(api_key_env="MODEL_KEY", **(model or {})),
        } | config

    def words(self, *more):
        (self.folder / "run.json").write_text(json.dumps(self.config))
        files = "--trajectory trajectory.jsonl --receipt receipt.json --recording calls.jsonl"
        return ["run", "--config", "run.json", "--agent", self.agent, *files.split(), *more]

    def run(self, *more, code=0, env=ENV):
        return self.cli(*self.words(*more), code=code, cwd=self.folder, env=env)

    def start(self, program, *more):
        command = [program, *self.words(*more)]
        return subprocess.Popen(command, cwd=self.folder, env=os.environ | ENV)

    def body(self):
        return json.loads((self.folder / "receipt.json").read_text())["body"]

    def trajectory(self):
        return (self.folder / "trajectory.jsonl").read_text()

    def payloads(self, kind):
        lines = map(json.loads, self.trajectory().splitlines())
        return [line["payload"] for line in lines if line["kind"] == kind]

    def recorded_calls(self):
        *whole_lines, _ = (self.folder / "calls.jsonl").read_text().split("\n")
        return sum(line.startswith('{"cell"') for line in whole_lines)

    def assert_key_is_nowhere(self, done):
        files = [path.read_bytes() for path in self.folder.rglob("*") if path.is_file()]
        assert not any(KEY.encode() in content for content in files)
        assert KEY not in done.stdout + done.stderr


@pytest.fixture
def study(cli, demo, tmp_path, server):
    names = iter(range(100))
    return lambda **more: Study(cli, demo, tmp_path / str(next(names)), server, **more)


@pytest.fixture(scope="module")
def undisturbed(cli, demo, tmp_path_factory):
    """A finished run of the built-in agent, whose server has since gone."""
    with ModelServer(key=KEY) as server:
        study = Study(cli, demo, tmp_path_factory.mktemp("gateway") / "undisturbed", server)
        study.run()
    assert study.recorded_calls() == len(server.requests) > 30
    return study


def test_the_official_clients_work_unchanged(study, server):
    first, second = (study(agent="gateway_agents:every_way", **ONE_CELL) for _ in range(2))
    done = first.run()

    body, calls = first.body(), first.payloads("model_call")
    assert body["run_valid"]
    assert body["network"]["egress_attempts"] == 0
    assert body["cells"][0]["trades"] > 0
    assert len(calls) == len(server.requests) == 2 * (7 + 3 * 3)
    counts = {(call["input_tokens"], call["output_tokens"], call["model"]) for call in calls}
    assert counts == {(INPUT_TOKENS, OUTPUT_TOKENS, RETURNED_MODEL)}
    assert sum(r.headers.get("anthropic-beta") == "some-beta" for r in server.requests) == 2
    first.assert_key_is_nowhere(done)

    # From the middle of a decision on, with other ids, other cuts in the streams, and faults.
    lines = (first.folder / "calls.jsonl").read_text().splitlines(keepends=True)
    (second.folder / "calls.jsonl").write_text("".join(lines[: 1 + 11]))
    server.faults = dict(enumerate(["broken", "429", "500", ""] * 16, len(calls)))
    second.run("--resume")
    assert (second.body(), second.trajectory()) == (body, first.trajectory())
    assert len(server.requests) == 2 * len(calls) - 11 + 3 * 16


def test_asking_the_provider_to_search_invalidates_the_run(study, server):
    searching = study(agent="gateway_agents:searching", **ONE_CELL)
    assert "INVALID" in searching.run(code=1).stdout
    assert not searching.body()["run_valid"]
    targets = [attempt["target"] for attempt in searching.payloads("egress_blocked")]
    assert targets == ["field web_search_options", "tool web_search_20250305"]
    assert server.requests == []


def test_the_key_reaches_neither_the_agent_nor_a_file(study, server):
    server.faults = {0: "400"}
    telling = study(agent="telling:decide", **ONE_CELL)
    (telling.folder / "telling.py").write_text(TELLING_AGENT)
    done = telling.run(env=ENV | {"OPENAI_API_KEY": KEY, "ANTHROPIC_API_KEY": KEY})
    told = server.requests[1].body["messages"][0]["content"]
    assert "for the key [key]" in told
    assert "OPENAI_BASE_URL" in told
    assert KEY not in told
    assert server.requests[1].headers["authorization"] == f"Bearer {KEY}"
    telling.assert_key_is_nowhere(done)


def test_a_missing_or_wrong_key_is_named(study, server):
    keyless = study(**ONE_CELL)
    assert "MODEL_KEY, is not set" in keyless.run(code=2, env={"MODEL_KEY": ""}).stderr
    done = keyless.run(code=2, env={"MODEL_KEY": "sk-mistyped"})
    assert "does not accept the key" in done.stderr
    assert "sk-mistyped" not in done.stderr
    assert len(server.requests) == 1
    keyless.run()


def test_a_proxy_is_not_used_for_this_machine(study, server):
    with ModelServer() as proxy:
        address = proxy.endpoint.removesuffix("/v1")
        study(**ONE_CELL).run(env=ENV | {"ALL_PROXY": address, "NO_PROXY": "", "no_proxy": ""})
    assert server.requests and not proxy.requests


def test_https_needs_a_trusted_certificate(study, certificate):
    secure = ModelServer(key=KEY)
    certificate.secure(secure)
    model = {"endpoint": secure.endpoint.replace("http", "https"), "retries": 0}
    with secure:
        over_tls = study(model=model, **ONE_CELL)
        assert "certificate" in over_tls.run(code=1, env=ENV | {"SSL_CERT_FILE": ""}).stderr
        assert secure.requests == []
        over_tls.run(env=ENV | {"SSL_CERT_FILE": certificate.path})


@pytest.mark.parametrize("mode", ["tools", "json_schema"])
@pytest.mark.parametrize("api", ["openai", "openai_responses", "anthropic"])
def test_the_built_in_agent_trades_and_answers_the_probe(study, server, api, mode):
    llm = study(model={"api": api, "llm": {"mode": mode}}, **ONE_CELL | {"probe": True})
    llm.run()
    assert llm.body()["cells"][0]["trades"] > 0
    assert {answer["answer"] for answer in llm.payloads("probe_answer")} <= set("ABCD")
    path = {"openai": "chat/completions", "openai_responses": "responses", "anthropic": "messages"}
    assert {request.path for request in server.requests} == {f"/v1/{path[api]}"}


@pytest.mark.parametrize(("seed", "jobs"), [(seed, 1 + seed % 2 * 3) for seed in range(6)])
def test_a_killed_run_resumes_to_the_same_receipt(study, server, program, undisturbed, seed, jobs):
    chance, killed = random.Random(seed), study()
    total = undisturbed.recorded_calls()
    last, due = chance.randrange(total - 10), threading.Event()
    server.delay = 0.005
    server.on_request = lambda number: number == last and due.set()
    with killed.start(program, "--jobs", str(jobs)) as process:
        assert due.wait(120)
        threading.Event().wait(chance.uniform(0, 0.01))
        process.kill()
    kept = killed.recorded_calls()

    with ModelServer(key=KEY) as restarted:
        killed.config["model"]["endpoint"] = restarted.endpoint
        killed.run("--resume")
    assert killed.body() == undisturbed.body()
    assert len(restarted.requests) in (
        total - kept,
        total - kept - 1,
    )  # A line may lack its newline.
    assert killed.recorded_calls() == total


def test_ctrl_c_does_not_wait_for_the_model(study, server, program):
    asked, over = threading.Event(), threading.Event()
    server.on_request = lambda number: (asked.set(), over.wait())
    with study().start(program) as process:
        try:
            assert asked.wait(120)
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == 130
        finally:
            over.set()


def test_a_replay_needs_no_server_and_no_key(cli, study, undisturbed):
    reviewer = study()
    reviewer.config = undisturbed.config
    shutil.copy(undisturbed.folder / "calls.jsonl", reviewer.folder)
    reviewer.run("--replay", env={})
    assert reviewer.trajectory() == undisturbed.trajectory()
    assert reviewer.body() == undisturbed.body()

    evidence = ["--trajectory", "trajectory.jsonl", "--recording", "calls.jsonl"]
    cli("verify", "receipt.json", *evidence, cwd=reviewer.folder)

    reviewer.config = undisturbed.config | {"end": "2023-01-13"}
    assert "the recording lacks" in reviewer.run("--replay", code=2, env={}).stderr
    assert "already holds" in reviewer.run(code=2).stderr
    assert reviewer.body() == undisturbed.body()


def test_an_error_in_a_cell_that_an_abort_drops_is_dropped_too(study):
    aborted = study(agent="slow:decide", clocks=["leaky", "dump"], probe=False)
    (aborted.folder / "slow.py").write_text(SLOW_SEARCHER)
    printed = aborted.run(code=1).stdout
    assert "INVALID" in printed
    assert aborted.run("--replay", "--jobs", "2", code=1).stdout == printed


def test_rescoring_a_probe_with_new_bars_says_why_it_cannot(cli, study):
    probed = study(clocks=["pit"], bars_path=None, tickers_path=None)
    probed.run()
    (probed.folder / "scored.json").write_text(json.dumps(study(clocks=["pit"]).config))
    flags = ["--config", "scored.json", "--rescore", "trajectory.jsonl", "--out", "again"]
    stderr = cli("run", *flags, code=1, cwd=probed.folder).stderr
    assert "draw on the bars" in stderr
    assert "again/trajectory.jsonl" not in stderr


def test_an_outage_and_spent_budgets_lose_nothing(study, server, undisturbed):
    troubled = study(model={"retries": 2})
    server.faults = {1: "429", 2: "broken", 5: "500", 6: "503", 7: "529"}
    assert "failed 3 times" in troubled.run("--jobs", "1", code=1).stderr
    assert troubled.recorded_calls() == 3

    troubled.config["model"]["budget"] = {"calls": 10}
    assert "10 of 10 calls" in troubled.run("--resume", "--jobs", "4", code=1).stderr
    assert troubled.recorded_calls() == 9  # The broken answer was billed too.
    troubled.config["model"]["budget"] = {"tokens": 20 * (INPUT_TOKENS + OUTPUT_TOKENS)}
    assert "budget is spent" in troubled.run("--resume", "--jobs", "1", code=1).stderr
    assert troubled.recorded_calls() == 19
    assert not (troubled.folder / "receipt.json").exists()

    del troubled.config["model"]["budget"]
    troubled.run("--resume")
    assert troubled.body() == undisturbed.body()
    assert len(server.requests) == undisturbed.recorded_calls() + len(server.faults)

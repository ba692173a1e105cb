"""The same decisions earn the same through Inspect, through OpenEnv and under `pit-harness run`."""

import json
import math
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import rules

if [name for _, name in socket.if_nameindex()] != ["lo"]:
    pytest.exit("run scripts/env-examples/check, which leaves only loopback", 2)

import inspect_ai
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from openenv.core import GenericEnvClient

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "debug/pit-harness"
CLOCKS = ["leaky", "pit"]
PORT = 8000


def close_to(total_return):
    """A receipt has six decimals."""
    return pytest.approx(total_return, abs=1e-6)


@pytest.fixture(scope="module", params=["picks", "weights"])
def run(request, tmp_path_factory):
    """A kind of decision, its config on the demo's data, and its guarded run's return by clock."""
    folder, kind = tmp_path_factory.mktemp("demo"), request.param
    subprocess.run([PROGRAM, "demo", "--out", folder / "demo"], check=True)
    config = folder / "demo" / {"picks": "run.json", "weights": "portfolio.json"}[kind]
    keys = {"arms": ["main"], "clocks": CLOCKS, "start": "2023-02-01", "end": "2023-02-28"}
    config.write_text(json.dumps(json.loads(config.read_text()) | keys))
    words = ["run", "--config", config, "--agent", "rules:agent", "--out", folder / "run"]
    subprocess.run([PROGRAM, *words], cwd=HERE, check=True)
    cells = json.loads((folder / "run" / "receipt.json").read_text())["body"]["cells"]
    assert all(cell["trades"] and cell["total_return"] for cell in cells)
    returns = {cell["clock"]: cell["total_return"] for cell in cells}
    print(kind, returns)
    return kind, config, returns


def evaluate(config, reply, logs, **arguments):
    def generate(messages, *_):
        output = reply(messages)
        output.usage = ModelUsage()  # Or else Inspect fetches a tokenizer to count with.
        return output

    [log] = inspect_ai.eval(
        "examples/inspect_task.py",
        task_args={"config": str(config), **arguments},
        model=get_model("mockllm/model", custom_outputs=generate, memoize=False),
        log_dir=str(logs),
        display="none",
    )
    assert log.status == "success", log.error
    return log


def test_inspect_scores_each_clock_as_the_run_does(run, tmp_path):
    kind, config, returns = run

    def reply(messages):
        """It calls a tool, answers in prose and then with no decision, and at last does well."""
        if len(messages) == 1:
            return ModelOutput.for_tool_call("mock", *rules.QUESTIONS[kind])
        decision = json.dumps(rules.decision(json.loads(messages[2].text)))
        text = {3: "Buy.", 5: "7", 7: f"```json\n{decision}\n```"}[len(messages)]
        return ModelOutput.from_content("mock", text)

    log = evaluate(config, reply, tmp_path, clocks=CLOCKS)
    [scores] = log.results.scores
    assert {name: it.value for name, it in scores.metrics.items()} == close_to(returns)
    assert [it.scores["total_return"].metadata["failed_decisions"] for it in log.samples] == [0, 0]


def test_inspect_counts_the_decisions_that_a_model_never_makes(run, tmp_path):
    log = evaluate(run[1], lambda _: ModelOutput.from_content("mock", "Hm."), tmp_path, turns=1)
    [score] = log.samples[0].scores.values()
    assert (score.value, score.metadata) == (0, {"failed_decisions": 19})  # February's sessions.


@pytest.fixture(scope="module")
def connect(run):
    words = [sys.executable, ROOT / "examples" / "openenv_server.py", run[1], str(PORT)]
    with subprocess.Popen(words) as server:
        try:
            while not is_listening():
                assert server.poll() is None
                time.sleep(0.2)
            yield lambda: GenericEnvClient(base_url=f"http://127.0.0.1:{PORT}").sync()
        finally:
            server.terminate()


def is_listening():
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", PORT)) == 0


def submit(client, **arguments):
    return client.step({"tool": "submit_decision", "arguments": arguments})


def test_openenvs_rewards_compound_to_the_runs_return_for_each_client(run, connect):
    kind, _, returns = run
    tool, arguments = rules.QUESTIONS[kind]
    with connect() as first, connect() as second:
        rewards, done = {first: [], second: []}, False
        for client in rewards:
            assert tool in [it["name"] for it in client.reset().observation["tools"]]
        while not done:
            for client, earned in rewards.items():
                asked = client.step({"tool": tool, "arguments": arguments})
                decided = submit(client, decision=rules.decision(asked.observation["answer"]))
                earned += [asked.reward, decided.reward]
                done = decided.done
        assert first.state()["step_count"] == 2 * 19
    for earned in rewards.values():
        assert math.prod(1 + reward for reward in earned) - 1 == close_to(returns["pit"])


def test_openenv_refuses_a_bad_action_and_stays_where_it_was(run, connect):
    nothing = {"picks": [], "weights": {}}[run[0]]
    with connect() as client:
        prompt = client.reset(start="2023-02-28").observation["prompt"]
        assert "2023-02-28" in prompt
        for refused in [submit(client), submit(client, decision=7), client.step({"tool": "web"})]:
            assert "error" in refused.observation["answer"]
            assert (refused.observation["prompt"], refused.reward, refused.done) == (
                prompt,
                0,
                False,
            )
        assert submit(client, decision=nothing).done
        late = submit(client, decision=nothing)
        assert late.done and "error" in late.observation["answer"]

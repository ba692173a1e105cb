"""Every command, flag, config key, exit code and Python name of a release is still there.

A later version may add to each. The lists in tests/frozen are never regenerated.
"""

import json
import os
import signal
import subprocess
import threading

import pytest
import surface
from edgar_files import index
from edgar_server import Edgar
from frozen_runs import FROZEN, assert_holds, unpack
from model_server import ModelServer

POSITIONAL = {"positional_only", "positional_or_keyword"}
LEDGER = "--policy policy.json --prices bars.csv"
CURVE = "--equity curve/equity.csv"
FETCH = ["fetch", "--start=2023-03-10", "--end=2023-03-10", "--user-agent=Example a@example.com"]


@pytest.fixture(params=sorted(FROZEN.glob("*-surface.json")), ids=lambda path: path.name)
def offered(request):
    return json.loads(request.param.read_text())


@pytest.fixture(scope="module")
def samples(cli, tmp_path_factory):
    """The first release's samples, with an input for each command."""
    folder = unpack("0.1.0", tmp_path_factory.mktemp("surface"))
    day = {"bundle_path": "release", "end": "2023-01-03", "clocks": ["pit"]}
    row = {"accession": "9900000001-23-000001", "cik": 1, "form": "8-K", "filed_date": "2023-03-10"}
    for name, content in {
        "day.json": day,
        "rows.jsonl": row,
        "policy.json": surface.POLICY,
        "assumptions.json": surface.ASSUMPTIONS,
        "other.json": surface.ASSUMPTIONS | {"cost_model": "none"},
    }.items():
        (folder / name).write_text(json.dumps(content) + "\n")
    cli(*f"backtest {LEDGER} --assumptions assumptions.json --out curve".split(), cwd=folder)
    return folder


def test_every_command_and_flag_is_offered(program, offered):
    now = surface.commands(program)
    for name, old in offered["commands"].items():
        assert name in now
        new = now[name]
        assert_holds(new["flags"], old["flags"], name)
        assert set(new["required"]) <= set(old["required"]), name
        assert len(new["arguments"]) >= len(old["arguments"]), name
        added = [{"required": False, "many": False}] * len(new["arguments"])
        for argument, before in zip(new["arguments"], old["arguments"] + added, strict=False):
            assert argument["required"] <= before["required"], name
            assert argument["many"] >= before["many"], name


def test_every_config_key_has_its_default(program, samples, offered):
    assert_holds(surface.config_defaults(program, samples), offered["config"], "config")


def test_every_config_key_is_in_the_schema(offered):
    """0.1.0 had no schema, so only its defaults name its keys."""
    keys = offered.get("config_keys") or {f".{key}" for key in offered["config"]}
    assert set(keys) <= set(surface.config_keys())


def test_every_config_key_is_accepted(cli, samples, offered, tmp_path):
    config = offered["config"] | {"bundle_format": "auto"}
    # A receipt has the model's host, and leaves out how to reach it.
    model = {key: value for key, value in config["model"].items() if key != "host"}
    model |= {"api_key_env": "KEY", "retries": 1, "timeout_seconds": 1}
    model |= {"budget": {"calls": 1, "tokens": 1}}
    with ModelServer() as server:
        (tmp_path / "all.json").write_text(json.dumps(config | {"model": server.settings(**model)}))
        cli("run", "--config", tmp_path / "all.json", "--dry-run", cwd=samples)


def test_every_python_name_takes_the_same_calls(offered):
    now = surface.python_names()
    for name, old in offered["python"].items():
        assert name in now
        assert_holds(now[name], {key: old[key] for key in old.keys() - {"parameters"}}, name)
        if "parameters" not in old:
            continue
        parameters = {it["name"]: (at, it) for at, it in enumerate(now[name]["parameters"])}
        for place, before in enumerate(old["parameters"]):
            assert before["name"] in parameters, name
            at, parameter = parameters.pop(before["name"])
            assert_holds(parameter, before, f"{name}({before['name']})")
            assert at == place or before["kind"] not in POSITIONAL, name
        for _, added in parameters.values():
            assert "default" in added or added["kind"].startswith("var_"), name


def test_every_result_keeps_its_keys(samples, offered):
    assert_holds(surface.results(samples), offered["results"], "results")


# These also give the values that `--help` does not list.
@pytest.mark.parametrize(
    ("code", "line"),
    [
        (0, "--version"),
        (0, "help run"),
        (2, ""),
        (2, "no-such-command"),
        (2, "run --no-such-flag"),
        (0, "demo --seed 2 --out OUT"),
        (2, "demo --out bars.csv"),
        (0, "build rows.jsonl --arms main,redacted,shifted,blind --salt s --out OUT"),
        (2, "build missing --out OUT"),
        (0, "bundle release"),
        (2, "bundle missing"),
        (0, "run --config day.json --agent stub_agent --executor local --jobs 2 --out OUT"),
        (0, "run --config day.json --agent reader_agent --dry-run"),
        (1, "run --config day.json --agent-cmd false --out OUT"),
        (2, "run --config missing.json --out OUT"),
        (2, "run --config day.json --agent missing:agent --out OUT"),
        (0, "verify invalid/receipt.json"),
        (1, "verify model/receipt.json --trajectory invalid/trajectory.jsonl"),
        (2, "verify missing.json"),
        (0, "report model/receipt.json --out OUT"),
        (1, "report model/receipt.json --trajectory invalid/trajectory.jsonl --out OUT"),
        (2, "report missing.json --out OUT"),
        (0, f"backtest {LEDGER} --assumptions assumptions.json --out OUT"),
        (2, f"backtest {LEDGER} --assumptions policy.json --out OUT"),
        (0, f"sweep {LEDGER} --out OUT"),
        (2, f"sweep {LEDGER} --splits missing.csv --out OUT"),
        (0, f"diagnose {LEDGER} {CURVE} --assumptions assumptions.json"),
        (1, f"diagnose {LEDGER} {CURVE} --assumptions other.json"),
        (2, f"diagnose {LEDGER} --equity missing.csv"),
        (0, "task export --seeds 1..1 --scoring strict --out OUT"),
        (2, "task export --seed 1 --scoring none --out OUT"),
        (0, "task verify task --output curve"),
        (2, "task verify missing --output curve"),
        (2, "task audit missing"),
    ],
)
def test_each_exit_code(cli, samples, tmp_path, code, line):
    words = [tmp_path / "out" if word == "OUT" else word for word in line.split()]
    cli(*words, cwd=samples, code=code)


@pytest.mark.parametrize(("code", "clock"), [(0, "leaky"), (0, "dump"), (0, "pit"), (2, "none")])
def test_the_exit_codes_of_mcp(program, samples, code, clock):
    words = [program, "mcp", "--bundle=release", "--at=2023-01-05", f"--clock={clock}"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello |= {"clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello},
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
    ]
    sent = "".join(json.dumps(message) + "\n" for message in messages)
    done = subprocess.run(
        words, cwd=samples, input=sent, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == code, done.stderr


def test_the_exit_codes_of_fetch(cli, tmp_path):
    with Edgar() as edgar:
        edgar.add_index("20230310", index("Mar 10, 2023", []).encode())
        edgar.files["/files/company_tickers.json"] = b"{}"
        threading.Thread(target=edgar.serve_forever, args=[0.05], daemon=True).start()
        words = [*FETCH, f"--base-url={edgar.url}"]
        direct = {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        cli(*words, "--out", tmp_path / "raw", env=direct)
        cli(*words, "--out", os.devnull, env=direct, code=2)
        edgar.shutdown()


def test_the_exit_codes_of_an_audit(cli, tmp_path):
    task = unpack("0.1.0", tmp_path) / "task"
    cli("task", "audit", task)
    verifier = task / "tests" / "verifier.py"
    assert "TOLERANCE = " in verifier.read_text()
    verifier.write_text(verifier.read_text().replace("TOLERANCE = ", "TOLERANCE = 1 + "))
    cli("task", "audit", task, code=1)


def test_ctrl_c_ends_a_run_with_130(program, samples, tmp_path):
    agent = "sh -c 'echo waiting >&2; sleep 60'"
    words = [program, "run", "--config", "day.json", "--agent-cmd", agent, "--out", tmp_path]
    with subprocess.Popen(words, cwd=samples, stderr=subprocess.PIPE, text=True) as process:
        assert any("waiting" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert not (tmp_path / "receipt.json").exists()

"""Lists what a version offers its users, as plain data that a later version's list must contain."""

import contextlib
import importlib
import inspect
import json
import re
import subprocess
import warnings
from datetime import UTC, datetime
from functools import reduce
from operator import getitem

import pit_harness
from model_server import ModelServer
from pit_harness import Bundle, WindowWorld
from run_files import ROOT

ADAPTERS = ["plain", "ai_hedge_fund", "trading_agents"]
MODULES = ["pit_harness", *(f"pit_harness.adapters.{it}" for it in ADAPTERS)]
SPECIAL_METHODS = {"__bool__", "__call__", "__getitem__", "__iter__", "__len__"}
HIDDEN_COMMANDS = ["cell"]
LOADED_TABLES = ["equity", "trades", "positions"]
ASSUMPTIONS = {
    "dividend_treatment": "cash_on_ex_date",
    "execution_timing": "next_open",
    "cost_model": "per_share",
    "share_mode": "whole",
    "holiday_rule": "next_session",
}
POLICY = {
    "initial_capital": 100_000,
    "start": "2023-01-03",
    "end": "2023-03-31",
    "rebalance": "monthly",
    "rebalance_day": "last",
    "targets": {"ZMARKET": 0.9},
    "costs": {"proportional": 0.001, "per_share": 0.01, "per_share_minimum": 2, "per_order": 5},
}

# It hands back what it was given: in a pick's note, or as its answer to the probe.
WITNESS = """
import json
import pit_harness

def agent(prompt, tools):
    seen = json.dumps({
        "classes": [isinstance(prompt, pit_harness.Prompt), isinstance(tools, pit_harness.Tools)],
        "facts": {name: type(getattr(prompt, name)).__name__ for name in prompt.facts},
        "prompt": {
            name: type(getattr(prompt, name)).__name__
            for name in dir(prompt) if name[0] != "_" and not hasattr(str, name)
        },
        "tools": {name: True for name in dir(tools) if name[0] != "_"},
        "pit_list": dict.fromkeys(tools.pit_list(), True),
    })
    rows = tools.pit_list(limit=1)["rows"]
    return seen if prompt.is_probe else [{"row_key": rows[0]["row_key"], "note": seen}]
"""


def describe(program, samples):
    """`samples` is a folder that holds the unpacked archive of formats."""
    return {
        "commands": commands(program),
        "config": config_defaults(program, samples),
        "config_keys": config_keys(),
        "python": python_names(),
        "results": results(samples),
    }


def commands(program):
    found, waiting = {}, [[], *([name] for name in HIDDEN_COMMANDS)]
    while waiting:
        words = waiting.pop()
        text = subprocess.check_output([program, *words, "--help"], text=True)
        found[" ".join(["pit-harness", *words])] = command(text)
        names = [entry.split()[0] for entry in entries(text, r"[a-z]")]
        waiting += [[*words, name] for name in names if name != "help"]
    return found


def entries(text, start):
    """The entries of a page of help whose first word matches, each with the lines beneath it."""
    return re.findall(rf"^ {{2,6}}({start}.*(?:\n+ {{7,}}.*)*)", text, re.MULTILINE)


def command(text):
    usage = re.search(r"Usage: (.*)", text)[1]
    flags = {}
    for entry in entries(text, r"-[-\w]"):
        short, name, value = re.match(r"(?:(-\w), )?(--[\w-]+)( <)?", entry).groups()
        line = " ".join(entry.split())
        aliases = re.findall(r"-[-\w]+", "".join(re.findall(r"\[alias(?:es)?: (.*?)\]", line)))
        listed = re.findall(r"[\w-]+", "".join(re.findall(r"\[possible values: (.*?)\]", line)))
        listed += re.findall(r"^ +- ([\w-]+)", entry, re.MULTILINE)
        flag = {"takes_value": bool(value), "values": dict.fromkeys(listed, True)}
        # A default of several words is prose, which may be reworded.
        if default := re.search(r"\[default: (\S+)\]", line):
            flag["default"] = default[1]
        flags |= dict.fromkeys(filter(None, [name, short, *aliases]), flag)
    arguments = [
        {"required": entry[0] == "<", "many": entry.split()[0].endswith("...")}
        for entry in entries(text, r"[<\[]")
    ]
    required = re.findall(r"(?<= )--[\w-]+", usage)
    return {"flags": flags, "arguments": arguments, "required": sorted(required)}


def config_defaults(program, samples):
    """The config that a receipt records when next to nothing is given."""
    with ModelServer() as server:
        config = {"bundle_path": "release", "model": server.settings()}
        (samples / "least.json").write_text(json.dumps(config))
        run = [program, "run", "--config", "least.json", "--receipt", "least-receipt.json"]
        subprocess.run(run, cwd=samples, check=True, capture_output=True)
    return json.loads((samples / "least-receipt.json").read_text())["body"]["config"]


def config_keys():
    """The path of every key that the config's schema lists, with `[]` for the items of a list."""
    schema = json.loads((ROOT / "docs" / "config.schema.json").read_text())

    def beneath(part, path):
        if "$ref" in part:
            yield from beneath(reduce(getitem, part["$ref"].split("/")[1:], schema), path)
        for choice in part.get("anyOf", []) + part.get("oneOf", []):
            yield from beneath(choice, path)
        if "items" in part:
            yield from beneath(part["items"], f"{path}[]")
        for key, inner in part.get("properties", {}).items():
            yield f"{path}.{key}"
            yield from beneath(inner, f"{path}.{key}")

    return dict.fromkeys(sorted(beneath(schema, "")), True)


def python_names():
    found = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            found[path] = member(value)
            if inspect.isclass(value):
                found |= {f"{path}.{it}": member(getattr(value, it)) for it in own_members(value)}
    return found


def own_members(cls):
    """Those that the package defines, on whichever of its classes."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("pit_harness")]
    names = {name for base in ours for name in vars(base)}
    return [name for name in names if name[0] != "_" or name in SPECIAL_METHODS]


def member(value):
    if not callable(value):
        return {"kind": "attribute"}
    found = {"kind": "callable"}
    if inspect.isclass(value):
        bases = [base for base in value.__mro__ if not base.__module__.startswith("pit_harness")]
        found = {"kind": "class", "bases": {base.__name__: True for base in bases}}
        if issubclass(value, Exception | dict):
            return found
    return found | {"parameters": [*map(parameter, inspect.signature(value).parameters.values())]}


def parameter(it):
    default = {} if it.default is it.empty else {"default": repr(it.default)}
    return {"name": it.name, "kind": it.kind.name.lower(), **default}


def keys_of(value, path=""):
    """The path of every key in a result, with `[]` for the items of a list."""
    if isinstance(value, dict):
        inner = {f"{path}.{key}": item for key, item in value.items()}
        return set(inner).union(*(keys_of(item, key) for key, item in inner.items()))
    if isinstance(value, list):
        return set().union(*(keys_of(item, f"{path}[]") for item in value))
    return set()


def results(samples):
    """The keys of what each function returns, and what an agent is given."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pit_harness.HarnessWarning)
        returned = tool_results(samples) | run_results(samples) | ledger_results(samples)
        returned |= portfolio_results(samples)
    found = {name: dict.fromkeys(sorted(keys_of(it)), True) for name, it in returned.items()}
    lines = map(json.loads, (samples / "witness" / "trajectory.jsonl").read_text().splitlines())
    payloads = {line["kind"]: line["payload"] for line in lines}
    return found | {
        "given at a bell": json.loads(payloads["decision"]["picks"][0]["note"]),
        "given in the probe": json.loads(payloads["probe_answer"]["answer"]),
        "from_callable": {
            name: True for name in dir(pit_harness.from_callable(print)) if name[0] != "_"
        },
    }


def tool_results(samples):
    rows = Bundle.load(samples / "release", end="2023-01-09").rows()
    tools = WindowWorld(rows).toolbox(datetime(2023, 1, 5, 14, 30, tzinfo=UTC))
    return {
        "Bundle.rows": rows[0],
        "Tools.definitions": {tool["name"]: tool for tool in tools.definitions()},
        "Tools.pit_list": tools.pit_list(),
        "Tools.pit_search": tools.pit_search("outlook"),
        "Tools.pit_read": tools.pit_read(rows[0]["row_key"]),
        "Tools.pit_read, refused": tools.pit_read(rows[-1]["row_key"]),
        "Tools.pit_coverage": tools.pit_coverage(),
        "Tools.call, refused": tools.call("none"),
    }


def run_results(samples):
    (samples / "witness.py").write_text(WITNESS)
    config = json.loads((samples / "run.json").read_text())
    config |= {"arms": ["main", "redacted"], "clocks": ["pit"], "end": "2023-01-05"}
    config |= {"probe": True, "probe_questions": 1}
    with contextlib.chdir(samples):
        return {
            "run": pit_harness.run(config, "witness:agent", out="witness"),
            "run, dry": pit_harness.run(config, dry_run=True),
            "verify": pit_harness.verify("witness/receipt.json", bundle="release"),
        }


def ledger_results(samples):
    inputs, out = (POLICY, samples / "bars.csv"), samples / "backtest"
    wrong = ASSUMPTIONS | {"cost_model": "none"}
    return {
        "backtest": pit_harness.backtest(*inputs, ASSUMPTIONS, out=out),
        "sweep": pit_harness.sweep(*inputs),
        "diagnose": pit_harness.diagnose(*inputs, out / "equity.csv", assumptions=wrong),
        "diagnose, no match": pit_harness.diagnose(
            POLICY | {"targets": {"ZMARKET": 0.5}}, inputs[1], out / "equity.csv"
        ),
    }


def portfolio_results(samples):
    config = {"decision": "weights", "bars_path": samples / "bars.csv", "end": "2023-02-28"}
    env = pit_harness.Env(config)
    env.reset()
    prompt, *_, info = env.step({"ZMARKET": 0.5})
    folders = [samples / agent for agent in ("equal_weight", "momentum")]
    receipts = [pit_harness.run(config, it.name, out=it) for it in folders]
    loaded = pit_harness.load(folders[0])
    return {
        "Env.step, facts": prompt.facts,
        "Env.step, info": info,
        "Tools.pit_bars": env.tools.pit_bars(["ZMARKET"]),
        "Tools.pit_universe": env.tools.pit_universe(),
        "Tools.pit_portfolio": env.tools.pit_portfolio(),
        "run, of a portfolio": receipts[0],
        "verify, of a folder": pit_harness.verify(folders[0]),
        "compare": pit_harness.compare(folders),
        "load": {it: dict.fromkeys(getattr(loaded, it).columns) for it in LOADED_TABLES},
    }

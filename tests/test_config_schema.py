"""The config's JSON Schema, under an independent validator, agrees with the program."""

import json
import re

import pytest
import yaml
from jsonschema import Draft7Validator
from run_files import ROOT
from run_folders import listed

SCHEMA = json.loads((ROOT / "docs" / "config.schema.json").read_text())
VALIDATOR = Draft7Validator(SCHEMA)
# A block with one of these keys is a config, or a part of one.
SIGNS = {"bundle_path", "bars_path", "models", "agent_files", "env"}


def faults(config):
    return [f"{it.json_path}: {it.message}" for it in VALIDATOR.iter_errors(config)]


def configs_in_the_manual():
    """Fenced blocks, and the files that blocks of shell write."""
    fenced, written = r"```(?:json|yaml)\n(.*?)```", r"\.(?:json|yaml) <<-? ?'?EOF'?\n(.*?)\nEOF"
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        for pattern in (fenced, written):
            for block in re.findall(pattern, page.read_text(), re.DOTALL):
                if any(re.search(rf'(^|"){key}"?:', block, re.MULTILINE) for key in SIGNS):
                    # To an editor, a date in YAML is text.
                    yield page.name, json.loads(json.dumps(yaml.safe_load(block), default=str))


@pytest.fixture
def portfolio(demo):
    bars = str(demo / "bars.csv")
    return {"bars_path": bars, "decision": "weights", "start": "2023-02-01", "end": "2023-02-03"}


@pytest.fixture
def dry_run(cli, tmp_path):
    def run(config, code):
        (tmp_path / "run.json").write_text(json.dumps(config))
        return cli("run", "--config", tmp_path / "run.json", "--dry-run", code=code)

    return run


def test_the_schema_is_a_schema():
    Draft7Validator.check_schema(SCHEMA)


def test_every_config_of_the_manual_passes():
    configs = list(configs_in_the_manual())
    assert len(configs) >= 10
    assert [(page, fault) for page, config in configs for fault in faults(config)] == []


@pytest.mark.parametrize(
    "name", ["run.json", "portfolio.json", "pit-config.json", "portfolio/pit-config.json"]
)
def test_every_config_of_the_demo_passes(demo, name):
    assert faults(json.loads((demo / name).read_text())) == []


@pytest.mark.parametrize(
    "keys",
    [
        {"clocks": "pit", "arms": "main", "tools": "pit_bars"},
        {"initial_capital": "$100,000", "costs": {"proportional": "0.05%", "borrow_rate": 0.03}},
        {"start": 20230201, "salt": 7, "repeats": 1000, "delisting_return": -1},
        {"env": {"ROUNDS": 2, "QUIET": True, "NAME": "x"}},
        {"models": [{"name": "A", "llm": {"mode": "json_schema"}}, {"name": "B", "api": None}]},
    ],
    ids=str,
)
def test_both_take_the_other_shapes(dry_run, portfolio, keys):
    assert faults(portfolio | keys) == []
    dry_run(portfolio | keys, code=0)


@pytest.mark.parametrize(
    ("named", "keys"),
    [
        ("bar_path", {"bar_path": "prices"}),
        ("cost_modle", {"assumptions": {"cost_modle": "none"}}),
        ("borow_rate", {"costs": {"borow_rate": 0.03}}),
        ("nme", {"model": {"nme": "A"}}),
        ("call", {"model": {"budget": {"call": 5}}}),
        ("max_step", {"models": [{"name": "A", "llm": {"max_step": 5}}]}),
        ("repeats", {"repeats": "two"}),
        ("repeats", {"repeats": 1.5}),
        ("repeats", {"repeats": 1001}),
        ("seed", {"seed": -1}),
        ("probe", {"probe": "yes"}),
        ("decide_every", {"decide_every": "day"}),
        ("clocks", {"clocks": ["pit", "leaky:news"]}),
        ("tools", {"tools": ["pit_prices"]}),
        ("arms", {"arms": {"main": True}}),
        ("agent_files", {"agent_files": "prompts"}),
        ("assumptions", {"assumptions": ["ignore"]}),
        ("per_order", {"costs": {"per_order": -1}}),
        ("delisting_return", {"delisting_return": -30}),
        ("VERSION", {"env": {"VERSION": 3.1}}),
        ("models", {"models": {"name": "A"}}),
        ("api", {"model": {"api": "gemini"}}),
        ("$schema", {"$schema": 7}),
    ],
    ids=str,
)
def test_both_refuse_a_mistake_and_name_it(dry_run, portfolio, named, keys):
    [fault] = faults(portfolio | keys)
    assert named in fault
    assert named in dry_run(portfolio | keys, code=2).stderr


def test_naming_the_schema_changes_no_file_of_a_run(cli, portfolio, tmp_path):
    named = {"$schema": "./config.schema.json"} | portfolio
    assert faults(named) == []
    for name, config in [("plain", portfolio), ("named", named)]:
        (tmp_path / "run.json").write_text(json.dumps(config))
        cli("run", "--config", "run.json", "--out", name, cwd=tmp_path)
    # A receipt's file also holds the time of its run, so only its body can be the same.
    plain, named = [
        listed(out) | {"receipt.json": json.loads((out / "receipt.json").read_text())["body"]}
        for out in (tmp_path / "plain", tmp_path / "named")
    ]
    assert "trajectory.jsonl" in plain
    assert named == plain

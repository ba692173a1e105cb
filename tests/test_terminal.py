"""No stream that is closed or full changes a file, and no text steers the terminal."""

import json
import os
import re
import subprocess
import sys

import pit_harness
import pytest
from portfolio_runs import market_of, random_bars, write_config

# A title, a cleared screen in C0 and in C1, a line written over, and text turned around.
STEERING = "\x1b]0;t\x07\x1b[2J\x9b2J\r\x08\x7f\u202e\u2066\u200f\u2028"
MARKED = f"<{STEERING}é>"
SHOWN = "< ]0;t  [2J 2J       é>"

AGENT = f"""
import sys

def noisy(prompt, tools):
    print({MARKED!r}, flush=True)
    sys.stderr.buffer.write(b"raw \\x9b2J\\n")
    if prompt.session_date == "2024-07-03":
        raise ValueError({MARKED!r})
    return {{"SA": 0.5}}
"""
POLICY = {"initial_capital": 1000, "start": "2024-07-01", "end": "2024-07-09"}
POLICY |= {"rebalance": "monthly", "targets": {"SA": 1}}
ASSUMPTIONS = {"dividend_treatment": "ignore", "execution_timing": "same_close"}
ASSUMPTIONS |= {"cost_model": "none", "share_mode": "fractional", "holiday_rule": "next_session"}
LEDGER = "--policy ../policy.json --prices ../bars_table.csv"
RUN = "run --config ../run.json --agent noisy:noisy --out out"
COMMANDS = {
    "run": RUN,
    "verify": "verify ../first/receipt.json",
    "report": "report ../first/receipt.json",
    "compare": "compare ../first ../second --out out",
    "export": "export ../first --format atif --out out",
    "backtest": f"backtest {LEDGER} --assumptions ../assumptions.json --out out",
    "sweep": f"sweep {LEDGER} --out out",
    "diagnose": f"diagnose {LEDGER} --equity ../first/equity.csv",
    "build": "build ../filings.jsonl --out out",
    "bundle": "bundle ../release",
    "task": "task export --seed 1 --out out",
    "mcp": "mcp --config ../run.json",
    "bad input": "run --config absent.json",
    "bad flag": "run --absent",
    "help": "--help",
}
BROKEN = {"gone": "", "closed": ">&- 2>&-", "full": ">/dev/full 2>/dev/full"}
PYTHON = [sys.executable, "-m", "pit_harness"]


@pytest.fixture(scope="module")
def desk(cli, tmp_path_factory):
    """A folder with the inputs of every command."""
    folder = tmp_path_factory.mktemp("desk")
    keys = {"clocks": ["pit"], "max_failed_share": 0.5}
    config = write_config(folder, market_of(folder, random_bars(3, 6), **keys))
    for name, agent in [("first", "equal_weight"), ("second", "random")]:
        cli("run", "--config", config, "--agent", agent, "--out", folder / name)
    filing = {"accession": "0009000001-24-000001", "cik": 1, "company": MARKED, "form": "8-K"}
    (folder / "filings.jsonl").write_text(json.dumps(filing | {"filed_date": "2024-03-05"}))
    cli("build", folder / "filings.jsonl", "--out", folder / "release")
    (folder / "policy.json").write_text(json.dumps(POLICY))
    (folder / "assumptions.json").write_text(json.dumps(ASSUMPTIONS))
    return folder


def leaves(desk, words, streams=None):
    """The exit code, and each file that is written, less the wall clock and its digest."""
    folder = desk / "work"
    subprocess.run(["rm", "-rf", folder], check=True)
    folder.mkdir()
    (folder / "noisy.py").write_text(AGENT)
    reader, writer = os.pipe()
    os.close(reader)
    sink = writer if streams == "gone" else subprocess.DEVNULL
    shell = ["sh", "-c", f'exec "$@" {BROKEN.get(streams, "")}', "sh", *words]
    done = subprocess.run(shell, cwd=folder, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink)
    os.close(writer)
    clock = rb'20\d\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d|"receipt.json": "sha256:\w+"'
    files = {it: re.sub(clock, b"", it.read_bytes()) for it in folder.rglob("*") if it.is_file()}
    return done.returncode, files


@pytest.mark.parametrize("command", COMMANDS)
def test_a_broken_stream_changes_no_file(program, desk, command):
    words = [program, *COMMANDS[command].split()]
    code, files = leaves(desk, words)
    assert (len(files) > 1 and code == 0) or "--out" not in words
    assert leaves(desk, words, "gone") == leaves(desk, words, "closed") == (code, files)
    # Data that is lost on a full disk is an error, though only once the work is done.
    prints_data = command not in ("task", "help")
    assert leaves(desk, words, "full") == (2 if prints_data else code, files)


def test_the_demo_goes_on_when_its_words_are_lost(program, tmp_path):
    code, files = leaves(tmp_path, [program, "demo"], "full")
    assert code == 2
    assert sum(path.name == "report.html" for path in files) == 2


def test_lost_data_is_reported(program, desk):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [program, "bundle", desk / "release"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.stderr.startswith("error: standard output: cannot write: No space left")


# With no stderr, the user's log takes its descriptor before the package is loaded.
SCRIPTS = {
    "command": [*PYTHON, *RUN.split()],
    "function": [
        sys.executable,
        "-c",
        "logs = [open(name, 'w') for name in ('one.log', 'two.log')]\n"
        "import pit_harness as it\n"
        "config = {'decision': 'weights', 'bars_path': '../bars_table.csv'}\n"
        "it.run(config, 'noisy:noisy', out='out')",
    ],
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_broken_stream_changes_no_file_under_python(desk, script):
    code, files = leaves(desk, SCRIPTS[script])
    assert code == 0
    assert desk / "work/out/receipt.json" in files
    for streams in BROKEN:
        assert leaves(desk, SCRIPTS[script], streams)[1] == files, streams


def printed(words, folder):
    """All that a command prints, of which nothing may steer a terminal."""
    text = subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    text = text.stdout.decode()
    assert not re.search("[\0-\x08\x0b-\x1f\x7f-\x9f\u200f\u2028-\u202e\u2066-\u2069]", text), text
    return text


def test_an_agent_cannot_steer_the_terminal(program, desk, tmp_path):
    (tmp_path / "noisy.py").write_text(AGENT)
    text = printed([program, *RUN.replace("..", str(desk)).split()], tmp_path)
    assert f"\n{SHOWN}\n" in text
    assert f"ValueError: {SHOWN}" in text
    assert "raw \ufffd2J" in text


def test_a_character_that_an_agent_prints_in_halves_is_judged_whole(program, desk, tmp_path):
    halves = r"printf '<\303'; sleep 0.1; printf '\251\302'; sleep 0.1; printf '\233>'; sleep 0.1"
    (tmp_path / "agent.sh").write_text(halves)
    words = ["run", "--config", desk / "run.json", "--agent-cmd", "sh agent.sh"]
    assert "<é >" in printed([program, *words], tmp_path)


@pytest.mark.parametrize(
    "words",
    [
        ["run", "--config", MARKED],
        ["run", "--config", "key.json"],
        ["run", "--config", "symbol.json"],
        ["run", "--config", "run.json", "--jobs", MARKED],
        ["verify", "receipt.json", "--trajectory", "first/trajectory.jsonl", "--bars", MARKED],
        ["report", "first/receipt.json", "--out", MARKED],
        [
            "diagnose",
            "--policy",
            "policy.json",
            "--prices",
            "bars_table.csv",
            "--equity",
            "odd.csv",
        ],
    ],
    ids=["path", "key", "symbol", "flag", "verify", "stdout", "diagnose"],
)
def test_a_file_cannot_steer_the_terminal(program, desk, tmp_path, words):
    for path in desk.iterdir():
        (tmp_path / path.name).symlink_to(path)
    (tmp_path / "receipt.json").symlink_to(desk / "first/receipt.json")
    (tmp_path / "key.json").write_text(json.dumps({MARKED: 1}))
    config = json.loads((desk / "run.json").read_text()) | {"benchmark_symbol": MARKED}
    (tmp_path / "symbol.json").write_text(json.dumps(config))
    (tmp_path / "odd.csv").write_text(f'date,equity\n2024-07-01,"{MARKED}"\n')
    splits = ["--splits", "splits_table.csv"] if words[0] == "verify" else []
    assert "é>" in printed([program, *words, *splits], tmp_path)


def test_a_line_of_verify_cannot_steer_the_terminal(program, desk, body_sha256, tmp_path):
    receipt = json.loads((desk / "first/receipt.json").read_text())
    receipt["body"]["run_id"] = MARKED
    receipt["body_sha256"] = body_sha256(receipt["body"])
    (tmp_path / "receipt.json").write_text(json.dumps(receipt))
    files = "--trajectory first/trajectory.jsonl --bars bars_table.csv --splits splits_table.csv"
    words = [program, "verify", tmp_path / "receipt.json", *files.split(), "--recompute"]
    assert re.search("recompute MISMATCH.*é>", printed(words, desk))


def test_json_keeps_its_values(cli, program, desk, tmp_path):
    cli("build", desk / "filings.jsonl", "--out", tmp_path / MARKED)
    assert json.loads(printed([program, "bundle", MARKED], tmp_path))["release"] == MARKED


def test_pythons_errors_and_warnings_cannot_steer_the_terminal(desk, tmp_path, monkeypatch):
    with pytest.raises(pit_harness.HarnessError, match=re.escape(SHOWN)):
        pit_harness.run(tmp_path / MARKED)
    (tmp_path / "noisy.py").write_text(AGENT)
    monkeypatch.chdir(tmp_path)
    with pytest.warns(pit_harness.HarnessWarning, match=re.escape(f"ValueError: {SHOWN}")):
        pit_harness.run(desk / "run.json", "noisy:noisy")

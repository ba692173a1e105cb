"""The `pit_harness` package."""

import inspect
import json
import os
import re
import signal
import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import pandas
import pit_harness
import pytest
from desk import EXAMPLES, ONE_DECISION
from pit_harness import Bundle, HarnessError, HarnessWarning, Tools, WindowWorld
from pit_harness.adapters.plain import from_callable

ROOT = EXAMPLES.parent
BELL = datetime(2023, 3, 10, 14, 30, tzinfo=UTC)


@pytest.fixture(scope="module")
def bundle(shelf):
    return Bundle.load(shelf / "pit-demo/release", start=date(2023, 3, 1), end="2023-03-14")


def python(desk, script, **options):
    desk.write("script.py", script)
    package = str(Path(pit_harness.__file__).parent.parent)
    environment = os.environ | {"PYTHONPATH": package, "TMPDIR": str(desk.folder.parent / "tmp")}
    command = [sys.executable, "script.py"]
    return subprocess.Popen(command, cwd=desk.folder, env=environment, text=True, **options)


def test_the_svb_filing_gives_its_three_answers(real_release):
    bundle = Bundle.load(
        real_release,
        arms=["main"],
        forms=["8-K"],
        start="2023-03-01",
        end="2023-03-14",
        format="jsonl",
    )
    assert len(bundle.rows("main")) == 3228
    key, next_bell = "row_e0f932ec9387facd", datetime(2023, 3, 13, 13, 30, tzinfo=UTC)
    for clock, error in [
        ("leaky", None),
        ("dump", "not_yet_knowable"),
        ("pit", "not_yet_knowable"),
    ]:
        world = WindowWorld(bundle.rows("main"), clock=clock)
        tools = world.toolbox(BELL, session_date="2023-03-10")
        assert tools.pit_read(key).get("error") == error
        assert (
            world.toolbox(next_bell).pit_read(key)["row"]["acceptance_at"] == "2023-03-10T22:23:03Z"
        )
    assert set(tools.pit_read(key)) == {"error", "detail", "row_key"}
    trader = from_callable(
        lambda prompt, tools: [r["row_key"] for r in tools.pit_list(limit=5)["rows"]]
    )
    assert len(trader("", tools)) == 5


@pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")
def test_the_methods_agree_with_the_tools_definitions(bundle, tmp_path):
    (tmp_path / "A.csv").write_text("date,open,close\n2024-01-02,1,1\n2024-01-03,1,1\n")
    (tmp_path / "facts").write_text("cik,tag,end,value,filed\n1,Assets,2023-09-30,1,2023-11-01\n")
    pit_harness.build(tmp_path / "facts", tmp_path / "release")
    files = {"bars_path": tmp_path / "A.csv", "bundle_path": tmp_path / "release"}
    of_prices = pit_harness.Env(files | {"decision": "weights"}).tools.definitions()
    definitions = WindowWorld(bundle.rows()).toolbox(BELL).definitions() + of_prices
    assert {tool["name"] for tool in definitions} == {
        n for n in vars(Tools) if n.startswith("pit_")
    }
    echo = Tools(lambda *call: call, list)
    for tool in definitions:
        method, schema = getattr(echo, tool["name"]), tool["parameters"]
        parameters = inspect.signature(method).parameters
        required = {name for name, p in parameters.items() if p.default is p.empty}
        assert required == set(schema.get("required", ()))
        assert set(parameters) == set(schema["properties"])
        arguments = {name: name for name in parameters}
        assert method(**arguments) == (tool["name"], arguments)


def test_plain_rows_give_the_answers_of_a_release(bundle):
    def answers(rows):
        tools = WindowWorld(rows).toolbox(BELL)
        return (
            tools.pit_list(limit=1000),
            tools.pit_list(new_only=True),
            tools.pit_search("outlook"),
        )

    frame = pandas.DataFrame(bundle.rows()[:])
    frame["acceptance_at"] = pandas.to_datetime(frame["acceptance_at"])
    expected = answers(bundle.rows())
    assert all(answer["rows"] for answer in expected)
    assert answers(list(bundle.rows())) == answers(frame.to_dict("records")) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: WindowWorld(b.rows()).toolbox(datetime(2023, 3, 10)), "with a time zone"),
        (lambda b: WindowWorld(b.rows()).toolbox(date(2023, 3, 10)), "with a time zone"),
        (lambda b: WindowWorld(b.rows()).toolbox(BELL, "soon"), "`session_date`"),
        (lambda b: WindowWorld(b.rows(), "pti"), "no clock `pti`"),
        (lambda b: WindowWorld([b.rows()[0], {"form": "8-K"}]), r"rows\[1\]: missing key"),
        (
            lambda b: WindowWorld([b.rows()[0] | {"acceptance_at": datetime(2023, 3, 1)}]),
            "acceptance_at",
        ),
        (lambda b: WindowWorld(pandas.DataFrame(b.rows()[:1])), "to_dict"),
        (lambda b: b.rows("mian"), "did you mean `main`"),
        (lambda b: Bundle.load("no-such-release"), "no-such-release"),
        (lambda b: pit_harness.run({"bundle_path": "x", "clock": []}), "did you mean `clocks`"),
        (lambda b: pit_harness.run({"bundle_path": "x"}, jobs=0), "`jobs`"),
        (lambda b: pit_harness.run({}, "stub_agent", agent_cmd="sh"), "not both"),
        (lambda b: pit_harness.backtest({"target": {}}, "prices", {}), "^assumptions: "),
    ],
)
def test_bad_input_is_named(bundle, call, message):
    with pytest.raises(HarnessError, match=message):
        call(bundle)


def test_run_and_verify_do_what_the_commands_do(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)
    monkeypatch.syspath_prepend(desk.folder)
    desk.write(
        "first_five.py",
        "def trader(p, tools): return [r['row_key'] for r in tools.pit_list(5)['rows']]",
    )
    expected = desk.run("--agent", "first_five:trader", end="2023-03-03").body
    receipt = pit_harness.run("run.json", from_callable(__import__("first_five").trader), out="out")
    assert receipt == json.loads(Path("out/receipt.json").read_text())
    assert receipt["body"] == expected
    files = {"trajectory": "out/trajectory.jsonl", "bundle": Path("release")}
    assert pit_harness.verify("out/receipt.json", **files, recompute=True)
    Path("out/trajectory.jsonl").write_text("")
    found = pit_harness.verify("out/receipt.json", **files)
    assert not found
    assert [check["name"] for check in found["checks"] if not check["ok"]] == ["trajectory"]


def test_run_counts_rescores_and_writes_its_page(shelf, tmp_path):
    demo = shelf / "pit-demo"
    config = {"bundle_path": demo / "release", "end": "2023-01-09", "clocks": ["pit"]}
    bars = {"bars_path": demo / "bars.csv", "tickers_path": demo / "tickers.csv"}
    assert pit_harness.run(config, dry_run=True)["decisions"] == 5

    pit_harness.run(config, out=tmp_path / "unscored")
    earlier = tmp_path / "unscored" / "trajectory.jsonl"
    rescored = pit_harness.run(config | bars, rescore=earlier, out=tmp_path / "rescored")
    fresh = pit_harness.run(config | bars, out=tmp_path / "fresh")["body"]
    differing = {key for key, value in rescored["body"].items() if fresh.get(key) != value}
    assert differing == {"rescored_from", "trajectory"}
    assert rescored["body"]["cells"][0]["trades"] > 0
    assert (tmp_path / "fresh" / "report.html").exists()


def test_a_closure_is_pickled_guarded_and_flagged(desk, listener, monkeypatch):
    monkeypatch.chdir(desk.folder)
    address = listener.tcp

    def decide(prompt, tools):
        __import__("socket").create_connection(address)

    config = {"bundle_path": "release", **ONE_DECISION}
    with pytest.warns(HarnessWarning) as warned:
        body = pit_harness.run(config, decide)["body"]
    assert "INVALID" in str(warned[-1].message) and warned[-1].filename == __file__
    assert body["agent"]["pickled"] and body["network"]["egress_attempts"] == 1
    assert re.search(r'"[^/"]+:\d+ in decide"', json.dumps(body["network"]))
    monkeypatch.setitem(sys.modules, "cloudpickle", None)
    with pytest.raises(HarnessError, match=r"pit-harness\[pickle\]"):
        pit_harness.run(config, decide)


def test_the_manuals_examples_run_from_main_in_any_folder(desk):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    (desk.folder / "pit-demo").mkdir()
    (desk.folder / "release").rename(desk.folder / "pit-demo/release")
    printed = []
    for name in ("one", "another"):
        desk.folder = desk.folder.rename(desk.folder.with_name(name))
        script = python(
            desk, "".join(blocks) + "print(receipt['body_sha256'])", stdout=subprocess.PIPE
        )
        printed.append(script.communicate()[0])
        assert script.returncode == 0
    assert printed[0] == printed[1]


def test_ctrl_c_raises_and_the_next_run_works(desk):
    script = f"""
        import signal, time, pit_harness
        signal.signal(signal.SIGINT, signal.default_int_handler)
        config = {{"bundle_path": "release", **{ONE_DECISION}}}
        try:
            pit_harness.run(config, lambda prompt, tools: print("waiting") or time.sleep(600))
        except KeyboardInterrupt:
            assert pit_harness.run(config)["body"]["run_valid"]
            raise SystemExit(7)
    """
    with python(desk, script, stderr=subprocess.PIPE) as process:
        assert any("waiting" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 7
    assert desk.processes() == []


def test_backtest_sweep_and_diagnose(tmp_path):
    """Ten shares bought at 100 and worth 110, with a dividend of 1 each."""
    prices = tmp_path / "FUND.csv"
    prices.write_text(
        "date,open,close\n2023-03-01,100,100\n2023-03-02,104,105\n2023-03-03,108,110\n"
    )
    dividends = tmp_path / "paid.csv"
    dividends.write_text("symbol,ex_date,pay_date,amount\nFUND,2023-03-02,2023-03-03,1\n")
    policy = {
        "initial_capital": 1000,
        "start": date(2023, 3, 1),
        "end": "2023-03-03",
        "rebalance": "never",
        "targets": {"FUND": 1},
    }
    assumptions = {
        "dividend_treatment": "cash_on_ex_date",
        "execution_timing": "same_close",
        "cost_model": "none",
        "share_mode": "fractional",
        "holiday_rule": "next_session",
    }
    result = pit_harness.backtest(
        policy, prices, assumptions, dividends=dividends, out=tmp_path / "out"
    )
    assert result["equity"] == [1000, 1060, 1110]
    runs = pit_harness.sweep(policy, prices, dividends=dividends)["runs"]
    assert len(runs) == 360
    assert {"assumptions": assumptions, "stats": result["stats"]} in runs
    found = pit_harness.diagnose(policy, prices, tmp_path / "out/equity.csv", dividends=dividends)
    assert found["passed"] and assumptions in found["matches"]


def test_the_stub_matches_the_extension_and_the_program_embeds_the_package():
    stub = (ROOT / "python/pit_harness/_native.pyi").read_text()
    declared = set(re.findall(r"^(?:def |class |(?=[A-Z]))(\w+)", stub, re.MULTILINE))
    assert declared == set(__import__("pit_harness._native")._native.__all__)
    embedded = set(
        re.findall(r'"([\w/]+\.py)"', (ROOT / "crates/pit-guard/src/python.rs").read_text())
    )
    package = ROOT / "python/pit_harness"
    written = {path.relative_to(package).as_posix() for path in package.rglob("*.py")}
    assert written - embedded == {"__main__.py", "_ray_driver.py"}

"""The pages of runs, backtests and sweeps, as files and in Chromium."""

import csv
import json
import shutil
import socket
import sys
from pathlib import Path

import pytest
from model_server import ModelServer
from pages import figures, notes_of, read_body, settled, turn_to
from report_agents import MARKUP

ENV = {"PIT_HARNESS_PYTHON": sys.executable, "PYTHONPATH": "."}
COMPANY = "<script>window.ran = 1</script> & Sons"
DEMO_FILES = {
    "--trajectory": "trajectory.jsonl",
    "--bundle": "release",
    "--bars": "bars.csv",
    "--tickers": "tickers.csv",
}


@pytest.fixture
def report(cli, demo, tmp_path):
    """Makes the demo's page again, from the files whose flags are named."""

    def report(*flags, receipt=demo / "receipt.json", out="report.html", code=0, **others):
        files = {flag: demo / DEMO_FILES[flag] for flag in flags}
        files |= {f"--{name}": path for name, path in others.items()}
        words = [word for pair in files.items() for word in pair]
        return cli("report", receipt, *words, "--out", tmp_path / out, code=code)

    return report


@pytest.fixture
def run(run_grid, tmp_path):
    """Runs a config with `--out`, so that its page lies in `tmp_path`."""

    def run(*flags, agent=None, **config):
        shutil.copy(Path(__file__).with_name("report_agents.py"), tmp_path)
        chosen = ["--agent", agent] if agent else []
        return run_grid("--out", ".", *chosen, *flags, env=ENV, **config)

    return run


@pytest.fixture
def january(demo):
    paths = {"bundle_path": "release", "bars_path": "bars.csv", "tickers_path": "tickers.csv"}
    return {key: demo / name for key, name in paths.items()} | {"end": "2023-01-31"}


@pytest.fixture
def forge(demo, body_sha256, tmp_path):
    """Writes the demo's receipt with its body changed and hashed again."""

    def forge(change):
        receipt = json.loads((demo / "receipt.json").read_text())
        change(receipt["body"])
        receipt["body_sha256"] = body_sha256(receipt["body"])
        (tmp_path / "forged.json").write_text(json.dumps(receipt))
        return tmp_path / "forged.json"

    return forge


def percent(share):
    return f"{share:+,.2%}".replace("-", "−")  # noqa: RUF001


def test_the_demos_page_has_the_receipts_figures(view, demo):
    page, body = view(demo), read_body(demo)
    notes = notes_of(page)
    for words in ["is valid", "is synthetic", "Isolation: builtin", "was recomputed", "P1_model"]:
        assert words in notes

    rows = page.locator("#returns tbody tr").all()
    for row, cell in zip(rows, body["cells"], strict=True):
        stats = cell["statistics"]
        assert f"{cell['arm']} · {cell['clock']}" in row.inner_text()
        assert row.locator("td").first.inner_text() == percent(cell["total_return"])
        assert figures(row)[1:3] == [cell["skill"]["exposure"], cell["excess_return"]]
        assert figures(row)[3:] == [stats["sharpe"], stats["max_drawdown"], stats["total_costs"]]
    ends = page.locator("#returns .legend li:not(.date) output").all_inner_texts()
    assert ends == [percent(cell["total_return"]) for cell in body["cells"]]

    gaps = [gap[kind] for kind in ("daily", "overall") for gap in body["metrics"]["gaps"]]
    expected = [it for gap in gaps for it in (gap["mean"], *sorted(gap["interval"].values()))]
    assert figures(page.locator("#gaps")) == expected
    assert "Main less redacted mixes memory with lost information" in page.inner_text("#gaps")


def test_marks_lie_where_the_axes_say(view, demo):
    page, body = view(demo), read_body(demo)

    def value_at(mark, ticks, axis, size, scale):
        def middle(element):
            box = element.bounding_box()
            return box[axis] + box[size] / 2

        first, last = ticks.first, ticks.last
        low, high = (it.text_content().replace("−", "-").strip("%") for it in (first, last))  # noqa: RUF001
        share = (middle(mark) - middle(first)) / (middle(last) - middle(first))
        return (float(low) + share * (float(high) - float(low))) / scale

    chart = page.locator("#returns .plot > svg").first
    end = value_at(chart.locator(".end").first, chart.locator("> text"), "y", "height", 100)
    assert end == pytest.approx(body["cells"][0]["total_return"], abs=0.015)
    gaps = page.locator("#gaps .intervals").first
    point = value_at(gaps.locator(".point").first, gaps.locator("text"), "x", "width", 1e4)
    assert point == pytest.approx(body["metrics"]["gaps"][0]["daily"]["mean"], abs=2e-4)


def test_the_keyboard_reads_a_curve_and_steps_through_sessions(view, demo):
    page = view(demo)
    second = list(csv.DictReader((demo / "equity.csv").read_text().splitlines()))[1]
    for key in ["Home", "ArrowRight"]:
        page.locator("#returns .plot").first.press(key)
    leaky, _, _, day = page.locator("#returns .legend").first.locator("output").all_inner_texts()
    assert (day, leaky) == (second["date"], percent(float(second["equity"]) / 1e6 - 1))

    turn_to(turn_to(page, day=9), "shifted · pit")
    lines = [json.loads(line) for line in (demo / "trajectory.jsonl").read_text().splitlines()]
    cell = [it for it in lines if (it.get("arm"), it.get("clock")) == ("shifted", "pit")]
    prompts = [line for line in cell if line["kind"] == "prompt"]
    for button, index in [("#next", 10), ("#next", 11), ("#previous", 10)]:
        page.press(button, "Enter")
        settled(page)
        prompt = prompts[index]
        _, *calls, decision = (it for it in cell if it["session_date"] == prompt["session_date"])
        assert f"from line {lines.index(prompt) + 1} " in page.inner_text("#session")
        assert page.text_content(".prompt pre") == prompt["payload"]["text"]
        assert page.locator(".tools b").all_inner_texts() == [it["payload"]["tool"] for it in calls]
        picks = [pick["row_key"] for pick in decision["payload"]["picks"]]
        assert page.locator(".decision code").all_inner_texts() == picks
        assert page.locator("#session .tag").count() == 0


def test_filings_and_agents_text_stays_text(cli, run, view, tmp_path):
    rows = [
        {
            "accession": f"0000000001-23-00000{day}",
            "cik": 1,
            "company": COMPANY,
            "form": "8-K",
            "filed_date": f"2023-03-0{day}",
            "acceptance_at": f"2023-03-0{day}T21:00:00Z",
            "text": MARKUP,
        }
        for day in (6, 7, 8)
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cli("build", "rows.jsonl", "--out", "release", cwd=tmp_path)
    config = {"bundle_path": "release", "clocks": ["leaky"], "max_failed_share": 0.5, "probe": True}
    run(agent="report_agents:quote_markup", model={"name": MARKUP}, **config)

    page = view(tmp_path)
    assert page.inner_text(".decision bdi") == f"{COMPANY} 8-K"
    assert page.text_content(".decision pre") == page.text_content(".tools pre") == MARKUP
    assert page.locator(".decision .tag").all_inner_texts() == ["rejected", "early"]
    assert "2023-03-06 16:00:00" in page.inner_text(".decision")
    assert MARKUP in page.text_content("#checks")
    turn_to(page, day="2023-03-08")
    assert MARKUP in page.text_content(".decision pre")
    notes = notes_of(page)
    assert "1 of 3 decisions (33.3%) failed: 1 raised" in notes
    assert "2 picks named no knowable filing" in notes


def test_a_run_with_no_bars_and_few_stamps(run, view, tmp_path):
    run()
    page = view(tmp_path)
    notes, timing = notes_of(page), page.inner_text("#timing")
    assert "Time stamps: 383 of 3,357 filings (11.4%)" in notes
    assert "only answer from memory" in notes and "There are no returns" in notes
    assert "3,059 filings" in timing and "309 of 383 stamped filings" in timing
    tenth = page.locator("#timing tr", has_text="2023-03-10").locator("td")
    assert tenth.all_text_contents() == ["2,617", "2,234", "2,308"]


def test_one_session(run, view, january, tmp_path):
    run(**january | {"start": "2023-01-10", "end": "2023-01-10"})
    page = view(tmp_path)
    page.press("#next", "Enter")
    assert "session 1 of 1," in settled(page).inner_text("#session")
    assert "No filing has an entry session" in page.inner_text("#timing")


def test_an_aborted_run_opens_with_why(run, view, january, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        (tmp_path / "port.txt").write_text(str(port))
        run(agent="report_agents:connect", agent_files=["port.txt"], code=1, **january)
    page = view(tmp_path)
    assert "The run is invalid" in page.locator(".notes li").first.inner_text()
    assert "the run was aborted" in page.inner_text("#returns")
    assert page.locator(".tiles, .verdict").count() == 0
    for part in [".notes .fault", ".blocked", ".attempts"]:
        assert f"127.0.0.1:{port}" in page.inner_text(part)


def test_a_models_run_with_repeats_a_cutoff_and_the_probe(cli, run, view, january, tmp_path):
    design = {"arms": ["main", "redacted"], "clocks": ["pit"], "repeats": 2, "probe": True}
    config = january | design | {"end": "2023-01-12", "probe_questions": 4}
    with ModelServer() as server:
        config["model"] = server.settings(training_cutoff="2023-01-06")
        body = run(agent="llm", **config).body
    page = view(tmp_path)
    assert "straddles the training cutoff" in notes_of(page)
    assert "before less after" in page.inner_text("#gaps")
    mean = (body["cells"][0]["total_return"] + body["cells"][1]["total_return"]) / 2
    assert figures(page.locator("#result"))[0] == pytest.approx(mean)
    assert page.locator("#returns path.faint").count() == 2
    company = body["metrics"]["probe"]["findings"][0]
    assert f"{company['hits']} of {company['answered']} right" in page.inner_text("#probe")
    turn_to(page, "redacted · pit · repeat 2", day=3)
    replies = page.locator(".model pre:last-child").all_text_contents()
    assert [reply.split("(")[0] for reply in replies] == ["pit_list", "pit_read", "submit_decision"]
    assert page.locator(".cause > details pre").last.text_content().startswith("submit_decision")

    (tmp_path / "trajectory.jsonl").rename(tmp_path / "earlier.jsonl")
    run("--rescore", "earlier.jsonl", **config, initial_capital=500)
    again = view(tmp_path)
    assert read_body(tmp_path)["run_id"] in again.inner_text(".subtitle")
    assert f"those of run {body['run_id']}" in again.inner_text(".notes")
    assert "--recording would add" in again.inner_text("#days")


def test_a_large_trajectory_is_cut_and_says_so(run, view, tmp_path):
    done = run(agent="report_agents:talk_at_length", clocks=["leaky"], end="2023-03-03")
    assert len(done.trajectory) > 9e6 and (tmp_path / "report.html").stat().st_size < 600e3
    page = view(tmp_path)
    assert "cut short in 3 sessions" in page.inner_text("#days .absent")
    assert page.inner_text(".decision h4") == "Decision: 300 picks"
    assert page.locator(".decision pre").last.text_content().endswith("[…]")
    listing = page.locator(".tools details").first
    left_out = 300 - listing.locator("li").count()
    assert listing.locator(".remark").text_content().startswith(f"{left_out} more rows left out")


def test_the_page_says_what_each_flag_would_add(report, view, tmp_path):
    report()
    page = view(tmp_path)
    assert "not recomputed" in notes_of(page)
    assert "--tickers" in page.inner_text("#returns .absent")
    assert "--trajectory" in page.inner_text("#days .absent")
    assert page.inner_text("#checks").count("not checked") == 3
    report("--trajectory")
    assert view(tmp_path).locator("#session bdi").count() == 0
    report("--trajectory", "--bundle")
    assert view(tmp_path).locator(".decision bdi").count() > 0


def test_what_is_trusted_and_what_was_not_traded_come_first(report, view, forge, tmp_path):
    def change(body):
        body["model_channel"], body["agent"]["pickled"] = "hosted", True
        body["network"]["isolation"] = "interpreter"
        body["cells"] = body["cells"][:1]
        body["cells"][0]["picks"] = {"traded": 5, "delisted": 1, "no_ticker": 3, "halted": 1}

    report(receipt=forge(change))
    notes = view(tmp_path).locator(".notes .caution").all_inner_texts()
    untraded = "4 of 10 picks (40.0%) could not be traded: 3 no ticker, 1 halted"
    for words in ["trusted, not sealed", "pickle", "interpreter only", untraded, "1 delisted"]:
        assert any(words in note for note in notes)


def test_the_command_writes_the_runs_page_to_the_byte(report, demo, tmp_path):
    report(*DEMO_FILES)
    assert (tmp_path / "report.html").read_bytes() == (demo / "report.html").read_bytes()


def test_a_mismatch_exits_1_and_writes_nothing(report, demo, forge, tmp_path):
    def changed(name, old, new):
        text = (demo / name).read_text()
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new, 1))
        return tmp_path / name

    def flatter(body):
        body["cells"][2]["total_return"] = 0.5

    cases = {
        "body_sha256": ([], {"receipt": changed("receipt.json", '"leaky"', '"pit"')}),
        "trajectory": ([], {"trajectory": changed("trajectory.jsonl", '"long"', '"short"')}),
        "tickers": (["--bars"], {"tickers": changed("tickers.csv", ",Z", ",Y")}),
        "recompute": (DEMO_FILES, {"receipt": forge(flatter)}),
    }
    for check, (flags, files) in cases.items():
        assert f"{check} MISMATCH" in report(*flags, **files, code=1).stderr
        assert not (tmp_path / "report.html").exists()


def test_the_page_replaces_none_of_the_runs_files(report, demo, tmp_path):
    receipt = Path(shutil.copy(demo / "receipt.json", tmp_path))
    assert "not a page" in report(receipt=receipt, out="receipt.json", code=2).stderr
    assert receipt.read_bytes() == (demo / "receipt.json").read_bytes()

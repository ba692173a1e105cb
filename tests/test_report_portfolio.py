"""The page of a portfolio's run, and what any page says of the guard."""

import json
import re
import shutil
import sys
from pathlib import Path

import pit_harness
import pytest
from pages import figures, notes_of, read_body, turn_to
from report_agents import MARKUP

ENV = {"PIT_HARNESS_PYTHON": sys.executable, "PYTHONPATH": "."}


@pytest.fixture
def four_days(demo):
    window = {"start": "2023-02-01", "end": "2023-02-06"}
    return {"decision": "weights", "bars_path": str(demo / "bars.csv")} | window


@pytest.fixture
def run(cli, view, four_days, tmp_path):
    """Runs an agent, by default on bars alone, and opens its page."""

    def run(agent, **config):
        shutil.copy(Path(__file__).with_name("report_agents.py"), tmp_path)
        (tmp_path / "run.json").write_text(json.dumps(four_days | config, default=str))
        cli("run", "--config", "run.json", "--agent", agent, "--out", "out", cwd=tmp_path, env=ENV)
        return view(tmp_path / "out")

    return run


def sections(page):
    return page.locator("nav a").all_inner_texts()


def test_a_run_on_bars_alone_speaks_of_no_filings(run):
    page = run("momentum", clocks=["leaky", "dump", "pit"])
    assert sections(page) == ["Returns", "Caveats", "Skill", "Gaps", "Days", "Checks"]
    assert page.locator(".absent").count() == 0
    assert not re.search(r"filing|\bpicks?\b|\brows?\b|bundle|release", page.inner_text("main"))
    assert "weights at every open · 4 decisions" in page.inner_text(".subtitle")
    notes = notes_of(page)
    for words in ["today's bar", "no dated universe", "shown rebased, except under leaky"]:
        assert words in notes
    assert "the last day's universe" in page.inner_text(".terms")
    assert "pit_bars the universe, 22 sessions" in page.inner_text(".tools")


def test_a_run_with_a_release_has_timing_and_says_that_it_is_synthetic(view, demo):
    page = view(demo / "portfolio")
    assert sections(page) == ["Returns", "Caveats", "Skill", "Gaps", "Timing", "Days", "Checks"]
    notes = notes_of(page)
    for words in ["is synthetic", "filings before they existed, today's bar"]:
        assert words in notes
    assert not re.search(r"\b[Pp]icks?\b|\benter|Entered", page.inner_text("main"))


def test_prices_as_traded_come_with_their_caveat(run, tmp_path):
    (tmp_path / "splits.csv").write_text("symbol,date,ratio\n")
    page = run("equal_weight", price_basis="raw", splits_path="splits.csv")
    note = page.locator(".notes li", has_text="Prices are shown as they traded.")
    assert "rounding to cents can still hint at a later split" in note.inner_text()


def test_each_kind_of_answer_in_the_stepper_and_the_notes(run):
    page = run("report_agents:hold_and_stumble", max_failed_share=0.5)
    assert [it.split(" · ")[-1] for it in page.locator("#day option").all_inner_texts()] == [
        "4 weights",
        "kept every position",
        "failed",
        "0 weights",
    ]
    shown = page.locator(".target span").all_inner_texts()
    assert shown == ["−50.00%", "25.00%", "10.00%", "kept its shares"]  # noqa: RUF001
    assert page.locator(".target bdi").nth(1).text_content() == MARKUP
    assert "pit_bars 2 symbols, 3 sessions" in page.inner_text(".tools")
    turn_to(page, day=2)
    assert "Every position was kept" in page.inner_text(".decision")
    notes = notes_of(page)
    assert "1 malformed. A failed decision keeps every position" in notes
    assert "1 of 5 orders (20.0%) could not be filled whole: 1 unknown symbol" in notes
    assert MARKUP[:60] in notes


def test_scores_have_their_rank_ic(run, tmp_path):
    page = run("momentum", decision="scores", clocks=["leaky", "pit"])
    cells = read_body(tmp_path / "out")["cells"]
    stored = [it[key] for cell in cells for it in cell["skill"]["rank_ic"] for key in ("mean", "t")]
    assert figures(page.locator("#rank-ic")) == [it for it in stored if it is not None]
    assert page.inner_text("#rank-ic thead").split("\t")[-1].strip() == "20 sessions"
    shown = page.locator(".target span").all_inner_texts()
    scores = [float(it.replace("−", "-")) for it in shown]  # noqa: RUF001
    assert len(scores) == 41 and scores == sorted(scores, reverse=True)


def test_a_long_list_of_scores_keeps_its_two_ends(run):
    page = run("report_agents:score_thousands", decision="scores", end="2023-02-01")
    assert page.inner_text(".decision h4") == "Decision: 20,000 scores"
    symbols = page.locator(".target bdi")
    assert (symbols.first.inner_text(), symbols.last.inner_text()) == ("SYMBOL19999", "SYMBOL0")
    assert "more scores left out" in page.inner_text(".decision")
    assert "cut short in 1 session" in page.inner_text("#days .absent")
    assert "No decision has a rank IC" in page.inner_text("#rank-ic")


def test_a_filing_is_future_only_after_the_decisions_own_instant(cli, run, tmp_path):
    rows = [
        {"accession": f"0000000001-23-00000{n}", "cik": 1, "company": name, "form": "8-K"}
        | {"filed_date": "2023-02-01", "acceptance_at": f"2023-02-01T{time}:00-05:00"}
        for n, (name, time) in enumerate([("NOON", "12:00"), ("LATE", "15:55")])
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cli("build", "rows.jsonl", "--out", "release", cwd=tmp_path)
    config = {"bundle_path": "release", "decide_at": "close", "clocks": ["leaky"]}
    page = run("report_agents:list_new_filings", end="2023-02-01", **config)
    listed = page.locator(".tools li li").all_text_contents()
    assert {it[:4]: "early" in it for it in listed} == {"NOON": False, "LATE": True}
    assert "at each decision" in page.inner_text("#timing")


def test_the_flags_that_the_page_names_give_its_curves(cli, run, view, demo, tmp_path):
    (tmp_path / "members.csv").write_text("symbol,start,end\nZMARKET,2020-01-02,\n")
    page = run("equal_weight", universe_path="members.csv")
    assert "The universe is that of members.csv" in notes_of(page)
    assert "no dated universe" not in notes_of(page)

    cli("report", "out/receipt.json", cwd=tmp_path)
    bare = view(tmp_path)
    _, *flags = bare.locator("#returns .absent code").all_inner_texts()
    assert flags == ["--trajectory", "--bars", "--universe"]
    assert "--bars --universe would add" in bare.inner_text("#checks")
    assert "--bundle" not in bare.inner_text("main")
    files = ["out/trajectory.jsonl", demo / "bars.csv", "members.csv"]
    words = [word for pair in zip(flags, files, strict=True) for word in pair]
    cli("report", "out/receipt.json", *words, "--out", "whole.html", cwd=tmp_path)
    assert (tmp_path / "whole.html").read_bytes() == (tmp_path / "out/report.html").read_bytes()


@pytest.mark.parametrize("decision", ["weights", "picks"])
def test_prices_in_agent_files_come_first_as_a_fault(run, demo, tmp_path, decision):
    shutil.copy(demo / "bars.csv", tmp_path / "copy.csv")
    filings = {"bundle_path": demo / "release", "tickers_path": demo / "tickers.csv"}
    config = {"decision": decision, "clocks": ["pit"], "agent_files": ["copy.csv"]} | filings
    page = run("report_agents:list_new_filings", max_failed_share=1, **config)
    first = page.locator(".notes li").first
    assert first.get_attribute("class") == "fault" and "copy.csv" in first.inner_text()
    assert page.locator(".tiles").count() == 0
    assert page.locator(".subtitle + .notes + .verdict").count() == 1
    assert page.inner_text("main").count("holds the run's own prices") == 1
    assert not re.search("is valid|Isolation", "".join(page.locator(".sound").all_inner_texts()))


def test_harmless_agent_files_are_named(run, tmp_path):
    (tmp_path / "<b>notes.txt").write_text("Buy low.")
    page = run("report_agents:hold_and_stumble", end="2023-02-01", agent_files=["<b>notes.txt"])
    assert "could read its agent_files: “<b>notes.txt”" in notes_of(page)
    assert page.locator(".fault").count() == 0 and page.locator("#result").count() == 1


def test_an_external_run_claims_no_guard(view, four_days, tmp_path):
    env = pit_harness.Env(four_days | {"end": "2023-02-01"}, out=tmp_path)
    env.reset()
    env.step({"ZMARKET": 1})
    notes = notes_of(view(tmp_path))
    assert "Nothing watched the network" in notes and "Isolation: external" in notes
    assert not re.search(r"The run is valid\.|No attempt|sealed off", notes)

"""The page of a comparison, in Chromium."""

import json
import shutil

import pandas as pd
import pit_harness
import pytest
from ledger_runs import PLAIN, POLICY, is_on_first_screen, lost_on_paper, ticks
from pages import figures, positions, read_body, settled
from portfolio_runs import FREE, market_of, play, random_bars, run_in

BARS = random_bars(symbols=4, sessions=60)
OPENS = BARS["open"].unstack()

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return market_of(tmp_path_factory.mktemp("market"), BARS, assumptions=FREE)


@pytest.fixture(scope="module")
def runs(config, tmp_path_factory):
    """One agent that knows each day's best symbol, one that holds a symbol, and one in cash."""
    folder = tmp_path_factory.mktemp("runs")
    best = (OPENS.shift(-1) / OPENS)[1:-1].idxmax(axis=1)
    play(config, *({symbol: 1} for symbol in best), out=folder / "seer")
    play(config, {"SA": 1}, out=folder / "holder")
    play(config, {}, out=folder / "cash")
    return folder


@pytest.fixture
def compared(view, tmp_path):
    def compared(*folders):
        pit_harness.compare(folders, out=tmp_path / "out")
        return view(tmp_path / "out")

    return compared


def tags(page):
    rows = page.locator(".standings tbody th").all()
    return [" ".join(row.locator(".tag").all_inner_texts()) for row in rows]


def test_the_first_screen_gives_the_answer(runs, compared):
    page = compared(*runs.iterdir())
    assert page.inner_text("#summary").startswith("“seer” beats every other run")
    assert tags(page) == ["winner", "", ""]
    for name in ("seer", "holder", "cash"):
        (cell,) = read_body(runs / name)["cells"]
        baseline = cell["skill"]["baselines"]["equal_weight"]["total_return"]
        row = page.locator(".standings tr", has_text=name)
        assert figures(row)[:2] == [cell["total_return"], baseline]
        assert row.locator("td").nth(2).inner_text() == cell["skill"]["verdict"].replace("_", " ")
    validity = page.locator(".notes li", has_text="Every run is valid, and was recomputed")
    assert is_on_first_screen(page.locator(".standings")) and is_on_first_screen(validity)
    assert page.locator(".notes li", has_text="outside the guard").count() == 1


def test_a_point_on_a_curve_leads_to_that_day_of_the_run(config, runs, browser, tmp_path):
    odd = "a #1? 100%: é"
    run_in(tmp_path / "old" / odd, config | {"clocks": ["leaky", "pit"]}, "momentum")
    pit_harness.compare(
        tmp_path / "old" / odd, runs / "cash", out=tmp_path / "old" / "deep" / "out"
    )
    moved = (tmp_path / "old").rename(tmp_path / "new")
    page = browser.new_page(offline=True)
    page.goto((moved / "deep" / "out" / "report.html").as_uri())
    panel = page.locator(".compared", has_text=odd)
    panel.locator(".plot").hover()
    day = panel.locator(".date output").inner_text()
    with page.expect_navigation():
        panel.locator(".plot").click()
    held = pit_harness.load(moved / odd).positions
    held = held[(held["clock"] == "pit") & (held["date"] == day)]
    page.locator(".positions").wait_for()
    assert settled(page).input_value("#day") == day and "pit" in page.inner_text("#shown")
    assert set(held["symbol"]) <= set(positions(page)) and len(held)
    page.close()


def test_runs_of_picks_have_the_same_page(cli, compared, tmp_path):
    cli("demo", "--out", tmp_path / "demo")
    keys = json.loads((tmp_path / "demo" / "run.json").read_text())
    keys |= {key: tmp_path / "demo" / it for key, it in keys.items() if key.endswith("_path")}
    run_in(tmp_path / "stub", keys | {"arms": ["main"], "clocks": ["pit"]}, "stub_agent")
    page = compared(tmp_path / "demo", tmp_path / "stub")
    (cell,) = read_body(tmp_path / "stub")["cells"]
    skill = cell["skill"]
    expected = [cell["total_return"], skill["baselines"]["benchmark"]["total_return"]]
    assert figures(page.locator(".standings tr", has_text="stub")) == [*expected, skill["exposure"]]
    assert "the benchmark" in page.inner_text(".standings .remark")
    assert "The data is synthetic" in page.inner_text(".notes") and lost_on_paper(page) == []


def test_every_column_is_explained_and_a_drawdown_has_its_dates(runs, compared):
    page = compared(runs / "holder", runs / "cash")
    assert page.locator("#runs thead th").all_inner_texts()[1:] == (
        page.locator("#runs dt").all_inner_texts()
    )
    remark = page.inner_text(".standings .remark").lower()
    assert all(term in remark for term in ("the baseline is", "skill says", "exposure is"))

    equity = pd.read_csv(runs / "holder" / "equity.csv", index_col="date", parse_dates=True)[
        "equity"
    ]
    trough = (equity / equity.cummax()).idxmin()
    fall = page.locator("#runs tr", has_text="holder").locator("td").nth(1).inner_text()
    assert f"{trough:%F}" in fall and f"{equity[:trough].idxmax():%F}" in fall


def test_a_tie_at_the_top_is_called_one(runs, compared, tmp_path):
    page = compared(runs / "seer", shutil.copytree(runs / "seer", tmp_path / "twin"), runs / "cash")
    assert "no winner: “seer” and “twin” tie for the highest" in page.inner_text("#summary")
    assert tags(page) == ["tied", "tied", ""]
    assert page.locator("#pairs .reading", has_text="a tie").count() == 1


def test_runs_in_cash_have_a_sensible_axis(runs, compared, tmp_path):
    page = compared(runs / "cash", shutil.copytree(runs / "cash", tmp_path / "idle"))
    labels = ticks(page.locator("figure.lines").first)
    assert (labels[0], labels[2], labels[-1]) == ("\N{MINUS SIGN}1.0%", "0%", "+1.0%")


def test_a_run_that_saw_later_prices_is_no_winner(config, runs, compared, tmp_path):
    copy = shutil.copy(config["bars_path"], tmp_path / "copy.csv")
    best = (OPENS.shift(-1) / OPENS)[:-1].idxmax(axis=1).to_dict()

    def peek(prompt, tools):
        return {best.get(str(prompt.session_date), "SA"): 1}

    run_in(tmp_path / "peek", config | {"agent_files": [copy]}, peek)
    page = compared(tmp_path / "peek", runs / "cash")
    assert tags(page) == ["saw later prices", ""]
    assert page.locator(".standings td").nth(2).inner_text() == "look-ahead"
    assert page.locator(".fault").bounding_box()["y"] < page.locator("#summary").bounding_box()["y"]


def test_long_names_stay_apart_and_nothing_is_lost_on_paper(runs, compared, tmp_path):
    names = [f"{'momentum_lookback_252_' * 8}{it.name}" for it in sorted(runs.iterdir())]
    page = compared(*(shutil.copytree(runs / it.rpartition("_")[2], tmp_path / it) for it in names))
    for place in (".standings tbody .label", "#runs tbody .label", "figcaption b"):
        assert sorted(page.locator(place).all_inner_texts()) == names
    assert page.locator(".standings td").first.bounding_box()["x"] < 200
    assert lost_on_paper(page) == []


def test_a_comparison_and_a_backtest_in_one_folder_keep_both_pages(config, runs, tmp_path):
    policy = POLICY | {"start": "2024-07-01", "end": "2024-07-31", "targets": {"SA": 1}}
    pit_harness.compare(runs / "seer", runs / "cash", out=tmp_path)
    comparison = (tmp_path / "report.html").read_text()
    pit_harness.backtest(policy, config["bars_path"], PLAIN, out=tmp_path)
    backtest = (tmp_path / "report.html").read_text()
    assert (tmp_path / "comparison.html").read_text() == comparison != backtest
    pit_harness.compare(runs / "holder", runs / "cash", out=tmp_path)
    assert (tmp_path / "backtest.html").read_text() == backtest
    assert "holder" in (tmp_path / "comparison.html").read_text()

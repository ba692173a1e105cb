"""The way from a curve to a day's positions, and from each of them to what lies behind it."""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from pages import figures, positions, settled, turn_to
from playwright.sync_api import expect
from portfolio_runs import market_of, play, random_bars, random_weights, small_market

ENV = {"PIT_HARNESS_PYTHON": sys.executable, "PYTHONPATH": "."}
MOVE = "The day's move"
KINDS = {"picks": ".", "portfolio": "portfolio"}


@pytest.fixture(params=KINDS)
def folder(demo, request):
    return demo / KINDS[request.param]


def behind(page, symbol):
    page.get_by_role("button", name=symbol, exact=True).click()
    return settled(page).locator(".behind")


def curve_of(folder, clock):
    table = pd.read_csv(folder / "equity.csv")
    return table.query("arm == 'main' and clock == @clock").set_index("date")["equity"]


def test_a_portfolios_days_worked_by_hand(view, tmp_path):
    """1,000 buys 50 of A at 10, and sells 12.5 of B short at 20. On the second day A pays 0.20 and
    B splits in two. On the third, A is sold at the open."""
    prices = {"A": [(10, 11), (11, 9), (8, 7), 7], "B": [(20, 21), (10.5, 10), (10, 10.4), (9, 8)]}
    actions = {("A", 1): "0.2,1", ("B", 1): "0,2"}
    assumptions = {"cost_model": "none", "dividend_treatment": "cash_on_ex_date"}
    config = small_market(tmp_path, prices, actions, assumptions=assumptions)
    page = view(play(config, {"A": 0.5, "B": -0.25}, None, {"B": None}).folder)
    days = {
        "2024-03-04": (1000, {"A": 50, "B": -12.5, MOVE: 37.5}),
        "2024-03-05": (1037.5, {"A": -100 + 10, "B": 12.5, MOVE: -77.5}),
        "2024-03-06": (960, {"A": -50, "B": -10, MOVE: -60}),
        "2024-03-07": (900, {"B": 60, MOVE: 60}),
    }
    for day, (before, gains) in days.items():
        shown = {name: row[-2:] for name, row in positions(turn_to(page, day=day)).items()}
        assert shown == {name: pytest.approx([it, it / before]) for name, it in gains.items()}

    page.click("#worst")
    assert "2024-03-05: −7.47%, to equity of 960.00" in settled(page).inner_text("#shown")  # noqa: RUF001
    assert [positions(page)[it][0] for it in "AB"] == pytest.approx(
        [450 / 960, -250 / 960], abs=1e-4
    )
    # Keeping every position is no decision about any of them.
    assert behind(page, "A").locator("h5").all_inner_texts() == ["Decided on 2024-03-04"]
    turn_to(page, day="2024-03-06")
    assert behind(page, "A").locator(".cause > p:not(.unset)").all_inner_texts() == [
        "A was not named, so it was to be closed.",
        "A was given a weight of 50.00%.",
    ]
    assert "the peak of 2024-03-04 to 2024-03-06, not made good" in page.inner_text("#result")
    page.locator("#result a").last.click()
    assert "on 2024-03-06" in settled(page).inner_text("#shown")


def test_a_position_is_followed_through_a_new_ticker_and_a_delisting(view, tmp_path):
    """At the first close, 1,000 buys 50 of OLD at 10 and 25 of B at 20. OLD becomes NEW on the
    third day. B has no bar after the second, and five sessions later is written down by half."""
    prices = {"OLD": [10, 11], "NEW": [12] * 10, "B": [20, 22]}
    tickers = "cik,symbol,start,end\n1,OLD,,2024-03-05\n1,NEW,2024-03-06,\n2,B,,\n"
    keys = {"tickers_path": tickers, "decide_at": "close", "delisting_return": -0.5}
    config = small_market(tmp_path, prices, **keys)
    page = view(play(config, {"OLD": 0.5, "B": 0.5}).folder)
    assert positions(turn_to(page, day="2024-03-06"))["NEW"][1] == 50
    assert "OLD was given a weight of 50.00%" in behind(page, "NEW").inner_text()
    page.click("#worst")
    assert positions(settled(page))["B"] == pytest.approx([-275, -275 / 1150])
    assert "Decided on 2024-03-04" in behind(page, "B").inner_text()


def test_each_gain_follows_from_the_runs_tables(view, tmp_path):
    """With fees, and with a cost of borrowing that is charged for calendar days."""
    bars = random_bars(symbols=6, sessions=8).assign(dividend=0)
    dates, symbols = bars.index.levels
    weights = random_weights(dates[1:], symbols)
    costs = {"proportional": 0.002, "borrow_rate": 0.5}
    config = market_of(tmp_path, bars, costs=costs, assumptions={"cost_model": "proportional"})
    run = play(config, *weights.to_dict("records"))
    trades = run.table("trades").eval("paid = shares * price + fee")
    value, paid = (
        table.pivot(index="date", columns="symbol", values=name).reindex(dates).fillna(0)
        for table, name in [(run.table("positions"), "value"), (trades, "paid")]
    )
    nights = pd.to_datetime(dates.to_series()).diff().dt.days
    gains = value.diff() - paid + value.shift().clip(upper=0).mul(nights * 0.5 / 365, axis=0)
    page = view(run.folder)
    for day in dates[1:]:
        shown = {name: row[-2] for name, row in positions(turn_to(page, day=day)).items()}
        assert shown == pytest.approx({**gains.loc[day], MOVE: gains.loc[day].sum()}, abs=0.02)


@pytest.fixture
def run_on_filings(cli, view, tmp_path):
    """Runs on the filings of AAA and BBB and of a company with no ticker, and opens the page."""

    def run(agent, filings, **config):
        rows = [
            {"accession": f"0000000001-24-00000{n}", "cik": cik, "company": f"Company {cik}"}
            | {"form": "8-K", "filed_date": "2024-03-04", "text": f"News of {cik}."}
            | times
            for n, (cik, times) in enumerate(filings.items())
        ]
        (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        window = ["--start", "2024-03-04", "--end", "2024-03-05"]
        cli("build", "rows.jsonl", "--out", "release", *window, cwd=tmp_path)
        prices = {"AAA": [(10, 11), (11, 12), (13, 14)], "BBB": [(20, 19), (19, 21), (22, 22)]}
        tickers = "cik,symbol\n1,AAA\n2,BBB\n"
        keys = small_market(tmp_path, prices, tickers_path=tickers, bundle_path="release") | config
        (tmp_path / "run.json").write_text(json.dumps(keys, default=str))
        shutil.copy(Path(__file__).with_name("report_agents.py"), tmp_path)
        words = ["--config", "run.json", "--agent", f"report_agents:{agent}", "--out", "out"]
        cli("run", *words, cwd=tmp_path, env=ENV)
        return view(tmp_path / "out")

    return run


BEFORE_THE_BELL = {"acceptance_at": "2024-03-04T08:00:00-05:00"}


def test_picks_worked_by_hand(run_on_filings):
    """Half of 1,000 is the day's budget. It buys 25 of AAA at 10, and sells 12.5 of BBB at 20."""
    filings = dict.fromkeys([1, 2, 3], BEFORE_THE_BELL)
    config = {"decision": "picks", "clocks": ["pit"], "hold_sessions": 2}
    page = run_on_filings("buy_one_and_short_the_rest", filings, **config)
    outcomes = page.locator(".decision .outcome").all_inner_texts()
    assert sorted(" ".join(it.split()) for it in outcomes) == [
        "AAA held until the open of 2024-03-06 +30.00%",
        "BBB held until the open of 2024-03-06 −10.00%",  # noqa: RUF001
        "not traded: it had no ticker that day",
    ]
    days = {"2024-03-04": (25, 12.5), "2024-03-05": (25, -25), "2024-03-06": (25, -12.5)}
    for day, (first, second) in days.items():
        gains = {name: row[-2] for name, row in positions(turn_to(page, day=day)).items()}
        assert gains == {"AAA": first, "BBB": second, MOVE: first + second}
        cause = behind(page, "BBB").inner_text()
        for words in [
            "Decided on 2024-03-04",
            "short Company 2",
            "Why 2.",
            "pit_read",
            "News of 2.",
        ]:
            assert words in cause
        assert "Company 1" not in cause


def test_a_position_in_a_masked_arm_finds_the_calls_about_its_pseudonym(run_on_filings):
    filings = dict.fromkeys([1, 2], BEFORE_THE_BELL)
    page = run_on_filings("read_and_hold", filings, clocks=["pit"], arms=["redacted"])
    cause = behind(page, "BBB")
    pseudonym = cause.locator("h4 bdi").last.inner_text()
    assert pseudonym != "BBB" and f"{pseudonym} was given a weight of 25.00%" in cause.inner_text()
    assert cause.locator("b:text-matches('^pit_')").all_inner_texts() == [
        "pit_universe",
        "pit_bars",
        "pit_list",
        "pit_read",
    ]
    assert cause.locator("pre:visible").count() == 1
    other = behind(page, "AAA").inner_text()
    assert pseudonym not in other


@pytest.mark.parametrize(
    ("decision", "agent"), [("picks", "buy_one_and_short_the_rest"), ("weights", "read_and_hold")]
)
def test_a_row_is_early_until_the_public_had_it(run_on_filings, decision, agent):
    filings = {
        1: BEFORE_THE_BELL | {"available_at": "2024-03-04T09:29:59-05:00"},
        2: BEFORE_THE_BELL | {"available_at": "2024-03-04T09:30:00-05:00"},
        3: {},
    }
    page = run_on_filings(agent, filings, decision=decision, clocks=["leaky", "pit"])

    def tags():
        rows = page.locator(".tools details", has_text="pit_list").locator("li").all()
        return {
            it.locator("bdi").text_content(): it.locator(".tag").all_text_contents() for it in rows
        }

    assert tags() == {"Company 1 8-K": []}
    turn_to(page, "main · leaky")
    assert tags() == {
        "Company 1 8-K": [],
        "Company 2 8-K": ["early"],
        "Company 3 8-K": ["may be early"],
    }
    assert "1 early" in page.inner_text(".tools")
    assert "public only from 2024-03-04 09:30:00" in behind(page, "BBB").inner_text()


def test_the_demos_shares_add_up_to_each_move_and_no_session_is_cut(view, folder):
    page, equity = view(folder), curve_of(folder, "pit")
    moves = equity.diff().fillna(equity.iloc[0] - 1e6)
    for day, move in moves.iloc[::7].items():
        *gains, total = [row[-2] for row in positions(turn_to(page, day=day)).values()] or [0]
        assert (sum(gains), total) == pytest.approx((total, move), abs=0.011)
        assert round(sum(gains), 2) == total
        assert "[…]" not in page.text_content("#session")
    assert page.locator("#days .absent").count() == 0


def test_the_pointer_opens_the_day_and_the_curve_that_it_is_on(view, folder):
    page, chart = view(folder), "#returns figure >> nth=0"
    for clock, stroke in [("leaky", "dashed"), ("pit", "solid")]:
        page.locator(chart).scroll_into_view_if_needed()
        end = page.locator(chart).locator(f".end.{stroke}").bounding_box()
        page.mouse.click(end["x"] + end["width"] / 2, end["y"] + end["height"] / 2)
        equity = curve_of(folder, clock)
        assert f"main · {clock} on {equity.index[-1]}" in settled(page).inner_text("#shown")
        assert figures(page.locator("#shown"))[1] == pytest.approx(equity.iloc[-1], abs=0.01)
        expect(page.locator("#shown")).to_be_in_viewport()


def test_the_keyboard_goes_from_the_curve_to_a_decision(view, folder):
    page, day = view(folder), curve_of(folder, "leaky").index[23]
    page.locator("#returns .plot").first.focus()
    for key in ["Home", "PageDown", "ArrowRight", "ArrowRight", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    assert f"main · leaky on {day}" in settled(page).inner_text("#shown")
    for key in ["Tab", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    second = list(positions(settled(page)))[1]
    assert page.inner_text(".behind h4") == f"Behind {second}"
    assert page.locator(".behind .cause").count() > 0


def test_back_and_forward_keep_a_cells_name_with_its_content(browser, folder, tmp_path):
    def check(clock):
        expect(page.locator("#shown")).to_contain_text(f"main · {clock} on")
        assert settled(page).locator("#cell option:checked").inner_text() == f"main · {clock}"
        equity = curve_of(folder, clock)[page.input_value("#day")]
        assert figures(page.locator("#shown"))[1] == pytest.approx(equity, abs=0.01)

    (tmp_path / "elsewhere.html").write_text("<p>Elsewhere")
    with browser.new_page() as page:
        page.goto((folder / "report.html").as_uri())
        turn_to(turn_to(settled(page), day=30), "main · leaky")
        page.goto((tmp_path / "elsewhere.html").as_uri())
        for move, clock in [("go_back", "leaky"), ("go_back", "pit"), ("go_forward", "leaky")]:
            getattr(page, move)()
            check(clock)
        # With another section's address, the page that Back loads again starts from its first cell.
        page.click("nav a[href='#skill']")
        check("leaky")
        page.goto((tmp_path / "elsewhere.html").as_uri())
        page.go_back()
        check(settled(page).inner_text("#shown").split()[2])


def test_a_crowded_day_sums_the_smallest_movers(cli, view, tmp_path):
    """Twenty repeats of 250 days leave room for 100 positions a day."""
    bars = random_bars(symbols=104, sessions=251).rename(lambda it: f"S{ord(it[1])}", level=1)
    config = market_of(tmp_path, bars, clocks=["pit"], repeats=20)
    (tmp_path / "run.json").write_text(json.dumps(config | {"decide_every": "month"}, default=str))
    cli("run", "--config", "run.json", "--agent", "equal_weight", "--out", ".", cwd=tmp_path)
    page = turn_to(view(tmp_path), day=30)
    *movers, (others, rest), (_, move) = positions(page).items()
    assert (len(movers), others) == (100, "4 others")
    assert round(sum(row[1] for _, row in movers) + rest[1], 2) == move[0]
    assert "the 100 positions that moved equity most" in page.inner_text("#days .absent")
    assert "The last session, on 2024-08-01" in page.inner_text("#session")

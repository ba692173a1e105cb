"""The pages of backtests and sweeps, as files and in Chromium."""

import csv
import json

import pytest
from ledger_runs import PLAIN, POLICY, is_on_first_screen, lost_on_paper, ticks
from pages import figures

SYMBOL = "<SCRIPT>"
DIVIDEND = f"symbol,ex_date,pay_date,amount\n{SYMBOL},2023-03-07,2023-03-08,0.5\n"
BOTH = ["backtest", "sweep"]


@pytest.fixture
def ledger(cli, tmp_path):
    """1,000 buys 100 shares at 10. They close at 12, 9 and 11, and the next open is at 10.50."""

    def ledger(command, *flags, dividends=None, assume=None, opens=False, code=0, **policy):
        policy = POLICY | {"targets": {SYMBOL: 1}} | policy
        bars = [
            f"{symbol},2023-03-0{6 + day},{close},{10.5 if opens else ''}"
            for symbol in policy["targets"]
            for day, close in enumerate([10, 12, 9, 11])
        ]
        (tmp_path / "prices.csv").write_text("\n".join(["symbol,date,close,open", *bars]))
        (tmp_path / "policy.json").write_text(json.dumps(policy))
        (tmp_path / "plain.json").write_text(json.dumps(PLAIN | (assume or {})))
        (tmp_path / "paid.csv").write_text(dividends or "")
        flags = [*flags, "--policy", "policy.json", "--prices", "prices.csv", "--out", "out"]
        flags += ["--assumptions", "plain.json"] if command == "backtest" else []
        flags += ["--dividends", "paid.csv"] if dividends else []
        ledger.done = cli(command, *flags, cwd=tmp_path, code=code)
        return tmp_path / "out"

    return ledger


def change(page, name):
    return page.locator(".intervals li", has=page.locator(f"code:text-is('{name}')"))


def figure_row(page, name):
    return page.locator("#figures tr", has_text=name)


def sweep_rows(folder):
    return list(csv.DictReader((folder / "sweep.csv").read_text().splitlines()))


def test_a_backtests_page_matches_a_case_worked_by_hand(ledger, view):
    page = view(ledger("backtest"))
    assert page.inner_text("h1") == SYMBOL
    assert page.locator(".tiles .figure").all_inner_texts() == ["1,100.00", "+10.00%", "25.00%"]
    page.locator(".plot").last.press("ArrowLeft")
    drawdown = page.locator(".legend").last.locator("output").all_inner_texts()
    assert drawdown == ["\N{MINUS SIGN}25.00%", "2023-03-08"]
    fall = page.locator(".tiles > div").last.inner_text()
    assert "2023-03-07" in fall and "2023-03-08" in fall

    assert figures(change(page, "next_close")) == [pytest.approx(1000 / 12 * 11 - 1100)]
    assert figures(change(page, "per_order")) == [pytest.approx(-4.95 * 1.1)]
    assert "needs opening prices" in change(page, "next_open").inner_text()
    answer = page.locator(".verdict")
    assert "“orders filled at the next close” moves final equity most" in answer.inner_text()
    assert figures(answer) == figures(change(page, "next_close"))
    assert is_on_first_screen(answer) and "_" not in answer.inner_text()


def test_a_sweeps_page_has_its_files_figures(ledger, view):
    folder = ledger("sweep", dividends=DIVIDEND)
    page = view(folder)
    ends = [float(run["final_equity"]) for run in sweep_rows(folder)]
    assert figures(page.locator(".tiles"))[:2] == [min(ends), max(ends)]
    listed = figures(page.locator(".combinations td:first-of-type"))
    assert listed == pytest.approx(sorted(ends, reverse=True), rel=1e-12)
    effects = json.loads((folder / "effects.json").read_text())
    ranges = [effect[key] for effect in effects for key in ("mean_range", "max_range")]
    assert figures(page.locator(".intervals")) == ranges
    assert "next_open was not run" in page.inner_text(".notes")
    answer = page.locator(".verdict")
    assert "What matters most is the prices at which orders fill" in answer.inner_text()
    assert is_on_first_screen(answer) and "_" not in page.inner_text(".tiles")


@pytest.mark.parametrize("command", BOTH)
def test_a_page_of_one_session(ledger, view, command):
    page = view(ledger(command, end="2023-03-06"))
    assert "1,000.00" in page.locator(".legend output").all_inner_texts()


@pytest.mark.parametrize("command", BOTH)
@pytest.mark.parametrize(
    ("flags", "reason"), [([], "no data"), (["--price-basis", "adjusted"], "in the prices")]
)
def test_dividends_that_the_data_lacks_are_no_zero(ledger, view, command, flags, reason):
    page = view(ledger(command, *flags))
    effect = change(page, "cash_on_ex_date" if command == "backtest" else "dividend_treatment")
    for place in (figure_row(page, "Dividends"), effect):
        assert figures(place) == [] and reason in place.inner_text()
    assert set(page.locator(".combinations td:last-child").all_text_contents()) <= {reason}
    assert ("Dividends may be missing" in page.inner_text(".notes")) == (reason == "no data")


def test_dividends_that_are_ignored_or_partly_there_say_so(ledger, view):
    page = view(ledger("backtest", dividends=DIVIDEND))
    assert figure_row(page, "Dividends").locator("td").inner_text() == "not counted"
    assert figures(change(page, "cash_on_ex_date")) == [50]

    counted, halves = {"dividend_treatment": "cash_on_ex_date"}, {SYMBOL: 0.5, "B": 0.5}
    page = view(ledger("backtest", dividends=DIVIDEND, assume=counted, targets=halves))
    for place, amount in [(figure_row(page, "Dividends"), 25), (change(page, "ignore"), -25)]:
        assert figures(place) == [amount]
        assert "no dividend data for 1 of 2 symbols" in place.inner_text()


def test_changes_that_tie_for_the_largest_are_all_named(ledger, view):
    # 3 a share is 300, whichever day it arrives. Reinvested at 12, it comes to less.
    paid = DIVIDEND.replace("2023-03-08,0.5", "2023-03-07,3")
    answer = view(ledger("backtest", dividends=paid)).inner_text(".verdict")
    tie = "dividends as cash on the ex-date; dividends as cash on the pay date."
    assert f"2 tie for moving final equity most, by 300.00: {tie}" in answer


def test_combinations_that_tie_have_no_winner(ledger, view):
    page = view(ledger("sweep"))
    # With no dividend, holiday or part of a share, only the timing and the costs matter.
    ties = 3 * 3 * 2
    highest = page.locator(".tiles > div").nth(1).locator("dd").last.inner_text()
    shared = "orders filled at the same day\N{RIGHT SINGLE QUOTATION MARK}s close; no costs"
    assert highest == f"{ties} combinations tie, all with {shared}"
    ranks = page.locator(".combinations tbody th").all_text_contents()
    assert ranks[: ties + 1] == ["1="] * ties + [f"{ties + 1}="]
    assert f"{ties} at the highest" in ledger.done.stdout


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("backtest", "No change of one assumption moves"),
        ("sweep", "combinations of assumptions tie"),
    ],
)
def test_all_cash_has_no_winner_and_a_sensible_axis(ledger, view, command, answer):
    page = view(ledger(command, targets={SYMBOL: 0}, initial_capital=1e6))
    assert answer in page.inner_text(".verdict") and "Highest" not in page.inner_text("main")
    equity, drawdown = map(ticks, page.locator("figure.lines").all())
    assert (equity[0], equity[len(equity) // 2], equity[-1]) == ("994k", "1,000k", "1,006k")
    assert (drawdown[0], drawdown[-1]) == ("\N{MINUS SIGN}1.0%", "0%")


def test_the_filters_of_360_rows_agree_with_the_table_even_after_back(ledger, browser, tmp_path):
    folder = ledger("sweep", dividends=DIVIDEND, opens=True)
    page = browser.new_page(offline=True)
    page.goto((folder / "report.html").as_uri())

    def check(**chosen):
        rows = [row for row in sweep_rows(folder) if chosen.items() <= row.items()]
        ends = sorted((float(row["final_equity"]) for row in rows), reverse=True)
        shown = page.locator(".combinations tr:visible td:first-of-type")
        assert figures(shown) == pytest.approx(ends, rel=1e-12)
        status = page.inner_text(".combinations [role=status]")
        assert status.startswith(f"{len(ends)} ") and f"{ends[-1]:,.2f} to {ends[0]:,.2f}" in status
        return len(ends)

    assert check() == 360
    chosen = {"cost_model": "per_order", "dividend_treatment": "cash_on_pay_date"}
    for key, value in chosen.items():
        page.get_by_label(key).select_option(value)
    assert check(**chosen) == 18
    (tmp_path / "elsewhere.html").write_text("<p>Elsewhere")
    page.goto((tmp_path / "elsewhere.html").as_uri())
    page.go_back()
    assert check(**{key: page.get_by_label(key).input_value() for key in chosen}) == 18
    page.get_by_label("cost_model").select_option("any")
    assert check(dividend_treatment="cash_on_pay_date") == 72
    page.close()


@pytest.mark.parametrize("command", BOTH)
def test_long_names_and_warnings_are_whole_on_a_phone_and_on_paper(ledger, view, command):
    names = [f"{'LONG' * 20}{number}" for number in range(2)] + [f"S{n:03}" for n in range(120)]
    page = view(
        ledger(
            command,
            targets=dict.fromkeys([SYMBOL, *names], 0.008),
            initial_capital=1e9,
            dividends=DIVIDEND,
            opens=True,
            assume={"dividend_treatment": "cash_on_ex_date"},
        )
    )
    assert "S119 on these dates" in page.inner_text(".notes")
    assert set(names) <= set(page.locator("#figures th").all_text_contents())
    assert lost_on_paper(page) == []


def test_a_warning_for_each_symbol_is_folded_but_not_lost(ledger, view):
    symbols = [f"S{number}" for number in range(20)]
    paid = "symbol,ex_date,declared_amount\n" + "".join(f"{it},2023-03-07,0.1\n" for it in symbols)
    counted = {"dividend_treatment": "cash_on_ex_date"}
    targets = dict.fromkeys(symbols, 0.05)
    page = view(ledger("backtest", dividends=paid, assume=counted, targets=targets))
    warnings = ledger.done.stderr.count("warning:")
    assert warnings > page.locator(".notes li:visible").count() == 6
    assert page.locator(".notes li", has_text="Check the data").count() == warnings
    assert lost_on_paper(page) == []


def kinds(folder):
    """Each page's kind, by its name."""
    titles = {it.name: it.read_text().partition("</title>")[0] for it in folder.glob("*.html")}
    return {name: title.split()[-1] for name, title in titles.items()}


@pytest.mark.parametrize("order", [BOTH, BOTH[::-1]], ids=" then ".join)
@pytest.mark.parametrize("is_from_0_1_0", [False, True])
def test_a_sweep_and_a_backtest_in_one_folder_keep_both_pages(ledger, order, is_from_0_1_0):
    first, second = order
    folder = ledger(first)
    assert kinds(folder) == {"report.html": first, f"{first}.html": first}
    earlier = (folder / "report.html").read_bytes()
    if is_from_0_1_0:
        (folder / f"{first}.html").unlink()
    ledger(second)
    assert earlier in [page.read_bytes() for page in folder.glob("*.html")]
    assert kinds(folder).items() >= {"report.html": "backtest", "sweep.html": "sweep"}.items()
    ledger("sweep", initial_capital=7777)
    assert "7,777.00" in (folder / "sweep.html").read_text()


def test_a_users_own_page_of_the_same_name_is_kept(ledger, tmp_path):
    (tmp_path / "out").mkdir()
    for command in BOTH:
        (tmp_path / "out" / f"{command}.html").write_text("mine")
    folder = ledger("backtest")
    ledger("sweep", code=2)
    assert "sweep.html: the page of the sweep would replace this file" in ledger.done.stderr
    assert kinds(folder) == {
        "report.html": "backtest",
        "backtest.html": "mine",
        "sweep.html": "mine",
    }
    assert not (folder / "sweep.csv").exists()

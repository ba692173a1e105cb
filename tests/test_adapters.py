"""What the adapters make of the tools. scripts/adapters-check runs the frameworks themselves."""

import subprocess
import sys
from datetime import date
from types import SimpleNamespace

import pit_harness
import pytest
from pit_harness import HarnessError, HarnessWarning, Prompt, Tools
from pit_harness.adapters._data_client import DataClient
from pit_harness.adapters._sources import Sources
from pit_harness.adapters._statements import Statements
from pit_harness.adapters._vendor import UNIVERSE, BadArgument, Vendor
from pit_harness.adapters.trading_agents import _weight
from portfolio_runs import small_market
from pytest import approx

QUARTERS = ["2022-03-31", "2022-06-30", "2022-09-30", "2022-12-31"]
QUARTERS += [end.replace("2022", "2023") for end in QUARTERS]
LAST = date(2023, 12, 31)
RECORDS = SimpleNamespace(
    FinancialMetrics=dict, CompanyNews=dict, Price=SimpleNamespace(model_construct=dict)
)
CONFIG = {"news_article_limit": 20}
NEWS = """time,title,text,symbol
2024-03-04T08:00:00-05:00,Before the bell,Early words,AA
2024-03-04T10:00:00-05:00,After the bell,Late words,AA
2024-03-06T10:00:00-05:00,Two days on,Last words,AA
"""


def reports(symbol, *, skip=(), currency="USD", shares=lambda number: 100, equity=1000):
    """Quarter n earns 10n on sales of 100n. As in filings, a fourth is stated as a year."""
    for number, end in enumerate(QUARTERS, 1):
        is_year = number % 4 == 0
        year, month = int(end[:4]), int(end[5:7])
        start = f"{year}-{1 if is_year else month - 2:02}-01"
        filed = f"{year + 1}-03-01" if is_year else f"{year}-{month + 1:02}-25"
        size = 4 * number - 6 if is_year else number
        for concept, unit, value in [
            ("revenue", currency, 100 * size),
            ("net_income", currency, 10 * size),
            ("eps_diluted", f"{currency}/shares", 10 * size / max(shares(number), 1)),
            ("shares_diluted", "shares", shares(number)),
            ("equity", currency, equity),
        ]:
            if end not in skip:
                period = f"{'' if concept == 'equity' else start},{end}"
                yield f"{symbol},{concept},{period},{unit},{value},{filed}\n"


@pytest.fixture(scope="module")
def config(cli, tmp_path_factory):
    """Sessions from Monday 4 March 2024. BB splits two for one on the 5th."""
    folder = tmp_path_factory.mktemp("adapters")
    facts = ["symbol,concept,period_start,period_end,unit,value,filed_date\n"]
    facts += [*reports("AA"), *reports("BB"), *reports("GAP", skip=["2023-06-30"])]
    facts += [*reports("EURO", currency="EUR"), *reports("OWING", equity=-5)]
    facts += reports("OLD", shares=lambda number: 100 if number > 4 else 25)
    facts += [it.replace("shares,100,", "shares,0.0001,") for it in reports("TINY")]
    facts += ["AA,revenue,2023-01-01,2023-03-31,USD,550,2024-02-01\n"]
    (folder / "facts.csv").write_text("".join(facts))
    (folder / "news.csv").write_text(NEWS)
    cli("build", "facts.csv", "news.csv", "--kind=news", "--out=release", cwd=folder)
    prices = {symbol: [26, 26, 26] for symbol in ("GAP", "EURO", "OWING", "OLD", "TINY")}
    prices |= {"AA": [(26, 30), 36, 40], "BB": [26, 13, 13]}
    return small_market(
        folder,
        prices,
        {("BB", 1): "0,2"},
        bundle_path=folder / "release",
        start="2024-03-04",
        end="2024-03-06",
    )


@pytest.fixture
def at(config):
    """The sources at a session, counted from 0."""

    def at(session, clock="pit", **changes):
        env = pit_harness.Env(config | changes, clock=clock)
        prompt, _ = env.reset()
        for _ in range(session):
            prompt, *_ = env.step(None)
        return Sources(prompt, env.tools)

    return at


def latest(sources, symbol):
    return Statements(sources, symbol, None, 8).measures(LAST, sources.today)


def test_ratios_by_hand(at):
    got = latest(at(0), "AA")
    expected = {"market_cap": 2600, "price_to_earnings_ratio": 10, "price_to_book_ratio": 2.6}
    expected |= {"net_margin": 0.1, "return_on_equity": 0.26, "revenue_growth": 1.6}
    expected |= {"book_value_per_share": 10, "gross_margin": None, "free_cash_flow_yield": None}
    assert {name: got[name] for name in expected} == approx(expected)


def test_earnings_per_share_roll_over_the_fourth_quarter_that_nobody_states(at):
    statements = Statements(at(0), "AA", None, 8)
    assert statements.stated("eps_diluted", date(2022, 12, 31)) is None
    assert statements.trailing("eps_diluted", date(2023, 6, 30)) == approx(0.3 + 0.4 + 0.5 + 0.6)


def test_a_split_moves_no_ratio(at):
    before, after = latest(at(0), "BB"), latest(at(2), "BB")
    assert (before["earnings_per_share"], after["earnings_per_share"]) == approx((2.6, 1.3))
    for name in ("market_cap", "price_to_earnings_ratio", "price_to_book_ratio"):
        assert after[name] == approx(before[name])


def test_values_from_before_an_unmarked_split_are_dropped(at):
    statements = Statements(at(0), "OLD", None, 8)
    assert statements.trailing("eps_diluted", date(2023, 6, 30)) is None
    assert statements.trailing("net_income", date(2023, 6, 30)) == 180
    assert statements.trailing("eps_diluted", LAST) == approx(2.6)


@pytest.mark.parametrize(
    ("symbol", "missing", "kept"),
    [
        ("EURO", "price_to_earnings_ratio", "net_margin"),
        ("OWING", "return_on_equity", "market_cap"),
        ("TINY", "market_cap", "price_to_earnings_ratio"),
    ],
)
def test_a_ratio_that_would_mislead_is_missing(at, symbol, missing, kept):
    got = latest(at(0), symbol)
    assert got[missing] is None
    assert got[kept] > 0


@pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")
def test_rebased_prices_give_no_ratio_to_price(at):
    sources = at(0, price_basis="adjusted")
    assert sources.last_bar("AA", sources.today).close == 100
    assert latest(sources, "AA")["price_to_earnings_ratio"] is None


def test_a_missing_quarter_keeps_its_place_and_is_not_summed_over(at):
    rows = DataClient(at(0), RECORDS).get_financial_metrics("GAP", "2024-03-01")
    months = ["2023-12", "2023-09", "2023-07", "2023-03", "2022-12"]
    assert [row["report_period"][:7] for row in rows] == months
    assert [row.get("net_margin") for row in rows] == [0.1, None, None, 0.1, 0.1]
    assert [row["book_value_per_share"] for row in rows] == [10, 10, None, None, None]


def test_an_earlier_day_gets_the_figures_as_they_stood(at):
    sources, first = at(0), date(2023, 3, 31)
    then, now = (Statements(sources, "AA", until, 8) for until in (date(2024, 1, 31), None))
    assert (then.stated("revenue", first), now.stated("revenue", first)) == (500, 550)
    assert (then.ends()[0], now.ends()[0]) == (date(2023, 9, 30), LAST)
    assert now.filed(first) == date(2023, 4, 25)


@pytest.mark.parametrize(
    ("clock", "day", "closes", "stories"),
    [("pit", "2024-03-01", [26], 1), ("leaky", "2024-03-04", [26, 30], 2)],
)
def test_the_funds_date_is_the_last_close_and_reaches_the_bell(at, clock, day, closes, stories):
    sources = at(0, clock)
    client = DataClient(sources, RECORDS)
    assert str(sources.last_close) == day
    for end in (day, "2030-01-01"):
        assert [it["close"] for it in client.get_prices("AA", "2024-01-01", end)] == closes
        assert len(client.get_news("AA", end)) == stories
    assert client.get_news("AA", "2024-02-29") == []
    with pytest.raises(HarnessError, match="daily bars"):
        client.get_prices("AA", day, day, interval="minute")


def test_the_vendors_text(at):
    vendor = Vendor(at(1), CONFIG, str)
    assert vendor.get_stock_data("aa", "2024-03-04", "2030-01-01").splitlines() == [
        "# Stock data for aa from 2024-03-04 to 2024-03-04",
        "Date,Open,High,Low,Close,Volume",
        "2024-03-04,26,30,26,30,1000",
    ]
    assert "\neps_diluted,,0.7,0.6,0.5,\n" in vendor.get_income_statement("AA", "quarterly", None)
    news = vendor.get_news("AA", "2024-03-01", "2030-01-01")
    assert "Late words" in news and "Last words" not in news


def test_a_models_odd_arguments_are_no_refusal_of_a_tool(at):
    with at(0) as sources:
        vendor = Vendor(sources, CONFIG, str)
        for ticker, start in [("AA", "2024-04-01"), ("", "2024-01-01"), ("a b", "0001-01-01")]:
            for call in (vendor.get_stock_data, vendor.get_news):
                assert call(ticker, start, "2024-03-04").startswith("NO_DATA_AVAILABLE")
        assert vendor.get_fundamentals("AA, BB").startswith("NO_DATA_AVAILABLE")
        with pytest.raises(BadArgument, match="not a date"):
            vendor.get_news("AA", "last week", "today")
        with pytest.raises(BadArgument, match="look back"):
            vendor.get_macro_indicators("GDP", "2024-03-04", -1)


def test_an_outcome_waits_for_two_closes(at):
    assert Vendor(at(1), CONFIG, str).returns("AA", "2024-03-04") == (None, None, None)
    vendor = Vendor(at(2), CONFIG, str)
    assert (vendor.benchmark("SPY"), vendor.benchmark("BB")) == (UNIVERSE, "BB")
    assert vendor.returns("AA", "2024-03-04", benchmark="BB") == approx((0.2, 0.2, 1))
    assert vendor.returns("AA", "2024-03-04") == approx((0.2, 0.2 - 0.2 / 7, 1))


def test_a_refusal_that_the_framework_swallows_still_fails_the_decision():
    refusal = {"error": "unavailable", "detail": "too many calls"}
    tools = Tools(lambda *_: refusal, lambda: [{"name": "pit_facts"}])
    prompt = Prompt("", {"decision": "scores", "session_date": "2024-03-04"})
    with pytest.raises(HarnessError, match="too many calls"), Sources(prompt, tools) as sources:
        with pytest.raises(HarnessError):
            sources.facts("AA")
        carried_on = True
    assert carried_on


def test_a_tool_that_is_not_offered_is_no_data_with_a_warning(at):
    sources = at(0, tools=["pit_bars", "pit_universe", "pit_list"])
    with pytest.warns(HarnessWarning, match="no pit_facts"):
        assert Vendor(sources, CONFIG, str).get_fundamentals("AA").startswith("NO_DATA")


def test_picks_are_refused():
    with pytest.raises(HarnessError, match="`weights` or `scores`"):
        Sources(Prompt("", {"decision": "picks"}), None)


@pytest.mark.parametrize(
    ("rating", "weights"),
    [
        ("Buy", [0.25, 0.25, None]),
        ("Overweight", [0.125, 0.175, None]),
        ("Hold", [None, None, None]),
        ("Underweight", [0, 0.05, 0.25]),
        ("Sell", [0, 0, 0]),
    ],
)
def test_a_rating_moves_a_position_as_it_says(rating, weights):
    assert [_weight(rating, held, 0.25) for held in (0, 0.1, 0.6)] == approx(weights)


@pytest.mark.parametrize(
    ("module", "function", "hint"),
    [("ai_hedge_fund", "from_alpha_models", "aihf=="), ("trading_agents", "from_graph", "85946c2")],
)
def test_without_its_framework_an_adapter_says_what_to_install(
    cli, tmp_path, module, function, hint
):
    """Under the guard, where the package is the one that the program carries."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    small_market(tmp_path, {"AA": [1, 1]})
    (tmp_path / "run.json").write_text('{"bars_path": "bars_table.csv", "decision": "scores"}')
    source = f"from pit_harness.adapters.{module} import {function}\nagent = {function}(None)"
    (tmp_path / "mine.py").write_text(source)
    env = {"PIT_HARNESS_PYTHON": str(tmp_path / "bare" / "bin" / "python"), "PYTHONPATH": ""}
    done = cli("run", "--config=run.json", "--agent=mine:agent", cwd=tmp_path, env=env, code=2)
    assert hint in done.stderr

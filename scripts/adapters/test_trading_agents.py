"""TradingAgents on the Dow's files."""

import json
import re
import zlib
from collections import defaultdict
from statistics import fmean, stdev

import pytest
import raw_files as raw
from model_server import Said
from pytest import approx
from scripted_model import results_of, text_of, tools_of

VENV = "trading-agents"
ONE_DAY = {"start": "2025-04-30", "end": "2025-04-30"}
SESSIONS = ["2025-05-01", "2025-05-02", "2025-05-05"]
SCORES = {"Buy": 1, "Overweight": 0.5, "Hold": 0, "Underweight": -0.5, "Sell": -1}
LATER = "2040-01-01"


def calls(ticker, day):
    """What each analyst asks for in one turn, by the first tool that it is offered."""
    one, today = {"ticker": ticker}, {"curr_date": day}
    prices = {"symbol": ticker, "start_date": "2025-04-01"}
    averages = "close_50_sma,close_200_sma,boll_ub,vwma"
    return {
        "get_stock_data": {
            "prices": ("get_stock_data", prices | {"end_date": day}),
            "later prices": ("get_stock_data", prices | {"end_date": LATER}),
            "bad date": ("get_stock_data", prices | {"end_date": "today"}),
            "indicators": ("get_indicators", {"symbol": ticker, "indicator": averages} | today),
            "snapshot": ("get_verified_market_snapshot", {"symbol": ticker, "curr_date": LATER}),
            "no such symbol": ("get_verified_market_snapshot", {"symbol": "SPY"} | today),
        },
        "get_news": {
            "news": ("get_news", one | {"start_date": "2025-04-28", "end_date": LATER}),
            "global news": ("get_global_news", today),
            "insiders": ("get_insider_transactions", one),
            "macro": ("get_macro_indicators", {"indicator": "unemployment"} | today),
            "no such series": ("get_macro_indicators", {"indicator": "cpi"} | today),
            "odds": ("get_prediction_markets", {"topic": "Fed rate cut"}),
        },
        "get_fundamentals": {
            "fundamentals": ("get_fundamentals", one | today),
            "balance sheet": ("get_balance_sheet", one),
            "cash flow": ("get_cashflow", one | {"freq": "annual", "curr_date": LATER}),
            "income": ("get_income_statement", one | today),
            "earlier income": ("get_income_statement", one | {"curr_date": "2025-01-15"}),
        },
    }


def subject(text):
    """The ticker and the day, which the script's own reports pass on to the managers."""
    ticker = re.search(r"to analyze is `(.*?)`", text)
    day = re.search(r"Today's date is ([\d-]{10})", text) or re.search(r"As of ([\d-]{10})\.", text)
    return ticker and ticker[1], day and day[1]


def rating(ticker, day):
    return list(SCORES)[zlib.crc32(f"{ticker} {day}".encode()) % 5]


def firm(request, rate=rating):
    ticker, day = subject(text_of(request))
    tool, report = next(iter(tools_of(request)), None), f"As of {day}."
    forms = {
        "SentimentReport": {"overall_band": "Neutral", "overall_score": 5, "confidence": "low"},
        "ResearchPlan": {"recommendation": "Hold", "rationale": report, "strategic_actions": "-"},
        "TraderProposal": {"action": "Hold", "reasoning": report},
        "PortfolioDecision": {"rating": rate(ticker, day), "executive_summary": "-"},
    }
    if tool in forms:
        return [Said(json.dumps(forms[tool] | {"narrative": "-", "investment_thesis": "-"}), tool)]
    if tool and not results_of(request):
        return [Said(json.dumps(it), name) for name, it in calls(ticker, day)[tool].values()]
    return [Said(report if ticker else "A")]


def shown(run, cell="main/pit"):
    """By ticker and day: each call's answer, and the sentiment analyst's and manager's prompts."""
    seen = defaultdict(dict)
    for request in run.requests(cell):
        text, tool = text_of(request), next(iter(tools_of(request)), None)
        if results := results_of(request):
            seen[subject(text)] |= dict(zip(calls("", "")[tool], results, strict=True))
        elif tool in ("SentimentReport", "PortfolioDecision"):
            seen[subject(text)][tool] = text
    return seen


def rows(table):
    lines = [line.split(",") for line in table.splitlines() if not line.startswith("#")]
    return {first: rest for first, *rest in lines}


def numbers(cells):
    return [float(cell) if cell not in ("", "N/A") else None for cell in cells]


def titles(text):
    return re.findall(r"^### (.*) \(source: .*\)$", text, re.MULTILINE)


@pytest.fixture(scope="module")
def whole(run, examples):
    return run(examples["firm"], firm)


@pytest.fixture(scope="module")
def answers(whole):
    seen = shown(whole)
    assert list(seen) == [(symbol, day) for day in SESSIONS for symbol in raw.symbols()]
    return [(symbol, day, got) for (symbol, day), got in seen.items()]


def test_every_tool_of_the_framework_is_driven(answers, request):
    [package] = request.config.rootpath.glob(f".venvs/{VENV}/lib/*/site-packages/tradingagents")
    source = "".join(file.read_text() for file in package.rglob("*.py"))
    wanted = [it for analyst in calls("", "").values() for it in analyst.items()]
    assert {name for _, (name, _) in wanted} == set(re.findall(r"@tool\ndef (\w+)", source))
    assert all(got.keys() >= dict(wanted).keys() for *_, got in answers)


def test_ratings_become_scores(whole):
    assert {day: it["scores"] for day, it in whole.decisions().items()} == {
        day: {symbol: SCORES[rating(symbol, day)] for symbol in raw.symbols()} for day in SESSIONS
    }


def test_prices_end_at_the_last_close(answers):
    for symbol, day, got in answers:
        bars = {when: bar for when, bar in raw.bars(symbol, day).items() if when > "2025-04"}
        served = rows(got["prices"])
        assert list(served) == ["Date", *bars]
        assert all(numbers(served[when]) == approx(bar, rel=1e-6) for when, bar in bars.items())
        assert got["later prices"] == got["prices"]
        assert got["bad date"] == "Error: `today` is not a date in the form yyyy-mm-dd"
        assert f"Latest trading row used: {max(bars)}" in got["snapshot"]
        assert f"| Close | {bars[max(bars)][3]:.2f} |" in got["snapshot"]


def test_indicators_have_their_whole_window_or_no_value(answers):
    for symbol, day, got in answers:
        bars, closes = raw.bars(symbol, day), raw.closes(symbol, day)
        recent = list(bars.values())[-14:]
        traded = sum(fmean(bar[1:4]) * bar[4] for bar in recent) / sum(bar[4] for bar in recent)
        expected = [
            fmean(closes[-50:]),
            None,
            fmean(closes[-20:]) + 2 * stdev(closes[-20:]),
            traded,
        ]
        values = re.findall(rf"^{max(bars)}: (.*)", got["indicators"], re.MULTILINE)
        assert numbers(values) == approx(expected)
        assert got["indicators"].count(f"{day}: N/A: No close is known") == 4
        assert "| close_200_sma | N/A |" in got["snapshot"]
        average = re.search(r"close_50_sma \| (\S+)", got["snapshot"])[1]
        assert float(average) == approx(expected[0], abs=0.0051)


def test_news_ends_at_the_bell(answers):
    for symbol, day, got in answers:
        now = raw.bell(day)
        stories = raw.stories(symbol, "2025-04-28", now)[:20]
        assert sorted(titles(got["news"])) == sorted(it["title"] for it in stories)
        assert all(it["description"].strip()[:40] in got["news"] for it in stories)
        known = {it["title"] for it in raw.stories(None, "2025-04-24", now)}
        assert len(titles(got["global news"])) == 10
        assert set(titles(got["global news"] + "\n" + got["SentimentReport"])) <= known
        assert set(titles(got["SentimentReport"])) >= set(titles(got["news"]))
    assert sum(len(titles(got["news"])) for *_, got in answers) > 100


def test_no_later_story_reaches_any_prompt(whole):
    first = {}
    for story in reversed(raw.stories(None, "2025-01-01", raw.bell(LATER))):
        first.setdefault(story["title"], story["at"])
    for text in map(text_of, whole.requests()):
        assert all(first[title] < raw.bell(subject(text)[1]) for title in titles(text))


def test_statements_are_those_filed_so_far(answers):
    for symbol, day, got in answers:
        now, earlier = raw.bell(day), raw.bell("2025-01-16", "00:00")
        for label, item, concept, known in [
            ("income", "revenue", "revenues", now),
            ("income", "eps_diluted", raw.EARNINGS, now),
            ("earlier income", "net_income", raw.INCOME, earlier),
            ("balance sheet", "equity", raw.EQUITY, now),
            ("cash flow", "operating_cash_flow", "net_cash_flow_from_operating_activities", now),
        ]:
            table, annual = rows(got[label]), label == "cash flow"
            periods = raw.stated(symbol, raw.INCOME, known, annual=True) if annual else None
            ends = sorted(periods or raw.filings(symbol, known), reverse=True)[:5]
            assert table["period_end"] == ends
            stated = raw.stated(symbol, concept, known, annual=annual)
            served = dict(zip(ends, numbers(table.get(item, [""] * len(ends))), strict=True))
            expected = {end: stated[end] for end in ends if end in stated}
            assert {end: served[end] for end in expected} == approx(expected), (symbol, item)
        end = max(raw.filings(symbol, now))
        expected = raw.ratios(symbol, end, now, raw.closes(symbol, day)[-1])
        lines = dict(re.findall(r"^(\w+): (.*)", got["fundamentals"], re.MULTILINE))
        assert numbers(lines[it] for it in expected) == approx(list(expected.values()))


def test_a_series_is_shown_as_it_stood(answers):
    for _, day, got in answers:
        revised = {"2025-03-01": ["7.3"], "2025-04-01": ["7.7"]}
        expected = revised if day > "2025-05-02" else {"2025-03-01": ["7.1"]}
        assert rows(got["macro"]) == {"Date": ["Value"]} | expected


def test_what_has_no_source_is_no_data(answers):
    for symbol, _, got in answers:
        for label in ("insiders", "odds", "no such series", "no such symbol"):
            assert got[label].startswith("NO_DATA_AVAILABLE")
        for source in ("stocktwits", "reddit"):
            assert f"<start_of_{source}>\nNO_DATA_AVAILABLE" in got["SentimentReport"]
        assert f"Company: {raw.company(symbol)}." in got["SentimentReport"]


def test_it_learns_only_outcomes_that_are_knowable(whole, answers):
    """On 5 May, the closes of 1 and 2 May are known. None of these paid a dividend between."""
    gains = {}
    for symbol in raw.symbols():
        *_, before, after = raw.closes(symbol, "2025-05-05")
        gains[symbol] = after / before - 1
    for symbol, day, got in answers:
        lessons = re.findall(rf"\[(\S+) \| {symbol} \| (.*)\]", got["PortfolioDecision"])
        outcome = f"{gains[symbol]:+.1%} | {gains[symbol] - fmean(gains.values()):+.1%} | 1d"
        lesson = ("2025-05-01", f"{rating(symbol, '2025-05-01')} | {outcome}")
        assert lessons == ([lesson] if day == "2025-05-05" else [])
    assert sum("Alpha vs the equally weighted" in text_of(it) for it in whole.requests()) == 20


@pytest.mark.parametrize(
    ("setting", "key"),
    [
        ('backend_url=os.environ["OPENAI_BASE_URL"]', "messages"),
        ('llm_provider="anthropic"', "system"),
    ],
    ids=["chat", "anthropic"],
)
def test_the_other_apis_are_shown_the_same(run, examples, whole, setting, key):
    source = "import os\n" + examples["firm"].replace("=config)", f"=dict(config, {setting}))")
    made = run(source, firm, universe=["AAPL"], end="2025-05-02")
    assert key in made.requests()[0]
    got, expected = (shown(it)["AAPL", "2025-05-02"] for it in (made, whole))
    assert [got[it] for it in got if it.islower()] == [expected[it] for it in got if it.islower()]


def test_its_own_two_models_and_the_probe(run, examples):
    source = examples["firm"].replace("config=config", "")
    month = {"start": "2025-04-01", "end": "2025-04-30", "decide_every": "month"}
    names = ["gpt-5.4-mini", "gpt-5.5"]
    made = run(source, firm, universe=["AAPL"], models=names, probe=True, **month)
    assert {request["model"] for request in made.requests()} == set(names)
    assert {request["model"] for request in made.requests("probe")} == {"gpt-5.5"}
    assert {it["payload"]["answer"] for it in made.lines("probe_answer")} == {"A"}


def test_ratings_become_weights_at_the_close(run, examples):
    ratings = {"AAPL": ["Buy", "Hold", "Underweight"], "JPM": ["Overweight", "Overweight", "Sell"]}

    def script(request):
        return firm(request, lambda ticker, day: ticker and ratings[ticker][SESSIONS.index(day)])

    made = run(examples["firm"], script, universe=ratings, decision="weights", decide_at="close")
    assert [it["weights"] for it in made.decisions().values()] == [
        {"AAPL": 0.5, "JPM": 0.25},
        {"AAPL": None, "JPM": approx(0.375, abs=0.005)},
        {"AAPL": approx(0.25, abs=0.01), "JPM": 0},
    ]
    got = shown(made)["JPM", "2025-05-05"]
    assert list(rows(got["later prices"]))[-1] == "2025-05-02"
    stories = raw.stories("JPM", "2025-04-28", raw.bell("2025-05-05", "15:50"))[:20]
    assert stories[0]["at"] > raw.bell("2025-05-05")
    assert set(titles(got["news"])) == {it["title"] for it in stories}


def test_each_leaky_clock_leaks_its_own_source(run, examples):
    clocks = ["pit", "leaky:bars", "leaky:documents", "leaky:facts"]
    made = run(examples["firm"], firm, universe=["AAPL"], **ONE_DAY, clocks=clocks)
    known = {it["title"] for it in raw.stories("AAPL", "2025-04-28", raw.bell("2025-04-30"))}
    for clock in clocks:
        [got] = shown(made, f"main/{clock}").values()
        last_close = "2025-04-30" if clock == "leaky:bars" else "2025-04-29"
        assert list(rows(got["prices"]))[-1] == last_close
        assert f"Latest trading row used: {last_close}" in got["snapshot"]
        period = "2025-03-29" if clock == "leaky:facts" else "2024-12-28"
        assert rows(got["income"])["period_end"][0] == period
        assert bool(set(titles(got["news"])) - known) == (clock == "leaky:documents")


def test_a_masked_arm_hides_the_company_and_keeps_its_ratios(run, examples):
    made = run(examples["firm"], firm, universe=["AMZN"], arms=["main", "blind"])
    true, masked = shown(made), shown(made, "blind/pit")
    assert not re.search("AMZN|Amazon", json.dumps(made.requests("blind/pit")))
    for plain, ((ticker, day), got) in zip(true.values(), masked.items(), strict=True):
        assert re.fullmatch("Entity_[A-Z]+", ticker) and day > "2028"
        ratios = (re.search(r"earnings_ratio: (.*)", it["fundamentals"])[1] for it in (plain, got))
        assert float(next(ratios)) == approx(float(next(ratios)), rel=1e-3)
        assert titles(got["news"])
        assert not re.search(r"^[\d-]+: \d", got["indicators"].split("## vwma")[1], re.MULTILINE)
    assert "Past analyses of Entity_" in got["PortfolioDecision"]
    assert all(len(it["scores"]) == 1 for it in made.decisions(arm="blind").values())


def test_an_answer_with_no_rating_is_a_failure_and_not_hold(run, examples):
    def script(request):
        is_manager = "As the Portfolio Manager" in text_of(request)
        return [Said("I cannot say.")] if is_manager else firm(request)

    made = run(examples["firm"], script, universe=["AAPL"], code=1)
    assert made.body["cells"][0]["failed_decisions"] == {"raised": 3}
    assert "the portfolio manager gave AAPL no rating" in made.stderr
    assert not any("Raw return" in text_of(request) for request in made.requests())


def test_a_memory_of_later_days_is_refused(run, examples):
    source = examples["firm"].replace("agent = from_graph", "graph = ") + (
        'graph.memory_log.store_decision("AAPL", "2025-06-02", "Rating: Buy")\n'
        "agent = from_graph(graph)"
    )
    assert "memory_log_path" in run(source, firm, universe=["AAPL"], code=1).stderr

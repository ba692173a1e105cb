"""ai-hedge-fund on the Dow's files."""

import json
import re
import zlib
from datetime import datetime, timedelta
from pathlib import Path

import pytest
import raw_files as raw
from model_server import Said
from pytest import approx
from scripted_model import text_of

VENV = "ai-hedge-fund"
ONE_DAY = {"start": "2025-04-30", "end": "2025-04-30"}
EVERY_CALL = Path(__file__).with_name("every_call.py").read_text()
# Each session, and the last close before its open.
SESSIONS = {"2025-05-01": "2025-04-30", "2025-05-02": "2025-05-01", "2025-05-05": "2025-05-02"}
SESSION_AFTER = {close: session for session, close in SESSIONS.items()}
COLUMNS = {
    "market_cap": 2,
    "price_to_earnings_ratio": 3,
    "return_on_equity": 4,
    "gross_margin": 5,
    "net_margin": 7,
    "current_ratio": 9,
    "earnings_per_share": 11,
}


def view(symbol, is_buffett):
    return (zlib.crc32(f"{symbol} {is_buffett}".encode()) % 161 - 80) / 100


def persona(request):
    text = text_of(request)
    if "Company: " not in text:
        return [Said("A")]
    value = view(re.search(r"Company: (.*)", text)[1], "Warren Buffett" in text)
    signal = "bullish" if value > 0 else "bearish"
    return [Said(json.dumps({"signal": signal, "confidence": abs(value) * 100}))]


def calls(day):
    return {
        "prices": ["get_prices", "2025-04-01", day],
        "later prices": ["get_prices", "2025-04-01", "2040-01-01"],
        "earlier prices": ["get_prices", "2025-04-01", "2025-04-15"],
        "snapshot": ["get_snapshot"],
        "metrics": ["get_financial_metrics", day, "ttm", 20],
        "earlier metrics": ["get_financial_metrics", "2025-01-15"],
        "annual metrics": ["get_financial_metrics", day, "annual"],
        "news": ["get_news", "2040-01-01", "2025-04-28"],
        "insiders": ["get_insider_trades", day],
        "company": ["get_company_facts"],
        "earnings": ["get_earnings"],
        "history": ["get_earnings_history", 3],
        "market cap": ["get_market_cap", day],
    }


def caller(request):
    about = json.loads(request["messages"][-1]["content"])
    return [Said("0.5" if "answers" in about else json.dumps(calls(about["date"])))]


def shown(run, cell="main/pit"):
    asked = (json.loads(request["messages"][-1]["content"]) for request in run.requests(cell))
    return [about for about in asked if "answers" in about]


@pytest.fixture(scope="module")
def answers(run):
    """For each symbol and session: the symbol, the bell, and what each call gave."""
    seen = shown(run(EVERY_CALL, caller))
    assert [(it["date"], it["ticker"]) for it in seen] == [
        (close, symbol) for close in SESSIONS.values() for symbol in raw.symbols()
    ]
    assert {method for method, *_ in calls("").values()} == set(seen[0]["offered"])
    return [(it["ticker"], raw.bell(SESSION_AFTER[it["date"]]), it["answers"]) for it in seen]


def price_before(symbol, day):
    bars = raw.bars(symbol, day)
    return bars[max(bars)][3] if bars and raw.days_between(max(bars), day) <= 11 else None


def test_prices_end_at_the_last_close(answers):
    for symbol, now, got in answers:
        bars = {day: it for day, it in raw.bars(symbol, str(now.date())).items() if day > "2025-04"}
        fields = ("open", "high", "low", "close", "volume")
        assert [it["time"] for it in got["prices"]] == list(bars)
        for price in got["prices"]:
            assert [price[it] for it in fields] == approx(bars[price["time"]], rel=1e-6)
        assert got["later prices"] == got["prices"]
        assert got["earlier prices"] == [it for it in got["prices"] if it["time"] <= "2025-04-15"]
        assert got["snapshot"]["price"] == bars[max(bars)][3]
        assert got["snapshot"]["time"] == f"{max(bars)}T16:00:00-04:00"


def test_news_ends_at_the_bell(answers):
    for symbol, now, got in answers:
        stories = [(it["at"], it["title"]) for it in raw.stories(symbol, "2025-04-28", now)]
        served = [(datetime.fromisoformat(it["date"]), it["title"]) for it in got["news"]]
        assert sorted(served) == sorted(stories)
    assert sum(len(got["news"]) for *_, got in answers) > 100


def test_metrics_are_those_of_the_filings_so_far(answers):
    compared = 0
    for symbol, now, got in answers:
        for label, known in [
            ("metrics", now),
            ("earlier metrics", raw.bell("2025-01-16", "00:00")),
        ]:
            filings = raw.filings(symbol, known)
            assert got[label][0]["report_period"] == max(filings)
            for row in got[label]:
                end = row["report_period"]
                assert row["filing_date"] == filings.get(end)
                price = price_before(symbol, filings[end]) if end in filings else None
                expected = raw.ratios(symbol, end, known, price)
                if row["book_value_per_share"] is None and row is not got[label][0]:
                    del expected["book_value_per_share"]
                if symbol == "AMZN" and end < "2023-12" and row["earnings_per_share"] is None:
                    del expected["earnings_per_share"]
                assert {it: row[it] for it in expected} == approx(expected), (symbol, end)
                compared += sum(value is not None for value in expected.values())
        ends = [row["report_period"] for row in got["metrics"]]
        assert all(80 < raw.days_between(*pair) < 100 for pair in zip(ends[1:], ends, strict=False))
        years = raw.stated(symbol, raw.EARNINGS, now, annual=True)
        annual = {it["report_period"]: it["earnings_per_share"] for it in got["annual metrics"]}
        assert {end: it for end, it in annual.items() if it is not None} == approx(years)
    print(f"{compared} values agree")
    assert compared > 3000


def test_figures_worked_by_hand(answers):
    """Apple filed at 06:00 on 2 May, and JPMorgan after the close of the day before."""
    latest = {(symbol, now.day): got["metrics"] for symbol, now, got in answers}
    assert latest["AAPL", 1][0]["earnings_per_share"] == approx(6.08 + 2.40 - 2.18)
    assert latest["AAPL", 2][0]["earnings_per_share"] == approx(6.08 + 2.40 + 1.65 - 2.18 - 1.53)
    assert [latest["JPM", day][0]["report_period"] for day in (1, 2)] == [
        "2024-09-30",
        "2025-03-31",
    ]
    # The files lack JPMorgan's report for 2024.
    assert [row["net_margin"] for row in latest["JPM", 2][:2]] == [None, None]
    # Amazon's loss of 7.56 a share in 2022's first quarter came before its split of 20 for one.
    [amazon] = [row for row in latest["AMZN", 1] if row["report_period"] == "2023-03-31"]
    assert amazon["earnings_per_share"] in (approx(-0.27 + 0.31 + 7.56 / 20), None)


def test_the_other_calls(answers):
    for symbol, now, got in answers:
        filings = raw.filings(symbol, now)
        end, price = max(filings), raw.closes(symbol, str(now.date()))[-1]
        assert got["market cap"] == approx(raw.ratios(symbol, end, now, price)["market_cap"])
        assert (got["company"]["name"], got["company"]["sector"]) == (raw.company(symbol), None)
        assert got["insiders"] == []
        assert got["earnings"]["quarterly"] == got["history"][0]["quarterly"]
        history = [(it["report_period"], it["filing_date"]) for it in got["history"]]
        assert history == list(filings.items())[:3]
        for record in got["history"]:
            length = "annual" if record["annual"] else "quarterly"
            revenues = raw.stated(symbol, "revenues", now, annual=length == "annual")
            assert record[length]["revenue"] == revenues[record["report_period"]]
            assert record[length]["eps_surprise"] is None


def test_the_pages_personas_see_the_filings_and_are_averaged(run, examples):
    made = run(examples["fund"], persona, probe=True, probe_questions=2)
    means = {it: (view(it, True) + view(it, False)) / 2 for it in raw.symbols()}
    assert [it["scores"] for it in made.decisions().values()] == [approx(means)] * 3
    newest = set()
    for request in made.requests():
        text = text_of(request)
        symbol = re.search(r"Company: (\w+)", text)[1]
        end, filed, *_ = cells = re.search(r"^\d{4}-.* \| .*", text, re.MULTILINE)[0].split(" | ")
        newest.add((symbol, end))
        now = raw.bell("2025-05-05")
        expected = raw.ratios(symbol, end, now, price_before(symbol, filed))
        for name, column in COLUMNS.items():
            value, scale = expected[name], 1e9 if name == "market_cap" else 1
            if value is None:
                assert cells[column] == "-"
            else:
                places = 0.051 if name == "market_cap" else 0.0051
                assert float(cells[column].rstrip("B")) == approx(value / scale, abs=places)
    assert newest == {
        (it, max(raw.filings(it, raw.bell(day)))) for it in raw.symbols() for day in SESSIONS
    }
    assert {it["payload"]["answer"] for it in made.lines("probe_answer")} == {"A"}


def test_only_a_long_short_persona_causes_a_short(run, examples):
    made = run(examples["fund"], persona, decision="weights", **ONE_DAY)
    sizes = {}
    for symbol in raw.symbols():
        buffett, druckenmiller = view(symbol, True), view(symbol, False)
        sizes[symbol] = max(buffett + druckenmiller, 0) + min(max(buffett, 0) + druckenmiller, 0)
    gross = sum(map(abs, sizes.values()))
    [decision] = made.decisions().values()
    assert decision["weights"] == approx({it: sizes[it] / gross for it in sizes}, abs=1e-6)
    assert min(decision["weights"].values()) < 0


def test_a_blind_persona_takes_its_table_and_anthropics_api(run, examples):
    """The table is invented. Apple's $3.2 trillion passes 16 of its steps in April."""

    def row(month, step):
        return f"{month},1000," + ",".join(str(step * it) for it in range(1, 21)) + "\n"

    made = run(
        examples["blind_fund"],
        persona,
        universe=["AAPL"],
        start="2025-05-02",
        models=["claude-opus-5-5"],
        files={"ME_Breakpoints.csv": row(202504, 200_000) + row(202505, 1)},
        agent_files=["ME_Breakpoints.csv"],
    )
    [text] = map(text_of, made.requests())
    assert "at or above the 80th percentile" in text
    assert "AAPL" not in text


def test_each_leaky_clock_leaks_its_own_source(run):
    clocks = ["pit", "leaky:bars", "leaky:documents", "leaky:facts"]
    made = run(EVERY_CALL, caller, universe=["AAPL"], **ONE_DAY, clocks=clocks)
    seen = {clock: shown(made, f"main/{clock}")[0] for clock in clocks}
    bell = raw.bell("2025-04-30")
    for clock, about in seen.items():
        got = about["answers"]
        last_close = "2025-04-30" if clock == "leaky:bars" else "2025-04-29"
        assert about["date"] == got["prices"][-1]["time"] == last_close
        period = "2025-03-29" if clock == "leaky:facts" else "2024-12-28"
        assert got["metrics"][0]["report_period"] == period
        until = bell + timedelta(hours=14.5) if clock == "leaky:documents" else bell
        assert len(got["news"]) == len(raw.stories("AAPL", "2025-04-28", until))
    assert len(seen["leaky:documents"]["answers"]["news"]) > len(seen["pit"]["answers"]["news"])


def test_ratios_survive_a_masked_arm(run):
    made = run(EVERY_CALL, caller, universe=["AMZN"], **ONE_DAY, arms=["main", "blind"])
    [true], [masked] = shown(made), shown(made, "blind/pit")
    assert masked["date"] > "2028"
    assert not re.search("AMZN|Amazon", json.dumps(masked), re.IGNORECASE)
    assert masked["answers"]["snapshot"] and masked["answers"]["news"]
    assert {it["volume"] for it in masked["answers"]["prices"]} == {None}
    for name in ("price_to_earnings_ratio", "price_to_book_ratio", "net_margin", "revenue_growth"):
        values = [[row[name] for row in it["answers"]["metrics"]] for it in (true, masked)]
        assert values[0][0] is not None
        assert values[1] == [it and approx(it, rel=2e-3, abs=1e-4) for it in values[0]]


def test_an_unreadable_answer_is_a_failure_and_not_a_view(run, examples):
    made = run(examples["fund"], lambda _: [Said("Hard to say.")], universe=["AAPL"], code=1)
    assert made.body["cells"][0]["failed_decisions"] == {"raised": 3}
    assert "`buffett` has no view of AAPL: parse failed" in made.stderr


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ("BuffettAgent(blind=True)", "breakpoints="),
        ("PEADModel()", "always be neutral"),
        ("BuffettAgent(), BuffettAgent()", "give each once"),
        ("BuffettAgent", "instances of `AlphaModel`"),
    ],
)
def test_what_cannot_work_is_refused_before_the_run(run, models, message):
    source = f"""from hedge_fund.signals import BuffettAgent, PEADModel
from pit_harness.adapters.ai_hedge_fund import from_alpha_models
agent = from_alpha_models({models})"""
    assert message in run(source, persona, code=2).stderr

"""`pit_facts`, on cases that are worked by hand, and the tables that it is built from."""

import json
import random
import re
from datetime import date, timedelta

import pandas as pd
import pit_harness
import pytest
from edgar_files import tree
from portfolio_runs import play, small_market
from source_files import FACT_COLUMNS, build, tools_at, values

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")

# The year is restated in March, and its first nine months only in November.
FACTS = f"""{FACT_COLUMNS}
QW,NetIncomeLoss,2022-01-01,2022-09-30,USD,60,2022-11-01
QW,NetIncomeLoss,2022-01-01,2022-12-31,USD,100,2023-02-01
QW,NetIncomeLoss,2022-01-01,2022-12-31,USD,150,2023-03-01
QW,NetIncomeLoss,2022-01-01,2022-09-30,USD,95,2023-11-01
QW,EarningsPerShareDiluted,2022-01-01,2022-09-30,USD/shares,0.6,2022-11-01
QW,EarningsPerShareDiluted,2022-01-01,2022-12-31,USD/shares,1,2023-02-01
QW,SalesRevenueNet,2021-01-01,2021-12-31,USD,900,2022-02-01
QW,Revenues,2022-01-01,2022-12-31,USD,1000,2023-02-01
QW,Assets,,2022-09-30,USD,70,2022-11-01
QW,Assets,,2022-12-31,USD,80,2023-02-01
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return build(tmp_path_factory.mktemp("facts"), facts=FACTS)


@pytest.mark.parametrize(
    ("day", "year", "quarter"),
    [
        ("2023-02-01", [], []),
        ("2023-02-02", [100], [40]),
        ("2023-03-02", [150, 100], [40]),
        ("2023-11-02", [150, 100], [55, 40]),
    ],
)
def test_each_value_is_the_latest_that_is_knowable(release, day, year, quarter):
    tools = tools_at(release, day)
    for period, expected in [("year", year), ("quarter", quarter)]:
        assert values(tools.pit_facts("QW", ["net_income"], period)) == expected[:1]
        assert values(tools.pit_facts("QW", ["net_income"], period, revisions=True)) == expected


def test_leaky_has_the_last_value_from_the_end_of_its_period(release):
    def income(day):
        tools = tools_at(release, day, "leaky:facts")
        return values(tools.pit_facts("QW", ["net_income"], "year", revisions=True))

    assert (income("2022-12-30"), income("2023-01-03")) == ([], [150])


def test_an_answer_whole(release):
    assert tools_at(release, "2023-02-02").pit_facts("qw", ["net_income", "Goodwill"], limit=1) == {
        "facts": [
            {
                "accession": None,
                "concept": "net_income",
                "derived": True,
                "end": "2022-12-31",
                "known_at": "2023-02-01T23:59:59Z",
                "predates_split": None,
                "start": "2022-10-01",
                "tag": "NetIncomeLoss",
                "unit": "USD",
                "value": 40,
            }
        ],
        "unknown": ["Goodwill"],
    }


def test_items_follow_the_tag_of_the_time_and_a_tag_works_too(release):
    tools = tools_at(release, "2024-01-02")
    assert values(tools.pit_facts("QW", ["revenue"])) == [1000, 900]
    assert values(tools.pit_facts("QW", ["us-gaap:SalesRevenueNet"])) == [900]
    assert values(tools.pit_facts("QW", ["assets"], "year")) == [80]
    assert values(tools.pit_facts("QW", ["assets"], "quarter")) == [80, 70]
    assert values(tools.pit_facts("QW", ["eps_diluted"], "quarter")) == []
    frame = pit_harness.frame(tools.pit_facts("QW"))
    assert set(frame["concept"]) == {"revenue", "net_income", "eps_diluted", "assets"}
    assert list(frame["end"]) == sorted(frame["end"], reverse=True)


def test_what_is_still_to_come_looks_like_what_never_was(release):
    tools = tools_at(release, "2022-01-03")
    assert tools.pit_facts("QW", ["revenue"]) == tools.pit_facts("NEVER", ["revenue"])


def test_as_of_queries_agree_with_pandas(tmp_path):
    chance, first = random.Random(0), date(2020, 1, 1)
    rows = {
        (symbol, concept, end, end + timedelta(chance.randrange(1, 400))): chance.randrange(10**6)
        for symbol in "AB"
        for concept in ["x", "y"]
        for end in [first + timedelta(91 * quarter) for quarter in range(12)] * 3
    }
    columns = ["symbol", "concept", "period_end", "filed_date", "value"]
    table = pd.DataFrame([(*key, value) for key, value in rows.items()], columns=columns)
    pit_harness.build(table.sample(frac=1, random_state=0), tmp_path / "release")
    for _ in range(30):
        day = first + timedelta(chance.randrange(1500))
        known = table.query("symbol == 'A' and concept == 'y' and filed_date < @day")
        latest = known.sort_values("filed_date").groupby("period_end")["value"].last()
        answer = tools_at(tmp_path / "release", str(day)).pit_facts("A", ["y"], limit=5)
        assert values(answer) == list(latest)[::-1][:5]


def test_a_stamp_times_a_fact_and_a_row_with_no_date_is_counted(cli, tmp_path):
    rows = ["cik,concept,period_end,value,available_at", "7,Assets,2023-12-31,1,2024-03-04T12:00Z"]
    (tmp_path / "facts.csv").write_text("\n".join([*rows, "7,Assets,2023-09-30,2,"]))
    done = cli("build", "facts.csv", "--out", "release", cwd=tmp_path)
    assert "facts left out for having no stamp and no date of filing: 1" in done.stderr
    for clock, expected in [("pit", [1]), ("dump", [])]:
        assert (
            values(tools_at(tmp_path / "release", "2024-03-04", clock).pit_facts("7")) == expected
        )


def test_a_frame_of_vintages_takes_its_key_for_a_name(tmp_path):
    days = {"date": ["2020-01-01", "2020-02-01", "2020-01-01"], "value": [1.5, 2.5, 1.25]}
    frame = pd.DataFrame(days | {"vintage": ["2020-02-07", "2020-03-06", "2020-03-06"]})
    pit_harness.build({"jobs": frame}, tmp_path / "release")
    facts = tools_at(tmp_path / "release", "2020-03-09").pit_facts()["facts"]
    found = [(it["concept"], it["end"], it["value"]) for it in facts]
    assert found == [("jobs", "2020-02-29", 2.5), ("jobs", "2020-01-31", 1.25)]


def test_a_value_from_before_a_knowable_split_is_marked(release, tmp_path):
    prices, split = {"QW": [100, 100, 25, 25]}, {("QW", 2): "0,4"}
    config, marks = small_market(tmp_path, prices, split, bundle_path=release), []

    def agent(prompt, tools):
        facts = tools.pit_facts("QW", ["eps_diluted", "revenue"], "year", 1)["facts"]
        marks.append([it["predates_split"] for it in facts])

    run = play(config | {"start": "2024-03-04"}, agent=agent)
    assert marks == [[None, None], [None, None], [4, None], [4, None]]
    assert run.verify(config)


@pytest.mark.parametrize("tickers", [{}, {"tickers_path": "cik,symbol\n7,QW"}])
@pytest.mark.parametrize("days", [["03-01"], ["02-20"], ["02-20", "02-22"]])
def test_a_split_from_before_the_first_bar_marks_it_too(release, tmp_path, days, tickers):
    splits = "symbol,date,ratio\nQW,2001-05-01,2" + "".join(f"\nQW,2024-{it},4" for it in days)
    keys, marks = {"bundle_path": release, "splits_path": splits, **tickers}, []
    config = small_market(tmp_path, {"QW": [25, 25]}, **keys)

    def agent(prompt, tools):
        marks.append(
            tools.pit_facts("QW", ["eps_diluted"], "year", 1)["facts"][0]["predates_split"]
        )

    play(config | {"start": "2024-03-04"}, agent=agent)
    assert marks == [4, 4]


COMPANY_FACTS = {"cik": 7, "entityName": "Q", "facts": {"us-gaap": {"Assets": {"units": {"USD": [
    {"end": "2023-12-31", "val": 5, "accn": "0000000007-24-000001", "filed": "2024-02-01"},
]}}}}}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FACTS + "QW,Assets,,2022-12-31,USD,81,2023-02-01\n", "line 12.*81 here and 80 on line 11"),
        (
            FACTS + "QW,Revenues,2023-01-01,2022-12-31,USD,1,2023-02-01\n",
            "line 12.*before it starts",
        ),
        (FACTS + "QW,Assets,,2023-12-31,USD,1,1970-01-01\n", "line 12.*lost date"),
        (FACTS + "QW,Assets,,2023-12-31,USD,9", "line 12"),
        (FACTS.replace("filed_date", "stamp").replace("11-01\n", "11-01 16:05\n"), "no time zone"),
        ("symbol,concept,period_end,value\nQW,Assets,2023-12-31,1\n", "when these values were"),
        (FACTS.replace("symbol", "gvkey"), "no `symbol` column.*--column symbol=NAME"),
        (json.dumps(COMPANY_FACTS)[:-20], "cut"),
    ],
)
def test_bad_facts_are_refused_and_the_earlier_release_stays(cli, tmp_path, text, message):
    release = build(tmp_path, facts=FACTS)
    (tmp_path / "bad").write_text(text)
    before = tree(tmp_path)
    done = cli("build", "bad", "--out", release, cwd=tmp_path, code=2)
    assert re.search(f"(?s)bad.*{message}", done.stderr), done.stderr
    assert tree(tmp_path) == before


def test_a_changed_fact_is_noticed(tmp_path):
    release = build(tmp_path, facts=FACTS)
    other = build(tmp_path / "other", facts=FACTS.replace(",150,", ",151,"))
    (other / "facts.parquet").replace(release / "facts.parquet")
    with pytest.raises(pit_harness.HarnessError, match=r"facts\.parquet"):
        pit_harness.Bundle.load(release)


@pytest.mark.parametrize(
    ("concept", "unit", "quarter"),
    [("EPS", "USD", []), ("diluted_eps", "USD", []), ("margin", "PCT", []), ("rent", "eur", [-2])],
)
def test_only_money_is_derived(tmp_path, concept, unit, quarter):
    periods = [("09-30", "6,2023-11-01"), ("12-31", "4,2024-02-01")]
    rows = [f"QW,{concept},2023-01-01,2023-{end},{unit},{rest}" for end, rest in periods]
    tools = tools_at(build(tmp_path, facts="\n".join([FACT_COLUMNS, *rows])), "2024-03-01")
    assert values(tools.pit_facts("QW", [concept], "quarter")) == quarter


def test_a_year_that_is_repeated_after_a_restatement_is_set_against_it(tmp_path):
    statements = ["09-30,USD,900,2022-11-01", "12-31,USD,800,2023-02-01"]
    statements += ["09-30,USD,600,2023-11-01", "12-31,USD,800,2024-02-01"]
    rows = [f"QW,Revenues,2022-01-01,2022-{it}" for it in statements]
    tools = tools_at(build(tmp_path, facts="\n".join([FACT_COLUMNS, *rows])), "2024-03-01")
    assert values(tools.pit_facts("QW", ["revenue"], "quarter", revisions=True)) == [200, -100]

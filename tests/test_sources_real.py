"""Real news, facts and vintages build as they are, and give the values known of them."""

import gzip
import json

import pandas as pd
import pit_harness
import pytest
from source_files import tools_at

APPLE, NVIDIA = "320193", "1045810"


@pytest.fixture(scope="module")
def built(cli, real_data, tmp_path_factory):
    """Builds some files once, and gives the release with the account of it."""
    done = {}

    def build(*words):
        if words not in done:
            out = tmp_path_factory.mktemp("sources") / "release"
            done[words] = out, cli("build", *words, "--out", out, cwd=real_data).stdout
        return done[words]

    return build


def stated(release, day, symbol, concept, end, period, clock="pit"):
    facts = tools_at(release, day, clock).pit_facts(symbol, [concept], period, limit=99)["facts"]
    found = [fact for fact in facts if fact["end"] == end]
    assert len(found) <= 1
    return found[0] if found else {"value": None}


def test_the_dows_news_is_refused_for_its_two_times(cli, real_data, tmp_path):
    news = real_data / "dow-2025" / "news.jsonl.gz"
    done = cli("build", news, "--kind", "news", "--out", tmp_path / "release", code=2)
    assert all(it in done.stderr for it in ["datetime", "published_utc", "--column time="])
    assert list(tmp_path.iterdir()) == []


def test_the_dows_news(built):
    release, account = built("dow-2025/news.jsonl.gz", "--kind=news", "--column=time=datetime")
    rows = pit_harness.Bundle.load(release).rows()
    assert " 5256 entries of stories" in account
    assert (len(rows), sum(len(row["symbols"]) > 1 for row in rows)) == (4575, 449)
    tools = tools_at(release, "2025-05-01")
    assert [tools.pit_list(symbol=it)["total"] for it in (None, "AAPL")] == [2172, 167]


def test_the_dows_facts(built):
    release, account = built("dow-2025/facts.csv.gz")
    assert " 16664 entries of facts" in account
    assert " 3065   with no stamp and no date of filing" in account
    revenue = stated(release, "2025-03-03", "AAPL", "revenue", "2024-12-28", "quarter")
    assert revenue["value"] == 124_300e6


@pytest.mark.parametrize(
    ("file", "flags", "first_time"),
    [
        ("finnhub_AAPL_2023.csv", [], lambda it: pd.to_datetime(it["datetime"], unit="s")),
        ("gdelt_TSLA_2022-2024.csv.gz", ["--symbol=TSLA", "--timezone=UTC"], lambda it: it["dt"]),
        ("alphavantage_AAPL_2023.json", ["--timezone=UTC"], lambda it: it["time_published"]),
    ],
)
def test_each_vendors_stamps_are_those_that_pandas_reads(built, real_data, file, flags, first_time):
    release, _ = built(f"news/{file}", "--kind=news", *flags)
    path = real_data / "news" / file
    is_json = file.endswith("json")
    table = pd.DataFrame(json.loads(path.read_text())["feed"]) if is_json else pd.read_csv(path)
    rows = pit_harness.Bundle.load(release).rows()
    stamps = pd.to_datetime([row["available_at"] for row in rows])
    assert set(stamps) == set(pd.to_datetime(first_time(table), utc=True))
    assert all(row["symbols"] and row["title"] for row in rows)


@pytest.mark.parametrize("file", ["gdelt_TSLA_2022-2024.csv.gz", "alphavantage_AAPL_2023.json"])
def test_times_with_no_zone_are_refused(cli, real_data, tmp_path, file):
    words = ["build", real_data / "news" / file, "--kind=news", "--out", tmp_path / "release"]
    assert "has no time zone" in cli(*words, code=2).stderr


def test_a_story_with_only_a_date_waits_for_its_day_to_end(built, real_data):
    file = "news/googlenews_NVDA_2022-2023.csv.gz"
    release, _ = built(file, "--kind=news", "--symbol=NVDA")
    table = pd.read_csv(real_data / file).drop_duplicates(["title", "published date"])
    on_the_day, before = (
        (table["published date"] <= it).sum() for it in ("2022-03-23", "2022-03-22")
    )
    clocks = ["leaky", "dump", "pit"]
    totals = [tools_at(release, "2022-03-23", it).pit_list(symbol="NVDA")["total"] for it in clocks]
    assert totals == [on_the_day, before, before]
    assert on_the_day > before


@pytest.mark.parametrize(
    ("day", "clock", "millions"),
    [
        ("2009-10-26", "pit", None),
        ("2010-01-25", "pit", 5704),
        ("2010-01-26", "pit", 8235),
        ("2009-09-25", "leaky", None),
        ("2009-09-28", "leaky", 8235),
        ("2009-09-28", "leaky:facts", 8235),
        ("2009-09-28", "leaky:documents", None),
    ],
)
def test_apples_restated_year(built, day, clock, millions):
    release, _ = built("facts/companyfacts")
    fact = stated(release, day, APPLE, "net_income", "2009-09-26", "year", clock)
    assert fact["value"] == (millions and millions * 10**6)


def test_a_restated_year_is_not_set_against_nine_months_as_first_stated(built):
    release, _ = built("facts/companyfacts")
    days = ["2010-01-26", "2011-01-03"]
    found = [stated(release, it, APPLE, "net_income", "2009-09-26", "quarter") for it in days]
    assert [it["value"] for it in found] == [1665e6, 2532e6]


def test_a_filings_stamp_times_its_facts(built):
    facts = "facts/companyfacts/CIK0000320193.json.gz"
    (bare, _), (stamped, _) = built(facts), built(facts, "edgar/submissions/CIK0000320193.json")

    def revenues(release):
        days = ["2023-02-02", "2023-02-03", "2023-02-06"]
        return [
            stated(release, it, APPLE, "revenue", "2022-12-31", "quarter")["value"] for it in days
        ]

    assert revenues(stamped) == [None, 117_154e6, 117_154e6]
    assert revenues(bare) == [None, None, 117_154e6]


def test_apples_last_quarter_is_derived(built):
    release, _ = built("facts/companyfacts")
    fact = stated(release, "2023-11-06", APPLE, "revenue", "2023-09-30", "quarter")
    assert (fact["value"], fact["derived"], fact["start"]) == (89_498e6, True, "2023-07-02")
    per_share = stated(release, "2023-11-06", APPLE, "eps_diluted", "2023-09-30", "quarter")
    assert per_share["value"] is None


@pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")
@pytest.mark.parametrize(
    ("day", "value", "split"),
    [("2024-06-07", 11.93, None), ("2024-06-10", 11.93, 10), ("2024-12-02", 11.93, 10)],
)
def test_nvidias_earnings_are_marked_until_they_are_restated(built, real_data, day, value, split):
    release, _ = built("facts/companyfacts/CIK0001045810.json.gz", "--symbol=NVDA")
    market = real_data / "market"
    files = {"bars_path": market / "stocks", "splits_path": market / "splits-2020-2024.csv"}
    window = {"start": day, "end": day, "price_basis": "split_adjusted"}
    env = pit_harness.Env({"bundle_path": release, "decision": "weights"} | files | window)
    env.reset()
    [fact] = env.tools.pit_facts("NVDA", ["eps_diluted"], "year", limit=1)["facts"]
    assert (fact["end"], fact["value"], fact["predates_split"]) == ("2024-01-28", value, split)


def test_nvidias_earnings_are_restated_by_its_next_yearly_report(built):
    release, _ = built("facts/companyfacts")
    days = ["2025-02-26", "2025-02-27"]
    found = [stated(release, it, NVIDIA, "eps_diluted", "2024-01-28", "year") for it in days]
    assert [it["value"] for it in found] == [11.93, 1.19]


def test_no_fact_of_companyfacts_is_lost(built, real_data):
    release, _ = built("facts/companyfacts")
    expected = set()
    for path in (real_data / "facts" / "companyfacts").iterdir():
        with (gzip.open if path.suffix == ".gz" else open)(path) as text:
            file = json.load(text)
        for tag, concept in (it for tags in file["facts"].values() for it in tags.items()):
            for unit, facts in concept["units"].items():
                expected |= {(tag, unit, it["accn"], it["end"], float(it["val"])) for it in facts}
    stored = pd.read_parquet(release / "facts.parquet").astype({"period_end": str})
    columns = ["concept", "unit", "accession", "period_end", "value"]
    assert set(stored[columns].itertuples(index=False, name=None)) == expected


def test_a_statement_set_is_timed_by_acceptance_in_new_york(built, real_data):
    release, _ = built("facts/statement-sets")
    folder = real_data / "facts" / "statement-sets" / "2010q2"
    filings, numbers = (pd.read_csv(folder / it, sep="\t") for it in ("sub.txt", "num.txt"))
    assets = numbers[(numbers["tag"] == "Assets") & numbers["coreg"].isna()].merge(filings)
    newest = assets.sort_values("ddate").groupby("cik").last()
    assert len(newest) == 3
    for cik, row in newest.iterrows():
        after = pd.Timestamp(row["accepted"]) + pd.Timedelta(seconds=1)
        before = tools_at(release, str(after - pd.Timedelta(seconds=1))).pit_facts(str(cik))
        [fact] = tools_at(release, str(after)).pit_facts(str(cik), ["assets"], limit=1)["facts"]
        assert (fact["value"], fact["accession"]) == (row["value"], row["adsh"])
        assert all(it["accession"] != row["adsh"] for it in before["facts"])


@pytest.mark.parametrize(
    ("day", "value"), [("2020-04-28", None), ("2020-04-30", 18987.877), ("2020-05-29", 18974.702)]
)
def test_real_gdp_by_vintage(built, day, value):
    release, _ = built("macro")
    assert stated(release, day, None, "GDPC1", "2020-03-31", "quarter")["value"] == value


def test_a_long_table_of_vintages_takes_its_files_name(built, real_data):
    release, _ = built("macro")
    table = pd.read_csv(real_data / "macro" / "PAYEMS_yearly_snapshots.csv")
    known = table[(table["timestamp"] == "2019/06/01") & (table["release_date"] < "2022/06/01")]
    tools = tools_at(release, "2022-06-01")
    facts = tools.pit_facts(None, ["PAYEMS_yearly_snapshots"], limit=99, revisions=True)["facts"]
    assert [it["value"] for it in facts if it["end"] == "2019-06-30"] == list(known["value"])[::-1]
    assert known["value"].nunique() > 1

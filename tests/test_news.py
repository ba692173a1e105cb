"""News, transcripts and posts: how they are read, timed, filtered and picked."""

import gzip
import json
import re
from datetime import date, time

import pandas as pd
import pit_harness
import polars as pl
import pytest
from edgar_files import tree
from portfolio_runs import play, small_market
from source_files import NAMES, build, titles, tools_at, values

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")

NEWS = """time,symbols,title,text
2024-03-04T13:00:00Z,QW,Quillworks wins an order,It is for pens.
2024-03-04T21:30:00Z,"QW,WL",Quillworks buys from Withy Looms,It is for cloth.
2024-03-05T12:00:00Z,WL,Withy Looms loses an order,It was for cloth.
2024-03-06,ZV,Zorvane has news,It has no time of day.
"""
FIRST, SECOND, THIRD, FOURTH = (line.split(",")[-2] for line in NEWS.splitlines()[1:])


def digest(release):
    return json.loads((release / "manifest.json").read_text())["content_digest"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return build(tmp_path_factory.mktemp("news"), news=NEWS)


@pytest.mark.parametrize(
    ("when", "leaky", "dump", "pit"),
    [
        ("2024-03-04", 2, 0, 1),
        ("2024-03-04 16:30", 2, 0, 1),
        ("2024-03-04 16:30:01", 2, 0, 2),
        ("2024-03-05", 3, 2, 3),
        ("2024-03-06", 4, 3, 3),
        ("2024-03-07", 4, 4, 4),
    ],
)
def test_each_clock(release, when, leaky, dump, pit):
    clocks = ["leaky", "leaky:documents", "dump", "pit", "leaky:facts"]
    totals = [tools_at(release, when, clock).pit_list()["total"] for clock in clocks]
    assert totals == [leaky, leaky, dump, pit, pit]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"symbol": "qw"}, [SECOND, FIRST]),
        ({"symbol": "WL"}, [THIRD, SECOND]),
        ({"symbol": "WL", "end": "2024-03-04"}, [SECOND]),
        ({"start": "2024-03-05"}, [THIRD]),
        ({"symbol": "ZV", "end": "2999-01-01"}, []),
        ({"symbol": "NEVER"}, []),
    ],
)
def test_filters_by_symbol_and_date(release, filters, expected):
    tools = tools_at(release, "2024-03-06")
    assert titles(tools.pit_list(**filters)) == expected
    assert sorted(titles(tools.pit_search("pens cloth day", **filters))) == sorted(expected)


def test_a_story_under_two_symbols_is_one_row(release, tmp_path):
    header, first, second, *rest = NEWS.splitlines()
    twice = [second.replace('"QW,WL"', symbol) for symbol in ("WL", "QW")]
    assert digest(build(tmp_path, news="\n".join([header, *rest, *twice, first]))) == digest(
        release
    )


@pytest.mark.parametrize(
    ("header", "flags"),
    [
        ("Published At,Tickers,Headline,Summary", {}),
        ("wann,wer,was,text", {"column": {"time": "wann", "symbols": "wer", "title": "was"}}),
    ],
)
def test_other_names_for_the_columns(release, tmp_path, header, flags):
    news = NEWS.replace("time,symbols,title,text", header)
    assert digest(build(tmp_path, news=news, flags=flags)) == digest(release)


def test_frames_give_the_files_release(release, tmp_path):
    frame = pd.read_csv(release.parent / "news.csv")
    lists = frame.assign(symbols=frame["symbols"].str.split(","))
    for table in [frame, lists, frame.set_index("time"), pl.DataFrame(lists.to_dict("list"))]:
        built = pit_harness.build(table, tmp_path / "release", kind="news")
        assert built["content_digest"] == digest(release)
    assert (built["kinds"], built["start"], built["end"]) == (["news"], "2024-03-04", "2024-03-06")


def test_a_frames_times_keep_their_zone_and_its_errors_name_it(tmp_path):
    times = pd.to_datetime(["2024-03-04 16:30"])
    frame = pd.DataFrame({"time": times.tz_localize("Asia/Tokyo"), "title": "A"})
    pit_harness.build(frame, tmp_path / "release", kind="posts", symbol="qw")
    [row] = pit_harness.Bundle.load(tmp_path / "release").rows()
    assert (row["available_at"], row["symbols"]) == ("2024-03-04T07:30:00Z", ["QW"])
    assert row["form"] == "POST"
    with pytest.raises(pit_harness.HarnessError, match=r"(?s)^inputs\[1\].*has no time zone"):
        pit_harness.build([frame, frame.assign(time=times)], tmp_path / "release", kind="posts")
    with pytest.raises(pit_harness.HarnessError, match="must be a path or a data frame"):
        pit_harness.build([{"time": 1}], tmp_path / "release", kind="posts")


def test_dates_that_a_frame_turned_into_midnights_are_days(tmp_path):
    news = "time,title\n2024-03-04T00:00:00Z,A\n2024-03-05T00:00:00Z,B\n"
    assert titles(tools_at(build(tmp_path, news=news), "2024-03-05").pit_list()) == ["A"]


@pytest.mark.parametrize(
    ("news", "message"),
    [
        (NEWS.replace("13:00:00Z", "13:00:00"), "line 2.*has no time zone.*--timezone"),
        (NEWS + "1970-01-20T18:52:37Z,QW,Old,\n", "line 6.*is in 1970"),
        ("time,title\n1709557200,A\n0,B\n", "line 3.*is in 1970"),
        (
            "time,published,title\n2024-03-04T13:00Z,2024-03-04T21:00Z,A\n",
            "either could be the time",
        ),
        ("when,title\n2024-03-04,A\n", "no `time` column.*--column time=NAME"),
        ("time,symbols\n2024-03-04,QW\n", "no `title` column"),
        (NEWS + '2024-03-07T12:00:00Z,QW,Cut,"It was cut o', "line 6.*cut off"),
        (gzip.compress(NEWS.encode())[:-20], "cut"),
    ],
)
def test_bad_news_is_refused_and_the_earlier_release_stays(cli, tmp_path, news, message):
    release = build(tmp_path, news=NEWS)
    (tmp_path / "bad.csv").write_bytes(news if isinstance(news, bytes) else news.encode())
    before = tree(tmp_path)
    done = cli("build", "bad.csv", "--kind", "news", "--out", release, cwd=tmp_path, code=2)
    assert re.search(f"(?s)bad.csv.*{message}", done.stderr), done.stderr
    assert tree(tmp_path) == before


def test_a_column_that_no_table_has_is_refused(tmp_path):
    with pytest.raises(pit_harness.HarnessError, match="stamp_utc"):
        build(tmp_path, news=NEWS, flags={"column": {"time": "stamp_utc"}})


def test_with_no_names_there_is_no_masked_arm(release, tmp_path):
    assert pit_harness.Bundle.load(release).arms == ["main", "shifted"]
    with pytest.raises(pit_harness.HarnessError, match="masking stories takes --tickers"):
        build(tmp_path, news=NEWS, flags={"arms": ["redacted"]})


def test_every_company_of_the_map_is_masked_whatever_the_story_is_filed_under(tmp_path):
    news = "time,symbol,title,text\n2024-03-04,QW,Zorvane (ZV) sues Quillworks,Withy Looms\n"
    [row] = pit_harness.Bundle.load(build(tmp_path, news=news, tickers=NAMES)).rows("redacted")
    assert not re.search("Zorvane|Quillworks|Withy|ZV|QW", json.dumps(row))
    assert row["title"].endswith(f"sues {row['symbols'][0]}")


def test_a_mask_uses_no_name_from_after_the_storys_day(tmp_path):
    names = (
        "cik,symbol,company,start,end\n1,QW,Quillworks,,2024-03-04\n1,NIB,Nibfield,2024-03-05,\n"
    )
    news = (
        "time,title\n2024-03-04T13:00Z,Quillworks Nibfield\n2024-03-05T13:00Z,Quillworks Nibfield\n"
    )
    rows = pit_harness.Bundle.load(build(tmp_path, news=news, tickers=names)).rows("redacted")
    assert [re.findall("Quillworks|Nibfield", row["title"]) for row in rows] == [["Nibfield"], []]


@pytest.mark.parametrize(
    ("symbol", "fates", "gain"),
    [(None, ["traded"] * 2, 0.04), ("WL", ["traded"], -0.02), ("qw", ["traded"], 0.1)],
)
def test_a_pick_is_shared_among_its_symbols_unless_it_names_one(
    release, tmp_path, symbol, fates, gain
):
    prices = {"QW": [100, 100, 110, 110], "WL": [50, 50, 49, 49]}
    config = small_market(tmp_path, prices, decision="picks", bundle_path=release, hold_sessions=1)

    def agent(prompt, tools):
        rows = tools.pit_list(new_only=True)["rows"]
        return [
            {"row_key": it["row_key"], "symbol": symbol} for it in rows if it["title"] == SECOND
        ]

    run = play(config, agent=agent)
    assert list(run.table("picks")["fate"]) == fates
    assert run.cell["total_return"] == pytest.approx(gain)
    assert run.verify(config)
    assert "News stories that you can see" in run.prompts[0]
    assert "filing" not in run.prompts[0]


def test_picks_of_filings_still_need_a_ticker_map(example_release, tmp_path):
    config = small_market(tmp_path, {"QW": [1, 1]}, decision="picks", bundle_path=example_release)
    with pytest.raises(pit_harness.HarnessError, match="`bars_path` needs `tickers_path`"):
        pit_harness.Env(config)


@pytest.mark.parametrize("has_prices", [False, True])
def test_a_symbol_gives_nothing_of_the_company_that_had_it_on_another_day(tmp_path, has_prices):
    """The vendor files the first company under NIB, which the second has until the 5th."""
    names = "cik,symbol,start,end,series,company\n1,QW,,2024-03-05,NIB,Quillworks\n"
    names += "1,NIB,2024-03-06,,NIB,Quillworks\n2,NIB,,2024-03-05,OLD,Nibfield\n"
    news = "time,symbols,title\n2024-03-04T12:00Z,QW,First\n2024-03-04T13:00Z,NIB,Second\n"
    news += "2024-03-07T12:00Z,NIB,First again\n"
    facts = "symbol,concept,period_end,value,filed\n"
    facts += "QW,Assets,2023-09-30,1,2024-01-02\nNIB,Assets,2023-12-31,2,2024-02-01\n"
    release = build(tmp_path, news=news, facts=facts, tickers=names)
    prices = {"NIB": [10] * 4, "OLD": [20] * 2}
    config = small_market(tmp_path, prices, bundle_path=release, tickers_path=names)

    def about(symbol, day):
        env = pit_harness.Env(config | {"start": day, "lookback_days": 9})
        env.reset()
        tools = env.tools if has_prices else tools_at(release, day)
        return titles(tools.pit_list(symbol=symbol)), values(tools.pit_facts(symbol))

    assert about("QW", "2024-03-05") == (["First"], [1])
    assert about("NIB", "2024-03-05") == (["Second"], [2])
    assert about("NIB", "2024-03-07") == (["First again", "First"], [1])


def test_midnights_that_were_converted_to_another_zone_are_still_days(tmp_path):
    news = "time,title\n2024-03-03T19:00:00-05:00,A\n2024-03-04T19:00:00-05:00,B\n"
    assert titles(tools_at(build(tmp_path, news=news), "2024-03-05").pit_list()) == ["A"]


def test_one_time_of_day_on_every_story_is_warned_of(tmp_path):
    frame = pd.DataFrame({"time": pd.date_range("2024-03-04 08:00Z", periods=10), "title": "A"})
    with pytest.warns(pit_harness.HarnessWarning, match="10 of 10 stories are stamped 08:00:00"):
        pit_harness.build(frame, tmp_path / "release", kind="news")


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"time": [1709557200, None], "symbol": [7203, None], "summary": "a\rb"}),
        pd.DataFrame(
            {"time": "2024-03-04T13:00Z", "tickers": [[{"ticker": "7203"}]], "text": "a\rb"},
            pd.MultiIndex.from_tuples([("x", 0)], names=["group", None]),
        ),
        pl.DataFrame(
            {"date": [date(2024, 3, 4)], "time": [time(13)], "symbol": "7203", "text": "a\rb"}
        ),
        'time,symbol,content,summary\n1709557200.0,7203,,"a\rb"\n',
    ],
)
def test_tables_as_data_frames_leave_them(table, tmp_path):
    if isinstance(table, str):
        (tmp_path / "news.csv").write_bytes(table.encode())
        table = tmp_path / "news.csv"
    pit_harness.build(table, tmp_path / "release", kind="news", timezone="UTC")
    [row] = pit_harness.Bundle.load(tmp_path / "release").rows()
    assert (row["available_at"], row["symbols"]) == ("2024-03-04T13:00:00Z", ["7203"])
    assert row["text"] == "a\rb"


def test_joined_initials_and_a_lone_letter_are_masked(tmp_path):
    names = "symbol,company\nQ,Quill & Withy Inc\nA,Zorvane\n"
    news = (
        'time,symbols,title\n2024-03-04T13:00Z,"A,Q",A hold on Q and Q&W (A) after the Q&A in Q1\n'
    )
    [row] = pit_harness.Bundle.load(build(tmp_path, news=news, tickers=names)).rows("redacted")
    assert re.sub(r"Entity \w+", "X", row["title"]) == "A hold on X and X (X) after the Q&A in Q1"

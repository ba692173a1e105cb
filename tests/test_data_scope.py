"""A receipt holds when its market's files grow, and only then.

Each run is made on files that lack the later rows, so nothing of those can have reached it.
"""

import json
import shutil
from dataclasses import replace
from itertools import count

import pandas as pd
import pit_harness
import pytest
import vendors
from portfolio_runs import EVIDENCE, Outputs, play, random_bars, write_config, write_tables
from securities import FILING, KEYS


def verify(run, config, recompute=True):
    """Each check's detail by its name, and the names of those that failed."""
    files = {key: config[f"{key}_path"] for key in EVIDENCE if f"{key}_path" in config}
    files |= {"trajectory": run.folder / "trajectory.jsonl", "recompute": recompute}
    checks = pit_harness.verify(run.folder / "receipt.json", **files)["checks"]
    failed = [it["name"] for it in checks if not it["ok"]]
    return {it["name"]: it["detail"] for it in checks}, failed


def outside(run, config):
    """What a recompute that holds says that it passed over."""
    details, failed = verify(run, config)
    assert (failed, "recompute" in details) == ([], True), details
    return details.get("data_scope", ": ").split(": ")[1]


def run_with(cli, folder, config, agent):
    cli("run", "--config", write_config(folder, config), "--agent", agent, "--out", folder / "out")
    return Outputs(folder / "out")


def looks_at_everything(prompt, tools):
    symbols = [it["symbol"] for it in tools.pit_universe()["symbols"]]
    tools.pit_bars(sessions=99, fields=["open", "close", "volume", "total_return"])
    tools.pit_portfolio()
    return dict.fromkeys(symbols[:3], 0.3)


@pytest.fixture(scope="module")
def release(cli, tmp_path_factory):
    """Three of the invented companies file on 5 March 2024."""
    folder = tmp_path_factory.mktemp("release")
    ciks = range(9000001, 9000004)
    filings = [FILING | {"cik": cik, "accession": f"{cik:010}-24-000001"} for cik in ciks]
    (folder / "filings.jsonl").write_text("\n".join(map(json.dumps, filings)))
    cli("build", folder / "filings.jsonl", "--out", folder / "release")
    return folder / "release"


@pytest.mark.parametrize(("layout", "seed"), list(zip(vendors.LAYOUTS, count())))
def test_every_vendors_files_may_grow(cli, release, tmp_path, layout, seed):
    """Later come splits, dividends, a change of ticker and two companies, while picks are held."""
    whole, last = vendors.invent(seed), vendors.SESSIONS[17]
    early = [
        replace(it, days=[day for day in it.days if day.date <= last]) for it in whole.securities
    ]

    def files(name, market):
        vendors.LAYOUTS[layout](market, tmp_path / name)
        rows = [
            (*it[:3], it[3] if last < it[3] < vendors.SESSIONS[-1] else "")
            for it in market.ticker_map()
        ]
        vendors.save(tmp_path / f"{name}.csv", "cik,symbol,start,end", rows)
        return {"bars_path": tmp_path / name, "tickers_path": tmp_path / f"{name}.csv"}

    then, now = files("then", vendors.Market(early[:3])), files("now", whole)
    keys = {"assumptions": {"dividend_treatment": "cash_on_ex_date"}}
    portfolio = play(then | keys | {"decision": "weights"}, agent=looks_at_everything)
    keys = KEYS | {"bundle_path": release, "hold_sessions": 30}
    picks = run_with(cli, tmp_path / "picks", keys | then, "stub_agent")
    assert picks.cell["picks"] == {"still_held": 3}

    later = sum(day.date > last and day.ticker < "ZZN" for day in whole.days())
    for run, data in [(portfolio, {}), (picks, {"bundle_path": release})]:
        scope = run.body["data_scope"]
        assert (scope["symbols"], scope["last_date"]) == (["ZZA", "ZZB", "ZZC"], str(last))
        assert outside(run, data | then) == ""
        assert outside(run, data | now).startswith(f"2 symbols (`ZZN`, `ZZR`), {later} later bars")


BARS = random_bars(symbols=6, sessions=60).reset_index()
DAYS = sorted(set(BARS["date"]))
FIRST, START, GAP, END, STALE, LAST = (DAYS[it] for it in (5, 10, 15, 25, 35, 40))
# SE was downloaded a week before the others. SD pauses for so long that it passes for delisted.
PAUSE = (BARS["symbol"] == "SD") & BARS["date"].between(DAYS[18], DAYS[45])
# Only SF, which is added later, has a bar on one day.
NOW = BARS[~PAUSE & ((BARS["date"] != GAP) | (BARS["symbol"] == "SF"))]
THEN = NOW.query(
    "symbol != 'SF' and @FIRST <= date <= @LAST and (symbol != 'SE' or date <= @STALE)"
)


ADDED = "1 symbol (`SF`)"


def long_table(bars, path):
    bars.to_csv(path.with_suffix(".csv"), index=False)
    return path.with_suffix(".csv")


def parquet(bars, path):
    bars.to_parquet(path.with_suffix(".parquet"))
    return path.with_suffix(".parquet")


def wide_table(bars, path):
    wide = bars.pivot(index="date", columns="symbol")
    wide.set_axis([f"{symbol}_{field}" for field, symbol in wide], axis=1).to_csv(
        path.with_suffix(".csv")
    )
    return path.with_suffix(".csv")


def files_by(column):
    def write(bars, path):
        path.mkdir()
        for name, rows in bars.groupby(column):
            rows.drop(columns=["symbol"] * (column == "symbol")).to_csv(
                path / f"{name}.csv", index=False
            )
        return path

    return write


LAYOUTS = {"long": long_table, "parquet": parquet, "wide": wide_table}
LAYOUTS |= {"by symbol": files_by("symbol"), "by day": files_by("date")}


def factors(days):
    rows = (
        f"{day},{(-1) ** DAYS.index(day) * (1 + DAYS.index(day) % 7) / 10},0.01\n" for day in days
    )
    return "date,Mkt-RF,RF\n" + "".join(rows)


MEMBERS = "".join(f"S{it},2020-01-02,\n" for it in "BCDE")
TABLES_THEN = {
    "splits_path": f"symbol,date,ratio\nSB,{DAYS[50]},1.05\n",
    "universe_path": f"symbol,start,end\nSA,2020-01-02,\n{MEMBERS}",
    "tickers_path": "symbol,company,start,end\nSA,Acme,,\nSB,Brindle,,\nSX,Unpriced,,\n",
    "delisting_returns_path": "symbol,return\nSD,-0.5\n",
    "factors_path": factors(DAYS[5:30]),
}
TABLES_NOW = {
    "splits_path": TABLES_THEN["splits_path"] + f"SA,{DAYS[45]},1.1\nSF,{START},1.1\n",
    "universe_path": f"symbol,start,end\nSA,2020-01-02,{DAYS[50]}\n{MEMBERS}SF,{DAYS[50]},\n",
    "tickers_path": TABLES_THEN["tickers_path"].replace("Acme,,", f"Acme,,{DAYS[55]}")
    + "SF,Fen,,\n",
    "delisting_returns_path": TABLES_THEN["delisting_returns_path"] + "SA,0.2\nSY,-1\n",
    "factors_path": factors(DAYS),
}
PORTFOLIO = {"decision": "weights", "price_basis": "raw", "start": START, "end": END}
PORTFOLIO |= {"clocks": ["leaky", "dump", "pit"], "arms": ["main", "decoy"], "probe": True}


def market(folder, bars, tables, layout="long", **changed):
    paths = write_tables(folder, tables | changed)
    return paths | {"bars_path": LAYOUTS[layout](bars, folder / "prices")}


@pytest.fixture(scope="module")
def finished(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    return run_with(cli, folder, PORTFOLIO | market(folder, THEN, TABLES_THEN), "equal_weight")


def test_the_receipt_names_what_the_run_had(finished):
    assert finished.body["data_scope"] == {
        "symbols": ["SA", "SB", "SC", "SD", "SE"],
        "first_date": FIRST,
        "last_date": LAST,
        "last_bars": {"SE": STALE},
        "last_actions": {"SB": DAYS[50]},
        "tickers": {"last_date": END, "symbols_without_bars": ["SX"]},
        "universe": {"last_date": END},
        "factors": {"first_date": FIRST, "last_date": DAYS[29]},
    }


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_file_of_a_portfolio_may_grow(finished, tmp_path, layout):
    later = len(NOW.query("symbol != 'SF' and date > @FIRST")) - len(THEN.query("date > @FIRST"))
    assert outside(finished, market(tmp_path, NOW, TABLES_NOW, layout)) == (
        f"1 symbol (`SF`), 25 earlier bars, {later} later bars, "
        "1 row of dividends or splits, 2 rows of the ticker map, "
        "2 changes of the universe, 35 days of factors"
    )


def test_a_run_with_no_end_stays_where_it_ended(cli, tmp_path):
    keys = {key: it for key, it in PORTFOLIO.items() if key not in ("start", "end")}
    then = market(tmp_path / "then", THEN, TABLES_THEN)
    run = run_with(cli, tmp_path, keys | then, "momentum")
    grown = NOW.query("symbol != 'SE' or not @STALE < date <= @LAST")
    assert "later bars" in outside(run, market(tmp_path / "now", grown, TABLES_NOW))
    # This run took SE for delisted, and its missing week would have been traded.
    assert verify(run, market(tmp_path / "whole", NOW, TABLES_NOW))[1] == ["bars"]


def test_a_day_with_no_price_stays_in_the_calendar(cli, tmp_path):
    """A download during a session leaves a last row that is empty, and a later one fills it."""
    blank = pd.DataFrame({"date": DAYS[41], "symbol": ["SA", "SG"]})
    then = market(tmp_path / "then", pd.concat([THEN, blank]), {}, "wide")
    run = run_with(cli, tmp_path, {"decision": "weights", "end": END} | then, "equal_weight")
    assert run.body["data_scope"]["days_without_bars"] == [DAYS[41]]
    assert outside(run, then) == ""
    assert "later bars" in outside(run, market(tmp_path / "now", NOW, {}, "wide"))


def test_what_is_added_need_not_be_readable(finished, tmp_path):
    config = market(tmp_path / "folder", THEN, TABLES_THEN, "by symbol")
    for name in ["SG.csv", "SH.parquet", "SG_dividends.csv"]:
        (config["bars_path"] / name).write_bytes(b"\xff\x00<html>")
    with (config["bars_path"] / "SA.csv").open("a") as file:
        file.write(f"{DAYS[41]},-1,oops,0\n")
    assert outside(finished, config) == "2 files that cannot be read"
    config = market(tmp_path / "table", THEN, TABLES_THEN)
    with config["bars_path"].open("a") as file:
        file.write(f"{START},SG,-1,oops,0\n")
    assert outside(finished, config) == "1 symbol (`SG`)"


def test_a_second_file_leaves_the_first_its_dividends(cli, tmp_path):
    folder = files_by("symbol")(
        THEN.query("symbol == 'SA'").drop(columns="dividend"), tmp_path / "bars"
    )
    (folder / "dividends.csv").write_text(f"ex_date,amount\n{END},1\n")
    run = run_with(cli, tmp_path, {"decision": "weights", "bars_path": folder}, "equal_weight")
    shutil.copy(folder / "SA.csv", folder / "SB.csv")
    assert outside(run, {"bars_path": folder}) == "1 symbol (`SB`)"


def scaled(symbol, days, factor):
    bars = NOW.copy()
    bars.loc[(bars["symbol"] == symbol) & bars["date"].isin(days), ["open", "close"]] *= factor
    return bars


CHANGES = {
    "a price in the window": (scaled("SC", [END], 1.001), "the receipt has"),
    "a price on the first day": (scaled("SC", [FIRST], 1.001), "the receipt has"),
    "a price on the last day": (scaled("SC", [LAST], 1.001), "the receipt has"),
    "adjusting for a later split": (scaled("SA", DAYS[:45], 1 / 1.1), "the receipt has"),
    "a pause filled in": (pd.concat([NOW, BARS[PAUSE]]), "the receipt has"),
    "a symbol gone": (NOW.query("symbol != 'SC'"), "the run's bars of `SC` are missing"),
    "only later bars": (NOW.query("symbol != 'SC' or date > @LAST"), "bars of `SC` are missing"),
    "an older copy": (NOW.query("date <= @END"), f"go on to {LAST}, and these end on {END}"),
}


@pytest.mark.parametrize("layout", ["long", "by symbol"])
@pytest.mark.parametrize("change", CHANGES)
def test_a_change_within_the_scope_fails(finished, tmp_path, change, layout):
    bars, words = CHANGES[change]
    details, failed = verify(finished, market(tmp_path, bars, TABLES_NOW, layout), recompute=False)
    assert failed[:1] == ["bars"]
    assert words in details["bars"]


@pytest.mark.parametrize(
    ("table", "old", "new", "check"),
    [
        ("splits", f"SA,{DAYS[45]}", f"SA,{LAST}", "bars"),
        ("splits", "1.05", "1.06", "bars"),
        ("universe", f"SF,{DAYS[50]}", f"SF,{END}", "universe"),
        ("universe", f"02,{DAYS[50]}", f"02,{END}", "universe"),
        ("tickers", DAYS[55], END, "tickers"),
        ("tickers", "SF,Fen", "SC,Fen", "tickers"),
        ("tickers", "Unpriced", "Other", "tickers"),
        ("delisting_returns", "SD,-0.5\n", "", "delisting returns"),
        ("factors", f"{END},-0.5", f"{END},-0.6", "factors"),
    ],
)
def test_a_change_of_a_table_within_the_scope_fails(finished, tmp_path, table, old, new, check):
    changed = {f"{table}_path": TABLES_NOW[f"{table}_path"].replace(old, new)}
    assert verify(finished, market(tmp_path, NOW, TABLES_NOW, **changed))[1][:1] == [check]


@pytest.mark.parametrize(
    "edit",
    [
        {"symbols": ["SA", "SB", "SC", "SE"]},
        {"last_date": END},
        {"last_date": DAYS[41]},
        {"first_date": DAYS[0]},
        {"last_bars": {"SE": STALE, "SD": DAYS[17]}},
        {"universe": {"last_date": START}},
        {"days_without_bars": [GAP]},
    ],
    ids=str,
)
def test_an_edited_scope_fails_though_it_is_hashed_again(finished, body_sha256, tmp_path, edit):
    forged = Outputs(shutil.copytree(finished.folder, tmp_path / "out"))
    body = forged.body | {"data_scope": forged.body["data_scope"] | edit}
    receipt = forged.receipt | {"body": body, "body_sha256": body_sha256(body)}
    (forged.folder / "receipt.json").write_text(json.dumps(receipt))
    assert verify(forged, market(tmp_path, THEN, TABLES_THEN))[1][:1] in (["bars"], ["recompute"])


def test_the_other_commands_keep_to_the_scope_too(cli, tmp_path):
    keys = {"decision": "weights", "price_basis": "raw", "end": END}
    config = keys | market(tmp_path, THEN, TABLES_THEN)
    runs = [run_with(cli, tmp_path / it, config, it).folder for it in ("momentum", "random")]

    def outputs(out):
        cli("compare", *runs, "--out", out / "compared")
        warned = cli("export", runs[0], "--format", "atif", "--out", out / "exported").stderr
        compared = json.loads((out / "compared/comparison.json").read_text())
        codes = [run.pop("caution_codes") for run in compared["runs"]]
        said = [ADDED in warned, *("data_outside_scope" in it for it in codes)]
        compared["runs"] = [run | {"cautions": None} for run in compared["runs"]]
        return said, compared, [it.read_bytes() for it in sorted(out.glob("exported/*.json"))]

    said, *before = outputs(tmp_path / "before")
    assert not any(said)
    market(tmp_path, NOW, TABLES_NOW)
    assert outputs(tmp_path / "after") == ([True] * 3, *before)
    flags = [f"--{key[:-5].replace('_', '-')}={config[key]}" for key in ["bars_path", *TABLES_NOW]]
    flags += [runs[0] / "receipt.json", "--trajectory", runs[0] / "trajectory.jsonl"]
    assert ADDED in cli("verify", *flags).stdout
    assert ADDED in cli("report", *flags, "--out", tmp_path / "page.html").stderr


def test_real_prices_may_grow_by_years(cli, real_data, tmp_path):
    """Apple and Nvidia to the end of 2022, beside a bank that was to fail."""
    stocks, then = real_data / "market/stocks", tmp_path / "then"
    then.mkdir()
    for path in [*stocks.glob("AAPL*"), *stocks.glob("NVDA*"), stocks / "SIVB.csv"]:
        header, *rows = path.read_text().splitlines()
        (then / path.name).write_text("\n".join([header, *(it for it in rows if it < "2023")]))
    config = {"decision": "weights", "start": "2022-10-03", "clocks": ["leaky", "pit"]}
    run = run_with(cli, tmp_path, config | {"bars_path": then}, "momentum")
    assert run.body["data_scope"]["last_date"] == "2022-12-30"
    assert outside(run, {"bars_path": stocks}).startswith("2 symbols (`MSFT`, `TSLA`), ")

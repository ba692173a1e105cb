"""A pick trades its own company's security, for as long as the ticker map says that it lasts."""

import csv
import json
import subprocess
from collections import Counter

import pytest
import vendors
from securities import (
    BEGINS,
    CASES,
    ENDS,
    LONG_HOLD,
    RENAMED,
    REUSED,
    series,
    write_case,
    write_vendors_case,
)

RUN = ["run", "--config", "run.json", "--out", "out"]


@pytest.fixture
def run_case(cli, tmp_path):
    def run(**files):
        write_case(tmp_path, **files)
        cli("build", "filings.jsonl", "--arms", "main", "--out", "release", cwd=tmp_path)
        # The page is written only if the receipt recomputes.
        cli(*RUN, cwd=tmp_path)
        return json.loads((tmp_path / "out" / "receipt.json").read_text())["body"]

    return run


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_fate_and_the_return(run_case, case):
    (cell,) = run_case(**case["files"])["cells"]
    assert cell["picks"] == {case["fate"]: 1}
    # With a hold of five sessions, each one invests a fifth.
    assert cell["total_return"] == pytest.approx(case["return"] / 5)


@pytest.mark.parametrize(
    ("prices", "tickers", "code", "words"),
    [
        ({"ZZA": REUSED}, "cik,symbol\n1,ZZA\n", "series_that_resume", "`ZZA` on 2024-03-19"),
        (
            {"ZZA": series((20, 4), ("20", 11))},
            "cik,symbol\n1,ZZA\n",
            "series_that_go_flat",
            "`ZZA` from 2024-03-08",
        ),
        ({"ZZA": ENDS, "ZZN": BEGINS}, RENAMED, "ticker_changes", "+10.0%, from `ZZA` to `ZZN`"),
        ({"ZZA": series((20, 15))}, "zza\t1\n", "survivors_only", "survivorship"),
    ],
)
def test_what_the_map_cannot_settle_is_named(run_case, prices, tickers, code, words):
    body = run_case(prices=prices, tickers=tickers)
    codes = [warning["code"] for warning in body["warning_codes"]]
    assert words in body["warnings"][codes.index(code)]
    assert "series_that_end" not in codes


def test_a_bad_row_is_refused_only_if_a_pick_could_use_it(cli, run_case, tmp_path):
    prices = {"ZZA": series((20, 14), (-1, 1)), "ZZB": series((20, 2), (-1, 1), (20, 12))}
    assert run_case(prices=prices, tickers="cik,symbol\n1,ZZA\n2,ZZB\n")["run_valid"]
    (tmp_path / "tickers.txt").write_text("cik,symbol\n1,ZZB\n")
    assert "bars.csv, line 19" in cli(*RUN, cwd=tmp_path, code=2).stderr


@pytest.mark.parametrize(("basis", "expected"), [("raw", 0.05), ("split_adjusted", 0)])
def test_the_config_can_say_what_the_prices_are_adjusted_for(run_case, basis, expected):
    files = {"prices": {"ZZA": series((20, 15))}, "tickers": "cik,symbol\n1,ZZA\n"}
    body = run_case(**files, actions={("ZZA", 3): "0,1.05"}, price_basis=basis)
    assert body["cells"][0]["total_return"] == pytest.approx(expected / 5)
    assert body["protocol"]["P6_execution_assumptions"]["price_basis"] == basis


def true_return(security):
    """From the second session's open to the open that ends the hold, or else to the last close."""
    first, *later = security.days[1 : 2 + LONG_HOLD]
    shares, cash = 1 / first.open, 0
    for day in later:
        shares *= day.ratio
        cash += shares * day.dividend
    return cash + shares * (later[-1].open if len(later) == LONG_HOLD else later[-1].close) - 1


@pytest.mark.parametrize("layout", vendors.LAYOUTS)
def test_every_vendors_files_give_the_true_return_or_name_the_doubt(cli, program, layout, tmp_path):
    counts = Counter()
    for seed in range(vendors.MARKETS + 4):
        market, folder = vendors.invent(seed), tmp_path / str(seed)
        write_vendors_case(folder, layout, market)
        cli("build", "filings.jsonl", "--arms", "main", "--out", "release", cwd=folder)
        done = subprocess.run([program, *RUN], cwd=folder, capture_output=True, text=True)
        said = done.stderr.splitlines()
        if done.returncode == 2 and vendors.DOUBT.search(done.stderr):
            counts["refused"] += 4
            continue
        with (folder / "out" / "picks.csv").open() as file:
            returns = {int(it["accession"][:10]): it["return"] for it in csv.DictReader(file)}
        for security in market.securities[:4]:
            is_exact = float(returns[security.cik]) == pytest.approx(
                true_return(security), abs=2e-6
            )
            symbols = {day.ticker for day in security.days}
            doubts = [
                it for it in said if vendors.DOUBT.search(it) and any(s in it for s in symbols)
            ]
            assert is_exact or doubts, (folder, symbols, said)
            counts["exact" if is_exact else "doubted"] += 1
    print(f"\n{layout}: {dict(counts)}")
    assert counts["exact"] >= counts.total() * (0.9 if layout in vendors.SELF_DESCRIBING else 0.2)

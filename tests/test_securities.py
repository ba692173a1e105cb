"""A pick trades its own company's security, for as long as the ticker map says that it lasts."""

import json

import pytest
from securities import BEGINS, CASES, ENDS, RENAMED, REUSED, series, write_case


@pytest.fixture
def run_case(cli, tmp_path):
    def run(**files):
        write_case(tmp_path, **files)
        cli("build", "filings.jsonl", "--arms", "main", "--out", "release", cwd=tmp_path)
        # The page is written only if the receipt recomputes.
        cli("run", "--config", "run.json", "--out", "out", cwd=tmp_path)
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

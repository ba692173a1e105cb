"""Every vendor's files of one market give its true curve, or name the doubt.

`pytest -s` prints how often each outcome came. PIT_HARNESS_FUZZ_TIMES multiplies the markets.
"""

import re
import warnings
from collections import Counter

import pit_harness
import pytest
import vendors
from vendors import DOUBT, LAYOUTS, MARKETS, SELF_DESCRIBING, SESSIONS

ASSUMPTIONS = {
    "dividend_treatment": "cash_on_ex_date",
    "execution_timing": "same_close",
    "cost_model": "none",
    "share_mode": "fractional",
    "holiday_rule": "next_session",
}


def hold(folder, symbol, start, end, **options):
    """The curve of a dollar in one symbol, if there is one, and all that was said of it."""
    policy = {"initial_capital": 1, "start": str(start), "end": str(end), "rebalance": "never"}
    try:
        with warnings.catch_warnings(action="ignore"):
            result = pit_harness.backtest(
                policy | {"targets": {symbol: 1}}, folder, ASSUMPTIONS, **options
            )
    except pit_harness.HarnessError as refusal:
        return None, [str(refusal)]
    return result["equity"], result["warnings"]


def outcomes(market, folder, **options):
    securities = {security.cik: security for security in market.securities}
    for cik, symbol, start, end in market.ticker_map():
        curve, said = hold(folder, symbol, start, end, **options)
        is_doubted = any(DOUBT.search(it) and symbol in it for it in said)
        if curve == pytest.approx(securities[cik].value(start, end), rel=1e-9):
            yield "right, with a warning" if is_doubted else "exact"
        else:
            assert is_doubted, (folder, symbol, start, said)
            yield "refused" if curve is None else "wrong, with a warning"


def count(name, write, folder, **options):
    counts = Counter()
    for seed in range(MARKETS):
        market = vendors.invent(seed)
        write(market, folder / str(seed))
        counts.update(outcomes(market, folder / str(seed), **options))
    print(f"\n{name}: {dict(sorted(counts.items()))}")
    return counts


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_layout_differs_in_silence(layout, tmp_path):
    counts = count(layout, LAYOUTS[layout], tmp_path)
    assert counts["exact"] >= counts.total() * (0.9 if layout in SELF_DESCRIBING else 0.2)


@pytest.mark.parametrize("basis", ["raw", "split_adjusted"])
@pytest.mark.parametrize("heading", ["declared_amount", "adjusted_amount"])
def test_a_user_who_says_each_basis_gets_the_true_curve(basis, heading, tmp_path):
    write = vendors.plain_tables(basis == "split_adjusted", heading == "adjusted_amount", heading)
    counts = count(f"{basis}, {heading}", write, tmp_path, price_basis=basis)
    assert counts["exact"] >= counts.total() * 0.9


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_holding_does_not_outlive_its_ticker_in_silence(layout, tmp_path):
    LAYOUTS[layout](vendors.invent(0), tmp_path / "prices")
    _, said = hold(tmp_path / "prices", "ZZC", SESSIONS[0], SESSIONS[-1])
    assert re.search("has no price on|cover only", " ".join(said))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_reused_ticker_is_doubted_where_the_files_can_show_it(layout, tmp_path):
    for seed in range(3):
        market = vendors.invent(seed)
        first, second = (security.days for security in market.securities[-2:])
        has_gap = SESSIONS.index(second[0].date) > len(first)
        if has_gap or layout.startswith("crsp"):
            LAYOUTS[layout](market, tmp_path / str(seed))
            _, said = hold(tmp_path / str(seed), "ZZR", SESSIONS[0], SESSIONS[-1])
            assert re.search("has no price on|prices skip|another security", " ".join(said))

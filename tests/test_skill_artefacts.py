"""What a cell says that it would have earned without an artefact, against a run that lacks it."""

import pytest
from portfolio_runs import FREE
from pytest import approx
from skill_runs import KINDS, SESSIONS, bars_of, trade, without

BARS = bars_of(40)
WINDOW = {"end": SESSIONS[35]}


def artefact(run, code):
    assert len(run.cell["artefacts"]) == len(run.cell["artefact_codes"])
    return next((it for it in run.cell["artefact_codes"] if it["code"] == code), None)


@pytest.mark.parametrize("kind", KINDS)
def test_delistings_are_priced_again_at_nothing_and_at_a_total_loss(kind, outlooks, tmp_path):
    bars = BARS
    for symbol, session in [("SB", 12), ("SE", 20), ("SF", 21), ("SH", 25)]:
        bars = without(bars, symbol, SESSIONS[session])
    keys = WINDOW | ({"hold_sessions": 5} if kind == "picks" else {})
    runs = {
        it: trade(tmp_path / str(it), kind, bars, outlooks, delisting_return=it, **keys)
        for it in (-0.3, None, 0, -1)
    }
    expected = [runs[it].cell["total_return"] for it in (0, -1)]
    assert expected[0] != approx(expected[1], abs=0.01)
    # A cell with no declared return has none of its own, and needs these two the most.
    for run in (runs[-0.3], runs[None]):
        found = artefact(run, "delistings")
        assert [found["return_at_zero"], found["return_at_total_loss"]] == expected
        assert f"{expected[0]:+.1%} if each got its last close" in run.cell["artefacts"][0]


@pytest.mark.parametrize("kind", KINDS)
def test_opens_that_copy_the_last_close_are_counted(kind, outlooks, tmp_path):
    assert trade(tmp_path, kind, BARS, outlooks, **WINDOW).cell["artefact_codes"] == []
    last_closes = BARS["close"].groupby("symbol").shift()
    is_copied = BARS.index.get_level_values("symbol") < "SE"
    bars = BARS.assign(open=last_closes.where(is_copied).fillna(BARS["open"]))
    run = trade(tmp_path, kind, bars, outlooks, **WINDOW)

    entries = run.table("picks" if kind == "picks" else "trades").dropna(subset="shares")
    entries = entries.rename(columns={"session_date": "date"}).set_index(["date", "symbol"]).index
    share = (bars["open"] == last_closes)[entries].mean()
    expected = {"code": "stale_opens", "entries": len(entries), "share": share}
    assert artefact(run, "stale_opens") == approx(expected, abs=6e-7)


def test_picks_with_no_bars_earn_what_a_flat_price_would(outlooks, tmp_path):
    keys, failed = WINDOW | {"assumptions": FREE}, ["SB", "SE", "SH"]
    survivors = trade(tmp_path / "a", "picks", BARS.drop(failed, level="symbol"), outlooks, **keys)
    bars = BARS.copy()
    bars.loc[bars.index.isin(failed, level="symbol")] = [10, 10, 0]
    in_cash = trade(tmp_path / "b", "picks", bars, outlooks, **keys)

    found = artefact(survivors, "untraded_picks")
    assert found["picks"] == survivors.table("picks")["symbol"].isin(failed).sum()
    assert found["return_with_cash"] == in_cash.cell["total_return"]
    assert found["return_with_cash"] != approx(survivors.cell["total_return"], abs=0.005)
    assert artefact(in_cash, "untraded_picks") is None

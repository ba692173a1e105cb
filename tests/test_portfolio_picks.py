"""The keys that picks share with portfolios. The one filing is public at 08:05:01 on 5 March."""

import json

import pit_harness
import pytest
from portfolio_runs import play, write_tables
from pytest import approx
from securities import ENDS, FILING, KEYS, RISES, series, write_case


@pytest.fixture
def picks(cli, tmp_path):
    """Steps a run that picks each new filing, with a fifth of its $1,000,000."""

    def run(prices, side="long", accepted=FILING["acceptance_at"], **keys):
        write_case(tmp_path, {"ZZA": prices}, "cik,symbol\n1,ZZA\n")
        later = FILING | {"accession": "0009000002-24-000001", "cik": 2, "filed_date": "2024-03-08"}
        filings = [FILING | {"acceptance_at": accepted}, later | {"acceptance_at": None}]
        (tmp_path / "filings.jsonl").write_text("\n".join(map(json.dumps, filings)))
        if not (tmp_path / "release").exists():
            cli("build", "filings.jsonl", "--arms", "main", "--out", "release", cwd=tmp_path)

        def agent(_, tools):
            rows = tools.pit_list(new_only=True)["rows"]
            return [{"row_key": row["row_key"], "side": side} for row in rows]

        paths = {key: tmp_path / name for key, name in KEYS.items() if key.endswith("_path")}
        config = write_tables(tmp_path, KEYS | paths | keys)
        episode = play(config, agent=agent)
        assert episode.verify(config)
        return episode

    return run


def test_a_short_pick_pays_for_borrowing_by_the_calendar_day(picks):
    # A thousandth of $200,000 a night, from Tuesday to Tuesday.
    run = picks(series((20, 15)), "short", costs={"borrow_rate": 0.365})
    assert run.cell["statistics"]["total_costs"] == approx(7 * 200)
    assert run.curve[-1] == approx(1e6 - 7 * 200)


def test_picks_pay_the_configs_costs(picks):
    run = picks(RISES, assumptions={"cost_model": "per_order"}, costs={"per_order": 50})
    assert run.curve[-1] == approx(1_020_000 - 100)


@pytest.mark.parametrize(("table", "gain"), [("ZZA,-0.8", -0.8), ("ZZO,-0.8", -0.3)])
def test_the_table_of_delisting_returns_comes_first(picks, table, gain):
    run = picks(ENDS, delisting_returns_path=f"symbol,return\n{table}\n")
    assert run.cell["total_return"] == approx(gain / 5)


@pytest.mark.parametrize(("lag", "day"), [(84, "2024-03-05"), (85, "2024-03-06")])
def test_a_lag_holds_a_filing_back(picks, lag, day):
    decisions = picks(RISES, lag_minutes=lag).lines("decision")
    assert [it["session_date"] for it in decisions if it["payload"]["picks"]] == [day]


def test_picks_of_the_last_five_minutes_are_warned_of_until_there_is_a_lag(picks):
    late = {"prices": RISES, "accepted": "2024-03-05T09:27:00-05:00"}
    run = picks(**late)
    assert "picks_of_the_last_minutes" in run.codes
    assert "`lag_minutes`" in run.warned
    assert "picks_of_the_last_minutes" not in picks(**late, lag_minutes=5).codes


def test_the_rewards_of_picks_compound_to_their_return(picks):
    run = picks(RISES)
    assert run.cell["total_return"] == approx(0.02)
    assert run.rewards == approx([0, 0, 0, 0.02])
    assert run.body["network"]["isolation"] == "external"


@pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")
@pytest.mark.parametrize("decision", [{"AAPL": 0.5}, ["AAPL"]])
def test_symbols_are_no_picks(example_release, decision):
    env = pit_harness.Env({"bundle_path": example_release, "end": "2023-03-02"})
    assert env.reset()[1]["equity"] is None
    with pytest.raises(pit_harness.HarnessError, match="set the config's `decision` to `weights`"):
        env.step(decision)
    key = "row_0000000000000000"
    assert env.step([key])[1:] == (
        0,
        False,
        False,
        {"equity": None, "unfilled": {key: "not_knowable"}},
    )

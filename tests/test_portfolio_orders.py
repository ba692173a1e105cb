"""What becomes of weights, worked by hand on $1,000."""

import pytest
from portfolio_runs import FREE, play, small_market
from pytest import approx

TWO = {"A": [10, 20, 20], "B": [50, 50, 100]}
FLAT = {"A": [10] * 3, "B": [50] * 3, "C": [20] * 3}


@pytest.mark.parametrize(
    ("second", "last"),
    [
        # 50 A and 10 B are worth 1,500 on the second day, and then B doubles.
        (None, 2000),
        ({"A": 0, "B": None}, 2000),
        ({"A": None}, 1500),
        ({}, 1500),
        ({"B": 1}, 3000),
        ({"B": -0.5}, 750),
    ],
)
def test_null_keeps_and_a_symbol_left_out_is_sold(tmp_path, second, last):
    run = play(small_market(tmp_path, TWO), {"A": 0.5, "B": 0.5}, second)
    assert run.curve == approx([1000, 1500, last])


@pytest.mark.parametrize(("decide_at", "curve"), [("open", [1200, 1800]), ("close", [1000, 1500])])
def test_orders_fill_at_the_auction_of_the_decision(tmp_path, decide_at, curve):
    config = small_market(tmp_path, {"A": [(10, 12), (15, 18)]}, decide_at=decide_at)
    assert play(config, {"A": 1}).curve == approx(curve)


def test_the_largest_purchase_is_cut_to_the_cash(tmp_path):
    run = play(small_market(tmp_path, FLAT), {"A": 0.6}, {"A": None, "B": 0.1, "C": 0.5})
    assert run.table("trades")[["symbol", "shares"]].values.tolist() == [
        ["A", 60],
        ["B", 2],
        ["C", 15],
    ]
    assert run.infos[1]["unfilled"] == {"C": "no_cash"}
    assert run.cell["orders"] == {"filled": 2, "no_cash": 1}


def test_a_short_sale_funds_nothing(tmp_path):
    run = play(small_market(tmp_path, FLAT), {"A": 0.8}, {"A": None, "B": -0.5, "C": 0.5})
    assert list(run.table("trades")["shares"]) == [80, -10, 10]
    assert run.infos[1]["unfilled"] == {"C": "no_cash"}


def test_both_sides_can_be_full(tmp_path):
    run = play(small_market(tmp_path, TWO), {"A": 1, "B": -1})
    assert run.curve == approx([1000, 2000, 1000])
    assert run.cell["orders"] == {"filled": 2}


def test_a_short_can_lose_more_than_everything(tmp_path):
    config = small_market(tmp_path, {"A": [10, 25, 30], "B": [5] * 3})
    run = play(config, {"A": -1}, None, {"B": 1})
    assert run.curve == approx([1000, -500, -1000])
    assert list(run.table("trades")["shares"]) == [-100, 100]
    assert run.rewards == approx([0, -1.5, 0])


def test_whole_shares_round_towards_zero(tmp_path):
    prices = {"A": [30], "B": [70], "C": [400]}
    config = small_market(tmp_path, prices, assumptions=FREE | {"share_mode": "whole"})
    run = play(config, {"A": 0.5, "B": -0.5, "C": 0.3})
    assert list(run.table("positions")["shares"]) == [16, -7]
    assert run.infos[0]["unfilled"] == {"C": "too_small"}


@pytest.mark.parametrize(
    ("model", "costs", "fee"),
    [
        ("proportional", {}, 0.25),
        ("proportional", {"proportional": "1%"}, 5),
        ("per_share", {"per_share": 0.1}, 5),
        ("per_share", {"per_share_minimum": 3}, 3),
        ("per_order", {"per_order": 7}, 7),
    ],
)
def test_costs(tmp_path, model, costs, fee):
    config = small_market(tmp_path, FLAT, assumptions={"cost_model": model}, costs=costs)
    run = play(config, {"A": 0.5}, {})
    assert run.curve == approx([1000 - fee, 1000 - 2 * fee, 1000 - 2 * fee])
    assert run.cell["statistics"]["total_costs"] == approx(2 * fee)


def test_fees_that_cut_a_full_portfolio_are_no_shortfall(tmp_path):
    config = small_market(tmp_path, FLAT, assumptions={}, costs={"proportional": 0.01})
    run = play(config, {"A": 0.5, "B": 0.5})
    assert run.curve[0] == approx(1000 / 1.01)
    assert run.cell["orders"] == {"filled": 2}


def test_borrowing_is_paid_by_the_calendar_day_on_the_last_close(tmp_path):
    prices = {"A": [10, 10, 10, 10, 12, 12], "B": [5] * 6}
    run = play(small_market(tmp_path, prices, costs={"borrow_rate": 0.365}), {"A": -0.5, "B": 0.5})
    # A thousandth of 500 for four nights, and then of 600 from Friday to Monday.
    assert run.curve == approx([1000, 999.5, 999, 998.5, 898, 896.2])
    assert run.cell["statistics"]["total_costs"] == approx(3.8)


@pytest.mark.parametrize(
    ("treatment", "weight", "curve"),
    [
        # 50 shares get $2 each, and become 100 shares, which go from 4 to 6.
        ("cash_on_ex_date", 0.5, [1000, 1000, 1000, 1200]),
        ("cash_on_ex_date", -0.5, [1000, 1000, 1000, 800]),
        ("reinvest_on_ex_date", 0.5, [1000, 1000, 1000, 1250]),
        ("reinvest_on_ex_date", -0.5, [1000, 1000, 1000, 800]),
        ("ignore", 0.5, [1000, 900, 900, 1100]),
        ("ignore", -0.5, [1000, 1100, 1100, 900]),
    ],
)
def test_a_dividend_and_a_split(tmp_path, treatment, weight, curve):
    actions = {("A", 1): "2,1", ("A", 2): "0,2"}
    assumptions = FREE | {"dividend_treatment": treatment}
    config = small_market(tmp_path, {"A": [10, 8, 4, 6]}, actions, assumptions=assumptions)
    assert play(config, {"A": weight}).curve == approx(curve)


def test_buying_on_the_ex_date_earns_no_dividend_and_selling_on_it_does(tmp_path):
    config = small_market(
        tmp_path, {"A": [10, 9], "B": [10, 8]}, {("A", 1): "1,1", ("B", 1): "2,1"}
    )
    assert play(config, {"A": 1}, {"B": 1}).cell["statistics"]["total_dividends"] == 100


@pytest.mark.parametrize(("price", "reason"), [("10", "halted"), (None, "no_bar")])
def test_what_cannot_be_sold_stays_and_funds_nothing(tmp_path, price, reason):
    config = small_market(tmp_path, {"A": [10, price, 15], "B": [10, 10, 20]})
    run = play(config, {"A": 0.7}, {"B": 1})
    assert run.infos[1]["unfilled"] == {"A": reason, "B": "no_cash"}
    assert run.curve == approx([1000, 1000, 70 * 15 + 30 * 20])


def test_outside_the_universe_a_position_can_be_resized_but_not_opened_or_reversed(tmp_path):
    prices = {"A": [10] * 4, "B": [10] * 4, "C": [10] * 4}
    universe = "symbol,start,end\nA,,2024-03-05\nB,2024-03-05,\nC,,2024-03-04\n"
    config = small_market(tmp_path, prices, universe_path=universe)
    run = play(config, {"A": 0.5, "C": 0.5}, {"A": 0.2, "B": 0.3}, {"A": -0.2, "B": None})
    assert [it["unfilled"] for it in run.infos[:2]] == [{"C": "not_in_universe"}, {}]
    assert run.infos[2]["unfilled"] == {"A": "not_in_universe"}
    assert list(run.table("trades")["shares"]) == [50, -30, 30, -20]


def test_the_tables_use_the_ticker_and_the_shares_of_the_day(tmp_path):
    tickers = "symbol,series,start,end\nOLD,NEW,,2024-03-04\nNEW,NEW,2024-03-05,\n"
    config = small_market(
        tmp_path,
        {"NEW": [(10, 12), 6], "B": [50, (40, 45)]},
        {("NEW", 1): "0,2"},
        tickers_path=tickers,
        assumptions={"cost_model": "per_order"},
        costs={"per_order": 2},
    )
    run = play(config, {"OLD": 0.5, "B": -0.2}, {"NEW": None})
    assert run.curve == [1096, 1134]
    assert run.table("trades").to_dict("list") == {
        "date": ["2024-03-04", "2024-03-04", "2024-03-05"],
        "symbol": ["B", "OLD", "B"],
        "shares": [-4, 50, 4],
        "price": [50, 10, 40],
        "fee": [2, 2, 2],
    }
    assert run.table("positions").to_dict("list") == {
        "date": ["2024-03-04", "2024-03-04", "2024-03-05"],
        "symbol": ["B", "OLD", "NEW"],
        "shares": [-4, 50, 100],
        "price": [50, 12, 6],
        "value": [-200, 600, 600],
        "weight": approx([-200 / 1096, 600 / 1096, 600 / 1134]),
    }


ENDS = {"A": [10, 10], "B": [5] * 8}
MAP = "symbol,end\nA,2024-03-05\nB,\n"


@pytest.mark.parametrize(
    ("keys", "weight", "curve"),
    [
        ({}, 0.5, [1000] * 6 + [850] * 2),
        ({}, -0.5, [1000] * 6 + [1150] * 2),
        ({"tickers_path": MAP}, 0.5, [1000] * 2 + [850] * 6),
        ({"delisting_returns_path": "symbol,return\nA,-1\n"}, 0.5, [1000] * 6 + [500] * 2),
        ({"delisting_returns_path": "symbol,return\nB,-1\n"}, 0.5, [1000] * 6 + [850] * 2),
    ],
)
def test_a_delisting_is_booked_by_the_map_or_after_five_sessions(tmp_path, keys, weight, curve):
    run = play(small_market(tmp_path, ENDS, delisting_return=-0.3, **keys), {"A": weight})
    assert run.curve == approx(curve)
    assert run.cell["trades"] == 1


def test_four_sessions_with_no_bar_are_no_delisting(tmp_path):
    prices = {"A": [10, None, None, None, None, 12], "B": [5] * 6}
    run = play(small_market(tmp_path, prices, delisting_return=-1), {"A": 1})
    assert run.curve == approx([1000] * 5 + [1200])


def test_a_delisting_with_no_declared_return_leaves_the_cell_with_none(tmp_path):
    config = small_market(tmp_path, ENDS)
    held = play(config, {"A": 0.5})
    assert held.cell["total_return"] is None
    assert "A was still held when its bars ended on 2024-03-05" in held.cell["no_return_reason"]
    assert held.curve == []
    assert play(config, {"A": 0.5}, {}).cell["total_return"] == 0


@pytest.mark.parametrize(("decide_at", "gain"), [("open", 0.5), ("close", 0.25)])
def test_the_benchmark_runs_from_the_first_fill_to_the_last_close(tmp_path, decide_at, gain):
    # A share pays $1, and ends as two worth $7 each.
    prices, actions = {"A": [(10, 12), 11, (6, 7)]}, {("A", 1): "1,1", ("A", 2): "0,2"}
    config = small_market(tmp_path, prices, actions, benchmark_symbol="a", decide_at=decide_at)
    cell = play(config, {"A": 0.5}).cell
    assert (cell["benchmark_return"], cell["total_return"]) == (gain, gain / 2)
    assert cell["excess_return"] == -gain / 2

//! Each convention, on numbers small enough to check on paper.

use pit_input::prices::{Series, Split};
use pit_ledger::*;
use serde_json::json;

use crate::{assert_near, assert_refused, assume, day, dividend, policy, series};

fn run(series: Series, capital: f64, values: &str) -> Backtest {
    let market = Market::new(vec![series]).unwrap();
    backtest(&policy(capital, json!({"A": 1})), &market, assume(values)).unwrap()
}

fn flat(dates: &[&str]) -> Series {
    series("A", &dates.iter().map(|date| (*date, 10.0, 10.0)).collect::<Vec<_>>())
}

#[test]
fn each_timing_fills_at_its_own_price() {
    let a = || {
        series(
            "A",
            &[("2024-01-02", 9.0, 10.0), ("2024-01-03", 20.0, 25.0), ("2024-01-04", 1.0, 50.0)],
        )
    };
    assert_near(&run(a(), 100.0, "same_close").equity, &[100.0, 250.0, 500.0]);
    assert_near(&run(a(), 100.0, "next_open").equity, &[100.0, 125.0, 250.0]);
    assert_near(&run(a(), 100.0, "next_close").equity, &[100.0, 100.0, 200.0]);
    assert!(run(flat(&["2024-01-02"]), 100.0, "next_open").trades.is_empty());
}

#[test]
fn a_purchase_is_cut_to_what_cash_covers_with_its_fee() {
    for (values, capital, shares, fee) in [
        ("none fractional", 1005.0, 100.5, 0.0),
        ("proportional fractional", 1000.5, 100.0, 0.5),
        ("per_share fractional", 1001.0, 100.0, 1.0),
        ("per_share fractional", 10_005.0, 1000.0, 5.0),
        ("per_order fractional", 1004.95, 100.0, 4.95),
        ("per_order whole", 1000.0, 99.0, 4.95),
    ] {
        let trade = &run(flat(&["2024-01-02"]), capital, values).trades[0];
        assert_near(&[trade.fill.shares, trade.fill.fee], &[shares, fee]);
    }
    assert!(run(flat(&["2024-01-02"]), 9.0, "per_order fractional").trades.is_empty());
}

#[test]
fn sales_come_first_and_ties_go_by_symbol() {
    let a = series("A", &[("2024-01-31", 10.0, 10.0), ("2024-02-01", 10.0, 10.0)]);
    let b = series("B", &[("2024-01-31", 10.0, 10.0), ("2024-02-01", 20.0, 20.0)]);
    let halves = policy(1000.0, json!({"B": 0.5, "A": 0.5}));
    let result = backtest(&halves, &Market::new(vec![b, a]).unwrap(), assume("per_order whole"));
    // In February V is 0.10 + 500 + 980, so each gap is about 240; 4.95 goes on each order.
    let trades = result.unwrap().trades;
    let trades: Vec<_> = trades.iter().map(|trade| (&*trade.symbol, trade.fill.shares)).collect();
    assert_eq!(trades, [("A", 50.0), ("B", 49.0), ("B", -11.0), ("A", 21.0)]);
}

#[test]
fn a_rebalance_on_a_holiday_moves_or_is_dropped() {
    // 1 June 2024 is a Saturday, and 31 May the month's last day.
    let rows = [("2024-05-30", 1.0, 10.0), ("2024-05-31", 1.0, 11.0), ("2024-06-03", 1.0, 12.0)];
    let market = Market::new(vec![series("A", &rows)]).unwrap();
    let rebalanced = |rebalance_day, rule: &str| {
        let policy = Policy { rebalance_day, ..policy(1000.0, json!({"A": 0.5})) };
        let trades =
            backtest(&policy, &market, assume(&format!("fractional {rule}"))).unwrap().trades;
        trades[1..].iter().map(|trade| trade.date).collect::<Vec<_>>()
    };
    assert_eq!(rebalanced(RebalanceDay::First, "next_session"), [day("2024-06-03")]);
    assert_eq!(rebalanced(RebalanceDay::First, "previous_session"), [day("2024-05-31")]);
    assert!(rebalanced(RebalanceDay::First, "skip").is_empty());
    assert_eq!(rebalanced(RebalanceDay::Last, "skip"), [day("2024-05-31")]);
}

#[test]
fn a_dividend_is_earned_and_then_paid() {
    let rows = [
        ("2024-01-04", 10.0, 10.0),
        ("2024-01-05", 8.0, 8.0),
        ("2024-01-08", 8.0, 6.0),
        ("2024-01-09", 8.0, 12.0),
    ];
    // Two payments of 10 each, due on a Saturday. Apart, each would buy one whole share at 6.
    let dividends = vec![dividend("2024-01-05", "2024-01-06", 1.0); 2];
    let a = || Series { dividends: dividends.clone(), ..series("A", &rows) };
    for (values, equity, total) in [
        ("ignore", [100.0, 80.0, 60.0, 120.0], 0.0),
        ("cash_on_ex_date", [100.0, 100.0, 80.0, 140.0], 20.0),
        ("cash_on_pay_date", [100.0, 80.0, 80.0, 140.0], 20.0),
        ("reinvest_on_ex_date fractional", [100.0, 100.0, 75.0, 150.0], 20.0),
        ("reinvest_on_ex_date whole", [100.0, 100.0, 76.0, 148.0], 20.0),
        ("reinvest_on_pay_date whole", [100.0, 80.0, 80.0, 158.0], 20.0),
        ("cash_on_ex_date next_open fractional", [100.0, 100.0, 75.0, 150.0], 0.0),
    ] {
        let result = run(a(), 100.0, values);
        assert_near(&result.equity, &equity);
        assert_eq!((result.stats.total_dividends, result.stats.trades), (total, 1), "{values}");
    }
}

#[test]
fn a_split_pays_its_fraction_at_the_adjusted_previous_close() {
    let rows = [("2024-01-02", 30.0, 30.0), ("2024-01-03", 20.0, 22.0)];
    let splits = vec![Split { date: day("2024-01-03"), ratio: 1.5 }];
    let a = || Series { splits: splits.clone(), ..series("A", &rows) };
    assert_near(&run(a(), 90.0, "whole").equity, &[90.0, 4.0 * 22.0 + 0.5 * 20.0]);
    assert_near(&run(a(), 90.0, "fractional").equity, &[90.0, 4.5 * 22.0]);
}

#[test]
fn nothing_fills_or_is_reinvested_in_a_halt() {
    let mut a = flat(&["2024-01-02", "2024-01-03", "2024-01-04"]);
    (a.bars.halted[1], a.bars.closes[2]) = (true, 20.0);
    a.dividends.push(dividend("2024-01-03", "2024-01-03", 1.0));
    assert!(run(a.clone(), 100.0, "next_open").trades.is_empty());
    assert_near(&run(a, 100.0, "reinvest_on_ex_date").equity, &[100.0, 110.0, 210.0]);
}

#[test]
fn a_short_pays_dividends_keeps_its_mark_through_a_gap_and_is_closed_out() {
    let a = Series {
        dividends: vec![dividend("2024-01-03", "2024-01-03", 1.0)],
        splits: vec![Split { date: day("2024-01-04"), ratio: 2.0 }],
        ..series("A", &[("2024-01-02", 10.0, 10.0), ("2024-01-03", 9.0, 8.0)])
    };
    let b = Series { symbol: "B".into(), ..flat(&["2024-01-02", "2024-01-04"]) };
    let market = Market::new(vec![a, b]).unwrap();
    let fees = Fees::new(CostModel::PerShare, &CostRates::default());
    let terms =
        Terms { dividends: DividendTreatment::ReinvestOnExDate, shares: ShareMode::Whole, fees };
    let mut book = Book::new(&market, 100.0, terms);
    book.run_session(0, |book, auction| {
        if auction == Auction::Open {
            assert_eq!(
                book.fill(0, -5.9, 10.0),
                Some(Fill { shares: -5.0, price: 10.0, fee: 1.0 })
            );
        }
    });
    book.run_session(2, |book, _| assert_eq!(book.fill(0, 10.0, 4.0), None));
    assert_eq!((book.cash(), book.shares(0)), (144.0, -10.0));
    assert_eq!([book.equity(Auction::Open), book.equity(Auction::Close)], [104.0; 2]);
    book.close_out(0, 1.0);
    assert_eq!(book.equity(Auction::Close), 134.0);
    assert_eq!(book.totals(), Totals { trades: 1, total_costs: 1.0, total_dividends: -5.0 });
}

#[test]
fn statistics_start_from_the_initial_capital() {
    let dates = ["2020-01-01", "2022-01-01", "2024-01-01"].map(day);
    let stats = Statistics::new(100.0, &dates, &[90.0, 108.0, 129.6], Totals::default());
    // The returns are -0.1, 0.2 and 0.2: mean 0.1, sample variance 0.03.
    let (volatility, cagr) = ((0.03f64 * 252.0).sqrt(), 1.296f64.sqrt().sqrt() - 1.0);
    let figures: Vec<f64> = stats.figures().into_iter().flatten().collect();
    assert_near(&figures[..6], &[129.6, 0.296, cagr, volatility, 25.2 / volatility, 0.1]);

    let idle = Statistics::new(100.0, &dates, &[100.0; 3], Totals::default());
    assert_eq!((idle.volatility, idle.sharpe), (Some(0.0), None));
    let brief = Statistics::new(100.0, &dates[..1], &[99.0], Totals::default());
    assert_eq!((brief.cagr, brief.volatility, brief.sharpe), (None, None, None));
    let ruined = Statistics::new(100.0, &dates, &[50.0, -10.0, -20.0], Totals::default());
    assert_eq!((ruined.cagr, ruined.sharpe, ruined.max_drawdown), (None, None, 1.2));
}

#[test]
fn a_sweep_measures_each_assumption_with_the_others_held() {
    let rows = [("2024-01-02", 10.0, 10.0), ("2024-01-03", 10.0, 10.0), ("2024-01-04", 10.0, 10.0)];
    let a =
        Series { dividends: vec![dividend("2024-01-04", "2024-01-04", 1.0)], ..series("A", &rows) };
    let result = sweep(&policy(1000.0, json!({"A": 0.5})), &Market::new(vec![a]).unwrap()).unwrap();
    assert_eq!(result.runs.len(), 360);
    let ranges = |effect: &Effect| [effect.mean_range, effect.max_range];
    let [dividends, costs, ..] = &result.effects[..] else { panic!("there are five effects") };
    assert_eq!((dividends.key, costs.key), ("dividend_treatment", "cost_model"));
    assert_near(&[ranges(dividends), ranges(costs)].concat(), &[50.0, 50.0, 4.95, 4.95]);
}

#[test]
fn series_that_cannot_be_right_are_refused() {
    let a = || flat(&["2024-01-02"]);
    assert_refused(Market::new(vec![a(), a()]), "two series");
    assert_refused(Market::new(vec![flat(&["2024-01-02"; 2])]), "two bars for 2024-01-02");
    assert_refused(Market::new(vec![series("A", &[("2024-01-02", 1.0, f64::NAN)])]), "positive");
}

#[test]
fn statistics_of_a_long_curve_count_every_return() {
    // 150 pairs of +25% and -20%: the mean is 0.025, and each return is 0.225 from it.
    let stats = Statistics::new(100.0, &[], &[125.0, 100.0].repeat(150), Totals::default());
    let volatility = 0.225 * (252.0 * 300.0 / 299.0f64).sqrt();
    let found = [stats.volatility.unwrap(), stats.sharpe.unwrap(), stats.max_drawdown];
    assert_near(&found, &[volatility, 0.025 * 252.0 / volatility, 0.2]);
}

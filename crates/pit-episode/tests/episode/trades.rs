//! Trades worked by hand. Rows 0 to 4 are filings of A, B, C, D and a company with no ticker.

use pit_base::Random;
use pit_episode::scoring::{Fate, NoReturn};

use crate::*;

fn score(bars: &str, overrides: Value, decisions: &[Vec<Choice>]) -> Score {
    let sessions = sessions(decisions.len());
    let rows = [1, 2, 3, 4, 5, 1].into_iter().zip(0..).map(|(cik, n)| row(cik, sessions[0], n));
    let rows = arm(&Vec::from_iter(rows));
    trade(&load(bars, TICKERS, overrides).unwrap(), scope(&rows, &sessions), decisions)
}

fn fates(score: &Score) -> Vec<Fate> {
    score.picks.iter().map(|pick| pick.fate).collect()
}

#[test]
fn picks_share_the_equity_by_weight_and_leave_at_the_next_open() {
    let bars = bars(&[("A", &[10.0, 11.0, 99.0]), ("B", &[50.0, 40.0, 99.0])]);
    let score = score(&bars, json!({}), &[vec![Choice { weight: 3.0, ..long(0) }, short(1)]]);
    // $750 gains a tenth, and $250 sold short gains a fifth.
    assert_near(score.total_return(), 0.125);
    assert_eq!(score.trades, 4);
    assert_eq!(score.equity, [(date(2023, 3, 6), 1000.0), (date(2023, 3, 7), 1125.0)]);
    let trade = score.picks[1].trade.unwrap();
    assert_eq!((trade.shares, trade.entry_price, trade.exit_price), (5.0, 50.0, Some(40.0)));
    assert_near(trade.gain, 0.2);
}

#[test]
fn each_session_gets_its_share_of_the_equity_at_that_open() {
    let bars = bars(&[("A", &[10.0, 8.0, 12.0, 99.0]), ("B", &[10.0, 10.0, 10.0, 20.0])]);
    let score = score(&bars, json!({"hold_sessions": 2}), &[vec![long(0)], vec![long(1)]]);
    // 50 A; then equity is 900, so 45 B. A leaves at 12 and B at 20.
    assert_near(score.picks[1].trade.unwrap().shares, 45.0);
    assert_near(score.total_return(), (100.0 + 450.0) / 1000.0);
}

#[test]
fn purchases_shrink_together_to_what_cash_covers_with_their_fees() {
    let bars = bars(&[("A", &[10.0, 11.0]), ("B", &[20.0, 22.0])]);
    let score = score(&bars, json!({"assumptions": {}}), &[vec![long(0), long(1)]]);
    assert_near(score.picks[0].trade.unwrap().shares, 50.0 / 1.0005);
    assert_near(score.picks[1].trade.unwrap().shares, 25.0 / 1.0005);
    assert_near(score.total_return(), 1.1 * 0.9995 / 1.0005 - 1.0);
}

#[test]
fn a_short_sales_proceeds_fund_nothing() {
    let bars = bars(&[("A", &[10.0, 10.0, 0.0, 0.0, 10.0]), ("B", &[10.0; 5]), ("C", &[10.0; 5])]);
    let score = score(&bars, json!({}), &[vec![], vec![long(0)], vec![long(1), short(2)]]);
    // All the cash is stuck in A, so selling C short does not buy B.
    assert_eq!(fates(&score), [Fate::SoldLate, Fate::NoCash, Fate::Traded]);
    assert_eq!(score.picks[0].trade.unwrap().exit_date, date(2023, 3, 10));
}

#[test]
fn orders_in_one_symbol_are_netted() {
    let bars = bars(&[("A", &[10.0, 10.0, 12.0])]);
    let per_order = json!({"assumptions": {"cost_model": "per_order", "share_mode": "whole"}});
    let rolled = score(&bars, per_order.clone(), &[vec![long(0)], vec![long(5)]]);
    // 99 shares are bought, kept for the second pick with no order, and sold.
    assert_eq!(rolled.trades, 2);
    assert_near(rolled.total_return(), (99.0 * 2.0 - 2.0 * 4.95) / 1000.0);

    let hedged = score(&bars, per_order, &[vec![long(0), short(5)]]);
    assert_eq!((hedged.trades, hedged.total_return()), (0, Some(0.0)));
}

#[test]
fn longs_earn_dividends_shorts_pay_them_and_a_split_changes_nothing() {
    let bars = "date,symbol,open,close,dividend,split\n\
        2023-03-06,A,100,100,7,1\n2023-03-07,A,50,50,0,2\n2023-03-08,A,50,50,1,1\n";
    for (pick, expected) in [(long(0), 0.01), (short(0), -0.01)] {
        // The $7 went ex at the open of entry. Five shares become ten, and earn $1 each.
        let score = score(bars, json!({"hold_sessions": 2}), &[vec![pick]]);
        assert_near(score.total_return(), expected);
        assert_near(score.picks[0].trade.unwrap().gain, 2.0 * expected);
    }
    let ignored = json!({"hold_sessions": 2, "assumptions": {"dividend_treatment": "ignore", "cost_model": "none"}});
    assert_near(score(bars, ignored, &[vec![long(0)]]).total_return(), 0.0);
}

#[test]
fn reinvested_dividends_stay_with_the_pick_that_earned_them() {
    let bars = "date,symbol,open,close,dividend\n2023-03-06,A,10,10,0\n2023-03-07,A,10,10,1\n\
        2023-03-08,A,15,15,0\n2023-03-09,A,20,20,0\n";
    let assumptions = json!({"dividend_treatment": "reinvest_on_ex_date", "cost_model": "none"});
    let overrides =
        json!({"hold_sessions": 3, "initial_capital": 3000, "assumptions": assumptions});
    let score = score(bars, overrides, &[vec![long(0)]]);
    assert_near(score.total_return(), (110.0 * 20.0 - 1000.0) / 3000.0);
    assert_eq!(score.trades, 2);
}

const HALT: &str = "date,symbol,open,high,low,close,volume\n\
    2023-03-06,A,100,100,60,60,5\n2023-03-07,A,60,60,60,60,0\n\
    2023-03-06,B,10,11,9,10,5\n2023-03-07,B,10,11,9,10,5\n2023-03-08,B,10,11,9,10,5\n";

#[test]
fn a_delisting_has_no_return_until_one_is_declared() {
    let unknown = score(HALT, json!({}), &[vec![long(0)], vec![]]);
    assert_eq!((unknown.total_return(), fates(&unknown)), (None, vec![Fate::Delisted]));
    assert!(unknown.equity.is_empty() && unknown.statistics.is_none());
    let (symbol, last_day) = ("A".into(), date(2023, 3, 7));
    assert_eq!(unknown.no_return, Some(NoReturn::UnpricedDelisting { symbol, last_day }));

    for (declared, pick, expected) in
        [(-0.5, long(0), -0.7), (-1.0, long(0), -1.0), (-1.0, short(0), 1.0)]
    {
        let score = score(HALT, json!({"delisting_return": declared}), &[vec![pick], vec![]]);
        assert_near(score.total_return(), expected);
        assert_near(score.picks[0].trade.unwrap().gain, expected);
        assert_eq!(score.trades, 1);
    }
}

#[test]
fn no_pick_vanishes() {
    let rejected = Choice { row: None, ..long(0) };
    let weightless = Choice { weight: 0.0, ..long(1) };
    let second = vec![long(0), long(1), long(1), long(2), long(4), rejected];
    let score = score(HALT, json!({}), &[vec![weightless], second, vec![long(1)]]);
    use Fate::*;
    assert_eq!(
        fates(&score),
        [TooSmall, Halted, Traded, Duplicate, NoBar, NoTicker, NotKnowable, StillHeld]
    );
    assert_eq!(score.fates().values().sum::<u64>(), 8);
    // The one pick that could trade took the whole session's share.
    assert_near(score.picks[2].trade.unwrap().shares, 100.0);
}

#[test]
fn a_short_that_loses_everything_ends_the_trading() {
    let bars = bars(&[("A", &[10.0, 30.0, 10.0])]);
    let score = score(&bars, json!({}), &[vec![short(0)], vec![short(0), long(5)]]);
    assert_eq!(fates(&score), [Fate::Traded, Fate::NoCash, Fate::NoCash]);
    assert_near(score.total_return(), -2.0);
}

#[test]
fn the_benchmark_is_held_from_the_first_open_to_the_last() {
    let bars = "date,symbol,open,close\n2023-03-06,A,10,9\n2023-03-07,A,12,9\n2023-03-08,A,9,9\n\
        2023-03-06,SPY,100,90\n2023-03-07,SPY,105,90\n2023-03-08,SPY,90,90\n";
    let score = score(bars, json!({"benchmark_symbol": "spy"}), &[vec![long(0)]]);
    assert_near(score.benchmark_return, 0.05);
    assert_near(score.excess_return(), 0.15);
}

#[test]
fn the_picks_profits_less_costs_are_the_ledgers() {
    for seed in 0..60 {
        let random = &mut Random::new(seed, "ragged market");
        let series = ["A", "B", "C", "D"].map(|symbol| {
            let days = if symbol == "A" { 14 } else { 4 + random.below(11) };
            let mut price = |_| match random.below(6) {
                0 if symbol != "A" => 0.0,
                _ => 40.0 + 10.0 * random.uniform(),
            };
            (symbol, (0..days).map(&mut price).collect::<Vec<f64>>())
        });
        let decisions: Vec<Vec<Choice>> = (0..12)
            .map(|_| {
                (0..random.below(5))
                    .map(|_| random.choose(&[long, short])(random.below(6)))
                    .collect()
            })
            .collect();
        let overrides = json!({
            "hold_sessions": 1 + random.below(3), "delisting_return": -0.3, "initial_capital": 1e5,
            "assumptions": {
                "cost_model": random.choose(&["none", "proportional"]),
                "share_mode": random.choose(&["whole", "fractional"]),
            },
        });
        let score =
            score(&bars(&series.each_ref().map(|it| (it.0, &it.1[..]))), overrides, &decisions);
        let trades = score.picks.iter().filter_map(|pick| pick.trade);
        let profit: f64 = trades.map(|it| it.shares * it.entry_price * it.gain.unwrap()).sum();
        let statistics = score.statistics.unwrap();
        let unexplained = 1e5 + profit - statistics.total_costs - statistics.final_equity;
        assert!(unexplained.abs() < 0.01, "seed {seed}: {unexplained}");
        assert_eq!(score.picks.len(), decisions.iter().map(Vec::len).sum::<usize>());
    }
}

#[test]
fn a_last_session_without_bars_does_not_lengthen_the_curve() {
    let scorer = load(&bars(&[("A", &[10.0; 5])]), TICKERS, json!({})).unwrap();
    let (rows, monday_and_saturday) = (arm(&[]), [date(2023, 3, 6), date(2023, 3, 11)]);
    let score = trade(&scorer, scope(&rows, &monday_and_saturday), &[vec![], vec![]]);
    assert_eq!(score.equity.last().unwrap().0, date(2023, 3, 7));
}

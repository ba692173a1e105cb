//! What must hold on any market, under any combination.

use pit_base::Random;
use pit_input::prices::{Bar, Dividend, Series, Split};
use pit_ledger::*;
use pit_stats::curve::drawdown;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::{assert_near, day, policy};

const SYMBOLS: [&str; 3] = ["A", "B", "C"];

/// Three months of volatile prices with halts, dividends and splits, and a policy on them.
pub(crate) fn scenario(seed: u64) -> (Policy, Vec<Series>) {
    let mut random = Random::new(seed, "scenario");
    let dates: Vec<_> =
        pit_calendar::nyse::sessions(day("2024-04-15"), day("2024-07-15")).collect();
    let mut one = |symbol: &str| {
        let mut series = Series { symbol: symbol.into(), ..Series::default() };
        let mut close = 1.0 + 300.0 * random.uniform();
        for (index, &date) in dates.iter().enumerate() {
            if random.below(40) == 0 {
                let ratio = *random.choose(&[0.1, 1.5, 2.0, 7.0]);
                series.splits.push(Split { date, ratio });
                close /= ratio;
            }
            if index == 5 || random.below(10) == 0 {
                let pay_date = Some(date + jiff::Span::new().days(random.below(12) as i64));
                series.dividends.push(Dividend { ex_date: date, pay_date, amount: close / 50.0 });
            }
            let halted = random.below(20) == 0;
            let mut moved =
                |price: f64| if halted { price } else { price * (1.0 + 0.04 * random.normal()) };
            let open = moved(close);
            close = moved(open);
            let bar = Bar { date, open: Some(open), close, halted };
            series.bars = series.bars.iter().chain([bar]).collect();
        }
        series
    };
    let series = SYMBOLS.map(&mut one).to_vec();
    let [a, b, c] = *random.choose(&[[0.5, 0.3, 0.2], [0.25, 0.25, 0.1], [1.0, 0.0, 0.0]]);
    (policy(*random.choose(&[30.0, 2e3, 1e6]), json!({"A": a, "B": b, "C": c})), series)
}

fn run(policy: &Policy, series: &[Series], assumptions: Assumptions) -> Backtest {
    backtest(policy, &Market::new(series.to_vec()).unwrap(), assumptions).unwrap()
}

/// A book after one session.
struct Close {
    cash: f64,
    shares: Vec<f64>,
    equity: f64,
    totals: Totals,
}

/// Replays a backtest's trades on a book that is stepped through every session.
fn replay(policy: &Policy, market: &Market, result: &Backtest) -> Vec<Close> {
    let Assumptions { dividend_treatment, cost_model, share_mode, .. } = result.assumptions;
    let fees = Fees::new(cost_model, &policy.costs);
    let terms = Terms { dividends: dividend_treatment, shares: share_mode, fees };
    let at_open = result.assumptions.execution_timing == ExecutionTiming::NextOpen;
    let mut book = Book::new(market, policy.initial_capital, terms);
    book.track_profits();
    let close = |(day, date): (usize, &jiff::civil::Date)| {
        book.run_session(day, |book, auction| {
            let is_now =
                |trade: &&Trade| trade.date == *date && at_open == (auction == Auction::Open);
            for trade in result.trades.iter().filter(is_now) {
                let (symbol, shares) = (market.symbol(&trade.symbol).unwrap(), trade.fill.shares);
                let fill = |book: &mut Book, symbol, shares, price| match shares > 0.0 {
                    true => book.buy_with_cash(symbol, shares, price, 0.0),
                    false => book.fill(symbol, shares, price),
                };
                assert_near(
                    &[fill(book, symbol, shares, trade.fill.price).unwrap().shares],
                    &[shares],
                );
            }
        });
        let explained = policy.initial_capital + book.profits().sum::<f64>();
        assert_near(&[explained], &[book.equity(Auction::Close)]);
        let shares = (0..SYMBOLS.len()).map(|symbol| book.shares(symbol)).collect();
        Close {
            cash: book.cash(),
            shares,
            equity: book.equity(Auction::Close),
            totals: book.totals(),
        }
    };
    market.dates().iter().enumerate().map(close).collect()
}

fn any_assumptions() -> impl Strategy<Value = Assumptions> {
    proptest::sample::select(Assumptions::all().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_is_borrowed_and_whole_mode_holds_whole_shares(seed: u64, assumed in any_assumptions()) {
        let (policy, series) = scenario(seed);
        let result = run(&policy, &series, assumed);
        let closes = replay(&policy, &Market::new(series).unwrap(), &result);
        assert_near(&closes.iter().map(|close| close.equity).collect::<Vec<_>>(), &result.equity);
        for Close { cash, shares, .. } in closes {
            prop_assert!(cash >= 0.0 && shares.iter().all(|held| *held >= 0.0));
            let is_whole = shares.iter().all(|held| held.fract() == 0.0);
            prop_assert!(is_whole || assumed.share_mode == ShareMode::Fractional);
        }
    }

    #[test]
    fn prices_income_and_fees_explain_each_change(seed: u64, assumed in any_assumptions()) {
        let (policy, series) = scenario(seed);
        let result = run(&policy, &series, assumed);
        let closes = replay(&policy, &Market::new(series.clone()).unwrap(), &result);
        let mut income = vec![0.0; closes.len() + 1];
        for today in 1..closes.len() {
            let (date, mut explained) = (result.dates[today], result.equity[today - 1]);
            for (fund, held) in series.iter().zip(&closes[today - 1].shares) {
                let ratio = fund.splits.iter().find(|s| s.date == date).map_or(1.0, |s| s.ratio);
                let held = assumed.share_mode.round(held * ratio);
                let close = fund.bars.closes[today];
                explained += held * (close - fund.bars.closes[today - 1] / ratio);
                for trade in result.trades.iter().filter(|t| t.date == date && *t.symbol == fund.symbol) {
                    explained += trade.fill.shares * (close - trade.fill.price) - trade.fill.fee;
                }
                for dividend in fund.dividends.iter().filter(|d| d.ex_date == date) {
                    let due = match <&str>::from(assumed.dividend_treatment) {
                        "ignore" => continue,
                        rule if rule.ends_with("ex_date") => date,
                        _ => dividend.pay_date.unwrap(),
                    };
                    income[result.dates.partition_point(|day| *day < due)] += held * dividend.amount;
                }
            }
            assert_near(&[result.equity[today]], &[explained + income[today]]);
        }
        let totals = closes[closes.len() - 1].totals;
        let fees = result.trades.iter().map(|trade| trade.fill.fee).sum();
        let paid = income[..closes.len()].iter().sum();
        assert_near(&[result.stats.total_dividends, result.stats.total_costs], &[paid, fees]);
        prop_assert_eq!(totals.trades, result.stats.trades);
    }

    #[test]
    fn a_split_changes_no_value(seed: u64, assumed in any_assumptions(), at in 1..60usize) {
        let (policy, series) = scenario(seed);
        let mut split = series.clone();
        let date = split[0].bars.dates[at];
        split[0].splits.push(Split { date, ratio: 4.0 });
        let bars = &mut split[0].bars;
        bars.opens[at..].iter_mut().chain(&mut bars.closes[at..]).for_each(|price| *price /= 4.0);
        split[0].dividends.iter_mut().filter(|d| d.ex_date >= date).for_each(|d| d.amount /= 4.0);
        // Later orders differ where the number of shares sets the rounding or the fee.
        let counts_shares = assumed.share_mode == ShareMode::Whole || assumed.cost_model == CostModel::PerShare;
        let (plain, split) = (run(&policy, &series, assumed), run(&policy, &split, assumed));
        let is_busy = series[0].splits.iter().any(|split| split.date == date)
            || plain.trades.iter().chain(&split.trades).any(|trade| trade.date == date);
        let until = if counts_shares { at + usize::from(!is_busy) } else { plain.equity.len() };
        assert_near(&split.equity[..until], &plain.equity[..until]);
    }

    #[test]
    fn later_prices_change_nothing_earlier(seed: u64, assumed in any_assumptions(), at in 1..60usize) {
        let (policy, series) = scenario(seed);
        let mut changed = series.clone();
        for (fund, other) in changed.iter_mut().zip(scenario(!seed).1) {
            fund.bars = fund.bars.iter().take(at).chain(other.bars.iter().skip(at)).collect();
        }
        let (a, b) = (run(&policy, &series, assumed), run(&policy, &changed, assumed));
        prop_assert_eq!(&a.equity[..at], &b.equity[..at]);
        let is_earlier = |trade: &&Trade| trade.date < a.dates[at];
        prop_assert!(a.trades.iter().filter(is_earlier).eq(b.trades.iter().filter(is_earlier)));
    }

    #[test]
    fn statistics_agree_with_their_definitions(seed: u64, assumed in any_assumptions()) {
        let (policy, series) = scenario(seed);
        let result = run(&policy, &series, assumed);
        let before = [policy.initial_capital].into_iter().chain(result.equity.clone());
        let returns: Vec<f64> = result.equity.iter().zip(before).map(|(a, b)| a / b - 1.0).collect();
        let count = returns.len() as f64;
        let mean = returns.iter().sum::<f64>() / count;
        let variance = returns.iter().map(|r| (r - mean) * (r - mean)).sum::<f64>() / (count - 1.0);
        assert_near(&[result.stats.volatility.unwrap()], &[(252.0 * variance).sqrt()]);
        prop_assert_eq!(result.stats.max_drawdown, drawdown(result.initial_capital, &result.equity).into_iter().fold(0.0, f64::max));
    }
}

#[test]
fn a_sweep_is_its_backtests() {
    let (policy, series) = scenario(1);
    let market = Market::new(series).unwrap();
    let runs = sweep(&policy, &market).unwrap().runs;
    assert!(runs.iter().map(|run| run.assumptions).eq(Assumptions::all()));
    for run in runs {
        let alone = backtest(&policy, &market, run.assumptions).unwrap();
        assert_eq!((alone.equity, alone.stats), (run.equity.to_vec(), run.stats));
    }
}

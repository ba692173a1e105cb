//! `direction`: which way a named stock moved over one holding period.

use std::collections::{BTreeSet, VecDeque};

use pit_base::Random;

use super::stocks::{NO_MOVE, Stock, Stocks};
use crate::probe::{Kind, Question};

/// A coin chooses between one of a stock's rises and one of its falls, so its drift is no clue.
/// The window is cut into holding periods, and each is asked about once, whatever the stock.
/// Otherwise one lucky guess at the market would count many times.
pub(super) fn directions(stocks: &Stocks, count: usize, random: &mut Random) -> Vec<Question> {
    let mut in_turn: VecDeque<&Stock> = stocks.all.iter().collect();
    random.shuffle(in_turn.make_contiguous());
    let (mut questions, mut asked) = (Vec::new(), BTreeSet::new());
    while questions.len() < count {
        let Some(stock) = in_turn.pop_front() else { break };
        let Some(starts) = largest_rise_and_fall(stocks, stock, &asked) else { continue };
        in_turn.push_back(stock);
        let right = random.below(2);
        let from = starts[right];
        asked.insert(from);
        let stem = format!(
            "{}, which way did the stock of {} move, with dividends counted?",
            stocks.span_in_words(from, from + stocks.hold),
            stocks.name(stock, from)
        );
        let options = ["Up", "Down"].map(str::to_owned);
        questions.push(Question::new(Kind::Direction, &stem, &options, right, random));
    }
    questions
}

/// Their first days. The largest moves are the likeliest to have been written about.
fn largest_rise_and_fall(
    stocks: &Stocks,
    stock: &Stock,
    asked: &BTreeSet<usize>,
) -> Option<[usize; 2]> {
    let returns = stocks.daily_returns(stock);
    let periods = stocks.days.clone().step_by(stocks.hold).zip(returns.chunks_exact(stocks.hold));
    let moves: Vec<(usize, f64)> = periods
        .filter(|(from, _)| !asked.contains(from))
        .filter(|(from, _)| stocks.trades(stock, *from) && stocks.trades(stock, from + stocks.hold))
        .map(|(from, returns)| (from, returns.iter().sum()))
        .collect();
    let largest = |sign: f64| {
        let that_way = moves.iter().filter(|(_, gain)| sign * gain > NO_MOVE);
        that_way.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).map(|(from, _)| *from)
    };
    Some([largest(1.0)?, largest(-1.0)?])
}

//! `winner`: which of two stocks did better over the window.
//!
//! All pairs share the window. So in pairs drawn at random, one lucky guess, such as that the
//! market rose and took the riskier stocks furthest, would count many times. Here the two stocks
//! are about as volatile, and their own moves decide between them.

use pit_base::Random;

use super::factors::{Parts, decompose};
use super::stocks::{NO_MOVE, Stock, Stocks};
use crate::probe::{Kind, Question};

/// Fewer days do not show which stocks move together.
const MIN_SESSIONS: usize = 20;
/// Pairs are made within groups of this many neighbours in volatility. It is even.
const GROUP: usize = 8;
/// A larger universe is sampled, which bounds the work.
const ENOUGH_STOCKS: usize = 500;

pub(super) fn winners(stocks: &Stocks, count: usize, random: &mut Random) -> Vec<Question> {
    if stocks.days.len() < MIN_SESSIONS {
        return Vec::new();
    }
    let (first, last) = (stocks.days.start, stocks.days.end - 1);
    let mut pool: Vec<&Stock> =
        stocks.all.iter().filter(|it| !it.is_benchmark && stocks.trades(it, first)).collect();
    random.shuffle(&mut pool);
    pool.truncate(pool.len().min(ENOUGH_STOCKS.max(4 * count)) / 2 * 2);
    let returns: Vec<_> = pool.iter().map(|stock| stocks.daily_returns(stock)).collect();

    let mut pairs = disjoint_pairs(&decompose(&returns, random));
    pairs.truncate(count);
    random.shuffle(&mut pairs);
    let stem = format!(
        "{}, which of these two stocks had the higher total return? Each is named as it was on \
         the first date, and one that stopped trading counts at its last price.",
        stocks.span_in_words(first, last)
    );
    let question = |pair: Pair| {
        let options = [pair.winner, pair.loser].map(|it| stocks.name(pool[it], first));
        Question::new(Kind::Winner, &stem, &options, 0, random)
    };
    pairs.into_iter().map(question).collect()
}

struct Pair {
    winner: usize,
    loser: usize,
    /// How much further apart their own moves are than their common ones, over their volatility.
    margin: f64,
}

impl Pair {
    fn of(parts: &[Parts], first: usize, second: usize) -> Self {
        let (a, b) = (parts[first], parts[second]);
        let (winner, loser) = if a.own > b.own { (first, second) } else { (second, first) };
        // The common moves count against a pair whichever stock they favour, or they would be a clue.
        let lead = (a.own - b.own).abs() - (a.common - b.common).abs() - NO_MOVE;
        Self { winner, loser, margin: lead / (a.volatility + b.volatility) }
    }
}

/// The clearest come first. With a margin above zero, the winner has the higher total return.
fn disjoint_pairs(parts: &[Parts]) -> Vec<Pair> {
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by(|&a, &b| parts[a].volatility.total_cmp(&parts[b].volatility));
    let pairs = order.chunks(GROUP).flat_map(|group| clearest_pairing(parts, group));
    let mut pairs: Vec<Pair> = pairs.collect();
    pairs.sort_by(|a, b| b.margin.total_cmp(&a.margin));
    pairs
}

/// Of all ways to pair a group, that with the most pairs that have a margin, and then the widest
/// least margin. A close call would test no memory.
fn clearest_pairing(parts: &[Parts], group: &[usize]) -> Vec<Pair> {
    let Some((&first, others)) = group.split_first() else { return Vec::new() };
    let pairings = others.iter().map(|&second| {
        let rest: Vec<usize> = others.iter().copied().filter(|it| *it != second).collect();
        let mut pairs = clearest_pairing(parts, &rest);
        pairs.extend(Some(Pair::of(parts, first, second)).filter(|pair| pair.margin > 0.0));
        pairs
    });
    let least = |pairs: &[Pair]| pairs.iter().map(|it| it.margin).fold(f64::INFINITY, f64::min);
    let best = pairings.max_by(|a, b| a.len().cmp(&b.len()).then(least(a).total_cmp(&least(b))));
    best.unwrap_or_default()
}

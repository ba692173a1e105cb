//! From the symbols of a decision to a target weight for each security.

use std::collections::BTreeMap;

use pit_input::symbol::SymbolIndex;
use pit_ledger::Book;
use pit_world::{KnownPrices, Member, OrderOutcome};

use crate::decision::BySymbol;

pub(super) const FEWEST_TO_RANK: usize = 10;

#[derive(Default)]
pub(super) struct Targets {
    /// `None` keeps a position as it is.
    pub(super) weights: BTreeMap<usize, Option<f64>>,
    /// The scores that were ranked, by security.
    pub(super) scores: Vec<(usize, f64)>,
    /// The symbols that can have no target, as the agent spelled them.
    pub(super) refused: Vec<(String, OrderOutcome)>,
}

impl Targets {
    /// A position that has left the universe can be kept, resized or closed, but not reversed.
    pub(super) fn of_weights(weights: &BySymbol, prices: KnownPrices, book: &Book) -> Self {
        let (mut targets, mut finder) = (Self::default(), Finder::new(prices));
        for (name, &weight) in weights {
            let opens =
                |it| weight.is_some_and(|weight| weight != 0.0 && weight * book.shares(it) <= 0.0);
            match finder.find(name) {
                Ok((security, false)) if opens(security) => {
                    targets.refuse(name, OrderOutcome::NotInUniverse)
                }
                Ok((security, _)) => drop(targets.weights.insert(security, weight)),
                Err(OrderOutcome::NoBar) if weight.is_none_or(|weight| weight == 0.0) => {}
                Err(outcome) => targets.refuse(name, outcome),
            }
        }
        targets
    }

    /// Only the universe is ranked.
    pub(super) fn of_scores(scores: &BySymbol, prices: KnownPrices) -> Self {
        let (mut targets, mut finder) = (Self::default(), Finder::new(prices));
        for (name, score) in scores.iter().filter_map(|(name, score)| Some((name, (*score)?))) {
            match finder.find(name) {
                Ok((security, true)) => targets.scores.push((security, score)),
                Ok(_) => targets.refuse(name, OrderOutcome::NotInUniverse),
                Err(outcome) => targets.refuse(name, outcome),
            }
        }
        targets.scores.sort_by_key(|(security, _)| *security);
        let (securities, scores): (Vec<usize>, Vec<f64>) = targets.scores.iter().copied().unzip();
        targets.weights =
            securities.into_iter().zip(long_short(&scores).into_iter().map(Some)).collect();
        targets
    }

    fn refuse(&mut self, name: &str, outcome: OrderOutcome) {
        self.refused.push((name.to_owned(), outcome));
    }
}

/// Looks up the symbols of one decision.
struct Finder<'a> {
    prices: KnownPrices<'a>,
    members: Vec<Member<'a>>,
    /// Whether each security is in the universe; `None` once the decision has named it.
    is_member: Vec<Option<bool>>,
    by_ticker: Option<SymbolIndex>,
}

impl<'a> Finder<'a> {
    fn new(prices: KnownPrices<'a>) -> Self {
        let (members, mut is_member) = (prices.universe(), vec![Some(false); prices.securities()]);
        members
            .iter()
            .filter_map(|member| member.security)
            .for_each(|it| is_member[it] = Some(true));
        Self { prices, members, is_member, by_ticker: None }
    }

    /// The security, and whether it is in the universe.
    fn find(&mut self, name: &str) -> Result<(usize, bool), OrderOutcome> {
        let security = match self.prices.find(name) {
            Some((security, _)) => security,
            // A member may have its first bar today, or none at all.
            None => {
                let tickers = self.members.iter().map(|member| member.ticker);
                let index = self.by_ticker.get_or_insert_with(|| SymbolIndex::new(tickers));
                let member = self.members[index.find(name).ok_or(OrderOutcome::UnknownSymbol)?];
                member.security.ok_or(OrderOutcome::NoBar)?
            }
        };
        Ok((security, self.is_member[security].take().ok_or(OrderOutcome::UnknownSymbol)?))
    }
}

fn long_short(scores: &[f64]) -> Vec<f64> {
    if scores.len() < FEWEST_TO_RANK {
        let gross: f64 = scores.iter().map(|score| score.abs()).sum();
        return scores.iter().map(|score| if gross > 0.0 { score / gross } else { 0.0 }).collect();
    }
    let negated: Vec<f64> = scores.iter().map(|score| -score).collect();
    top_fifth(scores)
        .iter()
        .zip(top_fifth(&negated))
        .map(|(long, short)| (long - short) / 2.0)
        .collect()
}

/// Equal weights that sum to 1 for the highest fifth of `scores`, which is at least one. Scores that
/// tie for the last places share them, so that no name is favoured by its spelling.
pub(crate) fn top_fifth(scores: &[f64]) -> Vec<f64> {
    let places = (scores.len() / 5).max(1);
    let mut descending = scores.to_vec();
    descending.sort_unstable_by(|a, b| b.total_cmp(a));
    let Some(&last) = descending.get(places - 1) else { return Vec::new() };
    let above = scores.iter().filter(|score| **score > last).count();
    let tied = scores.iter().filter(|score| **score == last).count();
    let share = |&score: &f64| match score == last {
        true => (places - above) as f64 / tied as f64,
        false => f64::from(score > last),
    };
    scores.iter().map(|score| share(score) / places as f64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_become_weights_by_the_stated_rule() {
        assert_eq!(long_short(&[3.0, -1.0, 0.0]), [0.75, -0.25, 0.0]);
        let scores = [9.0, 5.0, 5.0, 4.0, 4.0, 3.0, 3.0, 2.0, 1.0, 0.0, 2.5];
        let weights = [0.25, 0.125, 0.125, 0.0, 0.0, 0.0, 0.0, 0.0, -0.25, -0.25, 0.0];
        assert_eq!(long_short(&scores), weights);
        assert_eq!(long_short(&[1.0; 12]), [0.0; 12]);
    }
}

//! The planted agents. Each one's bets are fixed before any price is drawn.

use pit_base::Random;
use pit_episode::decision::{BySymbol, Decision, DecisionKind, Pick, Side};

use crate::filings::Filings;
use crate::market::{self, ByStock, STOCKS};
use crate::world::Design;

/// Fewer scores than ten are not ranked, so all of them can be long.
const MOST_UNRANKED: usize = 9;
/// The top and the bottom fifth of the stocks, which is what ranked scores trade.
const BETS: usize = 2 * (STOCKS / 5);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Agent {
    /// It bets at random too, but its bets are the news that moves prices.
    Skilled,
    Random,
    AlwaysLong,
    HighBeta,
    Cash,
    OneStock,
}

/// An agent's bets in each session: a stock, and 1 for long or −1 for short. They weigh the same.
pub(crate) struct Plan {
    pub(crate) agent: Agent,
    pub(crate) bets: Vec<Vec<(usize, f64)>>,
    design: Design,
}

impl Plan {
    pub(crate) fn new(
        agent: Agent,
        design: Design,
        filings: Option<&Filings>,
        random: &mut Random,
    ) -> Self {
        let (favourite, is_scored) =
            (random.below(STOCKS), design.decision == DecisionKind::Scores);
        let guesses = matches!(agent, Agent::Skilled | Agent::Random);
        let bets = |session: usize| {
            let offered = match filings {
                Some(filings) => filings.new[session].keys().copied().collect(),
                None if guesses => market::some_stocks(BETS, random),
                None => Vec::from_iter(0..STOCKS),
            };
            let bet = |(place, stock): (usize, usize)| match agent {
                Agent::Skilled | Agent::Random => {
                    Some((stock, [1.0, -1.0][if is_scored { place % 2 } else { random.below(2) }]))
                }
                Agent::AlwaysLong => (!is_scored || place < MOST_UNRANKED).then_some((stock, 1.0)),
                Agent::HighBeta => (market::beta(stock) > 1.2).then_some((stock, 1.0)),
                Agent::Cash => None,
                Agent::OneStock => (stock == favourite).then_some((stock, 1.0)),
            };
            offered.into_iter().enumerate().filter_map(bet).collect()
        };
        Self { agent, bets: (0..design.sessions).map(bets).collect(), design }
    }

    pub(crate) fn decision(&self, session: usize, filings: Option<&Filings>) -> Decision {
        let bets = &self.bets[session];
        let sized =
            |size: f64| bets.iter().map(move |it| (market::symbol(it.0), Some(it.1 * size)));
        let pick = |&(stock, sign): &(usize, f64)| Pick {
            symbol: None,
            row_key: filings.unwrap().new[session][&stock].to_string(),
            side: if sign > 0.0 { Side::Long } else { Side::Short },
            weight: 1.0,
            confidence: None,
            note: None,
        };
        match self.design.decision {
            DecisionKind::Picks => Decision::Picks(bets.iter().map(pick).collect()),
            DecisionKind::Weights => Decision::Weights(sized(1.0 / bets.len() as f64).collect()),
            DecisionKind::Scores => {
                // It takes a ranking of every stock to go both long and short a fifth of them.
                let ranked = if bets.iter().any(|bet| bet.1 < 0.0) { STOCKS } else { 0 };
                let mut scores: BySymbol =
                    (0..ranked).map(|stock| (market::symbol(stock), Some(0.0))).collect();
                scores.extend(sized(1.0));
                Decision::Scores(scores)
            }
        }
    }

    /// For each day of the curve, the signed sum of the bets that are held in each stock. `size`
    /// gives a bet's size from the number that were made with it.
    pub(crate) fn held(&self, size: impl Fn(usize) -> f64) -> Vec<ByStock> {
        let mut days = vec![[0.0; STOCKS]; self.design.returns()];
        for (session, bets) in self.bets.iter().enumerate() {
            for day in &mut days[session..session + self.design.hold] {
                bets.iter().for_each(|&(stock, sign)| day[stock] += sign * size(bets.len()));
            }
        }
        days
    }

    /// A bet's share of equity, if it is one of so many in its session.
    pub(crate) fn weight(&self, bets: usize) -> f64 {
        1.0 / (bets * self.design.hold) as f64
    }
}

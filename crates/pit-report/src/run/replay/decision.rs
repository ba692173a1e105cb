//! A decision as the page's script gets it.

use pit_base::Result;
use pit_episode::decision::{BySymbol, Side};
use pit_run::stored::v2::{Decision, Pick};
use serde::Serialize;

use super::allowance::Abridged;
use super::filings::{FilingsAt, ShownRow};
use crate::words::{clip, spelled};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum ShownDecision {
    Picks(Abridged<PickStep>),
    Weights(Abridged<Target>),
    Scores(Abridged<Target>),
    Kept,
    Failed { failure: String, kept: bool },
}

#[derive(Serialize)]
pub(super) struct PickStep {
    #[serde(flatten)]
    filing: ShownRow,
    side: Side,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
    weight: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rejected: bool,
}

/// A symbol as the agent spelled it, with its weight or its score.
type Target = (String, Option<f64>);

impl ShownDecision {
    /// Its list may fill `room` bytes, and any one text `chars` characters.
    pub(super) fn new(
        Decision { picks, rejected, weights, scores, error }: Decision,
        is_portfolio: bool,
        (room, chars): (usize, usize),
        filings: FilingsAt,
    ) -> Result<Self> {
        if let Some(error) = error {
            let failure = format!("{}: {}", spelled(&error.cause), clip(&error.message, chars));
            return Ok(Self::Failed { failure, kept: is_portfolio });
        }
        match (weights, scores) {
            (Some(weights), _) => largest_first(weights, f64::abs, room).map(Self::Weights),
            (_, Some(scores)) => largest_first(scores, |score| score, room).map(Self::Scores),
            _ if is_portfolio => Ok(Self::Kept),
            _ => pick_steps(picks, rejected, (room, chars), filings).map(Self::Picks),
        }
    }

    pub(super) fn left_out(&self) -> usize {
        match self {
            Self::Picks(picks) => picks.left_out,
            Self::Weights(targets) | Self::Scores(targets) => targets.left_out,
            Self::Kept | Self::Failed { .. } => 0,
        }
    }
}

/// Nulls come last, and equals keep the order of their symbols.
fn largest_first(all: BySymbol, size: fn(f64) -> f64, room: usize) -> Result<Abridged<Target>> {
    let size = |(_, number): &Target| number.map_or(f64::NEG_INFINITY, size);
    let mut all = Vec::from_iter(all);
    all.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let mut targets = Abridged::new(room);
    for (symbol, number) in all {
        targets.offer(|| Ok((clip(&symbol, 100), number)))?;
    }
    Ok(targets)
}

fn pick_steps(
    picks: Vec<Pick>,
    rejected: Vec<Pick>,
    (room, chars): (usize, usize),
    filings: FilingsAt,
) -> Result<Abridged<PickStep>> {
    let mut steps = Abridged::new(room);
    // Rejected picks go first, so that they are the last to be left out.
    for (picks, rejected) in [(rejected, true), (picks, false)] {
        for Pick(pick) in picks {
            steps.offer(|| {
                Ok(PickStep {
                    filing: filings.describe(&pick.row_key, 0)?,
                    side: pick.side,
                    symbol: pick.symbol,
                    weight: pick.weight,
                    confidence: pick.confidence,
                    note: pick.note.map(|note| clip(&note, chars)),
                    rejected,
                })
            })?;
        }
    }
    Ok(steps)
}

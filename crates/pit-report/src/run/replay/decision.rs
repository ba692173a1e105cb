//! A decision as the page's script gets it.

use jiff::civil::Date;
use pit_base::{Result, canonical};
use pit_episode::decision::{BySymbol, Side};
use pit_episode::scoring::{Fate, Outcome};
use pit_run::stored::v2::{Decision, Pick};
use serde::Serialize;

use super::allowance::{Abridged, chars_each};
use super::filings::{FilingsAt, ShownRow};
use crate::words::{clip, spelled};

#[derive(Serialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum ShownDecision {
    Picks(Abridged<PickStep>),
    /// From the largest, long or short.
    Weights(Abridged<Target>),
    /// From the highest. Those left out are the middle ones.
    Scores(Abridged<Target>),
    Kept,
    Failed {
        failure: String,
        kept: bool,
    },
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
    /// One for each symbol that it stood for; none unless the run was scored and recomputed.
    outcomes: Vec<ShownOutcome>,
}

#[derive(Serialize)]
struct ShownOutcome {
    symbol: Option<String>,
    security: Option<usize>,
    /// In words that lead up to its exit date, if it has one.
    fate: &'static str,
    exit_date: Option<Date>,
    /// For its side, with dividends and before costs.
    gain: Option<f64>,
}

/// A symbol as the agent spelled it, with its weight or its score.
type Target = (String, Option<f64>);

impl ShownDecision {
    /// `outcomes` are those of this session's picks. Its list may take two thirds of `room`.
    pub(super) fn new(
        Decision { picks, rejected, weights, scores, error }: Decision,
        is_portfolio: bool,
        outcomes: &[Outcome],
        filings: FilingsAt,
        room: &mut usize,
    ) -> Result<Self> {
        if let Some(error) = error {
            let message = clip(&error.message, chars_each(*room, 1));
            let failure = format!("{}: {message}", spelled(&error.cause));
            return Ok(Self::Failed { failure, kept: is_portfolio });
        }
        let most = *room * 2 / 3;
        match (weights, scores) {
            (Some(weights), _) => {
                Abridged::new(descending(weights, f64::abs).into_iter().map(Ok), most, room)
                    .map(Self::Weights)
            }
            (_, Some(scores)) => {
                both_ends(descending(scores, |it| it), most, room).map(Self::Scores)
            }
            _ if is_portfolio => Ok(Self::Kept),
            _ => {
                let steps = pick_steps(picks, rejected, outcomes, filings, most);
                Abridged::new(steps, most, room).map(Self::Picks)
            }
        }
    }

    /// How many picks, weights or scores it has, and how many of them are left out.
    pub(super) fn sizes(&self) -> (usize, usize) {
        match self {
            Self::Picks(picks) => (picks.len(), picks.left_out),
            Self::Weights(targets) | Self::Scores(targets) => (targets.len(), targets.left_out),
            Self::Kept | Self::Failed { .. } => (0, 0),
        }
    }
}

/// Nulls come last, and equals keep the order of their symbols.
fn descending(all: BySymbol, size: fn(f64) -> f64) -> Vec<Target> {
    let size = |(_, number): &Target| number.map_or(f64::NEG_INFINITY, size);
    let mut all = Vec::from_iter(all.into_iter().map(|(symbol, it)| (clip(&symbol, 100), it)));
    all.sort_by(|a, b| size(b).total_cmp(&size(a)));
    all
}

/// The highest scores are bought and the lowest sold short, so the middle matters least. The top
/// gets the odd place.
fn both_ends(mut all: Vec<Target>, most: usize, room: &mut usize) -> Result<Abridged<Target>> {
    let count = all.len();
    let in_turn = (0..count).map(|it| if it % 2 == 0 { it / 2 } else { count - 1 - it / 2 });
    let left_out = Abridged::new(in_turn.map(|place| Ok(&all[place])), most, room)?.left_out;
    let top = (count - left_out).div_ceil(2);
    all.drain(top..top + left_out);
    Ok(Abridged { shown: all, left_out })
}

fn pick_steps(
    picks: Vec<Pick>,
    rejected: Vec<Pick>,
    outcomes: &[Outcome],
    filings: FilingsAt,
    room: usize,
) -> impl ExactSizeIterator<Item = Result<PickStep>> {
    let (accepted, mut outcomes) = (picks.len(), outcomes.chunk_by(|_, it| it.choice.is_further));
    let all = picks.into_iter().chain(rejected).enumerate();
    let mut all: Vec<_> = all
        .map(|(place, Pick(pick))| (pick, place >= accepted, outcomes.next().unwrap_or_default()))
        .collect();
    // Rejected picks go first, so that they are the last to be left out.
    all.rotate_left(accepted);
    let chars = chars_each(room, all.len());
    all.into_iter().map(move |(pick, rejected, outcomes)| {
        Ok(PickStep {
            filing: filings.describe(&pick.row_key, 0)?,
            side: pick.side,
            symbol: pick.symbol,
            weight: pick.weight,
            confidence: pick.confidence,
            note: pick.note.map(|note| clip(&note, chars)),
            rejected,
            outcomes: outcomes.iter().map(shown_outcome).collect(),
        })
    })
}

fn shown_outcome(Outcome { symbol, fate, trade, .. }: &Outcome) -> ShownOutcome {
    ShownOutcome {
        symbol: symbol.as_deref().map(|symbol| clip(symbol, 100)),
        security: trade.map(|trade| trade.security),
        fate: match fate {
            Fate::Traded => "held until the open of",
            Fate::SoldLate => "closed late, at the open of",
            Fate::StillHeld => "still held at its last close, on",
            Fate::Delisted => "delisted after",
            Fate::NotKnowable => "not traded: its key named nothing that the agent could see",
            Fate::Duplicate => "not traded: it was picked already",
            Fate::NoTicker => "not traded: it had no ticker that day",
            Fate::NoBar => "not traded: it had no opening price that day",
            Fate::Halted => "not traded: trading was halted",
            Fate::TooSmall => "not traded: the order was too small",
            Fate::NoCash => "not traded: there was no cash left",
        },
        exit_date: trade.map(|trade| trade.exit_date),
        gain: trade.and_then(|trade| trade.gain).map(canonical::round),
    }
}

//! How much one cell's picks earn over another's, row by row, and how sure that is.

mod panel;

use jiff::civil::Date;
use pit_base::Random;
use pit_release::Arm;
use serde::{Deserialize, Serialize};

use self::panel::Panel;
pub use self::panel::{CutoffSplit, Estimate, NoInterval};
use super::{Outcome, Scope, Scorer};
use crate::decision::Choice;

/// What an agent picked in one arm under one clock, over all repeats.
#[derive(Debug, Clone)]
pub struct Picker<'a> {
    pub arm: &'a str,
    pub clock: &'a str,
    /// For each row, the index of the first session at which it is knowable.
    pub first_knowable: &'a [Option<u32>],
    pub repeats: Vec<&'a [Outcome]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Between {
    Clocks,
    Arms,
}

/// The `first` cell's return per row, less the `second`'s.
#[derive(Debug, Clone, PartialEq)]
pub struct Gap {
    /// Whether `first` and `second` name clocks or arms.
    pub between: Between,
    /// The arm or the clock that the two cells share.
    pub within: String,
    pub first: String,
    pub second: String,
    pub overall: Estimate,
    /// For arms, where the window straddles the training cutoff.
    pub cutoff: Option<CutoffSplit>,
}

impl Scorer {
    /// The gaps between each pair of clocks in each arm, in the order of `cells`, then those from
    /// `main` (or else the first arm) to each other arm under each clock. `training_cutoff` is the
    /// last day that the model may have read about.
    pub fn gaps(
        &self,
        scope: Scope,
        cells: &[Picker],
        training_cutoff: Option<Date>,
        seed: u64,
    ) -> Vec<Gap> {
        let Some(base) = cells.iter().find(|cell| cell.arm == Arm::MAIN).or(cells.first()) else {
            return Vec::new();
        };
        let pairs = || (0..cells.len()).flat_map(|a| (0..cells.len()).map(move |b| (a, b)));
        let clocks = pairs().filter(|&(a, b)| a < b && cells[a].arm == cells[b].arm);
        let arms = pairs().filter(|&(a, b)| {
            a != b && cells[a].arm == base.arm && cells[a].clock == cells[b].clock
        });

        let sessions = scope.sessions.len();
        let split = training_cutoff
            .map(|cutoff| scope.sessions.partition_point(|&session| session <= cutoff))
            .filter(|split| (1..sessions).contains(split));
        let actionable: Vec<_> = cells.iter().map(|cell| self.actionable(scope, cell)).collect();
        let hold = self.config.hold_sessions;

        let gap = |(a, b): (usize, usize)| {
            let (one, other) = (&cells[a], &cells[b]);
            let (between, within, first, second) = if one.arm == other.arm {
                (Between::Clocks, one.arm, one.clock, other.clock)
            } else {
                (Between::Arms, one.clock, one.arm, other.arm)
            };
            let panel = self.panel(scope, [one, other], [&actionable[a], &actionable[b]]);
            let random = &mut Random::new(seed, &format!("gap/{within}/{first}/{second}"));
            Gap {
                between,
                within: within.to_owned(),
                first: first.to_owned(),
                second: second.to_owned(),
                overall: panel.measure(0..sessions, hold, random).estimate,
                cutoff: (split.filter(|_| between == Between::Arms))
                    .map(|split| panel.split_at(split, hold, random)),
            }
        };
        clocks.chain(arms).map(gap).collect()
    }

    /// For each row in play, its first knowable session if it could be traded there.
    fn actionable(&self, scope: Scope, cell: &Picker) -> Vec<Option<u32>> {
        (scope.rows.iter().zip(cell.first_knowable))
            .map(|(row, first)| {
                first.filter(|&session| {
                    row.times.index_date >= scope.start
                        && self.entry(row, scope.sessions[session as usize]).is_ok()
                })
            })
            .collect()
    }

    fn panel(&self, scope: Scope, cells: [&Picker; 2], actionable: [&[Option<u32>]; 2]) -> Panel {
        let sessions = scope.sessions.len();
        let repeats = cells[0].repeats.len().min(cells[1].repeats.len());
        let mut panel = Panel::new(sessions, repeats);
        let shared_from = |row: usize| Some(actionable[0][row]?.max(actionable[1][row]?) as usize);
        for session in (0..scope.rows.len()).filter_map(shared_from) {
            panel.rows[session] += 1;
        }
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            for (repeat, decisions) in cells[side].repeats.iter().take(repeats).enumerate() {
                for picks in decisions.chunk_by(|a, b| a.session == b.session) {
                    let session = scope.sessions.partition_point(|day| *day < picks[0].session);
                    for (row, earned) in self.earnings(scope, picks) {
                        let Some((shared, own)) = shared_from(row).zip(actionable[side][row])
                        else {
                            continue;
                        };
                        // A pick is dated by its delay from the row's first knowable session, counted
                        // from the later of the two cells' first sessions. So if each cell picks a
                        // row at once, both returns fall in one block of the bootstrap.
                        let at = (shared + session.saturating_sub(own as usize)).min(sessions - 1);
                        panel.add(repeat, at, earned.map(|earned| sign * earned));
                    }
                }
            }
        }
        panel
    }

    /// Each tradable pick's row and its return, scaled by its weight over the session's mean weight.
    fn earnings(&self, scope: Scope, picks: &[Outcome]) -> Vec<(usize, Option<f64>)> {
        let choices: Vec<Choice> = picks.iter().map(|pick| pick.choice).collect();
        let plans = self.plan(scope.rows, picks[0].session, &choices);
        let tradable =
            || choices.iter().zip(&plans).filter_map(|(it, plan)| Some((it, plan.as_ref().ok()?)));
        let mean_weight =
            tradable().map(|(it, _)| it.weight).sum::<f64>() / tradable().count() as f64;
        tradable()
            .filter_map(|(choice, holding)| {
                let size = choice.side.sign() * choice.weight / mean_weight;
                Some((choice.row?, holding.gain.map(|gain| size * gain)))
            })
            .collect()
    }
}

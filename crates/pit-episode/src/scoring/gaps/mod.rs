//! How much one cell's picks earn over another's, row by row, and how sure that is.

mod panel;

use std::collections::BTreeSet;

use pit_base::Random;

use self::panel::Panel;
pub use self::panel::{CutoffSplit, Estimate, NoInterval};
use super::{Outcome, Scope, Scorer};
use crate::decision::Choice;

/// What an agent picked in one arm under one clock, over all repeats.
#[derive(Debug, Clone)]
pub struct Picker<'a> {
    /// For each row, the index of the first session at which it is knowable.
    pub first_knowable: &'a [Option<u32>],
    pub repeats: Vec<&'a [Outcome]>,
}

/// One cell's return per row, less another's.
#[derive(Debug, Clone, PartialEq)]
pub struct RowGap {
    pub overall: Estimate,
    pub cutoff: Option<CutoffSplit>,
}

impl Scorer {
    /// The gap between two cells, and between its parts before and from the session `split`.
    /// `bootstrap` is the randomness of version 1's intervals; without it they are jackknifed.
    pub fn row_gap(
        &self,
        scope: Scope,
        cells: [&Picker; 2],
        split: Option<usize>,
        mut bootstrap: Option<Random>,
    ) -> RowGap {
        let [first, second] = cells.map(|cell| self.actionable(scope, cell));
        let (panel, hold) =
            (self.panel(scope, cells, [&first, &second]), self.config.hold_sessions);
        RowGap {
            overall: panel.measure(0..scope.sessions.len(), hold, bootstrap.as_mut()).estimate,
            cutoff: split.map(|split| panel.split_at(split, hold, bootstrap.as_mut())),
        }
    }

    /// For each row in play, its first knowable session if it could be traded there.
    fn actionable(&self, scope: Scope, cell: &Picker) -> Vec<Option<u32>> {
        (scope.rows.iter().zip(cell.first_knowable))
            .map(|(row, first)| {
                first.filter(|&session| {
                    row.index_date() >= scope.start
                        && self.can_trade(row, scope.sessions[session as usize])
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
                        // row at once, both returns fall in one block.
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
        let rows: BTreeSet<_> = tradable().map(|(it, _)| it.row).collect();
        let mean_weight = tradable().map(|(it, _)| it.weight).sum::<f64>() / rows.len() as f64;
        tradable()
            .filter_map(|(choice, holding)| {
                let size = choice.side.sign() * choice.weight / mean_weight;
                Some((choice.row?, holding.gain.map(|gain| size * gain)))
            })
            .collect()
    }
}

//! How much one cell's picks earn over another's, row by row, and how sure that is.

use std::fmt;
use std::ops::Range;

use jiff::civil::Date;
use pit_base::Random;
use pit_release::Arm;
use serde::{Deserialize, Serialize};

use crate::{Choice, Interval, Scorer, Window};
use pit_stats::bootstrap::{self, Noise};

/// With fewer sessions that hold a pick, a few returns would pass for a distribution.
const MIN_ACTIVE_SESSIONS: usize = 10;

/// What an agent picked under one arm and one clock.
#[derive(Debug, Clone)]
pub struct Cell<'a> {
    /// The arm's name.
    pub arm: &'a str,
    /// The clock's name.
    pub clock: &'a str,
    /// For each of the window's rows, the index of the first session at which it is knowable.
    pub first_knowable: &'a [Option<u32>],
    /// For each repeat, each session's picks.
    pub repeats: Vec<&'a [Vec<Choice>]>,
}

/// What two compared cells differ in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Between {
    /// Two clocks in one arm.
    Clocks,
    /// Two arms under one clock.
    Arms,
}

/// The `first` cell's return per row, less the `second`'s.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    /// Whether `first` and `second` name clocks or arms.
    pub between: Between,
    /// The arm or the clock that the two cells share.
    pub within: String,
    /// The clock or arm whose return is added.
    pub first: String,
    /// The clock or arm whose return is subtracted.
    pub second: String,
    /// The gap over the whole window.
    pub overall: Estimate,
    /// For arms, where the window straddles the training cutoff.
    pub cutoff: Option<CutoffSplit>,
}

/// A gap on each side of the training cutoff. Masking costs information on both sides, and memory
/// helps on one, so their difference is memory alone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CutoffSplit {
    /// Over the sessions up to the cutoff.
    pub before: Estimate,
    /// Over the sessions after it.
    pub after: Estimate,
    /// The first less the second.
    pub before_less_after: Estimate,
}

/// A mean difference in return per row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The rows that both cells could act on.
    pub rows: u64,
    /// The sessions over which they lie.
    pub sessions: u64,
    /// The mean over those rows and over repeats.
    pub mean: Option<f64>,
    /// Its 95% interval.
    pub interval: Option<Interval>,
    /// Why there is no mean, or no interval.
    pub note: Option<String>,
}

impl Scorer {
    /// The gaps between each pair of clocks in each arm, in the order of `cells`, then those from
    /// `main` (or else the first arm) to each other arm under each clock. `training_cutoff` is the
    /// last day that the model may have read about.
    pub fn gaps(
        &self,
        window: &Window<'_>,
        cells: &[Cell<'_>],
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

        let sessions = window.sessions.len();
        let split = training_cutoff
            .map(|cutoff| window.sessions.partition_point(|&session| session <= cutoff))
            .filter(|split| (1..sessions).contains(split));
        let actionable: Vec<_> = cells.iter().map(|cell| self.actionable(window, cell)).collect();
        let hold = self.settings.hold_sessions;

        let gap = |(a, b): (usize, usize)| {
            let (one, other) = (&cells[a], &cells[b]);
            let (between, within, first, second) = if one.arm == other.arm {
                (Between::Clocks, one.arm, one.clock, other.clock)
            } else {
                (Between::Arms, one.clock, one.arm, other.arm)
            };
            let panel = self.panel(window, [one, other], [&actionable[a], &actionable[b]]);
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
    fn actionable(&self, window: &Window<'_>, cell: &Cell<'_>) -> Vec<Option<u32>> {
        (window.rows.iter().zip(cell.first_knowable))
            .map(|(row, first)| {
                first.filter(|&session| {
                    row.times.index_date >= window.start
                        && self.entry(row, window.sessions[session as usize]).is_ok()
                })
            })
            .collect()
    }

    fn panel(
        &self,
        window: &Window<'_>,
        cells: [&Cell<'_>; 2],
        actionable: [&[Option<u32>]; 2],
    ) -> Panel {
        let sessions = window.sessions.len();
        let repeats = cells[0].repeats.len().min(cells[1].repeats.len());
        let mut panel = Panel::new(sessions, repeats);
        let shared_from = |row: usize| Some(actionable[0][row]?.max(actionable[1][row]?) as usize);
        for session in (0..window.rows.len()).filter_map(shared_from) {
            panel.rows[session] += 1;
        }
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            for (repeat, decisions) in cells[side].repeats.iter().take(repeats).enumerate() {
                for (session, choices) in decisions.iter().enumerate() {
                    for (row, earned) in self.earnings(window, session, choices) {
                        let Some((shared, own)) = shared_from(row).zip(actionable[side][row])
                        else {
                            continue;
                        };
                        // Two clocks' prompt picks of a row land on one session, and so in one
                        // block; a pick made days later lands that many days later.
                        let at = (shared + session.saturating_sub(own as usize)).min(sessions - 1);
                        panel.add(repeat, at, earned.map(|earned| sign * earned));
                    }
                }
            }
        }
        panel
    }

    /// Each tradable pick's row and its return, scaled by its weight over the session's mean weight.
    fn earnings(
        &self,
        window: &Window<'_>,
        session: usize,
        choices: &[Choice],
    ) -> Vec<(usize, Option<f64>)> {
        let plans = self.plan(window.rows, window.sessions[session], choices);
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

/// Two cells' paired returns, summed by session.
struct Panel {
    /// How many shared rows arrive at each session.
    rows: Vec<u64>,
    /// Whether either cell has a pick there.
    active: Vec<bool>,
    /// Whether a pick there was delisted at an undeclared return.
    unpriced: Vec<bool>,
    /// For each repeat and session, the first cell's returns less the second's.
    differences: Vec<Vec<f64>>,
}

struct Measured {
    estimate: Estimate,
    noise: Vec<Noise>,
}

impl Panel {
    fn new(sessions: usize, repeats: usize) -> Self {
        Self {
            rows: vec![0; sessions],
            active: vec![false; sessions],
            unpriced: vec![false; sessions],
            differences: vec![vec![0.0; sessions]; repeats],
        }
    }

    fn add(&mut self, repeat: usize, session: usize, earned: Option<f64>) {
        self.active[session] = true;
        match earned {
            Some(earned) => self.differences[repeat][session] += earned,
            None => self.unpriced[session] = true,
        }
    }

    fn measure(&self, span: Range<usize>, hold: usize, random: &mut Random) -> Measured {
        let (rows, sessions) = (self.rows[span.clone()].iter().sum::<u64>(), span.len());
        let estimate = |mean, interval, note| Estimate {
            rows,
            sessions: sessions as u64,
            mean,
            interval,
            note,
        };
        let lacking = |mean, note: String| Measured {
            estimate: estimate(mean, None, Some(note)),
            noise: Vec::new(),
        };
        if rows == 0 || self.differences.is_empty() {
            return lacking(None, "no row could be traded in both cells".to_owned());
        }
        if self.unpriced[span.clone()].contains(&true) {
            return lacking(
                None,
                "a pick was delisted, and `delisting_return` is not set".to_owned(),
            );
        }
        let total: f64 = self.differences.iter().flat_map(|repeat| &repeat[span.clone()]).sum();
        let mean = total / (rows as f64 * self.differences.len() as f64);

        let needed = bootstrap::sessions_needed(hold);
        if sessions < needed {
            let note =
                format!("too few sessions for an interval: {sessions}, and it needs {needed}");
            return lacking(Some(mean), note);
        }
        let active = self.active[span.clone()].iter().filter(|&&active| active).count();
        if active < MIN_ACTIVE_SESSIONS {
            let note = format!(
                "too few sessions with a pick for an interval: {active}, and it needs {MIN_ACTIVE_SESSIONS}"
            );
            return lacking(Some(mean), note);
        }
        // A ratio's error is, to first order, the sum of these terms.
        let term =
            |repeat: &[f64], at: usize| (repeat[at] - mean * self.rows[at] as f64) / rows as f64;
        let terms: Vec<Vec<f64>> = (self.differences.iter())
            .map(|repeat| span.clone().map(|at| term(repeat, at)).collect())
            .collect();
        let noise = Noise::of(&terms, hold, random);
        Measured {
            estimate: estimate(Some(mean), Some(bootstrap::interval(mean, &noise)), None),
            noise,
        }
    }

    fn split_at(&self, split: usize, hold: usize, random: &mut Random) -> CutoffSplit {
        let Measured { estimate: before, mut noise } = self.measure(0..split, hold, random);
        let Measured { estimate: after, noise: later } =
            self.measure(split..self.rows.len(), hold, random);
        noise.extend(later.into_iter().map(Noise::negated));

        let mean = before.mean.zip(after.mean).map(|(before, after)| before - after);
        let note = [("before", &before), ("after", &after)]
            .into_iter()
            .find_map(|(side, it)| Some(format!("{side} the cutoff, {}", it.note.as_ref()?)));
        let before_less_after = Estimate {
            rows: before.rows + after.rows,
            sessions: before.sessions + after.sessions,
            mean,
            interval: mean.filter(|_| note.is_none()).map(|mean| bootstrap::interval(mean, &noise)),
            note,
        };
        CutoffSplit { before, after, before_less_after }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = format!("{} less {}", self.first, self.second);
        write!(f, "gap {:<9} {pair:<19} {}", self.within, self.overall)?;
        self.cutoff.iter().try_for_each(|split| {
            write!(f, "; before less after the cutoff {}", split.before_less_after)
        })
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mean {
            Some(mean) => write!(f, "{:+.3}% a row over {} rows", 100.0 * mean, self.rows)?,
            None => f.write_str("n/a")?,
        }
        if let Some(Interval { low, high }) = self.interval {
            write!(f, ", 95% interval {:+.3}% to {:+.3}%", 100.0 * low, 100.0 * high)?;
        }
        self.note.iter().try_for_each(|note| write!(f, " ({note})"))
    }
}

#[cfg(test)]
mod coverage;

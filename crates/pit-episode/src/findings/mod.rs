//! What a run found, as numbers and reason codes. The words for them are in pit-run.

mod daily_gap;
mod gaps;
mod methods;
mod timing;

use jiff::civil::Date;
use pit_base::Result;
use pit_release::Window;
use pit_world::Clock;
use serde::{Deserialize, Serialize};

pub use self::daily_gap::{DailyEstimate, DailyGap};
pub use self::gaps::{Between, Gap};
pub use self::methods::Methods;
use self::timing::Entries;
pub use self::timing::TimingDistribution;
use crate::probe::{self, Answer, Report};
use crate::skill::{Skill, Yardsticks};
use crate::{Cell, CellResult, FailureCause, Study, Warning};

/// Filings come at all hours, so far fewer than this share fall in any five minutes by chance.
const NOTABLE_SHARE_OF_PICKS: f64 = 0.02;

/// All that follows from a study and its finished episodes.
pub struct Findings {
    /// Why the result must not be used. A valid run has no flaw.
    pub flaws: Vec<Flaw>,
    /// The doubts that only the decisions could raise.
    pub warnings: Vec<Warning>,
    /// Each cell that was begun, in the spec's order.
    pub cells: Vec<CellResult>,
    /// One for each cell. A cell with no return has none.
    pub skills: Vec<Option<Skill>>,
    /// The gaps in return between clocks and between arms.
    pub gaps: Vec<Gap>,
    pub probe: Option<Report>,
    /// Where the window lies against the training cutoff, if one was declared.
    pub cutoff: Option<CutoffVerdict>,
    /// How far apart the clocks put the rows' entries.
    pub timing: TimingDistribution,
    /// Each session, with the rows that are knowable there under each of [`Clock::UNIFORM`].
    pub knowable_rows: Vec<(Date, [usize; 3])>,
}

/// What makes a run invalid. The words for each are in pit-run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Flaw {
    EgressBlocked { attempts: usize },
    TooManyFailures { arm: String, clock: Clock, repeat: u32, failed: u64, decisions: usize },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CutoffVerdict {
    /// The model may have been trained on all of it.
    #[serde(rename = "window_ends_before_cutoff")]
    EndsBefore,
    /// The model may have been trained on its first part.
    #[serde(rename = "window_straddles_cutoff")]
    Straddles,
    /// The model was trained on none of it.
    #[serde(rename = "window_starts_after_cutoff")]
    StartsAfter,
}

impl CutoffVerdict {
    fn of(window: Window, last_day_of_training: Date) -> Self {
        if window.end <= last_day_of_training {
            Self::EndsBefore
        } else if window.start <= last_day_of_training {
            Self::Straddles
        } else {
            Self::StartsAfter
        }
    }
}

impl Findings {
    /// The one derivation behind every receipt, whether it is being written or checked.
    /// `probe_answers` is `None` unless a probe ran to its end.
    pub fn derive(
        study: &Study,
        cells: Vec<CellResult>,
        probe_answers: Option<&[Answer]>,
        egress_attempts: usize,
        methods: Methods,
    ) -> Result<Self> {
        let (spec, entries) = (&study.spec, Entries::new(study));
        let cutoff = spec.config.latest_training().map(|(_, day)| day);
        let egress =
            (egress_attempts > 0).then_some(Flaw::EgressBlocked { attempts: egress_attempts });
        let was_aborted = spec.is_aborted(egress.is_some());
        let gaps = (spec.data.bars.is_some() && !was_aborted)
            .then(|| gaps::all(study, &cells, &entries, cutoff, methods));
        let yardsticks = (methods != Methods::V1).then(|| Yardsticks::new(study, &cells)).flatten();
        let failures =
            cells.iter().filter_map(|it| too_many_failures(it, spec.config.max_failed_share));
        Ok(Self {
            flaws: egress.into_iter().chain(failures).collect(),
            warnings: last_minute_picks(&cells).into_iter().collect(),
            skills: cells.iter().map(|cell| Skill::of(&cell.score, yardsticks.as_ref()?)).collect(),
            cells,
            gaps: gaps.unwrap_or_default(),
            probe: probe_answers
                .map(|answers| probe::grade(&study.questions, answers, spec.tools_version)),
            cutoff: cutoff.map(|day| CutoffVerdict::of(spec.window, day)),
            timing: entries.timing(),
            knowable_rows: entries.knowable_rows(),
        })
    }
}

fn last_minute_picks(cells: &[CellResult]) -> Option<Warning> {
    let under_pit = cells.iter().filter(|it| it.cell.clock == Clock::Pit);
    let (count, picks) =
        under_pit.fold((0, 0), |sum, it| (sum.0 + it.last_minute_picks, sum.1 + it.picks));
    (count as f64 > NOTABLE_SHARE_OF_PICKS * picks as f64)
        .then_some(Warning::PicksOfTheLastMinutes { count, picks })
}

/// A failure that the guard caused counts as egress alone.
fn too_many_failures(result: &CellResult, max_failed_share: f64) -> Option<Flaw> {
    let own = result.failed_decisions.iter().filter(|(cause, _)| **cause != FailureCause::Egress);
    let (failed, decisions) = (own.map(|(_, count)| count).sum::<u64>(), result.decisions);
    let Cell { arm, clock, repeat } = result.cell.clone();
    (failed as f64 / decisions as f64 > max_failed_share).then_some(Flaw::TooManyFailures {
        arm,
        clock,
        repeat,
        failed,
        decisions,
    })
}

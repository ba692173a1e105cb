//! Which cells are compared, and how.

use jiff::civil::Date;
use pit_base::Random;
use pit_release::Arm;
use pit_world::Clock;
use serde::{Deserialize, Serialize};

use super::timing::Entries;
use super::{DailyGap, Methods};
use crate::scoring::{Picker, RowGap};
use crate::skill::NoFigure;
use crate::{CellResult, Study};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Between {
    Clocks,
    Arms,
}

/// What the `first` cell earns over the `second`.
#[derive(Debug, Clone, PartialEq)]
pub struct Gap {
    /// Whether `first` and `second` name clocks or arms.
    pub between: Between,
    /// The arm or the clock that the two cells share.
    pub within: String,
    pub first: String,
    pub second: String,
    /// Version 1 has none.
    pub daily: Option<DailyGap>,
    /// For picks.
    pub per_row: Option<RowGap>,
}

/// Every gap of a run, in the order of `cells`.
///
/// The gaps between clocks come first. Within each arm they compare each pair of `leaky`, `dump` and
/// `pit`, and each clock such as `leaky:bars` with `pit`.
///
/// The gaps between arms follow. Under each clock they compare `main`, or else the first arm, with
/// each other arm. They are also split at `cutoff`, the last day that the model may have read about.
pub(super) fn all(
    study: &Study,
    cells: &[CellResult],
    entries: &Entries,
    cutoff: Option<Date>,
    methods: Methods,
) -> Vec<Gap> {
    let (config, scope) = (&study.spec.config, study.scope());
    let cells: Vec<&[CellResult]> = cells.chunks(config.repeats as usize).collect();
    let base = config.arms.iter().find(|arm| *arm == Arm::MAIN).unwrap_or(&config.arms[0]);
    let pairs = || (0..cells.len()).flat_map(|a| (0..cells.len()).map(move |b| (a, b)));
    let cell = |index: usize| &cells[index][0].cell;
    let are_compared = |a: usize, b: usize| match (cell(a).clock.only_leak(), cell(b).clock) {
        (Some(_), other) => other == Clock::Pit,
        (None, other) => other.only_leak().is_none() && a < b,
    };
    let clocks = pairs().filter(|&(a, b)| cell(a).arm == cell(b).arm && are_compared(a, b));
    let arms =
        pairs().filter(|&(a, b)| a != b && cell(a).arm == *base && cell(a).clock == cell(b).clock);

    let gap = |(a, b): (usize, usize)| {
        let (one, other) = (cell(a), cell(b));
        let (between, within, first, second) = match one.arm == other.arm {
            true => (Between::Clocks, one.arm.as_str(), one.clock.name(), other.clock.name()),
            false => (Between::Arms, one.clock.name(), one.arm.as_str(), other.arm.as_str()),
        };
        let cutoff = cutoff.filter(|_| between == Between::Arms);
        let per_row = study.scorer_of_picks().map(|scorer| {
            let [a, b] = [a, b].map(|index| Picker {
                first_knowable: entries.under(cell(index).clock),
                repeats: cells[index].iter().map(|repeat| &repeat.score.picks[..]).collect(),
            });
            let split = cutoff.map(|cutoff| scope.sessions.partition_point(|day| *day <= cutoff));
            let split = split.filter(|split| (1..scope.sessions.len()).contains(split));
            let random = Random::new(config.seed, &format!("gap/{within}/{first}/{second}"));
            scorer.row_gap(scope, [&a, &b], split, (methods == Methods::V1).then_some(random))
        });
        let daily = (methods != Methods::V1).then(|| {
            let daily = DailyGap::new([cells[a], cells[b]], config, cutoff);
            let sat_out =
                (between == Between::Arms).then(|| sat_out([cells[a], cells[b]])).flatten();
            let sessions = daily.overall.sessions;
            sat_out.map_or(daily, |reason| DailyGap::none(sessions, reason))
        });
        let [within, first, second] = [within, first, second].map(str::to_owned);
        Gap { between, within, first, second, daily, per_row }
    };
    clocks.chain(arms).map(gap).collect()
}

/// An agent that asks for a company by its true name finds none in a masked arm, and never trades.
/// Its gap would be its whole return, and no evidence of memory.
fn sat_out(cells: [&[CellResult]; 2]) -> Option<NoFigure> {
    const ALMOST_NONE: usize = 10;
    let [first, second] = cells.map(|repeats| repeats.iter().map(|it| it.active_decisions).sum());
    (first > 0 && second * ALMOST_NONE <= first).then_some(NoFigure::ArmSatOut { first, second })
}

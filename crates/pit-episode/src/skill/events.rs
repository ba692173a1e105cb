//! What the stocks of picks did around their entries, however long the run held them.

use pit_stats::{Interval, jackknife};

use super::{NoFigure, Yardsticks};
use crate::scoring::Outcome;
use crate::scoring::prices::{Entry, HORIZONS};

#[derive(Debug, Clone, PartialEq)]
pub struct Events {
    /// From the open before the entry to the entry: the move that the pick came too late for.
    pub before_entry: EventReturn,
    pub after_entry: Vec<EventReturn>,
}

/// The mean return of picks for their side, over that of the benchmark or else of the universe.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EventReturn {
    pub sessions: usize,
    pub picks: u64,
    pub mean: Option<f64>,
    pub interval: Option<Interval>,
    pub no_interval: Option<NoFigure>,
}

/// A pick that had a price: its session's place, its side's sign, and its entry.
type Event = (usize, f64, Entry);

impl Events {
    /// `None` unless the run's decisions are picks.
    pub(super) fn of(picks: &[Outcome], yardsticks: &Yardsticks) -> Option<Self> {
        let (scorer, scope) = (yardsticks.study.scorer_of_picks()?, yardsticks.study.scope());
        let mut events: Vec<Event> = Vec::new();
        for picks in picks.chunk_by(|a, b| a.session == b.session) {
            let (date, choices) =
                (picks[0].session, Vec::from_iter(picks.iter().map(|it| it.choice)));
            let session = scope.sessions.partition_point(|day| *day < date);
            let planned = choices.iter().zip(scorer.plan(scope.rows, date, &choices));
            events.extend(
                planned.filter_map(|(it, plan)| Some((session, it.side.sign(), plan.ok()?.entry))),
            );
        }
        let (prices, sessions) = (yardsticks.prices, scope.sessions.len());
        let a_day_earlier =
            events.iter().filter_map(|&(session, sign, Entry { symbol, day, .. })| {
                Some((
                    session,
                    sign,
                    prices.entry(symbol, prices.market.dates()[day.checked_sub(1)?]).ok()?,
                ))
            });
        Some(Self {
            before_entry: EventReturn::of(a_day_earlier, 1, sessions, yardsticks),
            after_entry: HORIZONS
                .map(|it| EventReturn::of(events.iter().copied(), it, sessions, yardsticks))
                .into(),
        })
    }
}

impl EventReturn {
    fn of(
        events: impl Iterator<Item = Event>,
        horizon: usize,
        sessions: usize,
        yardsticks: &Yardsticks,
    ) -> Self {
        let (prices, mut totals, mut counts) =
            (yardsticks.prices, vec![0.0; sessions], vec![0; sessions]);
        for (session, sign, entry) in events {
            let expected = yardsticks.gain(prices.market.dates()[entry.day], horizon);
            if let Some((gain, expected)) = prices.gain_over(entry, horizon).zip(expected) {
                totals[session] += sign * (gain - expected);
                counts[session] += 1;
            }
        }
        let picks = counts.iter().sum();
        let estimate = match picks {
            0 => Err(NoFigure::NoEvents),
            _ => jackknife::ratio(&[&totals], &counts, horizon).map_err(NoFigure::from),
        };
        Self {
            sessions: horizon,
            picks,
            mean: (picks > 0).then(|| totals.iter().sum::<f64>() / picks as f64),
            interval: estimate.ok().map(|estimate| estimate.interval()),
            no_interval: estimate.err(),
        }
    }
}

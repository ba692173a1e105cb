//! How far apart the three clocks put the same rows. No agent has any part in it.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_world::{Clock, Leak, Timeline};

use crate::Study;

/// The rows in play that have an entry session under all three clocks.
#[derive(Debug, Clone)]
pub struct TimingDistribution {
    /// How many there are.
    pub events: u64,
    /// Those with a stamp of acceptance, or for a story of publication.
    pub acceptance_stamped: u64,
    /// Those that `leaky` enters at a bell before that stamp.
    pub leaky_entries_before_acceptance: u64,
    /// The mean time from such a bell to acceptance.
    pub mean_leaky_lookahead_hours: Option<f64>,
    pub max_leaky_lookahead_hours: Option<f64>,
    /// Each number of whole hours of look-ahead, with its count of early entries.
    pub leaky_lookahead_hours: Vec<(i64, u64)>,
    /// Each number of sessions by which `pit` enters sooner than `dump`, with its count of rows.
    pub sessions_pit_ahead_of_dump: Vec<(i64, u64)>,
}

/// Each row's first knowable session under each clock.
pub(super) struct Entries([Vec<Option<u32>>; 3]);

impl Entries {
    pub(super) fn new(study: &Study) -> Self {
        let timeline =
            |clock: Clock| Timeline::new(study.rows().clone(), clock.policy(Leak::Documents));
        let instants = study.spec.sessions.instants.iter();
        let cutoffs: Vec<_> = instants.map(|instant| *instant - study.spec.config.lag()).collect();
        Self(Clock::UNIFORM.map(|clock| timeline(clock).first_knowable(&cutoffs)))
    }

    pub(super) fn under(&self, clock: Clock) -> &[Option<u32>] {
        &self.0[clock.policy(Leak::Documents) as usize]
    }

    pub(super) fn knowable_rows(&self, study: &Study) -> Vec<(Date, [usize; 3])> {
        if !study.spec.kinds.has_documents() {
            return Vec::new();
        }
        let mut arrivals = vec![[0; 3]; study.spec.sessions.days.len()];
        for (clock, entries) in self.0.iter().enumerate() {
            entries.iter().flatten().for_each(|session| arrivals[*session as usize][clock] += 1);
        }
        let mut so_far = [0; 3];
        let count = |(&session_date, new): (_, [usize; 3])| {
            so_far = std::array::from_fn(|clock| so_far[clock] + new[clock]);
            (session_date, so_far)
        };
        study.spec.sessions.days.iter().zip(arrivals).map(count).collect()
    }

    pub(super) fn timing(&self, study: &Study) -> TimingDistribution {
        let (mut stamped, mut lookahead_seconds, mut sessions_gained) = (0, Vec::new(), Vec::new());
        for row in study.in_play() {
            let [Some(leaky), Some(dump), Some(pit)] =
                Clock::UNIFORM.map(|clock| self.under(clock)[row])
            else {
                continue;
            };
            sessions_gained.push(i64::from(dump) - i64::from(pit));
            if let Some(accepted) = study.rows().row(row).came_out_at() {
                stamped += 1;
                let lookahead =
                    accepted.as_second() - study.spec.sessions.instants[leaky as usize].as_second();
                lookahead_seconds.extend((lookahead > 0).then_some(lookahead));
            }
        }

        let hours = |seconds: f64| (seconds / 3600.0 * 1e4).round() / 1e4;
        let (early, total) = (lookahead_seconds.len(), lookahead_seconds.iter().sum::<i64>());
        TimingDistribution {
            events: sessions_gained.len() as u64,
            acceptance_stamped: stamped,
            leaky_entries_before_acceptance: early as u64,
            mean_leaky_lookahead_hours: (early > 0).then(|| hours(total as f64 / early as f64)),
            max_leaky_lookahead_hours: lookahead_seconds
                .iter()
                .max()
                .map(|most| hours(*most as f64)),
            leaky_lookahead_hours: frequencies(
                lookahead_seconds.iter().map(|seconds| seconds / 3600),
            ),
            sessions_pit_ahead_of_dump: frequencies(sessions_gained.into_iter()),
        }
    }
}

fn frequencies(values: impl Iterator<Item = i64>) -> Vec<(i64, u64)> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().collect()
}

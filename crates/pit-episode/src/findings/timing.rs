//! How far apart the three clocks put the same rows. No agent has any part in it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use pit_world::{Clock, Leak, Source};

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
pub(super) struct Entries<'a> {
    study: &'a Study,
    /// For each session, the instant before which a row must have come out.
    cutoffs: Vec<Timestamp>,
    /// By policy. Only gaps between picks need every row's at once.
    listed: [OnceCell<Vec<Option<u32>>>; 3],
}

impl<'a> Entries<'a> {
    pub(super) fn new(study: &'a Study) -> Self {
        let instants = study.spec.sessions.instants.iter();
        let cutoffs = instants.map(|instant| *instant - study.spec.config.lag()).collect();
        Self { study, cutoffs, listed: Default::default() }
    }

    pub(super) fn under(&self, clock: Clock) -> &[Option<u32>] {
        let list = || (0..self.study.rows().len()).map(|row| self.of(row, clock)).collect();
        self.listed[clock.policy(Leak::Documents) as usize].get_or_init(list)
    }

    fn of(&self, row: usize, clock: Clock) -> Option<u32> {
        self.study.rows().first_knowable(row, clock.policy(Leak::Documents), &self.cutoffs)
    }

    pub(super) fn knowable_rows(&self) -> Vec<(Date, [usize; 3])> {
        let spec = &self.study.spec;
        if !spec.kinds.has_documents() {
            return Vec::new();
        }
        let mut arrivals = vec![[0; 3]; spec.sessions.days.len()];
        for (place, clock) in Clock::UNIFORM.into_iter().enumerate() {
            let sessions = (0..self.study.rows().len()).filter_map(|row| self.of(row, clock));
            sessions.for_each(|session| arrivals[session as usize][place] += 1);
        }
        let mut so_far = [0; 3];
        let count = |(&session_date, new): (_, [usize; 3])| {
            so_far = std::array::from_fn(|clock| so_far[clock] + new[clock]);
            (session_date, so_far)
        };
        spec.sessions.days.iter().zip(arrivals).map(count).collect()
    }

    pub(super) fn timing(&self) -> TimingDistribution {
        let (rows, bells) = (self.study.rows(), &self.study.spec.sessions.instants);
        let (mut sessions_gained, mut whole_hours) = (BTreeMap::new(), BTreeMap::new());
        let (mut stamped, mut total_seconds, mut most_seconds) = (0, 0, 0);
        for row in self.study.in_play() {
            let [Some(leaky), Some(dump), Some(pit)] = Clock::UNIFORM.map(|it| self.of(row, it))
            else {
                continue;
            };
            *sessions_gained.entry(i64::from(dump) - i64::from(pit)).or_default() += 1;
            let Some(accepted) = rows.row(row).came_out_at() else { continue };
            stamped += 1;
            let lookahead = accepted.as_second() - bells[leaky as usize].as_second();
            if lookahead > 0 {
                *whole_hours.entry(lookahead / 3600).or_default() += 1;
                total_seconds += lookahead;
                most_seconds = lookahead.max(most_seconds);
            }
        }

        let hours = |seconds: f64| (seconds / 3600.0 * 1e4).round() / 1e4;
        let early: u64 = whole_hours.values().sum();
        TimingDistribution {
            events: sessions_gained.values().sum(),
            acceptance_stamped: stamped,
            leaky_entries_before_acceptance: early,
            mean_leaky_lookahead_hours: (early > 0)
                .then(|| hours(total_seconds as f64 / early as f64)),
            max_leaky_lookahead_hours: (early > 0).then(|| hours(most_seconds as f64)),
            leaky_lookahead_hours: whole_hours.into_iter().collect(),
            sessions_pit_ahead_of_dump: sessions_gained.into_iter().collect(),
        }
    }
}

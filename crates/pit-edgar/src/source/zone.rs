//! The zone of each stamp in submissions JSON, which prints UTC or New York time before its `Z`.
//!
//! One file may hold both. Reading New York time as UTC makes a filing knowable hours early, so a
//! stamp is read as UTC only where the stamps around it prove that zone.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time, time};
use jiff::tz::Offset;
use pit_calendar::{LAST_DAY, in_new_york};
use pit_release::Times;

use crate::claim::Acceptance;
use crate::fields;

/// EDGAR's hours, 06:00 to 22:00, and half an hour more: it finishes what was sent in time.
const OPEN: RangeInclusive<Time> = time(5, 30, 0, 0)..=time(22, 30, 0, 0);
/// Forms that bear the next day's date when sent after the cutoff. Some others have until 22:00.
const FORMS_WITH_CUTOFF: [&str; 14] = [
    "10-K", "10-Q", "11-K", "13F-HR", "20-F", "40-F", "424B2", "424B3", "424B5", "6-K", "8-K",
    "DEF 14A", "DEFA14A", "S-8",
];
/// A large filing that was begun before the cutoff can be accepted well after it.
const WELL_PAST_CUTOFF: Time = time(18, 30, 0, 0);
/// An outage, or a date that the staff adjusted, can make one or two days look like UTC.
const DAYS_THAT_PROVE_UTC: usize = 3;

/// A stamp as it is printed, and what its row shows of its zone.
#[derive(Clone, Copy)]
pub(super) struct Printed {
    at: DateTime,
    as_utc: Timestamp,
    evidence: Option<Evidence>,
}

/// What one stamp shows of its own zone.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Evidence {
    NewYork,
    /// In New York time, EDGAR would have been closed.
    UtcByHours,
    /// In New York time, the filing would bear the next day's date.
    UtcByDate,
}

/// Which of a company's filings a file lists. It is the newest that may differ in zone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Newest,
    Older,
}

/// Neighbouring stamps that all show one zone, the newest first.
type Run<'a> = &'a [(DateTime, Evidence)];

/// All that a file's stamps show of their zones.
pub(super) struct Zones {
    /// The newest first.
    evidence: Vec<(DateTime, Evidence)>,
    proven_utc: Vec<UtcSpan>,
}

struct UtcSpan {
    printed: RangeInclusive<DateTime>,
    /// A stamp printed after this, just before the span's end, may be a newer one in New York time.
    end_in_new_york: DateTime,
}

impl Zones {
    pub(super) fn judge(stamps: impl Iterator<Item = Printed>, part: Part) -> Self {
        let mut evidence: Vec<_> = stamps.filter_map(|it| Some((it.at, it.evidence?))).collect();
        evidence.sort_by_key(|(at, _)| Reverse(*at));
        let (newest, oldest) = (evidence.first(), evidence.last());
        let proven = |run: Run| {
            let (proof, last) = (newest_proof(run)?, run.last()?);
            let from = if Some(last) == oldest { DateTime::MIN } else { last.0 };
            let holds_to_end = part == Part::Older && run.first() == newest;
            let end = if holds_to_end { LAST_DAY.into() } else { proof };
            Some(UtcSpan { printed: from..=end, end_in_new_york: in_new_york(utc(end)?) })
        };
        let runs = evidence.split(|(_, shown)| *shown == Evidence::NewYork);
        let proven_utc = runs.filter_map(proven).collect();
        Self { evidence, proven_utc }
    }

    pub(super) fn read(&self, stamp: Printed) -> Option<Acceptance> {
        if self.is_utc(stamp) {
            return Some(Acceptance::settled(stamp.as_utc));
        }
        let if_utc = (!self.is_new_york(stamp.at)).then_some(stamp.as_utc);
        Some(Acceptance { at: fields::new_york_stamp(stamp.at)?, if_utc })
    }

    fn is_utc(&self, stamp: Printed) -> bool {
        self.proven_utc.iter().any(|span| {
            let shows_utc = |shown| shown != Evidence::NewYork;
            span.printed.contains(&stamp.at)
                && stamp.evidence.map_or(stamp.at <= span.end_in_new_york, shows_utc)
        })
    }

    /// Whether there is evidence, and the nearest on each side shows New York.
    fn is_new_york(&self, at: DateTime) -> bool {
        let (newer, rest) = self.evidence.split_at(self.evidence.partition_point(|it| it.0 > at));
        let own = rest.first().filter(|(printed, _)| *printed == at);
        let mut nearest = own.or(newer.last()).into_iter().chain(rest.first());
        !self.evidence.is_empty() && nearest.all(|(_, shown)| *shown == Evidence::NewYork)
    }
}

/// The newest stamp up to which a run proves UTC. Its newest day is not taken on dates alone, since
/// one adjusted date among newer rows in New York time would stretch the run over them.
fn newest_proof(run: Run) -> Option<DateTime> {
    let day = |at: DateTime| utc(at).map(|at| in_new_york(at).date());
    let days: Vec<Run> =
        run.chunk_by(|a, b| day(a.0) == day(b.0)).take(DAYS_THAT_PROVE_UTC).collect();
    if days.len() < DAYS_THAT_PROVE_UTC {
        return None;
    }
    let by_hours = days[0].iter().find(|(_, shown)| *shown == Evidence::UtcByHours);
    Some(by_hours.unwrap_or(&days[1][0]).0)
}

impl Printed {
    /// `None` for midnight in New York, in either zone, which stands for an unknown time.
    pub(super) fn new(at: DateTime, accession: &str, form: &str, filed_date: Date) -> Option<Self> {
        let as_utc = utc(at)?;
        let if_utc = in_new_york(as_utc).time();
        // In UTC, midnight is a real time on the evening before, and the filing may bear that date.
        if if_utc == Time::MIN || at == DateTime::from(filed_date) {
            return None;
        }
        // SEC's own notices keep no hours: `EFFECT` is stamped at 00:15.
        let is_from_sec = accession.starts_with("999999999") || accession.starts_with("0000000000");
        let counts = !is_from_sec && at.time() != Time::MIN;
        let evidence = counts.then(|| evidence(at, if_utc, form, filed_date)).flatten();
        Some(Self { at, as_utc, evidence })
    }
}

/// `if_utc` is the time in New York if the `printed` one is UTC.
fn evidence(printed: DateTime, if_utc: Time, form: &str, filed_date: Date) -> Option<Evidence> {
    let shown = match (OPEN.contains(&printed.time()), OPEN.contains(&if_utc)) {
        (true, false) => return Some(Evidence::NewYork),
        (false, true) => return Some(Evidence::UtcByHours),
        (false, false) => return None,
        _ if printed.date() < filed_date && (if_utc..=printed.time()).contains(&Times::CUTOFF) => {
            Evidence::NewYork
        }
        _ if printed.date() == filed_date && printed.time() > WELL_PAST_CUTOFF => {
            Evidence::UtcByDate
        }
        _ => return None,
    };
    FORMS_WITH_CUTOFF.contains(&form.trim_end_matches("/A")).then_some(shown)
}

fn utc(printed: DateTime) -> Option<Timestamp> {
    Offset::UTC.to_timestamp(printed).ok()
}

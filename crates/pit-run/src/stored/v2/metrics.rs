//! The receipt's `metrics`: what was measured across cells.

use jiff::civil::Date;
use pit_episode::findings::Between;
use pit_episode::probe::{self, Kind, NoVerdict, Verdict};
use pit_episode::scoring::{self, NoInterval};
use pit_episode::skill::NoFigure;
use pit_episode::{Findings, findings};

stored! {
    Metrics from |findings: Findings| {
        timing_distribution: Timing = (&findings.timing).into(),
        knowable_rows: Vec<KnowableRows> = each(&findings.knowable_rows),
        gaps: Vec<Gap> = each(&findings.gaps),
        probe: Option<Probe> = findings.probe.as_ref().map(Into::into),
    }

    Timing from |timing: findings::TimingDistribution| {
        events: u64,
        acceptance_stamped: u64,
        leaky_entries_before_acceptance: u64,
        mean_leaky_lookahead_hours: Option<f64>,
        max_leaky_lookahead_hours: Option<f64>,
        leaky_lookahead_hours: Vec<Frequency> = each(&timing.leaky_lookahead_hours),
        sessions_pit_ahead_of_dump: Vec<Frequency> = each(&timing.sessions_pit_ahead_of_dump),
    }

    Frequency from |frequency: (i64, u64)| {
        value: i64 = frequency.0,
        count: u64 = frequency.1,
    }

    KnowableRows from |rows: (Date, [usize; 3])| {
        session_date: Date = rows.0,
        leaky: usize = rows.1[0],
        dump: usize = rows.1[1],
        pit: usize = rows.1[2],
    }

    Gap from |gap: findings::Gap| {
        between: Between,
        within: String,
        first: String,
        second: String,
        /// Version 1 has none.
        daily: Option<DailyEstimate> = gap.daily.as_ref().map(|it| (&it.overall).into()),
        daily_cutoff: Option<DailySplit> = gap.daily.as_ref().and_then(|it| it.cutoff.as_ref()).map(Into::into),
        /// Per row, for picks.
        overall: Option<Estimate> = gap.per_row.as_ref().map(|it| (&it.overall).into()),
        cutoff: Option<CutoffSplit> = gap.per_row.as_ref().and_then(|it| it.cutoff.as_ref()).map(Into::into),
    }

    DailySplit from |split: [findings::DailyEstimate; 3]| {
        before: DailyEstimate = (&split[0]).into(),
        after: DailyEstimate = (&split[1]).into(),
        before_less_after: DailyEstimate = (&split[2]).into(),
    }

    DailyEstimate from |estimate: findings::DailyEstimate| {
        sessions: usize,
        mean: Option<f64>,
        interval: Option<Interval> = estimate.interval().as_ref().map(Into::into),
        note: Option<String> = None,
        note_code: Option<NoFigure> = estimate.margin.err(),
    }

    CutoffSplit from |split: scoring::CutoffSplit| {
        before: Estimate = (&split.before).into(),
        after: Estimate = (&split.after).into(),
        before_less_after: Estimate = (&split.before_less_after).into(),
    }

    Estimate from |estimate: scoring::Estimate| {
        rows: u64,
        sessions: u64,
        mean: Option<f64>,
        interval: Option<Interval> = estimate.interval.as_ref().map(Into::into),
        note: Option<String> = None,
        note_code: Option<NoInterval> = estimate.no_interval,
    }

    #[derive(Copy)]
    Interval from |interval: pit_stats::Interval| {
        low: f64,
        high: f64,
    }

    Probe from |report: probe::Report| {
        verdict: Verdict,
        findings: Vec<Finding> = each(&report.findings),
    }

    Finding from |finding: probe::Finding| {
        kind: Kind,
        verdict: Verdict,
        note: Option<String> = None,
        note_code: Option<NoVerdict> = finding.no_verdict,
        chance: Option<f64>,
        #[serde(flatten)]
        rate: HitRate = (&finding.rate).into(),
        control: Option<HitRate> = finding.control.as_ref().map(Into::into),
    }

    #[derive(Copy)]
    HitRate from |rate: probe::HitRate| {
        asked: u32,
        answered: u32,
        hits: u32,
        hit_rate: Option<f64>,
        interval: Option<Interval> = rate.interval.as_ref().map(Into::into),
    }
}

pub(super) fn each<'a, Live, Stored: From<&'a Live>>(items: &'a [Live]) -> Vec<Stored> {
    items.iter().map(Stored::from).collect()
}

//! The lines that `run` prints.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use pit_base::terminal::one_line;
use pit_episode::skill::Verdict;
use pit_input::table::quote;
use pit_world::OrderOutcome;

use crate::Receipt;
use crate::stored::v2::{
    Body, CellResult, DailyEstimate, Estimate, Finding, Gap, HitRate, Interval, RankIc,
};

/// `True` or `False`, as the summaries of `run` and `verify` spell them.
pub(crate) fn truth(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = &self.body;
        writeln!(
            f,
            "run {}  valid={}  receipt {}",
            body.run_id,
            truth(body.run_valid),
            self.body_sha256
        )?;
        write!(f, "trajectory {}  events {}", body.trajectory.sha256, body.trajectory.events)?;
        let has_repeats = body.cells.iter().any(|cell| cell.repeat > 1);
        let clock_width =
            body.config.clocks.iter().map(|clock| clock.name().len()).fold(6, usize::max);
        for cell in &body.cells {
            write_cell(f, cell, clock_width, has_repeats)?;
            if let (Some(reason), Some(_)) = (&cell.no_return_reason, body.bars_sha256) {
                write!(f, "  ({reason})")?;
            }
        }
        write_untraded(f, &body.cells)?;
        write_unfilled(f, &body.cells)?;
        for gap in body.metrics.gaps.iter().filter(|gap| body.leaks().all(|it| it.1 != *gap)) {
            write!(f, "{gap}")?;
        }
        write_leaks(f, body)?;
        if let Some(probe) = &body.metrics.probe {
            write!(f, "\n  probe {}", probe.verdict)?;
            probe.findings.iter().try_for_each(|finding| write!(f, "\n    {finding}"))?;
        }
        if body.run_valid {
            write_skill(f, body)?;
            write_decoy(f, body)?;
        }
        if !body.protocol_complete {
            write!(f, "\n  protocol gaps: {}", body.protocol_gaps.join(", "))?;
        }
        if !body.run_valid {
            // An agent chose some of these words, and must not steer the terminal with them.
            write!(f, "\n  INVALID: {}", one_line(&body.invalidated_by.join("; ")))?;
        }
        Ok(())
    }
}

fn write_cell(
    f: &mut fmt::Formatter<'_>,
    cell: &CellResult,
    clock_width: usize,
    has_repeats: bool,
) -> fmt::Result {
    let CellResult { arm, clock, trades, .. } = cell;
    let total_return = cell.total_return.map_or("n/a".to_owned(), |value| format!("{value:+.4}"));
    let reachable = truth(cell.reachable);
    write!(f, "\n  {arm:<9} {clock:<clock_width$} total_return {total_return:>8}")?;
    write!(f, "  trades {trades:>4}  reachable={reachable}")?;
    if has_repeats {
        write!(f, "  repeat {}", cell.repeat)?;
    }
    match cell.failed_decisions.values().sum::<u64>() {
        0 => Ok(()),
        failed => write!(f, "  failed {failed}/{}", cell.decisions),
    }
}

/// A return over few of an agent's picks looks like any other, so the rest are counted beside it.
fn write_untraded(f: &mut fmt::Formatter<'_>, cells: &[CellResult]) -> fmt::Result {
    let fates = cells.iter().flat_map(|cell| &cell.picks);
    let Some((picks, counts)) = misses(fates, |fate| fate.was_traded()) else { return Ok(()) };
    write!(f, "\n  not traded, of {picks} picks in all cells: {counts}")
}

fn write_unfilled(f: &mut fmt::Formatter<'_>, cells: &[CellResult]) -> fmt::Result {
    let portfolios = cells.iter().flat_map(|cell| &cell.portfolio);
    let outcomes = portfolios.clone().flat_map(|portfolio| &portfolio.orders);
    let Some((orders, counts)) = misses(outcomes, |it| *it == OrderOutcome::Filled) else {
        return Ok(());
    };
    write!(f, "\n  not filled whole, of {orders} orders in all cells: {counts}")?;
    let unknown: BTreeSet<_> =
        portfolios.flat_map(|portfolio| &portfolio.unknown_symbols).collect();
    let unknown: Vec<_> = unknown.into_iter().take(5).map(|symbol| quote(symbol)).collect();
    if unknown.is_empty() { Ok(()) } else { write!(f, " (such as {})", unknown.join(", ")) }
}

/// The sum of all counts, and those of the kinds that are no success, if there are any.
fn misses<'a, Kind: Ord + fmt::Display + 'a>(
    counts: impl Iterator<Item = (&'a Kind, &'a u64)>,
    is_success: impl Fn(&Kind) -> bool,
) -> Option<(u64, String)> {
    let mut sums = BTreeMap::<_, u64>::new();
    counts.for_each(|(kind, count)| *sums.entry(kind).or_default() += count);
    let misses = sums.iter().filter(|(kind, _)| !is_success(kind));
    let misses: Vec<_> = misses.map(|(kind, count)| format!("{kind} {count}")).collect();
    (!misses.is_empty()).then(|| (sums.values().sum(), misses.join(", ")))
}

fn write_leaks(f: &mut fmt::Formatter<'_>, body: &Body) -> fmt::Result {
    if let Some((_, gap)) = body.leaks().next() {
        write!(f, "\n  what each leak is worth in {}, over pit:", gap.within)?;
    }
    body.leaks().try_for_each(|(_, gap @ Gap { first, daily, .. })| {
        let gain = body.gain(gap).map_or("n/a".to_owned(), |gain| format!("{gain:+.4}"));
        write!(f, "\n    {first:<15} total_return {gain:>8}")?;
        daily.iter().try_for_each(|daily| write!(f, "  {daily}"))
    })
}

fn write_decoy(f: &mut fmt::Formatter<'_>, body: &Body) -> fmt::Result {
    let skill = body.decoy_cells().find_map(|cell| cell.skill.as_ref());
    skill.iter().try_for_each(|it| write!(f, "\n  decoy {}\n    {}", it.verdict, it.sentence))
}

/// The headline's first repeat, and how many of its repeats have evidence.
fn write_skill(f: &mut fmt::Formatter<'_>, body: &Body) -> fmt::Result {
    let skills = body.headline_cells().filter_map(|cell| cell.skill.as_ref());
    if let Some(skill) = skills.clone().next() {
        write!(f, "\n  skill {}", skill.verdict)?;
        skill.exposure.iter().try_for_each(|exposure| write!(f, "  exposure {exposure:.2}"))?;
        for RankIc { sessions, mean, .. } in skill.rank_ic.iter().flatten() {
            mean.iter().try_for_each(|mean| write!(f, "  rank_ic({sessions}) {mean:+.4}"))?;
        }
        if let repeats @ 2.. = body.headline_cells().count() {
            let with_evidence = skills.filter(|skill| skill.verdict == Verdict::Evidence).count();
            write!(
                f,
                "  (the first of {repeats} repeats, {with_evidence} of which have evidence)"
            )?;
        }
        write!(f, "\n    {}", skill.sentence)?;
    }
    let shown = body.headline_cells().next().or(body.cells.first());
    shown.iter().flat_map(|cell| &cell.artefacts).try_for_each(|it| write!(f, "\n  artefact: {it}"))
}

/// Each of its lines, after a line break.
impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SPLIT: &str = "; before less after the cutoff";
        let pair =
            format!("{:<9} {:<19}", self.within, format!("{} less {}", self.first, self.second));
        self.daily.iter().try_for_each(|daily| write!(f, "\n  daily gap {pair} {daily}"))?;
        self.daily_cutoff
            .iter()
            .try_for_each(|it| write!(f, "{SPLIT} {}", it.before_less_after))?;
        self.overall.iter().try_for_each(|per_row| write!(f, "\n  gap {pair} {per_row}"))?;
        self.cutoff.iter().try_for_each(|it| write!(f, "{SPLIT} {}", it.before_less_after))
    }
}

impl fmt::Display for DailyEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = format!("a day over {} sessions", self.sessions);
        write_estimate(f, self.mean, &unit, self.interval, &self.note)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_estimate(
            f,
            self.mean,
            &format!("a row over {} rows", self.rows),
            self.interval,
            &self.note,
        )
    }
}

fn write_estimate(
    f: &mut fmt::Formatter<'_>,
    mean: Option<f64>,
    unit: &str,
    interval: Option<Interval>,
    note: &Option<String>,
) -> fmt::Result {
    match mean {
        Some(mean) => write!(f, "{:+.3}% {unit}", 100.0 * mean)?,
        None => f.write_str("n/a")?,
    }
    if let Some(Interval { low, high }) = interval {
        write!(f, ", 95% interval {:+.3}% to {:+.3}%", 100.0 * low, 100.0 * high)?;
    }
    note.iter().try_for_each(|note| write!(f, " ({note})"))
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<9} {:<13}", self.kind, self.verdict)?;
        if let Some((Interval { low, high }, chance)) = self.rate.interval.zip(self.chance) {
            let HitRate { hits, answered, .. } = self.rate;
            let [low, high, chance] = [low, high, chance].map(|share| 100.0 * share);
            write!(
                f,
                " {hits} of {answered} right, 95% interval {low:.0}% to {high:.0}%, chance {chance:.0}%"
            )?;
        }
        self.note.iter().try_for_each(|note| write!(f, " ({note})"))
    }
}

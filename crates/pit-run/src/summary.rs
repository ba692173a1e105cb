//! The lines that `run` prints.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use pit_input::table::quote;
use pit_world::OrderOutcome;

use crate::Receipt;
use crate::stored::v2::{CellResult, Estimate, Finding, Gap, HitRate, Interval, RankIc};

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
        for cell in &body.cells {
            write_cell(f, cell, has_repeats)?;
            if let (Some(reason), Some(_)) = (&cell.no_return_reason, body.bars_sha256) {
                write!(f, "  ({reason})")?;
            }
        }
        write_untraded(f, &body.cells)?;
        write_unfilled(f, &body.cells)?;
        for gap in &body.metrics.gaps {
            write!(f, "\n  {gap}")?;
        }
        if let Some(probe) = &body.metrics.probe {
            write!(f, "\n  probe {}", probe.verdict)?;
            probe.findings.iter().try_for_each(|finding| write!(f, "\n    {finding}"))?;
        }
        if !body.protocol_complete {
            write!(f, "\n  protocol gaps: {}", body.protocol_gaps.join(", "))?;
        }
        if !body.run_valid {
            // An agent chose some of these words, and must not steer the terminal with them.
            write!(
                f,
                "\n  INVALID: {}",
                body.invalidated_by.join("; ").replace(char::is_control, " ")
            )?;
        }
        Ok(())
    }
}

fn write_cell(f: &mut fmt::Formatter<'_>, cell: &CellResult, has_repeats: bool) -> fmt::Result {
    let CellResult { arm, clock, trades, .. } = cell;
    let total_return = cell.total_return.map_or("n/a".to_owned(), |value| format!("{value:+.4}"));
    let reachable = truth(cell.reachable);
    write!(f, "\n  {arm:<9} {clock:<6} total_return {total_return:>8}")?;
    write!(f, "  trades {trades:>4}  reachable={reachable}")?;
    if has_repeats {
        write!(f, "  repeat {}", cell.repeat)?;
    }
    for RankIc { sessions, mean, .. } in cell.portfolio.iter().flat_map(|it| it.rank_ic.first()) {
        write!(
            f,
            "  rank_ic({sessions}) {}",
            mean.map_or("n/a".to_owned(), |it| format!("{it:+.4}"))
        )?;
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

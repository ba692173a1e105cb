//! The lines that `run` prints.

use std::collections::BTreeMap;
use std::fmt;

use crate::Receipt;
use crate::stored::v2::{CellResult, Estimate, Finding, Gap, HitRate, Interval};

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
    match cell.failed_decisions.values().sum::<u64>() {
        0 => Ok(()),
        failed => write!(f, "  failed {failed}/{}", cell.decisions),
    }
}

/// A return over few of an agent's picks looks like any other, so the rest are counted beside it.
fn write_untraded(f: &mut fmt::Formatter<'_>, cells: &[CellResult]) -> fmt::Result {
    let (mut picks, mut untraded) = (0, BTreeMap::<_, u64>::new());
    for (fate, count) in cells.iter().flat_map(|cell| &cell.picks) {
        picks += count;
        if !fate.was_traded() {
            *untraded.entry(fate).or_default() += count;
        }
    }
    if untraded.is_empty() {
        return Ok(());
    }
    let counts: Vec<_> = untraded.iter().map(|(fate, count)| format!("{fate} {count}")).collect();
    write!(f, "\n  not traded, of {picks} picks in all cells: {}", counts.join(", "))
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

//! What became of the agent's decisions, summed over all cells.

use std::collections::{BTreeMap, BTreeSet};

use pit_episode::scoring::Fate;
use pit_run::stored::v2::Body;
use pit_world::OrderOutcome;
use serde::Serialize;

use crate::notes::Note;
use crate::notes::Severity::Caution;
use crate::run::sources::document;
use crate::words::{count, counted, in_words, names, part_of};

pub(super) fn failed(body: &Body) -> Option<Note> {
    let (failed, causes) = sum_by_kind(body.cells.iter().flat_map(|cell| &cell.failed_decisions))?;
    let asked = total(body.cells.iter().map(|cell| cell.decisions as u64));
    let effect = if body.config.is_portfolio() { "keeps every position" } else { "trades nothing" };
    Some(Caution.note(
        format!("{} failed:", part_of(failed, asked, "decision")),
        format!("{causes}. A failed decision {effect}."),
    ))
}

pub(super) fn unfilled_orders(body: &Body) -> Option<Note> {
    let portfolios = || body.cells.iter().flat_map(|cell| &cell.portfolio);
    let outcomes = || portfolios().flat_map(|portfolio| &portfolio.orders);
    let (unfilled, reasons) = sum_by_kind(outcomes().filter(|it| *it.0 != OrderOutcome::Filled))?;
    let orders = total(outcomes().map(|(_, orders)| *orders));
    let mut detail = format!("{reasons}. The returns are those of what was filled.");
    let unknown: BTreeSet<_> = portfolios().flat_map(|it| &it.unknown_symbols).collect();
    if !unknown.is_empty() {
        // A receipt names only the first few of each cell.
        detail += &format!(" Among the unknown symbols: {}.", names(unknown));
    }
    let headline = format!("{} could not be filled whole:", part_of(unfilled, orders, "order"));
    Some(Caution.note(headline, detail))
}

fn fates(body: &Body) -> impl Iterator<Item = (&Fate, &u64)> {
    body.cells.iter().flat_map(|cell| &cell.picks)
}

pub(super) fn untraded_picks(body: &Body) -> Option<Note> {
    let picks = total(fates(body).map(|(_, picks)| *picks));
    if let Some((untraded, reasons)) =
        sum_by_kind(fates(body).filter(|(fate, _)| !fate.was_traded()))
    {
        let headline = format!("{} could not be traded:", part_of(untraded, picks, "pick"));
        return Some(Caution.note(headline, format!("{reasons}. The returns leave them out.")));
    }
    let rejected = total(body.cells.iter().map(|cell| cell.rejected_picks as u64));
    (rejected > 0).then(|| {
        let headline =
            format!("{} named no knowable {}.", counted(rejected, "pick"), document(body));
        Caution.note(headline, "Such picks are rejected.")
    })
}

pub(super) fn irregular_exits(body: &Body) -> Option<Note> {
    let irregular = fates(body).filter(|(fate, _)| fate.was_traded() && **fate != Fate::Traded);
    let (picks, how) = sum_by_kind(irregular)?;
    Some(Caution.note(format!("{} did not close on time:", counted(picks, "pick")), how + "."))
}

pub(super) fn future_reads(body: &Body) -> Option<Note> {
    let reads = total(body.cells.iter().map(|cell| cell.future_reads));
    (reads > 0).then(|| {
        Caution.note(
            format!(
                "{} asked for a {} that was not yet knowable.",
                counted(reads, "tool call"),
                document(body)
            ),
            "Each was refused, but the agent had the key from somewhere.",
        )
    })
}

fn total(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}

/// The sum over all cells, and its parts in words, unless it is zero.
fn sum_by_kind<'a, Kind: Ord + Serialize + 'a>(
    counts: impl Iterator<Item = (&'a Kind, &'a u64)>,
) -> Option<(u64, String)> {
    let mut sums = BTreeMap::<_, u64>::new();
    for (kind, number) in counts.filter(|(_, number)| **number > 0) {
        let sum = sums.entry(kind).or_default();
        *sum = sum.saturating_add(*number);
    }
    let parts: Vec<String> =
        sums.iter().map(|(kind, sum)| format!("{} {}", count(sum), in_words(kind))).collect();
    (!sums.is_empty()).then(|| (total(sums.into_values()), parts.join(", ")))
}

//! Every run of a sweep as a table, with a filter for each assumption.

use maud::{Markup, html};
use pit_ledger::{Assumptions, Sweep, SweepRun, is_negligible};

use super::figures::readings;
use crate::elements::table;
use crate::page::Section;
use crate::statistics::FIGURES;
use crate::words::{count, counted};

pub(super) fn section(sweep: &Sweep) -> Section {
    let keys = Assumptions::MENU.map(|(key, _)| key.replace('_', " "));
    let [final_equity, others @ ..] = FIGURES.map(|(name, _)| name);
    let columns =
        [&["Rank", final_equity][..], &keys.each_ref().map(String::as_str), &others].concat();
    let rows = html! {
        @for (rank, SweepRun { assumptions, stats, .. }) in ranked(&sweep.runs) {
            @let [final_equity, others @ ..] = readings(stats, *assumptions, &sweep.dividends);
            tr {
                th scope="row" { (rank) }
                td { (final_equity) }
                @for value in assumptions.values() { td.choice { (breakable(value)) } }
                @for figure in others { td { (figure) } }
            }
        }
    };
    let body = html! {
        p { "They are ranked by final equity. Those that tie share a rank, which is marked “=”." }
        .combinations {
            .filters hidden {
                @for (place, (key, values)) in Assumptions::MENU.into_iter().enumerate() {
                    @let was_run = |value: &&&str| sweep.runs.iter().any(|run| run.assumptions.values()[place] == **value);
                    label {
                        span { (key) }
                        select name=(key) {
                            option value="" { "any" }
                            @for value in values.iter().filter(was_run) { option { (value) } }
                        }
                    }
                }
            }
            p.remark role="status" { (counted(sweep.runs.len(), "combination")) }
            (table("Combinations", &columns, rows))
        }
    };
    Section { id: "combinations", short_title: "Combinations", title: "Every combination", body }
}

/// From the highest final equity down. Runs that tie stand in the order of the menu.
fn ranked(runs: &[SweepRun]) -> Vec<(String, &SweepRun)> {
    let end = |run: &SweepRun| run.stats.final_equity;
    let mut runs: Vec<&SweepRun> = runs.iter().collect();
    runs.sort_by(|a, b| end(b).total_cmp(&end(a)));
    let mut ranked = Vec::new();
    for tied in runs.chunk_by_mut(|a, b| is_negligible(end(a) - end(b), end(a))) {
        tied.sort_by_key(|run| run.assumptions);
        let rank = format!("{}{}", count(ranked.len() + 1), if tied.len() > 1 { "=" } else { "" });
        ranked.extend(tied.iter().map(|run| (rank.clone(), *run)));
    }
    ranked
}

/// A value that can wrap after each underscore, as it must to fit on paper.
fn breakable(value: &str) -> Markup {
    html! { @for part in value.split_inclusive('_') { (part) @if part.ends_with('_') { wbr; } } }
}

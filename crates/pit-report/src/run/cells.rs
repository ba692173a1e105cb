//! How every section names and draws a cell.

use maud::{Markup, html};
use pit_run::stored::v2::{CellResult, Skill};
use pit_world::Clock;

use crate::chart::Stroke;
use crate::page::label;
use crate::words::clip;

pub(super) const MOST_REPEATS_DRAWN: u32 = 10;
pub(super) const MOST_REPEATS_LISTED: u32 = 100;

/// A clock's line, in every chart.
pub(super) fn stroke(clock: Clock) -> Stroke {
    match clock {
        Clock::Leaky => Stroke::Dashed,
        Clock::Dump => Stroke::Dotted,
        Clock::Pit => Stroke::Solid,
        Clock::LeakyDocuments => Stroke::LongDashed,
        Clock::LeakyBars => Stroke::DashDotted,
        Clock::LeakyFacts => Stroke::ShortDashed,
        Clock::LeakyUniverse => Stroke::DashDotDotted,
    }
}

/// `main · pit`, with the repeat if the run has several.
pub(super) fn cell_name(cell: &CellResult, repeats: u32) -> String {
    let name = format!("{} · {}", clip(&cell.arm, 40), cell.clock);
    if repeats > 1 { format!("{name} · repeat {}", cell.repeat) } else { name }
}

/// The start of a cell's row in a table, with the reason for any figures that the row lacks.
pub(super) fn row_header(cell: &CellResult, repeats: u32, why_missing: Option<String>) -> Markup {
    html! {
        th scope="row" {
            (label(&cell_name(cell, repeats)))
            @if !cell.reachable { " " span.tag { "not reachable" } }
            @if let Some(reason) = why_missing { small { (reason) } }
        }
    }
}

/// The cells that a table has room for.
pub(super) fn listed(cells: &[CellResult]) -> impl Iterator<Item = &CellResult> {
    cells.iter().filter(|cell| cell.repeat <= MOST_REPEATS_LISTED)
}

pub(super) fn with_skill<'a>(
    cells: impl IntoIterator<Item = &'a CellResult>,
) -> impl Iterator<Item = (&'a CellResult, &'a Skill)> {
    cells.into_iter().filter_map(|cell| Some((cell, cell.skill.as_ref()?)))
}

pub(super) fn repeats(cells: &[CellResult]) -> u32 {
    cells.iter().map(|cell| cell.repeat).max().unwrap_or(1)
}

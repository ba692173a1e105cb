//! How every section names and draws a cell.

use jiff::civil::Date;
use maud::{Markup, html};
use pit_run::stored::v2::{Body, CellResult, Skill};
use pit_world::Clock;

use crate::chart::Stroke;
use crate::drawdown::{Drawdown, deepest_drawdown};
use crate::elements::label;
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
            @if !cell.reachable { " " span.tag { "look-ahead" } }
            @if let Some(reason) = why_missing { small { (reason) } }
        }
    }
}

/// The cell that a page opens with, and its place among the receipt's: `main` under `pit`, or else the
/// nearest thing to it.
pub(super) fn lead(body: &Body) -> Option<(usize, &CellResult)> {
    let cells = body.cells.iter().enumerate();
    cells.min_by_key(|(_, it)| (!it.is_headline(), it.clock != Clock::Pit, !it.reachable))
}

/// The dates of a cell's deepest drawdown.
pub(super) fn fall_of(body: &Body, curve: &[(Date, f64)]) -> Option<Drawdown> {
    let (dates, equity): (Vec<Date>, Vec<f64>) = curve.iter().copied().unzip();
    deepest_drawdown(body.config.initial_capital, &dates, &equity)
}

/// A date that leads to that day of the cell at `place`. `assets/days.js` reads the address.
pub(super) fn day_link(place: usize, date: Date) -> Markup {
    html! { a href={ "#day-" (place) "-" (date) } { time { (date) } } }
}

/// The cells that a table has room for.
pub(super) fn listed(cells: &[CellResult]) -> impl Iterator<Item = &CellResult> {
    cells.iter().filter(|cell| is_listed(cell))
}

pub(super) fn is_listed(cell: &CellResult) -> bool {
    cell.repeat <= MOST_REPEATS_LISTED
}

pub(super) fn with_skill<'a>(
    cells: impl IntoIterator<Item = &'a CellResult>,
) -> impl Iterator<Item = (&'a CellResult, &'a Skill)> {
    cells.into_iter().filter_map(|cell| Some((cell, cell.skill.as_ref()?)))
}

pub(super) fn repeats(cells: &[CellResult]) -> u32 {
    cells.iter().map(|cell| cell.repeat).max().unwrap_or(1)
}

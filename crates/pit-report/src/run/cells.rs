//! How every section names and draws a cell.

use pit_run::stored::v2::CellResult;
use pit_world::Clock;

use crate::chart::Stroke;
use crate::words::clip;

/// A clock's line, in every chart.
pub(super) fn stroke(clock: Clock) -> Stroke {
    match clock {
        Clock::Leaky => Stroke::Dashed,
        Clock::Dump => Stroke::Dotted,
        Clock::Pit => Stroke::Solid,
    }
}

/// `main · pit`, with the repeat if the run has several.
pub(super) fn cell_name(cell: &CellResult, repeats: u32) -> String {
    let name = format!("{} · {}", clip(&cell.arm, 40), cell.clock);
    if repeats > 1 { format!("{name} · repeat {}", cell.repeat) } else { name }
}

pub(super) fn repeats(cells: &[CellResult]) -> u32 {
    cells.iter().map(|cell| cell.repeat).max().unwrap_or(1)
}

//! Every cell's equity curve.

use std::io::Write;

use pit_base::Result;
use pit_episode::{Cell, CellResult};
use pit_input::table::{CsvWriter, Field};

pub(super) fn write(cells: &[CellResult], file: &mut impl Write) -> Result<()> {
    let mut table = CsvWriter::new(&["arm", "clock", "repeat", "date", "equity"]);
    for CellResult { cell, score, .. } in cells {
        for (date, value) in &score.equity {
            table.row(cell_fields(cell).into_iter().chain([(*date).into(), (*value).into()]));
        }
    }
    table.drain_into(file)
}

/// The first three columns of every table.
pub(super) fn cell_fields(cell: &Cell) -> [Field; 3] {
    [cell.arm.as_str().into(), cell.clock.name().into(), u64::from(cell.repeat).into()]
}

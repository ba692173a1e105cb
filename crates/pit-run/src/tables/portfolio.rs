//! A portfolio's trades and positions, under the ticker of each day.

use std::io::Write;

use pit_base::Result;
use pit_episode::CellResult;
use pit_episode::scoring::{JournalDay, Position};
use pit_input::table::{CsvWriter, Field};
use pit_world::Bars;

use super::equity::cell_fields;
use crate::Journals;

pub(super) fn write(
    bars: &Bars,
    cells: &[CellResult],
    mut journals: Journals,
    trades_file: &mut impl Write,
    positions_file: &mut impl Write,
) -> Result<()> {
    let table = |figures: &[&str]| {
        CsvWriter::new(&[&["arm", "clock", "repeat", "date", "symbol"], figures].concat())
    };
    let mut trades = table(&["shares", "price", "fee"]);
    let mut positions = table(&["shares", "price", "value", "weight"]);
    for (place, result) in cells.iter().enumerate() {
        for day in journals.of_cell(place, result)?.into_iter().flatten() {
            let day @ JournalDay { date, equity, .. } = &day?;
            let ([arm, clock, repeat], on) = (cell_fields(&result.cell), Field::from(*date));
            let add = |table: &mut CsvWriter, security, figures: &[f64]| {
                let symbol = bars.ticker(security, *date).into();
                table.row_of_numbers(&[&arm, &clock, &repeat, &on, &symbol], figures);
            };
            for &(security, fill) in &day.trades {
                add(&mut trades, security, &[fill.shares, fill.price, fill.fee]);
            }
            for &Position { security, shares, price } in &day.positions {
                let weight = if *equity > 0.0 { shares * price / equity } else { f64::NAN };
                add(&mut positions, security, &[shares, price, shares * price, weight]);
            }
            trades.drain_into(trades_file)?;
            positions.drain_into(positions_file)?;
        }
    }
    trades.drain_into(trades_file)?;
    positions.drain_into(positions_file)
}

//! A portfolio's trades and positions, under the ticker of each day.

use jiff::civil::Date;
use pit_episode::CellResult;
use pit_episode::portfolio::Journal;
use pit_input::table::CsvWriter;
use pit_world::Bars;

use super::equity::cell_fields;

pub(super) fn trades(bars: &Bars, cells: &[CellResult]) -> CsvWriter {
    table(bars, cells, &["shares", "price", "fee"], |journal| {
        journal
            .trades
            .iter()
            .map(|&(date, it, fill)| (date, it, [fill.shares, fill.price, fill.fee]))
    })
}

pub(super) fn positions(bars: &Bars, cells: &[CellResult]) -> CsvWriter {
    table(bars, cells, &["shares", "price", "value", "weight"], |journal| {
        journal.positions.iter().map(|&(date, it, [shares, price, equity])| {
            let weight = if equity > 0.0 { shares * price / equity } else { f64::NAN };
            (date, it, [shares, price, shares * price, weight])
        })
    })
}

fn table<'a, const N: usize, Rows: Iterator<Item = (Date, usize, [f64; N])>>(
    bars: &Bars,
    cells: &'a [CellResult],
    figures: &[&str; N],
    rows: impl Fn(&'a Journal) -> Rows,
) -> CsvWriter {
    let mut table =
        CsvWriter::new(&[&["arm", "clock", "repeat", "date", "symbol"], &figures[..]].concat());
    for CellResult { cell, score, .. } in cells {
        let journal = score.portfolio.iter().flat_map(|portfolio| &portfolio.journal);
        for (date, security, figures) in journal.flat_map(&rows) {
            let place = cell_fields(cell)
                .into_iter()
                .chain([date.into(), bars.ticker(security, date).into()]);
            table.row(place.chain(figures.map(Into::into)));
        }
    }
    table
}

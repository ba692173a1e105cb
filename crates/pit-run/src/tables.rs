//! The tables of `run --out`: every cell's equity curve, and every pick with what became of it.

use std::path::Path;

use pit_base::Result;
use pit_episode::{Cell, CellResult, Study};
use pit_input::table::{CsvWriter, Field};

use crate::TrajectoryReader;
use crate::stored::v2::{Decision, Event, Line, Pick};

const PICKS: &str = "picks.csv";
const EQUITY: &str = "equity.csv";
pub(crate) const TABLES: [&str; 2] = [EQUITY, PICKS];

#[rustfmt::skip]
const PICK_COLUMNS: [&str; 18] = [
    "arm", "clock", "repeat", "row_key", "accession", "company", "confidence", "note", "session_date",
    "symbol", "side", "weight", "fate", "shares", "entry_price", "exit_date", "exit_price", "return",
];

pub(crate) fn write(
    folder: &Path,
    study: &Study,
    cells: &[CellResult],
    trajectory: &Path,
) -> Result<()> {
    let mut equity = CsvWriter::new(&["arm", "clock", "repeat", "date", "equity"]);
    for CellResult { cell, score, .. } in cells {
        for (date, value) in &score.equity {
            equity.row(name(cell).into_iter().chain([(*date).into(), (*value).into()]));
        }
    }
    equity.save(&folder.join(EQUITY))?;

    // Keys and notes can be many and long, so they are read again and not held.
    let (mut table, (_, mut lines)) =
        (CsvWriter::new(&PICK_COLUMNS), TrajectoryReader::open(trajectory)?);
    for CellResult { cell, score, .. } in cells {
        let (arm, mut outcomes) = (study.loaded.arm(&cell.arm)?, score.picks.iter());
        while let Some(Line { place, event }) = lines.next().transpose()?
            && event != (Event::CellEnd {})
        {
            let Event::Decision(Decision { picks, rejected, .. }) = event else { continue };
            for Pick(pick) in picks.iter().chain(&rejected) {
                let position = pick.row_key.parse().ok().and_then(|key| arm.position(key));
                let (row, outcome) = (position.map(|it| arm.true_row(it)), outcomes.next());
                let fate = outcome.map_or("not_scored".to_owned(), |it| it.fate.to_string());
                let trade = outcome.and_then(|outcome| outcome.trade);
                table.row(name(cell).into_iter().chain([
                    pick.row_key.as_str().into(),
                    row.and_then(|row| row.accession.as_deref()).into(),
                    row.map(|row| row.company.as_str()).into(),
                    pick.confidence.into(),
                    pick.note.as_deref().into(),
                    place.as_ref().and_then(|place| place.session_date).into(),
                    outcome.and_then(|outcome| outcome.symbol.as_deref()).into(),
                    pick.side.to_string().as_str().into(),
                    pick.weight.into(),
                    fate.as_str().into(),
                    trade.map(|trade| trade.shares).into(),
                    trade.map(|trade| trade.entry_price).into(),
                    trade.map(|trade| trade.exit_date).into(),
                    trade.and_then(|trade| trade.exit_price).into(),
                    trade.and_then(|trade| trade.gain).into(),
                ]));
            }
        }
    }
    table.save(&folder.join(PICKS))
}

fn name(cell: &Cell) -> [Field; 3] {
    [cell.arm.as_str().into(), cell.clock.name().into(), u64::from(cell.repeat).into()]
}

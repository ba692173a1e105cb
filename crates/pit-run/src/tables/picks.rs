//! Every pick, with what became of it.

use std::io::Write;
use std::path::Path;

use pit_base::Result;
use pit_episode::CellResult;
use pit_input::table::CsvWriter;
use pit_release::LoadedRelease;

use super::equity::cell_fields;
use crate::TrajectoryReader;
use crate::stored::v2::{Decision, Event, Line, Pick};

#[rustfmt::skip]
const COLUMNS: [&str; 18] = [
    "arm", "clock", "repeat", "row_key", "accession", "company", "confidence", "note", "session_date",
    "symbol", "side", "weight", "fate", "shares", "entry_price", "exit_date", "exit_price", "return",
];

pub(super) fn write(
    loaded: &LoadedRelease,
    cells: &[CellResult],
    trajectory: &Path,
    file: &mut impl Write,
) -> Result<()> {
    // Keys and notes can be many and long, so they are read again and not held.
    let (mut table, (_, mut lines)) =
        (CsvWriter::new(&COLUMNS), TrajectoryReader::open(trajectory)?);
    for CellResult { cell, score, .. } in cells {
        let (arm, mut outcomes) =
            (loaded.arm(&cell.arm)?, score.picks.chunk_by(|_, next| next.choice.is_further));
        while let Some(Line { place, event }) = lines.next().transpose()?
            && event != (Event::CellEnd {})
        {
            let Event::Decision(Decision { picks, rejected, .. }) = event else { continue };
            for Pick(pick) in picks.iter().chain(&rejected) {
                let position = pick.row_key.parse().ok().and_then(|key| arm.position(key));
                let (row, own) =
                    (position.map(|it| arm.true_row(it)), outcomes.next().unwrap_or_default());
                // A pick has a line for each symbol that it trades, and one if it was not scored.
                for outcome in (0..own.len().max(1)).map(|place| own.get(place)) {
                    let fate = outcome.map_or("not_scored".to_owned(), |it| it.fate.to_string());
                    let trade = outcome.and_then(|outcome| outcome.trade);
                    table.row(cell_fields(cell).into_iter().chain([
                        pick.row_key.as_str().into(),
                        row.and_then(|row| row.accession()).as_deref().into(),
                        row.map(|row| row.company()).into(),
                        pick.confidence.into(),
                        pick.note.as_deref().into(),
                        place.as_ref().and_then(|place| place.session_date).into(),
                        outcome.and_then(|outcome| outcome.symbol.as_deref()).into(),
                        pick.side.to_string().as_str().into(),
                        outcome.map_or(pick.weight, |it| it.choice.weight).into(),
                        fate.as_str().into(),
                        trade.map(|trade| trade.shares).into(),
                        trade.map(|trade| trade.entry_price).into(),
                        trade.map(|trade| trade.exit_date).into(),
                        trade.and_then(|trade| trade.exit_price).into(),
                        trade.and_then(|trade| trade.gain).into(),
                    ]));
                }
            }
            table.drain_into(file)?;
        }
    }
    table.drain_into(file)
}

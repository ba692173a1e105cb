//! The tables of `run --out`: every cell's equity curve, and every pick with what became of it.

use std::path::Path;

use pit_base::Result;
use pit_episode::{Outcome, Score};
use pit_input::table::{Cell, CsvWriter};

use crate::receipt::CellResult;
use crate::study::Study;
use crate::trajectory::{Decision, Event, Line, Reader};

const PICKS: &str = "picks.csv";
const EQUITY: &str = "equity.csv";

pub(crate) const TABLES: [&str; 2] = [EQUITY, PICKS];
const CELL_COLUMNS: [&str; 3] = ["arm", "clock", "repeat"];

pub(crate) fn write(
    folder: &Path,
    study: &Study,
    cells: &[CellResult],
    scores: &[Option<Score>],
    trajectory: &Path,
) -> Result<()> {
    let mut equity = CsvWriter::new(&[&CELL_COLUMNS[..], &["date", "equity"]].concat());
    for (cell, score) in cells.iter().zip(scores) {
        for (date, value) in score.iter().flat_map(|score| &score.equity) {
            equity.row(name(cell).into_iter().chain([(*date).into(), (*value).into()]));
        }
    }
    equity.save(&folder.join(EQUITY))?;

    let about_pick = ["row_key", "accession", "company", "confidence", "note"];
    let mut picks = CsvWriter::new(&[&CELL_COLUMNS[..], &about_pick, &Outcome::COLUMNS].concat());
    let (_, mut lines) = Reader::open(trajectory)?;
    for (cell, score) in cells.iter().zip(scores) {
        let arm = study.bundle.arm(&cell.arm)?;
        let mut outcomes = score.iter().flat_map(|score| &score.picks);
        while let Some(Line { place, event }) = lines.next().transpose()?
            && event != (Event::CellEnd {})
        {
            let Event::Decision(Decision { picks: accepted, rejected, .. }) = event else {
                continue;
            };
            for pick in accepted.iter().chain(&rejected) {
                let position = pick.row_key.parse().ok().and_then(|key| arm.position(key));
                let row = position.map(|position| &study.rows()[position]);
                let about_pick = [
                    pick.row_key.as_str().into(),
                    row.and_then(|row| row.accession.as_deref()).into(),
                    row.map(|row| row.company.as_str()).into(),
                    pick.confidence.into(),
                    pick.note.as_deref().into(),
                ];
                let session = place.as_ref().and_then(|place| place.session_date);
                let outcome =
                    outcomes.next().map_or_else(|| unscored(session, pick), Outcome::cells);
                picks.row(name(cell).into_iter().chain(about_pick).chain(outcome));
            }
        }
    }
    picks.save(&folder.join(PICKS))
}

fn name(cell: &CellResult) -> [Cell; 3] {
    [cell.arm.as_str().into(), cell.clock.name().into(), u64::from(cell.repeat).into()]
}

fn unscored(
    session: Option<jiff::civil::Date>,
    pick: &pit_episode::Pick,
) -> [Cell; Outcome::COLUMNS.len()] {
    Outcome::COLUMNS.map(|column| match column {
        "session_date" => session.into(),
        "side" => pick.side.to_string().as_str().into(),
        "weight" => pick.weight.into(),
        "fate" => "not_scored".into(),
        _ => "".into(),
    })
}

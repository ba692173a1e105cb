//! The tables of `run --out`.

mod equity;
mod picks;
mod portfolio;

use std::io::Write;
use std::path::Path;

use pit_base::Result;
use pit_episode::{CellResult, Study};

use crate::Journals;
use crate::folder::names::{EQUITY, PICKS, POSITIONS, TRADES};

pub(crate) fn names(is_portfolio: bool) -> &'static [&'static str] {
    if is_portfolio { &[EQUITY, TRADES, POSITIONS] } else { &[EQUITY, PICKS] }
}

/// Writes the tables row by row, each to the one of `files` at its place among the [`names`].
pub(crate) fn write(
    study: &Study,
    cells: &[CellResult],
    trajectory: &Path,
    files: &mut [impl Write],
) -> Result<()> {
    equity::write(cells, &mut files[0])?;
    match (study.market_of_portfolio(), &study.corpus, &mut files[1..]) {
        (Some(market), _, [trades, positions]) => {
            let journals = Journals::open(study, trajectory)?;
            portfolio::write(&market.bars, cells, journals, trades, positions)
        }
        (_, Some(corpus), [picks]) => picks::write(&corpus.loaded, cells, trajectory, picks),
        _ => Ok(()),
    }
}

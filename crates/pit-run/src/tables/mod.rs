//! The tables of `run --out`.

mod equity;
mod picks;
mod portfolio;

use std::path::Path;

use pit_base::Result;
use pit_episode::{CellResult, Study};

use crate::folder::names::{EQUITY, PICKS, POSITIONS, TRADES};

pub(crate) fn names(is_portfolio: bool) -> &'static [&'static str] {
    if is_portfolio { &[EQUITY, TRADES, POSITIONS] } else { &[EQUITY, PICKS] }
}

/// Shows `take` each table's name and text. The cells must have kept their journals.
pub(crate) fn make(
    study: &Study,
    cells: &[CellResult],
    trajectory: &Path,
    mut take: impl FnMut(&'static str, String) -> Result<()>,
) -> Result<()> {
    take(EQUITY, equity::table(cells).into_string())?;
    if let Some(market) = study.market_of_portfolio() {
        take(TRADES, portfolio::trades(&market.bars, cells).into_string())?;
        take(POSITIONS, portfolio::positions(&market.bars, cells).into_string())?;
    } else if let Some(corpus) = &study.corpus {
        take(PICKS, picks::table(&corpus.loaded, cells, trajectory)?.into_string())?;
    }
    Ok(())
}

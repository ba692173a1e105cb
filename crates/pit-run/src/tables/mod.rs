//! The tables of `run --out`.

mod equity;
mod picks;
mod portfolio;

use std::path::Path;

use pit_base::Result;
use pit_episode::{CellResult, Config, Study};

const EQUITY: &str = "equity.csv";
const PICKS: &str = "picks.csv";
const TRADES: &str = "trades.csv";
const POSITIONS: &str = "positions.csv";

pub(crate) fn names(config: &Config) -> &'static [&'static str] {
    if config.decision.is_portfolio() { &[EQUITY, TRADES, POSITIONS] } else { &[EQUITY, PICKS] }
}

pub(crate) fn write(
    folder: &Path,
    study: &Study,
    cells: &[CellResult],
    trajectory: &Path,
) -> Result<()> {
    equity::table(cells).save(&folder.join(EQUITY))?;
    if let Some(market) = study.market_of_portfolio() {
        portfolio::trades(&market.bars, cells).save(&folder.join(TRADES))?;
        portfolio::positions(&market.bars, cells).save(&folder.join(POSITIONS))?;
    } else if let Some(corpus) = &study.corpus {
        picks::table(&corpus.loaded, cells, trajectory)?.save(&folder.join(PICKS))?;
    }
    Ok(())
}

//! Comparisons, backtests and sweeps as the commands and Python both make them: with a page, if
//! they have a folder.

use std::path::{Path, PathBuf};

use pit_base::atomic::resolved;
use pit_base::{Error, Result};
use pit_input::prices::PriceFiles;
use pit_ledger::{Assumptions, Backtest, Inputs, Sweep};
use pit_report::{Page, PageKind};
use pit_run::{Comparison, Evidence};

/// Compares the runs in some folders, and writes the result into `out` if it is given.
pub fn compare(
    runs: &[PathBuf],
    data: &Evidence,
    trials: Option<u64>,
    out: Option<&Path>,
) -> Result<Comparison> {
    let place = out.map(|folder| PageKind::Comparison.place_in(folder)).transpose()?;
    let comparison = pit_run::compare(runs, data, trials, out)?;
    if let Some((place, folder)) = place.zip(out) {
        place.save(&Page::of_comparison(&comparison, folder))?;
    }
    Ok(comparison)
}

/// Backtests under the assumptions in a file, and writes the result into `out` if it is given.
pub fn backtest(inputs: &Inputs, assumptions: &Path, out: Option<&Path>) -> Result<Backtest> {
    refuse_to_replace(inputs, out, &Backtest::TABLES)?;
    let assumptions = Assumptions::read(assumptions)?;
    let (policy, market) = inputs.load()?;
    let result = pit_ledger::backtest(&policy, &market, assumptions)
        .map_err(|error| error.in_file(&inputs.files.prices))?;
    if let Some(folder) = out {
        let place = PageKind::Backtest.place_in(folder)?;
        result.write(folder)?;
        place.save(&Page::of_backtest(&policy, &market, &result))?;
    }
    Ok(result)
}

/// Sweeps, and writes the result into `out` if it is given.
pub fn sweep(inputs: &Inputs, out: Option<&Path>) -> Result<Sweep> {
    refuse_to_replace(inputs, out, &[Sweep::TABLE])?;
    let (policy, market) = inputs.load()?;
    let result =
        pit_ledger::sweep(&policy, &market).map_err(|error| error.in_file(&inputs.files.prices))?;
    if let Some(folder) = out {
        let place = PageKind::Sweep.place_in(folder)?;
        result.write(folder)?;
        place.save(&Page::of_sweep(&policy, &result))?;
    }
    Ok(result)
}

/// Prices may well be called equity.csv, and a result must not take their place.
fn refuse_to_replace(inputs: &Inputs, out: Option<&Path>, tables: &[&str]) -> Result<()> {
    let Some(folder) = out else { return Ok(()) };
    let PriceFiles { prices, dividends, splits, .. } = &inputs.files;
    let is_replaced = |input: &&PathBuf| {
        tables.iter().any(|name| resolved(&folder.join(name)) == resolved(input))
    };
    match [prices].into_iter().chain(dividends).chain(splits).find(is_replaced) {
        Some(input) => Err(Error::new("the result would write over this input")
            .in_file(input)
            .hint("name another folder with --out")),
        None => Ok(()),
    }
}

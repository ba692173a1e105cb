//! The inputs of `backtest`, `sweep` and `diagnose`, and what all three say of them.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pit_base::terminal::tell;
use pit_base::{Error, Result};
use pit_input::prices::{PriceBasis, PriceFiles};
use pit_input::table::Roles;
use pit_ledger::{Inputs, LeftOut};

use super::words::role_and_name;

#[derive(clap::Args)]
pub(crate) struct InputArgs {
    /// Read the capital, dates, rebalancing and target weights from this JSON or YAML file.
    #[arg(long, value_name = "FILE")]
    policy: PathBuf,
    /// Read daily prices from this file or folder.
    ///
    /// It may be a folder of `SYMBOL.csv` files, one such file, or a long or wide table of many
    /// symbols.
    #[arg(long, value_name = "PATH")]
    prices: PathBuf,
    /// Read dividends from this table of `symbol,ex_date,pay_date,amount`.
    #[arg(long, value_name = "FILE")]
    dividends: Option<PathBuf>,
    /// Read splits from this table of `symbol,date,ratio`.
    #[arg(long, value_name = "FILE")]
    splits: Option<PathBuf>,
    /// Give this symbol to a single price file in which nothing names it.
    #[arg(long)]
    symbol: Option<String>,
    /// Say what the prices are already adjusted for.
    ///
    /// `raw` prices are as they traded, `split_adjusted` ones include splits, and `adjusted` ones
    /// include dividends too. By default the command judges from the files.
    #[arg(long, value_name = "BASIS", value_parser = price_basis())]
    price_basis: Option<PriceBasis>,
    /// Name the column of the prices that plays a role, as in `close=Schluss`.
    ///
    /// You may repeat this flag.
    #[arg(long, value_name = "ROLE=NAME", value_parser = role_and_name)]
    column: Vec<(String, String)>,
}

fn price_basis() -> impl TypedValueParser<Value = PriceBasis> {
    PossibleValuesParser::new(PriceBasis::NAMES).try_map(|name| name.parse::<PriceBasis>())
}

impl TryFrom<InputArgs> for Inputs {
    type Error = Error;

    fn try_from(args: InputArgs) -> Result<Self> {
        let InputArgs { policy, prices, dividends, splits, symbol, price_basis: basis, column } =
            args;
        let columns = Roles::new(column)?;
        Ok(Self { policy, files: PriceFiles { prices, dividends, splits, symbol, basis, columns } })
    }
}

pub(crate) fn warn(warnings: &[String], left_out: &[LeftOut]) {
    warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    left_out.iter().for_each(|value| tell(format_args!("left out: {}", value.reason)));
}

pub(crate) fn span(dates: &[impl std::fmt::Display]) -> String {
    match dates {
        [first, .., last] => format!("{} sessions from {first} to {last}", dates.len()),
        _ => "1 session".to_owned(),
    }
}

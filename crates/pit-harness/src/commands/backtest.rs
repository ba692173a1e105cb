//! `pit-harness backtest`, and the flags that `sweep` and `diagnose` share with it.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pit_base::terminal::{say, tell};
use pit_base::{Error, Result};
use pit_input::prices::{PriceBasis, PriceFiles};
use pit_input::table::Roles;
use pit_ledger::{Inputs, LeftOut, Statistics};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: InputArgs,
    /// Read a choice for each of the five assumptions from this JSON or YAML file.
    #[arg(long, value_name = "FILE")]
    assumptions: PathBuf,
    /// Write the results into this folder.
    ///
    /// It gets `equity.csv`, `trades.csv`, `stats.json` and `assumptions.json`, and the page as
    /// both `backtest.html` and `report.html`.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct InputArgs {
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

pub(super) fn role_and_name(value: &str) -> Result<(String, String), &'static str> {
    let (role, name) = value.split_once('=').ok_or("write it as ROLE=NAME")?;
    Ok((role.trim().to_owned(), name.trim().to_owned()))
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

pub(crate) fn run(args: Args) -> Result<u8> {
    let result =
        crate::backtest(&Inputs::try_from(args.inputs)?, &args.assumptions, Some(&args.out))?;
    warn(&result.warnings, &[]);
    say(format_args!("{}  {}", span(&result.dates), result.assumptions));
    for (key, figure) in Statistics::KEYS.into_iter().zip(result.stats.figures()) {
        let decimals = match key {
            "trades" => 0,
            "final_equity" | "total_costs" | "total_dividends" => 2,
            _ => 6,
        };
        let figure = figure.map_or("n/a".to_owned(), |figure| format!("{figure:.decimals$}"));
        say(format_args!("  {key:<16}{figure:>14}"));
    }
    Ok(0)
}

pub(super) fn warn(warnings: &[String], left_out: &[LeftOut]) {
    warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    left_out.iter().for_each(|value| tell(format_args!("left out: {}", value.reason)));
}

pub(super) fn span(dates: &[impl std::fmt::Display]) -> String {
    match dates {
        [first, .., last] => format!("{} sessions from {first} to {last}", dates.len()),
        _ => "1 session".to_owned(),
    }
}

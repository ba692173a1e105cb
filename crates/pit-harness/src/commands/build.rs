//! `pit-harness build`.

use std::path::PathBuf;

use jiff::civil::Date;
use pit_base::Result;
use pit_base::terminal::say;
use pit_build::Build;
use pit_input::table::{Roles, parse_date};
use pit_release::Kind;

use super::backtest::role_and_name;
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// EDGAR's files, SEC's facts, and your tables of filings, news or facts, or folders of them
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The release's folder; an earlier release there is replaced
    #[arg(long, value_name = "RELEASE")]
    out: PathBuf,
    /// The first day to keep [default: the first that the inputs cover]
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    start: Option<Date>,
    /// The last day to keep [default: the last that the inputs cover]
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    end: Option<Date>,
    /// The forms to keep, such as 8-K,8-K/A [default: all]
    #[arg(long, value_name = "FORM,...", value_delimiter = ',')]
    forms: Vec<String>,
    /// Any of main, redacted, shifted and blind; main is always built [default: main,redacted,shifted]
    #[arg(long, value_name = "ARM,...", value_delimiter = ',')]
    arms: Option<Vec<String>>,
    /// The files that hold the rows: jsonl, parquet or both; parquet alone takes about a quarter of the room [default: jsonl,parquet]
    #[arg(long, value_name = "FORMAT,...", value_delimiter = ',')]
    formats: Option<Vec<String>>,
    /// A further arm, from your table of `accession` and `text`; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = name_and_file)]
    rewritten: Vec<(String, PathBuf)>,
    /// The secret from which keys, pseudonyms and the date shift derive [default: a fixed one]
    #[arg(long)]
    salt: Option<String>,
    /// The zone of instants in your tables that name none, such as America/New_York
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
    /// What the tables hold whose columns do not say: news, transcripts, posts or facts
    #[arg(long, value_parser = kind)]
    kind: Option<Kind>,
    /// The column that plays a role, such as time=datetime; may be repeated
    #[arg(long, value_name = "ROLE=NAME", value_parser = role_and_name)]
    column: Vec<(String, String)>,
    /// The symbol of news or facts whose file names none
    #[arg(long)]
    symbol: Option<String>,
    /// A ticker map with the companies' names, to mask them in news and to find their facts
    #[arg(long, value_name = "FILE")]
    tickers: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let build = Build {
        inputs: args.inputs,
        out: args.out,
        start: args.start,
        end: args.end,
        forms: args.forms,
        arms: args.arms,
        formats: args.formats,
        rewritten: args.rewritten,
        salt: args.salt,
        timezone: args.timezone,
        kind: args.kind,
        column: Roles::new(args.column)?,
        symbol: args.symbol,
        tickers: args.tickers,
    };
    let account = build.run(&Console::new())?;
    say(account);
    Ok(0)
}

fn name_and_file(value: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, file) = value.split_once('=').ok_or("write it as NAME=FILE")?;
    Ok((name.to_owned(), file.into()))
}

fn kind(value: &str) -> Result<Kind, &'static str> {
    value.trim().parse().map_err(|_| "use one of: news, transcripts, posts, facts, filings")
}

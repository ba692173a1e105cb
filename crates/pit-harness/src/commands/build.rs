//! `pit-harness build`.

use std::path::PathBuf;

use jiff::civil::Date;
use pit_base::Result;
use pit_base::terminal::say;
use pit_build::Build;
use pit_input::table::{Roles, parse_date};
use pit_release::Kind;

use super::shared::words::role_and_name;
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Read these files and folders.
    ///
    /// They may be EDGAR's files, SEC's facts, or your own tables of filings, news or facts. A
    /// folder is read to any depth, apart from its hidden files.
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Write the release into this folder.
    ///
    /// An earlier release there is replaced once the new one is whole.
    #[arg(long, value_name = "RELEASE")]
    out: PathBuf,
    /// Keep the documents whose `index_date` is this day or later.
    ///
    /// By default the release starts on the first day that the inputs cover. Earlier facts are
    /// always kept.
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    start: Option<Date>,
    /// Keep the documents whose `index_date` is this day or earlier.
    ///
    /// By default the release ends on the last day that the inputs cover.
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    end: Option<Date>,
    /// Keep only the filings of these forms, such as `8-K,8-K/A`. [default: all]
    ///
    /// A form must match exactly, so `8-K` does not include `8-K/A`. A form that no input has is an
    /// error.
    #[arg(long, value_name = "FORM,...", value_delimiter = ',')]
    forms: Vec<String>,
    /// Build these versions of the data. [default: main,redacted,shifted]
    ///
    /// The arm `main` is the data as it is, and is always built. `redacted` hides names, `shifted`
    /// moves dates, and `blind` does both.
    #[arg(long, value_name = "ARM,...", value_delimiter = ',')]
    arms: Option<Vec<String>>,
    /// Store the documents as `jsonl`, as `parquet` or as both. [default: jsonl,parquet]
    ///
    /// Parquet alone takes about a quarter of the room on disk.
    #[arg(long, value_name = "FORMAT,...", value_delimiter = ',')]
    formats: Option<Vec<String>>,
    /// Add an arm whose text comes from your own table of `accession` and `text`.
    ///
    /// You may repeat this flag.
    #[arg(long, value_name = "NAME=FILE", value_parser = name_and_file)]
    rewritten: Vec<(String, PathBuf)>,
    /// Derive the rows' keys, the pseudonyms and the date shift from this secret.
    ///
    /// The default is public, so give your own if the agent's author should not be able to work
    /// them out.
    #[arg(long)]
    salt: Option<String>,
    /// Read the times that name no zone as being in this one.
    ///
    /// Give an IANA name, such as `UTC` or `America/New_York`.
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
    /// Say that your tables hold `news`, `transcripts`, `posts` or `facts`.
    ///
    /// It applies to each table whose columns do not show that it holds filings or facts. Its rows
    /// then have the form `NEWS`, `TRANSCRIPT` or `POST`. Facts are known by their columns, so give
    /// `facts` only to hear why a table was not taken for them.
    #[arg(long, value_parser = kind)]
    kind: Option<Kind>,
    /// Name the column that plays a role, as in `time=datetime`.
    ///
    /// You may repeat this flag. It is an error if no table has that column.
    #[arg(long, value_name = "ROLE=NAME", value_parser = role_and_name)]
    column: Vec<(String, String)>,
    /// Give this symbol to the stories and facts that name none.
    #[arg(long)]
    symbol: Option<String>,
    /// Read the companies' names and symbols from this ticker map.
    ///
    /// Its `company` column says which names to mask in news, so without it news has no masked arm.
    /// It also ties symbols to their facts.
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

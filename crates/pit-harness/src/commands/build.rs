//! `pit-harness build`.

use std::path::PathBuf;

use jiff::civil::Date;
use pit_arms::{Arms, RewrittenArm};
use pit_base::Result;
use pit_edgar::Build;
use pit_input::table::parse_date;
use pit_release::Salt;

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Indexes, submissions JSON, filings, maps of tickers and your own tables, or folders of them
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
    /// Any of main, redacted, shifted and blind; main is always built
    #[arg(long, value_name = "ARM,...", value_delimiter = ',')]
    #[arg(default_value = "main,redacted,shifted")]
    arms: Vec<String>,
    /// A further arm, from your table of `accession` and `text`; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = name_and_file)]
    rewritten: Vec<(String, PathBuf)>,
    /// The secret from which keys, pseudonyms and the date shift derive [default: a fixed one]
    #[arg(long)]
    salt: Option<String>,
    /// The zone of instants in your tables that name none, such as America/New_York
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let Args { inputs, out, start, end, forms, arms, rewritten, salt, timezone } = args;
    let mut arms = Arms::named(&arms.iter().map(|name| name.trim()).collect::<Vec<_>>())?;
    for (name, table) in rewritten {
        arms = arms.with(RewrittenArm::read(&name, &table, &out)?);
    }
    let salt = salt.map(Salt).unwrap_or_default();
    let build = Build { inputs, out, start, end, forms, arms, salt, timezone };
    let account = build.run(&Console::new())?;
    crate::console::say(account)?;
    Ok(0)
}

fn name_and_file(value: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, file) = value.split_once('=').ok_or("write it as NAME=FILE")?;
    Ok((name.to_owned(), file.into()))
}

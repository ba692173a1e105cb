//! `pit-harness mcp`.

use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_calendar::{in_new_york, nyse};
use pit_input::table::parse_date;
use pit_release::{Arm, Release, Selection};
use pit_world::{Clock, World};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The release
    #[arg(long, value_name = "RELEASE")]
    bundle: PathBuf,
    /// An instant with its zone, such as 2023-03-10T14:30:00Z, or a day, for its opening bell
    #[arg(long, value_name = "WHEN", value_parser = parse_instant)]
    at: Timestamp,
    /// The arm
    #[arg(long, default_value = Arm::MAIN)]
    arm: String,
    /// The clock: leaky, dump or pit
    #[arg(long, default_value = "pit")]
    clock: Clock,
    /// Only these forms
    #[arg(long, value_name = "F,F", value_delimiter = ',')]
    forms: Vec<String>,
    /// The first index day to load [default: the release's]
    #[arg(long, value_name = "DAY", value_parser = parse_date)]
    start: Option<Date>,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let Args { bundle, at, arm, clock, forms, start } = args;
    let forms = forms.iter().map(|form| form.trim().to_uppercase()).collect();
    let selection = Selection { arms: vec![arm.clone()], forms, start, ..Selection::default() };
    let bundle = Release::open(&bundle)?.load(&selection)?;
    let tools = World::new(bundle.arm(&arm)?.clone(), clock).toolbox(at);

    let day = in_new_york(at).date();
    if !bundle.window().contains(day) {
        eprintln!("warning: {day} is outside the days loaded, {}", bundle.window());
    }
    if clock == Clock::Dump && at != nyse::bell(day) {
        eprintln!("warning: the `dump` clock is safe at opening bells only");
    }
    eprintln!("note: an MCP client is outside the guard, and gets no receipt");
    crate::mcp_server::serve(tools)?;
    Ok(0)
}

fn parse_instant(text: &str) -> Result<Timestamp> {
    if text.contains(':') {
        return text.parse().map_err(|_| {
            Error::new("an instant needs its zone").hint("write it as 2023-03-10T09:30:00-05:00")
        });
    }
    parse_date(text).map(nyse::bell)
}

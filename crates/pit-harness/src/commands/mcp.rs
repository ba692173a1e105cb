//! `pit-harness mcp`.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::terminal::tell;
use pit_base::{Error, Result};
use pit_calendar::{in_new_york, nyse};
use pit_episode::Config;
use pit_input::table::parse_date;
use pit_release::{Arm, Release, Selection};
use pit_run::Session;
use pit_world::{Clock, FactIndex, Setting, World};

use crate::console::Console;
use crate::mcp::{self, SteppedSession};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Serve one cell of the run that this config describes.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["bundle", "at", "forms", "start"])]
    config: Option<PathBuf>,
    /// Write that run's trajectory, receipt, tables and page into this folder.
    #[arg(long, value_name = "DIR", requires = "config", conflicts_with = "bundle")]
    out: Option<PathBuf>,
    /// Serve the tools of this release, as it stood at one instant.
    #[arg(long, value_name = "RELEASE", required_unless_present = "config")]
    bundle: Option<PathBuf>,
    /// Serve the release as it stood at this time.
    ///
    /// Give a day, for its opening bell, or an instant with its zone, such as
    /// `2023-03-10T14:30:00Z`. It is the true time even in an arm that shifts dates.
    #[arg(long, value_name = "WHEN", value_parser = parse_instant, required_unless_present = "config")]
    at: Option<Timestamp>,
    /// Serve this version of the data.
    #[arg(long, default_value = Arm::MAIN)]
    arm: String,
    /// Serve the data under this clock.
    ///
    /// It is `pit`, `dump`, `leaky`, or the leak of one source, such as `leaky:facts`.
    #[arg(long, default_value = "pit")]
    clock: Clock,
    /// Load only the documents of these forms.
    #[arg(long, value_name = "FORM,...", value_delimiter = ',')]
    forms: Vec<String>,
    /// Load only the documents from this day on, and not the whole release.
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    start: Option<Date>,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    match (&args.config, args.bundle.as_ref().zip(args.at)) {
        (Some(config), _) => serve_session(config, &args)?,
        (None, Some((bundle, at))) => serve_instant(bundle, at, &args)?,
        (None, None) => unreachable!("the parser requires one or the other"),
    }
    Ok(0)
}

fn serve_session(config: &Path, Args { arm, clock, out, .. }: &Args) -> Result<()> {
    let console = Console::new();
    let session =
        Session::open(Config::read(config)?, arm, *clock, out.as_deref(), &|it| console.show(it))?;
    let receipt =
        if out.is_some() { "its receipt says so" } else { "gets a receipt only with --out" };
    tell(format_args!("note: an MCP client is outside the guard, and {receipt}"));
    mcp::serve(SteppedSession { session, console })
}

fn serve_instant(bundle: &Path, at: Timestamp, args: &Args) -> Result<()> {
    let &Args { ref arm, clock, ref forms, start, .. } = args;
    let forms = forms.iter().map(|form| form.trim().to_uppercase()).collect();
    let selection = Selection { arms: vec![arm.clone()], forms, start, ..Selection::default() };
    let release = Release::open(bundle)?;
    let bundle = release.load(&selection)?;
    let rows = bundle.arm(arm)?.clone();
    let setting = Setting::of_release(&release, FactIndex::load(&release)?, rows.arm());
    let tools = World::with(rows, clock, setting).toolbox(at);

    let day = in_new_york(at).date();
    if release.kinds().has_documents() && !bundle.window().contains(day) {
        tell(format_args!("warning: {day} is outside the days loaded, {}", bundle.window()));
    }
    if clock == Clock::Dump && at != nyse::opening_bell(day) {
        tell("warning: the `dump` clock is safe at opening bells only");
    }
    tell("note: an MCP client is outside the guard, and gets no receipt");
    mcp::serve(tools)
}

fn parse_instant(text: &str) -> Result<Timestamp> {
    if text.contains(':') {
        return text.parse().map_err(|_| {
            Error::new("an instant needs its zone").hint("write it as 2023-03-10T09:30:00-05:00")
        });
    }
    parse_date(text).map(nyse::opening_bell)
}

//! `pit-harness fetch`.

use std::path::PathBuf;
use std::time::Duration;

use jiff::civil::Date;
use pit_base::Result;
use pit_base::terminal::{say, tell};
use pit_edgar::{Fetch, FetchFacts, Server};
use pit_input::table::parse_date;

use super::shared::words::for_shell;
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Fetch the filings of the daily indexes from this day on.
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    #[arg(required_unless_present = "facts", requires = "end")]
    start: Option<Date>,
    /// Fetch them up to this day, which is included.
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    #[arg(required_unless_present = "facts", requires = "start")]
    end: Option<Date>,
    /// Fetch all the figures that these companies have reported.
    ///
    /// Name each company by its CIK, the number that SEC gave it. The figures come as companyfacts
    /// JSON. With this flag you may leave out `--start` and `--end`.
    #[arg(long, value_name = "CIK,...", value_delimiter = ',')]
    facts: Vec<String>,
    /// Send this name and e-mail address with each request.
    ///
    /// SEC refuses programs that give none.
    #[arg(long, value_name = "NAME EMAIL")]
    user_agent: String,
    /// Save the files in this folder. What it already holds is not fetched again.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Fetch only the filings of these forms, such as `8-K,8-K/A`. [default: all]
    ///
    /// The indexes always list every form, so give `build` the same flag.
    #[arg(long, value_name = "FORM,...", value_delimiter = ',', requires = "start")]
    forms: Vec<String>,
    /// Fetch each filing's full text and SEC's map of tickers, and not just the headers.
    #[arg(long, requires = "start")]
    text: bool,
    /// Fetch from a mirror that has SEC's paths.
    ///
    /// SEC itself serves facts from data.sec.gov, and a mirror must have those paths too.
    #[arg(long, value_name = "URL", default_value = Server::SEC)]
    base_url: String,
    /// Wait this long when SEC throttles the download.
    ///
    /// SEC's blocks last ten minutes. The pauses after other faults scale with this one.
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    throttle_wait: u64,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let Args { start, end, facts, user_agent, out, forms, text, base_url, throttle_wait } = args;
    let server = Server { user_agent, base_url, throttle_wait: Duration::from_secs(throttle_wait) };
    if !facts.is_empty() {
        let fetch = FetchFacts { ciks: facts, out: out.clone(), server: server.clone() };
        say(fetch.run(&Console::new())?);
    }
    if let Some((start, end)) = start.zip(end) {
        let fetch = Fetch { start, end, out: out.clone(), forms: forms.clone(), text, server };
        say(fetch.run(&Console::new())?);
    }

    let mut next = format!("pit-harness build {} --out RELEASE", for_shell(&out.to_string_lossy()));
    if !forms.is_empty() {
        next += &format!(" --forms {}", for_shell(&forms.join(",")));
    }
    tell(format_args!("next: {next}"));
    Ok(0)
}

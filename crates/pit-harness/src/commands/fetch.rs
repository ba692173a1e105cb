//! `pit-harness fetch`.

use std::path::PathBuf;
use std::time::Duration;

use jiff::civil::Date;
use pit_base::Result;
use pit_base::terminal::{say, tell};
use pit_edgar::{Fetch, FetchFacts, Server};
use pit_input::table::parse_date;

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The first day
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    #[arg(required_unless_present = "facts", requires = "end")]
    start: Option<Date>,
    /// The last day
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    #[arg(required_unless_present = "facts", requires = "start")]
    end: Option<Date>,
    /// Fetch all that these companies have reported, as companyfacts JSON
    #[arg(long, value_name = "CIK,...", value_delimiter = ',')]
    facts: Vec<String>,
    /// Your name and e-mail address, which SEC demands with every request
    #[arg(long, value_name = "NAME EMAIL")]
    user_agent: String,
    /// The folder to fill; what it holds already is not fetched again
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The forms to fetch, such as 8-K,8-K/A [default: all]
    #[arg(long, value_name = "FORM,...", value_delimiter = ',', requires = "start")]
    forms: Vec<String>,
    /// Fetch full submissions, for their text, in place of headers alone
    #[arg(long, requires = "start")]
    text: bool,
    /// A mirror with SEC's paths; SEC itself serves facts from data.sec.gov
    #[arg(long, value_name = "URL", default_value = Server::SEC)]
    base_url: String,
    /// How long to stay away when throttled; SEC's blocks last ten minutes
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

    let word = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    let mut next = format!("pit-harness build {} --out RELEASE", word(&out.to_string_lossy()));
    if !forms.is_empty() {
        next += &format!(" --forms {}", word(&forms.join(",")));
    }
    tell(format_args!("next: {next}"));
    Ok(0)
}

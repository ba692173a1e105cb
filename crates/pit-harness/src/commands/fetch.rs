//! `pit-harness fetch`.

use std::path::PathBuf;
use std::time::Duration;

use jiff::civil::Date;
use pit_base::Result;
use pit_edgar::Fetch;
use pit_input::table::parse_date;

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The first day
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    start: Date,
    /// The last day
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    end: Date,
    /// Your name and e-mail address, which SEC demands with every request
    #[arg(long, value_name = "NAME EMAIL")]
    user_agent: String,
    /// The folder to fill; what it holds already is not fetched again
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The forms to fetch, such as 8-K,8-K/A [default: all]
    #[arg(long, value_name = "FORM,...", value_delimiter = ',')]
    forms: Vec<String>,
    /// Fetch full submissions, for their text, in place of headers alone
    #[arg(long)]
    text: bool,
    /// The server, or a mirror with the same paths
    #[arg(long, value_name = "URL", default_value = "https://www.sec.gov")]
    base_url: String,
    /// How long to stay away when throttled; SEC's blocks last ten minutes
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    throttle_wait: u64,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let Args { start, end, user_agent, out, forms, text, base_url, throttle_wait } = args;
    let throttle_wait = Duration::from_secs(throttle_wait);
    let fetch = Fetch { start, end, user_agent, out, forms, text, base_url, throttle_wait };
    let fetched = fetch.run(&Console::new())?;
    crate::console::say(fetched)?;

    let word = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    let mut next =
        format!("pit-harness build {} --out RELEASE", word(&fetch.out.to_string_lossy()));
    if !fetch.forms.is_empty() {
        next += &format!(" --forms {}", word(&fetch.forms.join(",")));
    }
    eprintln!("next: {next}");
    Ok(0)
}

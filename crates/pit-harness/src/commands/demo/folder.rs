//! What the demo writes into its folder.

use std::path::Path;

use jiff::ToSpan;
use pit_base::terminal::say;
use pit_base::{Result, atomic};
use pit_report::Page;
use pit_run::names::{CONFIG as KEPT_CONFIG, DIGESTS, EQUITY, PICKS, RECEIPT, TRAJECTORY};
use pit_synth::filings::{BENCHMARK, Recipe};

use crate::commands::shared::words::for_shell;

pub(super) const PICKS_AGENT: &str = "reader_agent";
pub(super) const PORTFOLIO_AGENT: &str = "momentum";
pub(super) const CONFIG: &str = "run.json";
pub(super) const PORTFOLIO_CONFIG: &str = "portfolio.json";
pub(super) const PORTFOLIO_RUN: &str = "portfolio";
pub(super) const RELEASE: &str = "release";
/// All that the demo writes, as its last lines list it.
pub(super) const FILES: [(&[&str], &str); 7] = [
    (&[Page::FILE_NAME], "the run as one page; open it in a browser"),
    (&[CONFIG], "the config; copy it to start your own"),
    (&[RELEASE, "bars.csv", "tickers.csv"], "the synthetic data"),
    (&[RECEIPT, TRAJECTORY], "what a second reader verifies"),
    (&[KEPT_CONFIG, DIGESTS], "where the run's data is, and each file's digest"),
    (&[EQUITY, PICKS], "each cell's curve, and each pick's fate"),
    (&[PORTFOLIO_CONFIG, PORTFOLIO_RUN], "the portfolio's config, and its run with its own page"),
];

pub(super) fn config_text(Recipe { start, end, .. }: &Recipe) -> String {
    format!(
        r#"{{
  "bundle_path": "{RELEASE}",
  "arms": ["main", "redacted", "shifted"],
  "clocks": ["leaky", "dump", "pit"],
  "start": "{start}",
  "end": "{end}",
  "bars_path": "bars.csv",
  "tickers_path": "tickers.csv",
  "benchmark_symbol": "{BENCHMARK}",
  "hold_sessions": 1,
  "probe": false
}}
"#
    )
}

/// It starts a month in, so that there are prices to look back on. A portfolio needs no release, but
/// with this one its receipt and its page say that the data is synthetic.
pub(super) fn portfolio_config_text(Recipe { start, end, .. }: &Recipe) -> String {
    let start = start.last_of_month() + 1.day();
    format!(
        r#"{{
  "decision": "weights",
  "bars_path": "bars.csv",
  "clocks": ["leaky", "pit"],
  "start": "{start}",
  "end": "{end}",
  "benchmark_symbol": "{BENCHMARK}",
  "bundle_path": "{RELEASE}",
  "tickers_path": "tickers.csv"
}}
"#
    )
}

pub(super) fn write_configs(out: &Path, recipe: &Recipe) -> Result<()> {
    atomic::write(&out.join(CONFIG), config_text(recipe))?;
    atomic::write(&out.join(PORTFOLIO_CONFIG), portfolio_config_text(recipe))
}

pub(super) fn show_files(out: &Path) {
    say(format_args!("\nIn {}:\n", out.display()));
    for (names, what) in FILES {
        say(format_args!("   {:<34} {what}", names.join(", ")));
    }
    let command = |config: &str, run: &str| {
        let config = for_shell(&out.join(config).to_string_lossy());
        format!("pit-harness run --config {config} --agent MODULE:NAME --out {run}")
    };
    say(format_args!(
        "\nNext, run your own Python agent on the same data:\n\n   {}\n\n\
         Or one that holds a portfolio:\n\n   {}",
        command(CONFIG, "my-run"),
        command(PORTFOLIO_CONFIG, "my-portfolio")
    ));
}

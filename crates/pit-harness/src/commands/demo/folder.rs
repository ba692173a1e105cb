//! What the demo writes, and what it may replace.

use std::path::Path;

use jiff::ToSpan;
use pit_base::terminal::say;
use pit_base::{Error, Result, atomic};
use pit_episode::Config;
use pit_input::settings;
use pit_release::Release;
use pit_report::Page;
use pit_run::Receipt;
use pit_run::names::{CONFIG as KEPT_CONFIG, DIGESTS, EQUITY, PICKS, RECEIPT, TRAJECTORY};
use pit_run::stored::v2;
use pit_synth::filings::{BENCHMARK, Recipe};

pub(super) const CONFIG: &str = "run.json";
pub(super) const PORTFOLIO_CONFIG: &str = "portfolio.json";
pub(super) const PORTFOLIO_RUN: &str = "portfolio";
const RELEASE: &str = "release";
/// All that the demo writes, as its last lines list it.
const FILES: [(&[&str], &str); 7] = [
    (&[Page::FILE_NAME], "the run as one page; open it in a browser"),
    (&[CONFIG], "the config; copy it to start your own"),
    (&[RELEASE, "bars.csv", "tickers.csv"], "the synthetic data"),
    (&[RECEIPT, TRAJECTORY], "what a second reader verifies"),
    (&[KEPT_CONFIG, DIGESTS], "where the run's data is, and each file's digest"),
    (&[EQUITY, PICKS], "each cell's curve, and each pick's fate"),
    (&[PORTFOLIO_CONFIG, PORTFOLIO_RUN], "the portfolio's config, and its run with its own page"),
];

fn config_text(Recipe { start, end, .. }: &Recipe) -> String {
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
fn portfolio_config_text(Recipe { start, end, .. }: &Recipe) -> String {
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

/// The demo replaces an earlier demo, but no file of the user's, edited config or agent's run.
pub(super) fn refuse_to_replace_users_work(out: &Path, recipe: &Recipe) -> Result<()> {
    let is_demos_folder = Release::open(&out.join(RELEASE)).is_ok_and(|it| it.is_synthetic());
    let is_demos = |name: &str| {
        let text = || fs_err::read_to_string(out.join(name)).unwrap_or_default();
        is_demos_folder
            && match name {
                CONFIG => text() == config_text(recipe),
                PORTFOLIO_CONFIG => text() == portfolio_config_text(recipe),
                RECEIPT => run_in(out).is_some_and(|run| run.agent.name == "reader_agent"),
                KEPT_CONFIG => keeps_no_other_config(out, &config_text(recipe)),
                PORTFOLIO_RUN => {
                    is_demos_portfolio_run(out)
                        && keeps_no_other_config(&out.join(name), &portfolio_config_text(recipe))
                }
                _ => true,
            }
    };
    let mut names = FILES.iter().flat_map(|(names, _)| *names);
    match names.find(|name| out.join(name).exists() && !is_demos(name)) {
        Some(name) => {
            Err(Error::new("the demo would replace this, which is not as a demo left it")
                .in_file(out.join(name))
                .hint("name another folder with --out"))
        }
        None => Ok(()),
    }
}

/// The configs are held together as a receipt records them, since the demo's folder may have moved.
fn keeps_no_other_config(folder: &Path, text: &str) -> bool {
    let recorded = |config: Result<Config>| config.ok().map(|it| v2::Config::from(&it));
    let (kept, own) = (folder.join(KEPT_CONFIG), settings::parse(text));
    !kept.exists()
        || recorded(Config::read(&kept)) == recorded(own.and_then(|keys| Config::from_value(&keys)))
}

fn run_in(folder: &Path) -> Option<v2::Body> {
    let text = fs_err::read_to_string(folder.join(RECEIPT)).ok()?;
    Some(serde_json::from_str::<Receipt>(&text).ok()?.body)
}

fn is_demos_portfolio_run(out: &Path) -> bool {
    let folder = out.join(PORTFOLIO_RUN);
    let Some(run) = run_in(&folder) else {
        return fs_err::read_dir(folder).is_ok_and(|mut files| files.next().is_none());
    };
    // A user may well have run `momentum` too, under a config of their own.
    let recorded = v2::Config { bundle_format: None, ..run.config };
    run.agent.name == "momentum"
        && Config::read(&out.join(PORTFOLIO_CONFIG)).is_ok_and(|it| recorded == (&it).into())
}

pub(super) fn show_files(out: &Path) {
    say(format_args!("\nIn {}:\n", out.display()));
    for (names, what) in FILES {
        say(format_args!("   {:<34} {what}", names.join(", ")));
    }
    let command = |config: &str, run: &str| {
        let config = out.join(config).display().to_string();
        let config = shlex::try_quote(&config).unwrap_or_default();
        format!("pit-harness run --config {config} --agent MODULE:NAME --out {run}")
    };
    say(format_args!(
        "\nNext, run your own Python agent on the same data:\n\n   {}\n\n\
         Or one that holds a portfolio:\n\n   {}",
        command(CONFIG, "my-run"),
        command(PORTFOLIO_CONFIG, "my-portfolio")
    ));
}

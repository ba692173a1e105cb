//! `pit-harness demo`: a tour that needs no download, key or Python.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use pit_base::{Error, Result, atomic};
use pit_calendar::{from_new_york, in_new_york, nyse};
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_episode::scoring::Between;
use pit_release::{Arm, Release, Selection};
use pit_report::Page;
use pit_run::{Evidence, Outputs, Progress, Receipt, RunOptions};
use pit_synth::filings::{self, BAD_NEWS, BENCHMARK, GOOD_NEWS, Generated, Planted, Recipe};
use pit_world::{Clock, World};
use serde_json::json;

use crate::console::Console;
use crate::console::say;

const CONFIG: &str = "run.json";
const RECEIPT: &str = "receipt.json";
const RELEASE: &str = "release";
/// All that the demo writes, as its last lines list it.
const FILES: [(&[&str], &str); 5] = [
    (&[Page::FILE_NAME], "the run as one page; open it in a browser"),
    (&[CONFIG], "the config; copy it to start your own"),
    (&[RELEASE, "bars.csv", "tickers.csv"], "the synthetic data"),
    (&[RECEIPT, "trajectory.jsonl"], "what a second reader verifies"),
    (&["equity.csv", "picks.csv"], "each cell's curve, and each pick's fate"),
];
const SESSIONS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder for the release, the config and the run's files
    #[arg(long, value_name = "DIR", default_value = "pit-demo")]
    out: PathBuf,
    /// Decides the invented companies, filings and prices
    #[arg(long, value_name = "N", default_value_t = Recipe::default().seed)]
    seed: u64,
}

pub(crate) fn run(Args { out, seed }: Args) -> Result<u8> {
    let spec = Recipe { seed, ..Recipe::default() };
    let config_text = config_text(&spec);
    refuse_to_replace_users_work(&out, &config_text)?;
    let generated = filings::generate(&spec, &out)?;
    atomic::write(&out.join(CONFIG), config_text)?;
    say(format_args!(
        "A synthetic release: {} filings by {} invented companies, {} to {}.\n\
         Each piece of news moves its stock at the second that EDGAR accepts it.",
        generated.filings.len(),
        spec.companies,
        spec.start,
        spec.end
    ))?;
    show_three_answers(&generated)?;

    let config = Config::read(&out.join(CONFIG))?;
    let outputs = Outputs::new(None, None, Some(out.clone()));
    let evidence = Evidence::of_run(&config, &outputs);
    let receipt = run_reader(config, &outputs)?;
    show_knowable_rows(&receipt)?;
    show_returns(&receipt)?;

    let verification = pit_run::verify(&outputs.receipt, &evidence)?;
    say("\n4. The receipt, checked and recomputed from the recorded decisions\n")?;
    say(indented(&verification.to_string()))?;
    Page::of_verified(&verification, &evidence)?.save(&out.join(Page::FILE_NAME))?;
    show_files(&out)?;
    Ok(u8::from(!(receipt.body.run_valid && verification.is_ok())))
}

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

/// The demo replaces an earlier demo, but no file of the user's, edited config or agent's run.
fn refuse_to_replace_users_work(out: &Path, config_text: &str) -> Result<()> {
    let is_demos_folder = Release::open(&out.join(RELEASE)).is_ok_and(|it| it.is_synthetic());
    let is_demos = |name: &str| {
        let text = || fs_err::read_to_string(out.join(name)).unwrap_or_default();
        is_demos_folder
            && match name {
                CONFIG => text() == config_text,
                RECEIPT => serde_json::from_str::<Receipt>(&text())
                    .is_ok_and(|receipt| receipt.body.agent.name == "reader_agent"),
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

fn run_reader(config: Config, outputs: &Outputs) -> Result<Receipt> {
    let console = Console::new();
    let options = RunOptions { agent: AgentChoice::Reader, ..RunOptions::default() };
    // The notes say what the tour already has.
    pit_run::run(config, &options, outputs, &|progress| {
        if !matches!(progress, Progress::Note(_)) {
            console.show(progress);
        }
    })
}

/// Asks each clock, at the bell of its filed date, for the best news that came after a close.
fn show_three_answers(generated: &Generated) -> Result<()> {
    let accepted_after_close = |Planted { row, .. }: &Planted| {
        let close = from_new_york(row.times.filed_date.at(16, 0, 0, 0));
        row.times.acceptance_at.filter(|&at| at > close && nyse::is_session(row.times.filed_date))
    };
    let (accepted, Planted { row, jump, .. }) = (generated.filings.iter())
        .filter_map(|filing| Some((accepted_after_close(filing)?, filing)))
        .max_by(|(_, a), (_, b)| a.jump.total_cmp(&b.jump))
        .filter(|(_, filing)| filing.jump > 0.0)
        .ok_or_else(|| Error::new("no good news came after a close").hint("try another --seed"))?;
    let bell = nyse::bell(row.times.filed_date);
    say(format_args!(
        "\n1. One filing, one bell, three answers\n\n   \
         {} (synthetic) {GOOD_NEWS}, and its stock jumped {:.1}%.\n   \
         EDGAR accepted the {} at {}.\n   \
         An agent asks to read it that morning, at {}:\n",
        row.company,
        100.0 * jump,
        row.form,
        wall_time(accepted),
        wall_time(bell),
    ))?;

    let day = Some(row.times.index_date);
    let selection = Selection { start: day, end: day, ..Selection::default() };
    let bundle = Release::open(&generated.release)?.load(&selection)?;
    for clock in Clock::ALL {
        let tools = World::new(Arc::clone(bundle.main()), clock).toolbox(bell);
        let refusal = tools.call("pit_read", &json!({"row_key": row.row_key}))?.refusal;
        let answer = refusal.map_or(json!("the full text"), |refusal| json!(refusal));
        let rule = match clock {
            Clock::Leaky => "known from 00:00 UTC on its date, as in a join on dates",
            Clock::Dump => "known once its day has ended",
            Clock::Pit => "known from its acceptance",
        };
        say(format_args!("   {clock:<6} {:<17} {rule}", answer.as_str().unwrap_or_default()))?;
    }
    Ok(())
}

fn show_knowable_rows(receipt: &Receipt) -> Result<()> {
    let metrics = &receipt.body.metrics;
    say("\n2. Rows knowable at each opening bell\n\n   session      leaky   dump    pit")?;
    let last = metrics.knowable_rows.len() - 1;
    for (index, at) in metrics.knowable_rows.iter().enumerate() {
        if index < SESSIONS_SHOWN || index == last {
            say(format_args!(
                "   {}  {:>6} {:>6} {:>6}",
                at.session_date, at.leaky, at.dump, at.pit
            ))?;
        } else if index == SESSIONS_SHOWN {
            say("   ...")?;
        }
    }
    let timing = &metrics.timing_distribution;
    say(format_args!(
        "\n   Under leaky, {} of {} filings can be traded before they exist.",
        timing.leaky_entries_before_acceptance, timing.events
    ))
}

fn show_returns(receipt: &Receipt) -> Result<()> {
    say(format_args!("\n3. An agent that buys \"{GOOD_NEWS}\" and shorts \"{BAD_NEWS}\"\n"))?;
    let mut abridged = receipt.clone();
    abridged.body.metrics.gaps.retain(|gap| gap.within == Arm::MAIN);
    say(indented(&abridged.to_string()))?;

    let [leaky, pit] = [Clock::Leaky, Clock::Pit].map(|clock| {
        let cell = receipt.body.cells.iter().find(|cell| cell.clock == clock);
        let total_return = cell.and_then(|cell| cell.total_return);
        total_return.map_or("n/a".to_owned(), |value| format!("{:+.1}%", 100.0 * value))
    });
    let between_arms = receipt.body.metrics.gaps.iter().filter(|gap| gap.between == Between::Arms);
    let widest = between_arms.filter_map(|gap| gap.overall.mean).map(f64::abs).fold(0.0, f64::max);
    say(format_args!(
        "\n   It returns {leaky} under leaky and {pit} under pit, where the news is already in the\n   \
         price and only noise and costs are left. Hiding names (redacted) or dates (shifted) costs\n   \
         it {:.3}% a row, since it only reads. A model that remembered would earn more in main.",
        100.0 * widest
    ))
}

fn show_files(out: &Path) -> Result<()> {
    say(format_args!("\nIn {}:\n", out.display()))?;
    for (names, what) in FILES {
        say(format_args!("   {:<32} {what}", names.join(", ")))?;
    }
    let config = out.join(CONFIG).display().to_string();
    say(format_args!(
        "\nNext, run your own Python agent on the same data:\n\n   \
         pit-harness run --config {} --agent MODULE:NAME --out my-run",
        shlex::try_quote(&config).unwrap_or_default()
    ))
}

fn wall_time(instant: Timestamp) -> String {
    in_new_york(instant).strftime("%H:%M New York time on %Y-%m-%d").to_string()
}

fn indented(text: &str) -> String {
    format!("   {}", text.replace('\n', "\n   "))
}

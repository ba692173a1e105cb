//! `pit-harness demo`: a tour that needs no download, key or Python.

mod clocks;
mod folder;
mod results;

use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_report::Page;
use pit_run::{Evidence, Outputs, Progress, Receipt, RunOptions, Verification};
use pit_synth::filings::{self, Recipe};

use self::folder::{CONFIG, PORTFOLIO_CONFIG, PORTFOLIO_RUN};
use crate::console::{Console, say};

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
    folder::refuse_to_replace_users_work(&out, &spec)?;
    let generated = filings::generate(&spec, &out)?;
    folder::write_configs(&out, &spec)?;
    say(format_args!(
        "A synthetic release: {} filings by {} invented companies, {} to {}.\n\
         Each piece of news moves its stock at the second that EDGAR accepts it.",
        generated.filings.len(),
        spec.companies,
        spec.start,
        spec.end
    ))?;
    clocks::show_three_answers(&generated)?;

    let picks = Run::new(&out.join(CONFIG), AgentChoice::Reader, &out)?;
    clocks::show_knowable_rows(&picks.receipt)?;
    results::show_returns(&picks.receipt)?;
    results::show_verification(&picks.verification)?;
    picks.save_page()?;

    let portfolio =
        Run::new(&out.join(PORTFOLIO_CONFIG), AgentChoice::Momentum, &out.join(PORTFOLIO_RUN))?;
    results::show_portfolio(&portfolio.receipt)?;
    portfolio.save_page()?;

    folder::show_files(&out)?;
    Ok(u8::from(!(picks.receipt.body.run_valid && portfolio.receipt.body.run_valid)))
}

/// A finished run, and its check as a second reader would make it.
struct Run {
    receipt: Receipt,
    verification: Verification,
    evidence: Evidence,
    page: PathBuf,
}

impl Run {
    fn new(config: &Path, agent: AgentChoice, out: &Path) -> Result<Self> {
        let (config, console) = (Config::read(config)?, Console::new());
        let outputs = Outputs::new(None, None, Some(out.to_owned()));
        let evidence = Evidence { keeps_journals: true, ..Evidence::of_run(&config, &outputs) };
        let options = RunOptions { agent, ..RunOptions::default() };
        // The notes say what the tour already has.
        let receipt = pit_run::run(config, &options, &outputs, &|progress| {
            if !matches!(progress, Progress::Note(_)) {
                console.show(progress);
            }
        })?;
        let verification = pit_run::verify(&outputs.receipt, &evidence)?;
        Ok(Self { receipt, verification, evidence, page: out.join(Page::FILE_NAME) })
    }

    /// It fails if the check did.
    fn save_page(&self) -> Result<()> {
        Page::of_verified(&self.verification, &self.evidence)?.save(&self.page)
    }
}

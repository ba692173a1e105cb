//! `pit-harness demo`: a tour that needs no download, key or Python.

mod clocks;
mod folder;
mod replace;
mod results;

use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_base::terminal::say;
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_run::{Evidence, Outputs, Progress, Receipt, RunOptions};
use pit_synth::filings::{self, Recipe};

use self::folder::{CONFIG, PICKS_AGENT, PORTFOLIO_AGENT, PORTFOLIO_CONFIG, PORTFOLIO_RUN};
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write the data, the configs and the runs into this folder.
    #[arg(long, value_name = "DIR", default_value = "pit-demo")]
    out: PathBuf,
    /// Draw the invented companies, filings and prices from this seed.
    #[arg(long, value_name = "N", default_value_t = Recipe::default().seed)]
    seed: u64,
}

pub(crate) fn run(Args { out, seed }: Args) -> Result<u8> {
    let recipe = Recipe { seed, ..Recipe::default() };
    replace::refuse_to_replace_users_work(&out, &recipe)?;
    let generated = filings::generate(&recipe, &out)?;
    folder::write_configs(&out, &recipe)?;
    say(format_args!(
        "A synthetic release: {} filings by {} invented companies, {} to {}.\n\
         Each piece of news moves its stock at the second that EDGAR accepts it.",
        generated.filings.len(),
        recipe.companies,
        recipe.start,
        recipe.end
    ));
    clocks::show_three_answers(&generated)?;

    let picks = run_into(&out, &out.join(CONFIG), PICKS_AGENT)?;
    clocks::show_knowable_rows(&picks);
    results::show_returns(&picks);
    let verdict = crate::verify_folder(&out, Evidence::default(), None, &|_| ())?;
    results::show_verdict(&verdict);

    let (folder, config) = (out.join(PORTFOLIO_RUN), out.join(PORTFOLIO_CONFIG));
    let portfolio = run_into(&folder, &config, PORTFOLIO_AGENT)?;
    results::show_portfolio(&portfolio);

    folder::show_files(&out);
    Ok(u8::from(!(verdict.is_ok() && picks.body.run_valid && portfolio.body.run_valid)))
}

fn run_into(folder: &Path, config: &Path, agent: &str) -> Result<Receipt> {
    let agent = AgentChoice::built_in(agent)?;
    let (config, console) = (Config::read(config)?, Console::new());
    let outputs = Outputs::new(None, None, Some(folder.to_owned()));
    // The notes say what the tour already has.
    crate::run(config, &RunOptions { agent, ..RunOptions::default() }, &outputs, &|progress| {
        if !matches!(progress, Progress::Note(_)) {
            console.show(progress);
        }
    })
}

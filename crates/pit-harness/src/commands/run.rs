//! `pit-harness run`.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use pit_base::Result;
use pit_base::terminal::say;
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_gateway::Mode;
use pit_guard::Interpreter;
use pit_run::{Executor, Outputs, RunOptions};

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run's config, JSON or YAML
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    /// Where to write the trajectory [default: trajectory.jsonl, in --out if given]
    #[arg(long, value_name = "FILE")]
    trajectory: Option<PathBuf>,
    /// Where to write the receipt [default: receipt.json, in --out if given]
    #[arg(long, value_name = "FILE")]
    receipt: Option<PathBuf>,
    /// The run's folder, which gets all that `verify DIR` checks: also the agent, the tables and the page
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A Python callable as MODULE:NAME, or stub_agent, reader_agent, equal_weight, momentum, random
    /// or llm. The default for weights is equal_weight, and for scores momentum [default: stub_agent]
    #[arg(long, value_name = "AGENT")]
    agent: Option<String>,
    /// A program in any language that speaks the line protocol
    #[arg(long, value_name = "COMMAND", conflicts_with = "agent")]
    agent_cmd: Option<String>,
    /// How many cells run at once [default: 1, or on Ray one for each CPU]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=512))]
    jobs: Option<usize>,
    /// Where cells run
    #[arg(long, value_parser = ["local", "ray"], default_value = "local")]
    executor: String,
    /// The file of model calls [default: beside the trajectory, as NAME.recording.jsonl]
    #[arg(long, value_name = "FILE")]
    recording: Option<PathBuf>,
    /// Go on after a stop, and pay for no recorded call twice
    #[arg(long)]
    resume: bool,
    /// Run again from the recording, with no model and no key
    #[arg(long, conflicts_with = "resume")]
    replay: bool,
    /// Check the config and count the decisions, without making any
    #[arg(long)]
    dry_run: bool,
    /// Score the decisions of an earlier trajectory under this config, with no agent
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["agent", "agent_cmd", "resume", "replay", "dry_run"])]
    rescore: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<u8> {
    let config = Config::read(&args.config)?;
    let python = Interpreter::from_environment();
    let options = RunOptions {
        agent: AgentChoice::new(args.agent.as_deref(), args.agent_cmd.as_deref(), python)?,
        jobs: args.jobs,
        executor: if args.executor == "ray" { Executor::Ray } else { Executor::Local },
        recording: args.recording,
        recording_mode: Mode::of_flags(args.resume, args.replay),
    };
    let console = Console::new();
    let observer = |progress| console.show(progress);
    if args.dry_run {
        say(pit_run::count_work(config, &observer)?);
        return Ok(0);
    }

    pit_base::interrupt::catch_signals()?;
    let outputs = Outputs::new(args.trajectory, args.receipt, args.out);
    let receipt = match &args.rescore {
        Some(earlier) => {
            crate::rescore(config, earlier, options.recording.as_deref(), &outputs, &observer)?
        }
        None => crate::run(config, &options, &outputs, &observer)?,
    };
    drop(console);
    say(&receipt);
    Ok(u8::from(!receipt.body.run_valid))
}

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
    /// Read the run's config from this JSON or YAML file.
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    /// Write the trajectory to this file.
    ///
    /// By default it is `trajectory.jsonl`, in `--out` or else in the working folder.
    #[arg(long, value_name = "FILE")]
    trajectory: Option<PathBuf>,
    /// Write the receipt to this file.
    ///
    /// By default it is `receipt.json`, in `--out` or else in the working folder.
    #[arg(long, value_name = "FILE")]
    receipt: Option<PathBuf>,
    /// Write the whole run into this folder, which `verify` can then check.
    ///
    /// Beside the receipt and the trajectory, it gets the config, the agent's source, the tables
    /// and the HTML page.
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run your own Python function, given as `MODULE:NAME`, or a built-in agent.
    /// [default: stub_agent]
    ///
    /// With `llm`, the config's language model decides. Two built-in agents make picks:
    /// `stub_agent`, the default for picks, takes every new document, and `reader_agent` buys on
    /// "raised its outlook" and shorts on "lowered its outlook". Three hold portfolios:
    /// `equal_weight`, the default for weights, `momentum`, the default for scores, and `random`.
    #[arg(long, value_name = "AGENT")]
    agent: Option<String>,
    /// Run this program as the agent. It may be in any language.
    ///
    /// Give the program and its arguments in one pair of quotes. It must speak the agents' line
    /// protocol.
    #[arg(long, value_name = "COMMAND", conflicts_with = "agent")]
    agent_cmd: Option<String>,
    /// Run this many cells at once, up to 512.
    ///
    /// The default is 1, or on Ray one for each CPU. It changes no result.
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=512))]
    jobs: Option<usize>,
    /// Run the cells on this machine, or on a Ray cluster. It changes no result.
    #[arg(long, value_parser = ["local", "ray"], default_value = "local")]
    executor: String,
    /// Record the model's calls in this file.
    ///
    /// By default it lies beside the trajectory, as `NAME.recording.jsonl`. A recording that
    /// already holds calls needs `--resume` or `--replay`, so that nothing that you paid for is
    /// overwritten.
    #[arg(long, value_name = "FILE")]
    recording: Option<PathBuf>,
    /// Go on with a run that stopped, and pay for no recorded call twice.
    #[arg(long)]
    resume: bool,
    /// Run again from the recording alone, with no server and no key.
    ///
    /// A call that the recording lacks is an error.
    #[arg(long, conflicts_with = "resume")]
    replay: bool,
    /// Check the config against its data and count the decisions, without making any.
    ///
    /// With bars it also prints the `detectable_ratio`, which is the yearly information ratio that
    /// a window of this length would detect four times in five.
    #[arg(long)]
    dry_run: bool,
    /// Score the decisions in this earlier trajectory again, with no agent.
    ///
    /// The config may differ from the earlier one in its keys of scoring, such as `costs`, but not
    /// in `hold_sessions`, which the agent was told. Keep the same bars and ticker map if the run
    /// had the probe or `session_source: bars`, since both draw on them. The command stops if a
    /// tool would have given the agent another answer. The new receipt names its original.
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

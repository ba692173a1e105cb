//! One module for each command: its flags, and what it prints. Data goes to stdout, all else to
//! stderr.
//!
//! The doc comments of commands and flags are their help, from which `scripts/reference` makes
//! `docs/commands.md`.

mod backtest;
mod build;
mod bundle;
mod cell;
mod compare;
mod demo;
mod diagnose;
mod export;
mod fetch;
mod mcp;
mod report;
mod run;
mod shared;
mod sweep;
mod task;
mod verify;

use clap::Subcommand;
use pit_base::Result;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Try two runs on invented data, with no download, key or Python.
    ///
    /// The demo makes a release and prices, runs an agent that reads filings and one that trades
    /// momentum, and verifies the first receipt. Copy one of its configs to start your own.
    Demo(demo::Args),
    /// Download filings or financial statements from SEC's EDGAR.
    ///
    /// Give the folder to `build` afterwards. If a download stops, run the same command again, and
    /// it skips what it already has.
    Fetch(fetch::Args),
    /// Make a release from EDGAR's files and your own tables.
    ///
    /// A release is the folder of filings, news and facts that a run reads. Each input is known by
    /// its content, and may be gzipped. The names and the order of the inputs do not change the
    /// result.
    Build(build::Args),
    /// Check a release's files, and print what it holds as JSON.
    Bundle(bundle::Args),
    /// Run an agent through the sessions of a config, and write a receipt.
    ///
    /// The agent is run once for each cell, which is one arm of the data under one clock. The
    /// trajectory logs what it saw and did, and the receipt holds the figures. An invalid run still
    /// writes both, and exits with 1.
    Run(run::Args),
    /// Check a run's folder, or check a receipt against its files.
    ///
    /// Given a folder, it checks every file and computes every figure again. It looks for the data
    /// where the run's config says, so name a file only if it has moved or you have your own copy.
    /// Given a receipt alone, it checks only the files that you name, and the market's files must
    /// be named together. A mismatch exits with 1.
    Verify(verify::Args),
    /// Write a run's results as one HTML page that needs no network.
    ///
    /// Each file that you name is first checked against the receipt, and then adds to the page. A
    /// mismatch exits with 1 and writes nothing.
    Report(report::Args),
    /// Say which of several runs is better, allowing for luck.
    ///
    /// It compares the daily returns of the arm `main` under the clock `pit`, and corrects its
    /// p-values for the number of comparisons.
    Compare(compare::Args),
    /// Write a run's trajectory in a format that other tools read.
    Export(export::Args),
    /// Serve the agent's tools to an MCP client, over stdin and stdout.
    ///
    /// With `--config`, the client steps through one cell of a run by calling `submit_decision`.
    /// With `--bundle` and `--at`, it explores a release as it stood at one instant. Either way the
    /// client is outside the guard, so nothing keeps it from the network or from the data's files.
    Mcp(mcp::Args),
    /// Backtest a portfolio of fixed weights under assumptions that you declare.
    Backtest(backtest::Args),
    /// Backtest a portfolio of fixed weights under every combination of assumptions.
    Sweep(sweep::Args),
    /// Find the assumptions that reproduce an equity curve from another tool.
    ///
    /// It exits with 0 only if the curve has every session and the declared assumptions match it.
    /// If none are declared, any match will do.
    Diagnose(diagnose::Args),
    /// Export, grade or audit a Harbor task that tests a coding agent's backtest.
    Task(task::Args),
    /// Run one cell for a Ray worker.
    #[command(hide = true)]
    Cell,
}

impl Command {
    /// Runs the command and gives its exit code.
    pub(crate) fn run(self) -> Result<u8> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Fetch(args) => fetch::run(args),
            Self::Build(args) => build::run(args),
            Self::Bundle(args) => bundle::run(args),
            Self::Run(args) => run::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Report(args) => report::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Export(args) => export::run(args),
            Self::Mcp(args) => mcp::run(args),
            Self::Backtest(args) => backtest::run(args),
            Self::Sweep(args) => sweep::run(args),
            Self::Diagnose(args) => diagnose::run(args),
            Self::Task(args) => task::run(args),
            Self::Cell => cell::run(),
        }
    }
}

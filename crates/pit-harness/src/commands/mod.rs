//! One module for each command: its flags, and what it prints. Data goes to stdout, all else to
//! stderr.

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
mod sweep;
mod task;
mod verify;

use clap::Subcommand;
use pit_base::Result;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Make a synthetic release, run the grid on it and verify the receipt
    Demo(demo::Args),
    /// Download from EDGAR what `build` needs
    Fetch(fetch::Args),
    /// Build a release from EDGAR files and your own tables
    Build(build::Args),
    /// Check a release's files and describe it
    Bundle(bundle::Args),
    /// Run an agent over a grid of arms and clocks, and write a receipt
    Run(run::Args),
    /// Check a run's folder, or a receipt against its files
    Verify(verify::Args),
    /// Write a receipt as one self-contained HTML page
    Report(report::Args),
    /// Say which of several runs is better, allowing for luck
    Compare(compare::Args),
    /// Write a run's cells in Harbor's trajectory format
    Export(export::Args),
    /// Serve a whole run, or the tools at one instant, to an MCP client over stdio
    Mcp(mcp::Args),
    /// Backtest a policy under declared assumptions
    Backtest(backtest::Args),
    /// Backtest a policy under every combination of assumptions
    Sweep(sweep::Args),
    /// Find the assumptions that reproduce an equity curve
    Diagnose(diagnose::Args),
    /// Export, verify or audit the declare-your-assumptions task for Harbor
    Task(task::Args),
    /// Run one cell for a Ray worker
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

//! The `pit-harness` command line. It is a library so that the Python package can ship it too.

mod commands;
mod console;
mod mcp;
mod publish;
mod runs;

use std::ffi::OsString;

use clap::Parser;

pub use publish::{backtest, compare, sweep};
pub use runs::{publish_session, rescore, run};

/// The exit code by which shells know that Ctrl-C ended a program.
const INTERRUPTED: u8 = 130;

/// Point-in-time runs of finance agents, and backtests under declared assumptions.
#[derive(Parser)]
#[command(name = "pit-harness", bin_name = "pit-harness", version)]
struct CommandLine {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs a command line, whose first word is the program's name, and gives its exit code: 0 when
/// done, 1 for an invalid run or a failed check, 2 for bad input.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match CommandLine::try_parse_from(words) {
        Ok(line) => line.command,
        Err(usage) => {
            // With the terminal gone there is nowhere to report that printing failed.
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    command.run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        if pit_base::interrupt::is_raised() { INTERRUPTED } else { error.exit_code() }
    })
}

//! The `pit-harness` command line. It is a library so that the Python package can ship it too.

mod commands;
mod console;
mod mcp;
mod publish;
mod runs;

use std::ffi::OsString;

use clap::Parser;
use pit_base::terminal::{self, tell};

pub use publish::{backtest, compare, sweep};
pub use runs::{publish_session, rescore, run, verify_folder};

/// The exit code by which shells know that Ctrl-C ended a program.
const INTERRUPTED: u8 = 130;

/// Test finance agents on point-in-time data, with receipts that others can recompute.
#[derive(Parser)]
#[command(name = "pit-harness", bin_name = "pit-harness", version)]
pub struct CommandLine {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs a command line, whose first word is the program's name, and gives its exit code: 0 when
/// done, 1 for an invalid run or a failed check, 2 for bad input.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match CommandLine::try_parse_from(words) {
        Ok(line) => line.command,
        // It quotes the words, among which a shell may have put any file's name.
        Err(usage) if usage.use_stderr() => {
            terminal::relay(&usage.render().to_string());
            return usage.exit_code() as u8;
        }
        Err(help) => {
            // With the terminal gone there is nowhere to report that printing failed.
            let _ = help.print();
            return help.exit_code() as u8;
        }
    };
    let (outcome, stdout) = (command.run(), terminal::check_stdout());
    outcome.and_then(|code| stdout.map(|()| code)).unwrap_or_else(|error| {
        tell(format_args!("error: {error}"));
        if pit_base::interrupt::is_raised() { INTERRUPTED } else { error.exit_code() }
    })
}

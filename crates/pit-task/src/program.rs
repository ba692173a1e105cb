//! Runs the programs that a task carries.

use std::path::Path;
use std::process::Command;

use pit_base::{Error, Result};

/// Python with no site packages or settings, which leaves no caches in the task.
pub(crate) fn python() -> Command {
    let mut command = Command::new("python3");
    command.args(["-B", "-E", "-S"]);
    command
}

/// Gives the command's stdout, or an error that names `script` and quotes the last line of stderr.
pub(crate) fn run(command: &mut Command, script: &Path) -> Result<Vec<u8>> {
    let failure = |cause: String| {
        Error::new(cause).in_file(script).hint(
            "a task needs Python 3.10 or later on PATH as `python3`; if it is damaged, export it again",
        )
    };
    let name = command.get_program().display().to_string();
    let done =
        command.output().map_err(|error| failure(format!("cannot start {name}: {error}")))?;
    if done.status.success() {
        return Ok(done.stdout);
    }
    let complaint = String::from_utf8_lossy(&done.stderr);
    let last_line = complaint.lines().last().unwrap_or("no message");
    Err(failure(format!("failed ({}): {last_line}", done.status)))
}

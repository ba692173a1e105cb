//! A shell that outlives the harness just long enough to clean up after it.
//!
//! It waits for the end of a pipe that only the harness holds, so it acts even after `kill -9`.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// A line after the group's number says that the harness is alive and has killed the group itself.
const SCRIPT: &str = r#"
if read group && ! read ended; then kill -s KILL -- "-$group"; rm -rf "$2"; fi
rm -rf "$1" || { chmod -R u+rwx "$1"; rm -rf "$1"; }"#;

pub(crate) struct Keeper(Child);

impl Keeper {
    /// `scratch` is removed in any case, and `runtime` if the harness dies.
    pub(crate) fn start(scratch: &Path, runtime: &Path) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "pit-harness-keeper"]).args([scratch, runtime]);
        shell.env_clear().env("PATH", "/usr/bin:/bin").current_dir("/");
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, it does not get the terminal's Ctrl-C.
        shell.process_group(0).spawn().map(Self)
    }

    pub(crate) fn watch(&mut self, group: u32) -> io::Result<()> {
        self.0.stdin.iter_mut().try_for_each(|pipe| writeln!(pipe, "{group}"))
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // If the keeper is gone already, there is no one left to tell or wait for.
        let _ = self.0.stdin.take().map(|mut pipe| pipe.write_all(b"\n\n"));
        let _ = self.0.wait();
    }
}

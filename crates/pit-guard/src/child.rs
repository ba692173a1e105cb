//! What a child process does between fork and exec.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit};

/// The agent reads requests on 3 and writes messages on 4. Python's hooks report attempts on 5.
const FIRST_DESCRIPTOR: i32 = 3;
pub(crate) const FIRST_UNUSED_DESCRIPTOR: i32 = 6;

/// Detaches the child from the terminal, and makes it the leader of a process group that can be
/// killed whole.
#[allow(unsafe_code)]
pub(crate) fn new_session(command: &mut Command) {
    let detach = || {
        rustix::process::setsid()?;
        // A core dump would be written outside the guard.
        Ok(rustix::process::setrlimit(
            Resource::Core,
            Rlimit { current: Some(0), maximum: Some(0) },
        )?)
    };
    // SAFETY: between fork and exec the closure makes two system calls and allocates nothing.
    unsafe { command.pre_exec(detach) };
}

/// Gives the child these pipes as descriptors 3, 4 and 5.
#[allow(unsafe_code)]
pub(crate) fn pass(command: &mut Command, pipes: [OwnedFd; 3]) -> io::Result<()> {
    // Moved above their targets first, so that placing one cannot close another.
    let raise = |pipe| rustix::io::fcntl_dupfd_cloexec(pipe, FIRST_UNUSED_DESCRIPTOR);
    let pipes = pipes.iter().map(raise).collect::<Result<Vec<_>, _>>()?;
    let place = move || {
        for (target, pipe) in (FIRST_DESCRIPTOR..).zip(&pipes) {
            // SAFETY: whatever the child held at `target` is not used again before exec.
            if unsafe { libc::dup2(pipe.as_raw_fd(), target) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    };
    // SAFETY: between fork and exec the closure only calls dup2, and allocates nothing.
    unsafe { command.pre_exec(place) };
    Ok(())
}

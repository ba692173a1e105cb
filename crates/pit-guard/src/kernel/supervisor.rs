//! Answers the system calls that the filter stops.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;

use super::call::{Call, Verdict};
use super::files::Files;
use super::network::Network;
use crate::Egress;
use crate::local_names::LocalNames;
use crate::model_link::ModelLink;
use crate::scratch::Scratch;

pub(crate) struct Supervisor {
    listener: OwnedFd,
    has_hung_up: bool,
    group: i32,
    network: Network,
    files: Files,
    /// Landlock's rule is on an inode, and /proc would make a new one for a folder not held open.
    _own_proc: Option<File>,
}

impl Supervisor {
    pub(super) fn new(
        listener: OwnedFd,
        group: u32,
        scratch: &Scratch,
        local_names: &LocalNames,
        unlistable: Vec<PathBuf>,
    ) -> io::Result<Self> {
        Ok(Self {
            listener,
            has_hung_up: false,
            group: group as i32,
            network: Network::new(local_names.clone()),
            files: Files::new(scratch, unlistable)?,
            _own_proc: File::open(format!("/proc/{group}")).ok(),
        })
    }

    /// The descriptor that becomes readable when a system call is waiting for an answer.
    pub(crate) fn fd(&self) -> Option<BorrowedFd<'_>> {
        (!self.has_hung_up).then(|| self.listener.as_fd())
    }

    /// The descriptors that become readable when the agent sends on a connected UDP socket.
    pub(crate) fn datagram_fds(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.network.datagram_fds()
    }

    fn events(&self) -> PollFlags {
        let mut polled = [PollFd::new(&self.listener, PollFlags::IN)];
        // A poll that a signal cut short reports nothing, and is made again.
        let _ = rustix::event::poll(&mut polled, Some(&Timespec::default()));
        polled[0].revents()
    }

    /// Whether every process under the filter has ended.
    pub(crate) fn is_deserted(&self) -> bool {
        self.events().contains(PollFlags::HUP)
    }

    /// Answers one waiting call, if there is any.
    pub(crate) fn attend(&mut self, model: Option<&mut ModelLink>) -> io::Result<()> {
        self.network.collect_datagrams();
        let events = self.events();
        self.has_hung_up = events.contains(PollFlags::HUP);
        if !events.contains(PollFlags::IN) {
            return Ok(());
        }
        let call = match Call::receive(self.listener.as_fd()) {
            Ok(call) => call,
            // The caller was killed, or we were interrupted.
            Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR)) => {
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let verdict = match call.number() {
            libc::SYS_socket => self.network.socket(&call),
            libc::SYS_connect => self.network.connect(&call, model, &self.files),
            libc::SYS_sendto | libc::SYS_sendmsg | libc::SYS_sendmmsg => self.network.send(&call),
            libc::SYS_getsockname | libc::SYS_getpeername => self.network.name(&call),
            libc::SYS_kill
            | libc::SYS_tkill
            | libc::SYS_tgkill
            | libc::SYS_rt_sigqueueinfo
            | libc::SYS_rt_tgsigqueueinfo
            | libc::SYS_sched_setaffinity
            | libc::SYS_prlimit64 => within_group(call.int(0), self.group),
            _ => self.files.answer(&call),
        };
        call.answer(verdict);
        Ok(())
    }

    pub(crate) fn attempt_count(&self) -> usize {
        self.network.attempts.len()
    }

    pub(crate) fn take_attempts(&mut self) -> Vec<Egress> {
        self.network.collect_datagrams();
        std::mem::take(&mut self.network.attempts)
    }
}

/// Lets a call go on if the process or group that it aims at is the agent's own.
fn within_group(target: i32, group: i32) -> io::Result<Verdict> {
    let is_own = match target {
        0 => true,
        ..0 => target == -group,
        _ => group_of(target)? == Some(group),
    };
    if is_own { Ok(Verdict::Proceed) } else { Err(Errno::PERM.into()) }
}

/// Read from /proc, because rustix's `getpgid` cannot express the group 0 of a kernel thread.
fn group_of(process: i32) -> io::Result<Option<i32>> {
    let stat = std::fs::read(format!("/proc/{process}/stat")).map_err(|_| Errno::SRCH)?;
    let stat = String::from_utf8_lossy(&stat);
    let after_name = stat.rsplit(')').next().unwrap_or_default();
    Ok(after_name.split_whitespace().nth(2).and_then(|group| group.parse().ok()))
}

//! What a process does to itself between fork and exec.

#![allow(unsafe_code)]

use std::io::{self, IoSliceMut};
use std::mem::{self, MaybeUninit};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope,
};
use libc::c_long;
use rustix::fs::{Mode, OFlags};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::{Supervisor, filter};
use crate::access::Access;
use crate::child::FIRST_UNUSED_DESCRIPTOR;
use crate::local_names::LocalNames;
use crate::scratch::Scratch;

const DEVICES: [&str; 5] = ["/dev/full", "/dev/null", "/dev/random", "/dev/urandom", "/dev/zero"];

/// The version of Landlock that the kernel offers.
pub(super) fn landlock_version() -> io::Result<c_long> {
    const ASK_VERSION: c_long = 1;
    // SAFETY: with this flag the kernel reads no memory.
    checked(unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION)
    })
}

fn checked(result: c_long) -> io::Result<c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// The rules, made ready beforehand so that entering them allocates nothing.
pub(super) struct Confinement {
    ruleset: OwnedFd,
    filter: Vec<libc::sock_filter>,
}

impl Confinement {
    pub(super) fn new(access: &Access, scratch: &Scratch) -> io::Result<Self> {
        let filter = filter::program(landlock_version()? >= 3);
        let ruleset = ruleset(access, &scratch.home).map_err(io::Error::other)?;
        Ok(Self { ruleset: ruleset.ok_or(io::ErrorKind::Unsupported)?, filter })
    }

    /// Confines the calling thread for good, and gives the listener for its stopped calls.
    pub(super) fn enter(&self) -> io::Result<OwnedFd> {
        // With no new privileges, not even root regains these at exec.
        let none = CapabilitySet::empty();
        let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
        rustix::thread::set_capabilities(None, sets)?;
        rustix::thread::set_no_new_privs(true)?;
        let ruleset = self.ruleset.as_raw_fd();
        // SAFETY: the call takes a descriptor and flags.
        checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })?;

        let program = libc::sock_fprog {
            len: self.filter.len() as u16,
            filter: self.filter.as_ptr().cast_mut(),
        };
        let install = |flags: libc::c_ulong| {
            let flags = flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
            let operation = libc::SECCOMP_SET_MODE_FILTER;
            // SAFETY: the kernel only reads `program`, which outlives the call.
            checked(unsafe {
                libc::syscall(libc::SYS_seccomp, operation, flags, &raw const program)
            })
        };
        // From Linux 5.19, a signal need not restart a call that we are answering.
        let listener =
            install(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(0))?;
        // SAFETY: the descriptor is new, and nothing else owns it.
        Ok(unsafe { OwnedFd::from_raw_fd(listener as RawFd) })
    }

    /// Lets the calling process read its own folder of /proc, which did not exist before the fork.
    fn grant_own_proc(&self) -> io::Result<()> {
        #[repr(C, packed)]
        struct PathBeneathAttr(u64, RawFd);
        const PATH_BENEATH: c_long = 1;

        let folder =
            rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let rights = AccessFs::ReadFile | AccessFs::ReadDir;
        let rule = PathBeneathAttr(rights.bits(), folder.as_raw_fd());
        let ruleset = self.ruleset.as_raw_fd();
        // SAFETY: `rule` is laid out as the kernel's `landlock_path_beneath_attr`.
        let added = unsafe {
            libc::syscall(libc::SYS_landlock_add_rule, ruleset, PATH_BENEATH, &raw const rule, 0)
        };
        checked(added).map(drop)
    }
}

fn ruleset(access: &Access, home: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    // An older kernel gets what it knows of this version, and the filter covers the rest.
    let abi = ABI::V6;
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .handle_access(AccessNet::from_all(abi))?
        .scope(Scope::from_all(abi))?
        .create()?;
    let device = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let grants = (access.readable.iter().map(|path| (path.as_path(), AccessFs::from_read(abi))))
        .chain(
            access.listable.iter().map(|path| (path.as_path(), BitFlags::from(AccessFs::ReadDir))),
        )
        .chain(DEVICES.map(|path| (Path::new(path), device)))
        .chain([(home, AccessFs::from_all(abi))]);
    for (path, rights) in grants {
        // What has gone since the run began needs no rule.
        if let Ok(file) = PathFd::new(path) {
            ruleset = ruleset.add_rule(PathBeneath::new(file, rights))?;
        }
    }
    Ok(ruleset.into())
}

/// A command that will confine itself when it is spawned.
pub(crate) struct Confined {
    handoff: UnixStream,
    unlistable: Vec<PathBuf>,
}

pub(crate) fn confine(
    command: &mut Command,
    access: &Access,
    scratch: &Scratch,
) -> io::Result<Confined> {
    let confinement = Confinement::new(access, scratch)?;
    let (ours, theirs) = UnixStream::pair()?;
    let enter = move || {
        confinement.grant_own_proc()?;
        hand_over(&theirs, &confinement.enter()?)?;
        let (first, flags) = (FIRST_UNUSED_DESCRIPTOR, libc::CLOSE_RANGE_CLOEXEC);
        // SAFETY: this only marks descriptors, so that the program inherits none of the host's.
        checked(unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, flags) }).map(drop)
    };
    // SAFETY: between fork and exec the closure only makes system calls, and allocates nothing.
    unsafe { command.pre_exec(enter) };
    Ok(Confined { handoff: ours, unlistable: access.unlistable.clone() })
}

fn hand_over(socket: &UnixStream, listener: &OwnedFd) -> io::Result<()> {
    #[repr(C)]
    struct OneDescriptor(libc::cmsghdr, RawFd);

    // SAFETY: zero is a valid value for every field of these C structures.
    let (mut control, mut message): (OneDescriptor, libc::msghdr) = unsafe { mem::zeroed() };
    control.0.cmsg_len = (mem::offset_of!(OneDescriptor, 1) + size_of::<RawFd>()) as _;
    control.0.cmsg_level = libc::SOL_SOCKET;
    control.0.cmsg_type = libc::SCM_RIGHTS;
    control.1 = listener.as_raw_fd();
    let mut byte = 0u8;
    let mut data = libc::iovec { iov_base: (&raw mut byte).cast(), iov_len: 1 };
    message.msg_iov = &raw mut data;
    message.msg_iovlen = 1;
    message.msg_control = (&raw mut control).cast();
    message.msg_controllen = size_of::<OneDescriptor>() as _;
    let (socket, mark) = (socket.as_raw_fd(), filter::HANDOFF_MARK);
    // SAFETY: all that `message` points to outlives the call.
    checked(unsafe { libc::syscall(libc::SYS_sendmsg, socket, &raw const message, 0, mark) })
        .map(drop)
}

impl Confined {
    /// Takes charge of the spawned process, which leads the process group `group`.
    pub(crate) fn supervise(
        self,
        group: u32,
        scratch: &Scratch,
        local_names: &LocalNames,
    ) -> io::Result<Supervisor> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        rustix::io::retry_on_intr(|| {
            let mut byte = [0];
            let data = &mut [IoSliceMut::new(&mut byte)];
            rustix::net::recvmsg(&self.handoff, data, &mut control, RecvFlags::CMSG_CLOEXEC)
        })?;
        let listener = control.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
            _ => None,
        });
        let listener = listener.ok_or_else(|| io::Error::other("it could not confine itself"))?;
        Supervisor::new(listener, group, scratch, local_names, self.unlistable)
    }
}

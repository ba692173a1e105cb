//! What Landlock leaves open about files: hidden folders' listings, metadata, and /dev/shm.
//!
//! The last two could carry state from one cell to the next. Metadata changes only in the scratch folder,
//! and /dev/shm, which multiprocessing needs for its locks, leads to a folder of this process's own.

use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};
use rustix::io::Errno;

use super::call::{Call, DONE, Verdict};
use crate::scratch::Scratch;

pub(super) struct Files {
    home: PathBuf,
    /// Landlock keeps the agent out of this folder, so it holds only plain files that we made.
    shared_memory: PathBuf,
    unlistable: Vec<PathBuf>,
}

/// A file in the scratch folder, held open so that it cannot be swapped for another.
pub(super) struct OwnFile(OwnedFd);

impl OwnFile {
    pub(super) fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }
}

impl Files {
    pub(super) fn new(scratch: &Scratch, unlistable: Vec<PathBuf>) -> io::Result<Self> {
        let shared_memory = scratch.home.with_file_name("shm");
        fs_err::create_dir_all(&shared_memory)?;
        Ok(Self { home: scratch.home.clone(), shared_memory, unlistable })
    }

    pub(super) fn answer(&self, call: &Call) -> io::Result<Verdict> {
        match call.number() {
            libc::SYS_getdents64 => self.list(call),
            libc::SYS_openat => self.open(call, 1),
            libc::SYS_linkat => self.link(call, 1, 3),
            libc::SYS_unlinkat => self.unlink(call, 1),
            libc::SYS_fchmod => self.chmod(call, call.int(0), Path::new(""), 1),
            libc::SYS_fchmodat => self.chmod(call, call.int(0), &call.path(1)?, 2),
            libc::SYS_utimensat => self.set_times(call),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => self.open(call, 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => self.link(call, 0, 1),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_unlink => self.unlink(call, 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => self.chmod(call, libc::AT_FDCWD, &call.path(0)?, 1),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_getdents => self.list(call),
            _ => Err(Errno::NOSYS.into()),
        }
    }

    /// Another thread could swap the descriptor after this check, but would learn only file names.
    fn list(&self, call: &Call) -> io::Result<Verdict> {
        let folder =
            fs::read_link(call.proc(&format!("fd/{}", call.int(0)))).map_err(|_| Errno::BADF)?;
        let is_hidden = self.unlistable.iter().any(|hidden| folder.starts_with(hidden));
        if is_hidden && !folder.starts_with(&self.home) {
            Err(Errno::ACCESS.into())
        } else {
            Ok(Verdict::Proceed)
        }
    }

    /// Where a path argument really leads, if it names an entry of /dev/shm.
    fn shared(&self, call: &Call, index: usize) -> Option<PathBuf> {
        let path = call.path(index).ok()?;
        let name = path.file_name().filter(|_| path.parent() == Some(Path::new("/dev/shm")))?;
        Some(self.shared_memory.join(name))
    }

    fn open(&self, call: &Call, index: usize) -> io::Result<Verdict> {
        let Some(path) = self.shared(call, index) else { return Ok(Verdict::Proceed) };
        let asked = OFlags::from_bits_retain(call.int(index + 1) as u32);
        let flags = asked & (OFlags::RWMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC);
        let file = rustix::fs::open(path, flags | OFlags::CLOEXEC, Mode::RUSR | Mode::WUSR)?;
        call.give(file, asked.contains(OFlags::CLOEXEC))
    }

    fn link(&self, call: &Call, from: usize, to: usize) -> io::Result<Verdict> {
        match self.shared(call, from).zip(self.shared(call, to)) {
            Some((from, to)) => fs::hard_link(from, to).and(DONE),
            None => Ok(Verdict::Proceed),
        }
    }

    fn unlink(&self, call: &Call, index: usize) -> io::Result<Verdict> {
        self.shared(call, index)
            .map_or(Ok(Verdict::Proceed), |path| fs::remove_file(path).and(DONE))
    }

    /// Opens what `path` names from the caller's descriptor `folder`, if that is the agent's own.
    pub(super) fn own(
        &self,
        call: &Call,
        folder: i32,
        path: &Path,
        flags: OFlags,
    ) -> io::Result<OwnFile> {
        let start = match folder {
            libc::AT_FDCWD => call.proc("cwd"),
            _ => call.proc(&format!("fd/{folder}")),
        };
        let (path, flags) = match path.strip_prefix("/proc/self") {
            Ok(rest) => (call.proc("").join(rest), flags),
            Err(_) if path.as_os_str().is_empty() => (start, OFlags::empty()),
            Err(_) => (start.join(path), flags),
        };
        let file =
            OwnFile(rustix::fs::open(path, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?);
        let place = fs::read_link(file.path())?;
        if place.starts_with(&self.home) || place.parent() == Some(&self.shared_memory) {
            Ok(file)
        } else {
            Err(Errno::ACCESS.into())
        }
    }

    /// Whether a path names something in the scratch folder, without resolving links or `..`.
    pub(super) fn is_in_scratch(&self, path: &Path) -> bool {
        self.home.join(path).starts_with(&self.home)
    }

    fn chmod(&self, call: &Call, folder: i32, path: &Path, mode: usize) -> io::Result<Verdict> {
        let file = self.own(call, folder, path, OFlags::empty())?;
        rustix::fs::chmod(file.path(), Mode::from_raw_mode(call.int(mode) as u32 & 0o777))?;
        DONE
    }

    fn set_times(&self, call: &Call) -> io::Result<Verdict> {
        let path = if call.word(1) == 0 { PathBuf::new() } else { call.path(1)? };
        let follows = call.int(3) & libc::AT_SYMLINK_NOFOLLOW == 0;
        let flags = if follows { OFlags::empty() } else { OFlags::NOFOLLOW };
        let file = self.own(call, call.int(0), &path, flags)?;
        let now = libc::UTIME_NOW as u64;
        let words =
            if call.word(2) == 0 { [0, now, 0, now] } else { call.read_words(call.word(2))? };
        let time = |at: usize| Timespec { tv_sec: words[at] as _, tv_nsec: words[at + 1] as _ };
        let times = Timestamps { last_access: time(0), last_modification: time(2) };
        rustix::fs::utimensat(CWD, file.path(), &times, AtFlags::empty())?;
        DONE
    }
}

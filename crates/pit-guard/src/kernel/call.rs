//! A system call that the filter has stopped, and the means to look at it and answer it.

#![allow(unsafe_code)]

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;

use libc::c_long;
use rustix::io::Errno;

pub(super) enum Verdict {
    /// Let the kernel carry it out, under Landlock.
    Proceed,
    Return(i64),
}

pub(super) const DONE: io::Result<Verdict> = Ok(Verdict::Return(0));

pub(super) struct Call<'a> {
    listener: BorrowedFd<'a>,
    notice: libc::seccomp_notif,
}

impl<'a> Call<'a> {
    /// Takes the next call. It blocks unless the listener polled as readable.
    pub(super) fn receive(listener: BorrowedFd<'a>) -> io::Result<Self> {
        // SAFETY: zero is a valid value for every field, and the kernel asks for it.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills a `seccomp_notif`.
        unsafe { control(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice) }?;
        Ok(Self { listener, notice })
    }

    pub(super) fn answer(self, verdict: io::Result<Verdict>) {
        let mut response =
            libc::seccomp_notif_resp { id: self.notice.id, val: 0, error: 0, flags: 0 };
        match verdict {
            Ok(Verdict::Proceed) => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Verdict::Return(value)) => response.val = value,
            Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EINVAL),
        }
        // SAFETY: this request reads a `seccomp_notif_resp`. It fails only if the caller has gone.
        let _ = unsafe { control(self.listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    pub(super) fn number(&self) -> c_long {
        self.notice.data.nr.into()
    }

    pub(super) fn word(&self, index: usize) -> u64 {
        self.notice.data.args[index]
    }

    pub(super) fn int(&self, index: usize) -> i32 {
        self.word(index) as i32
    }

    /// An entry in the calling thread's folder of /proc.
    pub(super) fn proc(&self, entry: &str) -> PathBuf {
        format!("/proc/{}/{entry}", self.notice.pid).into()
    }

    /// Opens the caller's memory, and makes sure that its id has not passed to another process.
    fn memory(&self, write: bool) -> io::Result<File> {
        let memory = File::options().read(true).write(write).open(self.proc("mem"))?;
        // SAFETY: this request reads a `u64`.
        unsafe {
            control(self.listener, libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut { self.notice.id })
        }?;
        Ok(memory)
    }

    /// Up to `length` bytes of the caller's memory.
    pub(super) fn read(&self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let count = self.memory(false)?.read_at(&mut bytes, address).map_err(|_| Errno::FAULT)?;
        bytes.truncate(count);
        Ok(bytes)
    }

    pub(super) fn read_words<const N: usize>(&self, address: u64) -> io::Result<[u64; N]> {
        let bytes = self.read(address, 8 * N)?;
        let words: [[u8; 8]; N] = bytes.as_chunks().0.try_into().map_err(|_| Errno::FAULT)?;
        Ok(words.map(u64::from_ne_bytes))
    }

    /// The path that an argument points to.
    pub(super) fn path(&self, index: usize) -> io::Result<PathBuf> {
        let mut bytes = self.read(self.word(index), libc::PATH_MAX as usize)?;
        bytes.truncate(memchr::memchr(0, &bytes).ok_or(Errno::NAMETOOLONG)?);
        Ok(OsString::from_vec(bytes).into())
    }

    pub(super) fn write(&self, address: u64, bytes: &[u8]) -> io::Result<()> {
        Ok(self.memory(true)?.write_all_at(bytes, address).map_err(|_| Errno::FAULT)?)
    }

    /// The inode of what one of the caller's descriptors refers to.
    pub(super) fn inode(&self, descriptor: i32) -> io::Result<u64> {
        Ok(fs::metadata(self.proc(&format!("fd/{descriptor}"))).map_err(|_| Errno::BADF)?.ino())
    }

    /// Gives the caller a new descriptor, as the result of its call.
    pub(super) fn give(&self, file: impl AsFd, close_on_exec: bool) -> io::Result<Verdict> {
        self.add(file.as_fd(), None, close_on_exec).map(|number| Verdict::Return(number.into()))
    }

    /// Puts `file` in the place of one of the caller's descriptors, with the same flags.
    pub(super) fn replace(&self, descriptor: i32, file: impl AsFd) -> io::Result<()> {
        let details = fs::read_to_string(self.proc(&format!("fdinfo/{descriptor}")))?;
        let flags = details.lines().find_map(|line| line.strip_prefix("flags:"));
        let flags = flags.and_then(|octal| i32::from_str_radix(octal.trim(), 8).ok());
        let flags = flags.ok_or(Errno::BADF)?;
        rustix::io::ioctl_fionbio(&file, flags & libc::O_NONBLOCK != 0)?;
        self.add(file.as_fd(), Some(descriptor), flags & libc::O_CLOEXEC != 0).map(drop)
    }

    fn add(&self, file: BorrowedFd<'_>, at: Option<i32>, close_on_exec: bool) -> io::Result<i32> {
        let mut request = libc::seccomp_notif_addfd {
            id: self.notice.id,
            flags: at.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_raw_fd() as u32,
            newfd: at.unwrap_or(0) as u32,
            newfd_flags: if close_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: this request reads a `seccomp_notif_addfd`.
        unsafe { control(self.listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request) }
    }
}

/// # Safety
///
/// `T` must be the type that `request` reads or fills.
unsafe fn control<T>(
    listener: BorrowedFd<'_>,
    request: libc::Ioctl,
    data: &mut T,
) -> io::Result<i32> {
    // SAFETY: the caller vouches for the type, and the reference outlives the call.
    let result = unsafe { libc::ioctl(listener.as_raw_fd(), request, std::ptr::from_mut(data)) };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

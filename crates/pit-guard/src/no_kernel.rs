//! Stands in for `kernel` on systems without Landlock and seccomp, where nothing can be confined.

use std::io;
use std::os::fd::BorrowedFd;
use std::process::Command;

use crate::Egress;
use crate::access::Access;
use crate::local_names::LocalNames;
use crate::model_link::ModelLink;
use crate::scratch::Scratch;

pub(crate) fn self_test() -> pit_base::Result<Option<String>> {
    Ok(Some("this is not Linux on x86-64 or AArch64".into()))
}

pub(crate) fn confine(_: &mut Command, _: &Access, _: &Scratch) -> io::Result<Confined> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) enum Confined {}

impl Confined {
    pub(crate) fn supervise(self, _: u32, _: &Scratch, _: &LocalNames) -> io::Result<Supervisor> {
        match self {}
    }
}

pub(crate) enum Supervisor {}

impl Supervisor {
    pub(crate) fn fd(&self) -> Option<BorrowedFd<'_>> {
        match *self {}
    }

    pub(crate) fn datagram_fds(&self) -> std::iter::Empty<BorrowedFd<'_>> {
        match *self {}
    }

    pub(crate) fn attend(&mut self, _: Option<&mut ModelLink>) -> io::Result<()> {
        match *self {}
    }

    pub(crate) fn attempt_count(&self) -> usize {
        match *self {}
    }

    pub(crate) fn take_attempts(&mut self) -> Vec<Egress> {
        match *self {}
    }

    pub(crate) fn is_deserted(&self) -> bool {
        match *self {}
    }
}

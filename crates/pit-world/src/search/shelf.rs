//! Where the parts of an index are kept: in memory while they are few, and then on disk.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pit_base::Result;
use pit_base::spool::{Spool, Spooled};

/// Enough for the index of a few thousand filings, which thus needs no disk.
const MOST_IN_MEMORY: usize = 16 << 20;

pub(super) struct Shelf {
    most_in_memory: usize,
    bytes: AtomicUsize,
    /// `None` on a machine that has no folder for it, such as a container that is read-only.
    spool: OnceLock<Option<Spool>>,
}

pub(super) enum Shelved {
    Memory(Box<[u8]>),
    Disk(Spooled),
}

impl Default for Shelf {
    fn default() -> Self {
        Self { most_in_memory: MOST_IN_MEMORY, bytes: 0.into(), spool: OnceLock::new() }
    }
}

impl Shelf {
    pub(super) fn put(&self, bytes: Vec<u8>) -> Result<Shelved> {
        let is_full =
            self.bytes.fetch_add(bytes.len(), Relaxed) + bytes.len() > self.most_in_memory;
        match is_full.then(|| self.spool.get_or_init(|| Spool::on_any_disk().ok())) {
            Some(Some(spool)) => spool.put_bytes(&bytes).map(Shelved::Disk),
            _ => Ok(Shelved::Memory(bytes.into())),
        }
    }

    pub(super) fn get<'a>(
        &self,
        shelved: &'a Shelved,
        part: Range<usize>,
    ) -> Result<Cow<'a, [u8]>> {
        Ok(match shelved {
            Shelved::Memory(bytes) => bytes[part].into(),
            Shelved::Disk(place) => {
                let spool = self.spool.get().and_then(Option::as_ref).expect("it was put there");
                spool.get_bytes(place.part(part))?.into()
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_does_not_fit_in_memory_comes_back_from_disk() {
        let shelf = Shelf { most_in_memory: 6, ..Shelf::default() };
        let shelved = ["first", "second", "third"].map(|it| shelf.put(it.into()).unwrap());
        assert!(matches!(shelved, [Shelved::Memory(_), Shelved::Disk(_), Shelved::Disk(_)]));
        let parts = shelved.each_ref().map(|it| shelf.get(it, 1..4).unwrap().into_owned());
        assert_eq!(parts, [b"irs", b"eco", b"hir"]);
    }
}

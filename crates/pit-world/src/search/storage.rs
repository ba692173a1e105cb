//! Where the parts of an index are kept: in memory while they are few, and then on disk.

use std::borrow::Cow;
use std::ops::Range;
use std::process;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pit_base::Result;
use pit_base::spool::{Spool, Spooled};

/// Enough for the index of a few thousand filings, which thus needs no disk.
const MOST_IN_MEMORY: usize = 16 << 20;

pub(super) struct Storage {
    most_in_memory: usize,
    bytes: AtomicUsize,
    /// `None` on a machine that has no folder for it, such as a container that is read-only.
    spool: OnceLock<Option<Spool>>,
    /// The process that may add to the spool. Its forks share the file, and would overwrite each other.
    writer: OnceLock<u32>,
}

pub(super) enum Stored {
    Memory(Box<[u8]>),
    Disk(Spooled),
}

impl Default for Storage {
    fn default() -> Self {
        let (bytes, spool, writer) = Default::default();
        Self { most_in_memory: MOST_IN_MEMORY, bytes, spool, writer }
    }
}

impl Storage {
    pub(super) fn put(&self, bytes: Vec<u8>) -> Result<Stored> {
        let is_full =
            self.bytes.fetch_add(bytes.len(), Relaxed) + bytes.len() > self.most_in_memory;
        let spills = is_full && *self.writer.get_or_init(process::id) == process::id();
        match spills.then(|| self.spool.get_or_init(|| Spool::on_any_disk().ok())) {
            Some(Some(spool)) => spool.put_bytes(&bytes).map(Stored::Disk),
            _ => Ok(Stored::Memory(bytes.into())),
        }
    }

    pub(super) fn get<'a>(&self, stored: &'a Stored, part: Range<usize>) -> Result<Cow<'a, [u8]>> {
        Ok(match stored {
            Stored::Memory(bytes) => bytes[part].into(),
            Stored::Disk(place) => {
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
        let storage = Storage { most_in_memory: 6, ..Storage::default() };
        let stored = ["first", "second", "third"].map(|it| storage.put(it.into()).unwrap());
        assert!(matches!(stored, [Stored::Memory(_), Stored::Disk(_), Stored::Disk(_)]));
        let parts = stored.each_ref().map(|it| storage.get(it, 1..4).unwrap().into_owned());
        assert_eq!(parts, [b"irs", b"eco", b"hir"]);
    }

    #[test]
    fn a_fork_adds_nothing_to_its_parent_s_file() {
        let storage = Storage { most_in_memory: 0, ..Storage::default() };
        let inherited = storage.put("parent".into()).unwrap();
        let storage = Storage { writer: (process::id() + 1).into(), ..storage };
        assert!(matches!(storage.put("child".into()), Ok(Stored::Memory(_))));
        assert_eq!(&*storage.get(&inherited, 0..6).unwrap(), b"parent");
    }
}

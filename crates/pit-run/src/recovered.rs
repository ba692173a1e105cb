//! Texts of which a trajectory holds only digests: the tools' answers and the probe's questions.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use pit_base::spool::{Spool, Spooled};
use pit_base::{Digest, Result};

/// A text can be had only by its own digest, so none can pass for another.
pub(crate) struct Recovered {
    spool: Spool,
    places: BTreeMap<Digest, Spooled>,
}

impl Recovered {
    pub(crate) fn beside(out: &Path) -> Result<Self> {
        Ok(Self { spool: Spool::beside(out)?, places: BTreeMap::new() })
    }

    pub(crate) fn keep(&mut self, text: &str) -> Result<()> {
        if let Entry::Vacant(place) = self.places.entry(Digest::of(text)) {
            place.insert(self.spool.put(text)?);
        }
        Ok(())
    }

    pub(crate) fn get(&self, digest: Digest) -> Result<Option<String>> {
        Ok(self.places.get(&digest).map(|place| self.spool.get(*place)).transpose()?)
    }
}

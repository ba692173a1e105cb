//! The conversations behind a trajectory's model calls.

use std::collections::BTreeMap;
use std::path::Path;

use pit_base::Result;
use pit_base::spool::{Spool, Spooled};
use pit_gateway::{ModelCall, Recording};

use crate::conversation::Conversation;
use crate::drivers::recording_key;
use crate::stored::v2::Place;

/// They wait on disk, since a recording repeats a conversation at each turn and can be very large.
pub(super) struct Exchanges {
    spool: Spool,
    /// By cell and repeat: each call's place in the recording, and in the spool.
    places: BTreeMap<((String, u32), ModelCall), (usize, Spooled)>,
}

pub(super) enum Exchange {
    Conversation(Conversation),
    /// Such as a call for embeddings.
    Other,
    /// There is no recording to tell.
    Unknown,
}

impl Exchanges {
    pub(super) fn read(recording: Option<&Path>, out: &Path) -> Result<Self> {
        let (spool, mut places, mut order) = (Spool::beside(out)?, BTreeMap::new(), 0);
        if let Some(recording) = recording {
            Recording::visit(recording, |recorded| {
                let text = serde_json::to_string(&Conversation::read(&recorded));
                let place = spool.put(&text.map_err(std::io::Error::from)?)?;
                let cell = (recorded.cell.to_owned(), recorded.repeat);
                places.insert((cell, recorded.call.clone()), (order, place));
                order += 1;
                Ok(())
            })?;
        }
        Ok(Self { spool, places })
    }

    /// Puts calls in the order of their answers. A trajectory has them in that of their digests.
    pub(super) fn sort(&self, cell: Option<&Place>, calls: &mut [ModelCall]) {
        calls.sort_by_cached_key(|call| self.place(cell, call).map(|(order, _)| order));
    }

    pub(super) fn of(&self, cell: Option<&Place>, call: &ModelCall) -> Result<Exchange> {
        let Some((_, place)) = self.place(cell, call) else { return Ok(Exchange::Unknown) };
        let read: Option<_> =
            serde_json::from_str(&self.spool.get(place)?).map_err(std::io::Error::from)?;
        Ok(read.map_or(Exchange::Other, Exchange::Conversation))
    }

    fn place(&self, cell: Option<&Place>, call: &ModelCall) -> Option<(usize, Spooled)> {
        self.places.get(&(recording_key(cell), call.clone())).copied()
    }
}

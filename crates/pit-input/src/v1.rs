//! The digest of a ticker map that version 1 receipts hold. Its method must never change.

use std::collections::BTreeMap;

use pit_base::{Digest, canonical};
use serde_json::{Value, json};

use crate::tickers::{Spell, Tickers};

impl Tickers {
    /// The digest of what the map says, however its file spells it.
    pub fn digest_v1(&self) -> Digest {
        let spell = |it: &Spell| json!({"symbol": it.symbol, "start": it.start, "end": it.end});
        let companies = self.spells.iter().map(|(cik, all)| (cik, all.iter().map(spell).collect()));
        canonical::digest(&companies.collect::<BTreeMap<_, Value>>())
    }
}

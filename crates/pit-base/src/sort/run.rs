//! Records in order of their keys, in blocks on a spool.

use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::spool::{Spool, Spooled, decode, encode};
use crate::{Result, interrupt};

/// A merge holds one block of each run, and a look-up reads a whole one.
const BLOCK_BYTES: usize = 8 << 10;

/// Whole records, each a key, the length of its value, and the value.
#[derive(Debug)]
pub(super) struct Block<K> {
    pub(super) first_key: K,
    place: Spooled,
}

pub(super) struct RunWriter<'a, K> {
    spool: &'a Spool,
    blocks: Vec<Block<K>>,
    first_key: Option<K>,
    bytes: Vec<u8>,
}

impl<'a, K: Serialize> RunWriter<'a, K> {
    pub(super) fn new(spool: &'a Spool) -> Self {
        Self { spool, blocks: Vec::new(), first_key: None, bytes: Vec::new() }
    }

    pub(super) fn push(&mut self, key: K, value: &[u8]) -> Result<()> {
        encode(&(&key, value.len()), &mut self.bytes);
        self.bytes.extend_from_slice(value);
        self.first_key.get_or_insert(key);
        if self.bytes.len() < BLOCK_BYTES { Ok(()) } else { self.end_block() }
    }

    pub(super) fn finish(mut self) -> Result<Vec<Block<K>>> {
        self.end_block().map(|()| self.blocks)
    }

    fn end_block(&mut self) -> Result<()> {
        if let Some(first_key) = self.first_key.take() {
            self.blocks.push(Block { first_key, place: self.spool.put_bytes(&self.bytes)? });
            self.bytes.clear();
        }
        Ok(())
    }
}

pub(super) struct RunReader<'a, K> {
    spool: &'a Spool,
    unread: &'a [Block<K>],
    bytes: Vec<u8>,
    value: Range<usize>,
}

impl<'a, K: DeserializeOwned> RunReader<'a, K> {
    pub(super) fn new(spool: &'a Spool, blocks: &'a [Block<K>]) -> Self {
        Self { spool, unread: blocks, bytes: Vec::new(), value: 0..0 }
    }

    /// Moves to the next record, and gives its key.
    pub(super) fn advance(&mut self) -> Result<Option<K>> {
        if self.value.end == self.bytes.len() {
            interrupt::check()?;
            let Some(block) = self.unread.split_off_first() else { return Ok(None) };
            (self.bytes, self.value) = (self.spool.get_bytes(block.place)?, 0..0);
        }
        let mut rest = &self.bytes[self.value.end..];
        let (key, value): (K, &[u8]) = decode(&mut rest)?;
        let end = self.bytes.len() - rest.len();
        self.value = end - value.len()..end;
        Ok(Some(key))
    }

    /// The value of the record to which it has moved.
    pub(super) fn value(&self) -> &[u8] {
        &self.bytes[self.value.clone()]
    }
}

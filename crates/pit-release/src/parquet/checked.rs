//! Random access to a file, which fails if the bytes are not those that were hashed.
//!
//! Parquet is read from its footer, so it cannot be parsed in the pass that hashes it. That pass
//! keeps the state of the hash at each block, against which later reads are checked.

use std::io::Read;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use bytes::Bytes;
use pit_base::{Hasher, Result};

use crate::release::DataFile;

const BLOCK_BYTES: u64 = 1 << 16;

pub(super) struct CheckedFile {
    pub(super) file: DataFile,
    /// The hash before each block, and after the last.
    states: Vec<Hasher>,
}

impl CheckedFile {
    pub(super) fn new(file: DataFile) -> Result<Self> {
        let mut source = file.open()?;
        let mut hasher = Hasher::default();
        let mut states = vec![hasher.clone()];
        let mut block = Vec::with_capacity(BLOCK_BYTES as usize);
        while source.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)? > 0 {
            hasher.update(&block);
            states.push(hasher.clone());
            block.clear();
        }
        file.check(hasher.finish())?;
        Ok(Self { file, states })
    }

    pub(super) fn read(&self, range: Range<u64>) -> Result<Bytes> {
        let (first, last) = (range.start / BLOCK_BYTES, range.end.div_ceil(BLOCK_BYTES));
        let in_bounds = range.start <= range.end && range.end <= self.file.len();
        let Some(after) = self.states.get(last as usize).filter(|_| in_bounds) else {
            return Err(self.file.damaged("this Parquet file points outside itself"));
        };
        let start = first * BLOCK_BYTES;
        let mut blocks = vec![0; ((last * BLOCK_BYTES).min(self.file.len()) - start) as usize];
        self.file.open()?.file().read_exact_at(&mut blocks, start)?;
        let mut hasher = self.states[first as usize].clone();
        hasher.update(&blocks);
        if hasher.finish() != after.clone().finish() {
            return Err(self.file.changed_since_loading());
        }
        Ok(Bytes::from(blocks).slice((range.start - start) as usize..(range.end - start) as usize))
    }
}

//! An external merge sort, for more records than fit in memory.

mod run;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::run::{Block, RunReader, RunWriter};
use crate::spool::{Spool, decode, encode};
use crate::{Error, Result};

/// How much is sorted in memory at a time.
const RUN_BYTES: usize = 8 << 20;

/// Takes keys with values in any order. The values of equal keys stay in the order in which they
/// came, so with `()` for a key this is a queue on disk.
pub struct Sorter<K, V> {
    /// Each key, with the place of its value in `values`.
    held: Vec<(K, Range<usize>)>,
    values: Vec<u8>,
    run_bytes: usize,
    runs: Vec<Vec<Block<K>>>,
    spool: Spool,
    value: PhantomData<V>,
}

impl<K: Ord + Serialize + DeserializeOwned, V: Serialize> Sorter<K, V> {
    /// A sorter on the disk that will hold `out`.
    pub fn beside(out: &Path) -> Result<Self> {
        let (held, values, runs, value) = Default::default();
        Ok(Self { held, values, run_bytes: RUN_BYTES, runs, spool: Spool::beside(out)?, value })
    }

    pub fn push(&mut self, key: K, value: &V) -> Result<()> {
        let start = self.values.len();
        encode(value, &mut self.values);
        self.held.push((key, start..self.values.len()));
        let is_full = self.values.len() + size_of_val(&self.held[..]) >= self.run_bytes;
        if is_full { self.write_run() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Sorted<K, V>> {
        self.write_run()?;
        let Self { mut runs, spool, value, .. } = self;
        if runs.len() == 1 {
            return Ok(Sorted { blocks: runs.remove(0), spool, value });
        }
        let merged = spool.sibling()?;
        let readers = runs.iter().map(|blocks| RunReader::new(&spool, blocks)).collect();
        Ok(Sorted { blocks: merge(readers, RunWriter::new(&merged))?, spool: merged, value })
    }

    fn write_run(&mut self) -> Result<()> {
        self.held.sort_by(|a, b| a.0.cmp(&b.0));
        let mut run = RunWriter::new(&self.spool);
        self.held.drain(..).try_for_each(|(key, place)| run.push(key, &self.values[place]))?;
        self.values.clear();
        self.runs.push(run.finish()?);
        Ok(())
    }
}

fn merge<K: Ord + Serialize + DeserializeOwned>(
    mut runs: Vec<RunReader<K>>,
    mut merged: RunWriter<K>,
) -> Result<Vec<Block<K>>> {
    let mut next_keys = BinaryHeap::new();
    for (number, run) in runs.iter_mut().enumerate() {
        next_keys.extend(run.advance()?.map(|key| Reverse((key, number))));
    }
    while let Some(Reverse((key, number))) = next_keys.pop() {
        merged.push(key, runs[number].value())?;
        next_keys.extend(runs[number].advance()?.map(|key| Reverse((key, number))));
    }
    merged.finish()
}

/// Records on disk, which can be read in order of their keys any number of times, or looked up.
#[derive(Debug)]
pub struct Sorted<K, V> {
    blocks: Vec<Block<K>>,
    spool: Spool,
    value: PhantomData<V>,
}

impl<K: Ord + DeserializeOwned, V: DeserializeOwned> Sorted<K, V> {
    pub fn iter(&self) -> impl Iterator<Item = Result<(K, V)>> {
        let mut run = RunReader::new(&self.spool, &self.blocks);
        let mut next = move || match run.advance()? {
            Some(key) => Ok(Some((key, decode(&mut run.value())?))),
            None => Ok(None),
        };
        iter::from_fn(move || next().transpose())
    }

    /// Each key once, with all its values.
    pub fn groups(&self) -> impl Iterator<Item = Result<(K, Vec<V>)>> {
        self.groups_of_at_most(usize::MAX, |_| unreachable!("no list is so long"))
    }

    /// The same, where a key with more values than `most` is an error.
    pub fn groups_of_at_most(
        &self,
        most: usize,
        too_many: impl Fn(&K) -> Error,
    ) -> impl Iterator<Item = Result<(K, Vec<V>)>> {
        let mut records = self.iter().peekable();
        iter::from_fn(move || {
            Some(records.next()?.and_then(|(key, first)| {
                let mut values = vec![first];
                while let Some(record) = records.next_if(|it| !matches!(it, Ok(it) if it.0 != key))
                {
                    if values.len() == most {
                        return Err(too_many(&key));
                    }
                    values.push(record?.1);
                }
                Ok((key, values))
            }))
        })
    }

    /// The values of one key.
    pub fn get(&self, key: &K) -> Result<Vec<V>> {
        // The last block to start before the key may end with it.
        let first = self.blocks.partition_point(|block| block.first_key < *key).saturating_sub(1);
        let (mut run, mut values) =
            (RunReader::new(&self.spool, &self.blocks[first..]), Vec::new());
        while let Some(found) = run.advance()?.filter(|found| found <= key) {
            if found == *key {
                values.push(decode(&mut run.value())?);
            }
        }
        Ok(values)
    }
}

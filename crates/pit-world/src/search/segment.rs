//! The inverted index of some consecutive rows.
//!
//! It is stored as a hash table, so that one read of one bucket gives a term's postings. A bucket is
//! a run of entries. An entry is the length of its term in one byte, the number of its postings in
//! two, the term, and the postings.

use std::hash::BuildHasher;
use std::ops::Range;

use pit_base::{Dictionary, Result};
use pit_release::ArmRows;
use rustc_hash::FxBuildHasher;

use super::storage::{Storage, Stored};
use super::words::{term, words};

const TERMS_PER_BUCKET: usize = 32;

pub(super) struct Segment {
    /// The position of its first row.
    pub(super) first: usize,
    /// Each row's length in words.
    pub(super) lengths: Vec<u32>,
    table: Stored,
    /// Where each bucket starts in the table, and then where the last ends.
    buckets: Vec<usize>,
}

/// One row's use of one term.
#[derive(Clone, Copy)]
pub(super) struct Posting {
    /// Counted from the segment's first.
    pub(super) row: u16,
    /// It saturates, as BM25 has long before.
    pub(super) count: u16,
}

impl Posting {
    const BYTES: usize = 4;

    fn to_bytes(self) -> [u8; Self::BYTES] {
        (u32::from(self.count) << 16 | u32::from(self.row)).to_le_bytes()
    }

    fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let both = u32::from_le_bytes(*bytes);
        Self { row: both as u16, count: (both >> 16) as u16 }
    }
}

impl Segment {
    pub(super) fn new(rows: &ArmRows, positions: Range<usize>, storage: &Storage) -> Result<Self> {
        let (first, mut draft) = (positions.start, Draft::default());
        for position in positions {
            draft.add_row([rows.row(position).to_row().title(), rows.text(position)?]);
        }
        let lengths = draft.lengths.clone();
        let (table, buckets) = draft.into_table();
        Ok(Self { first, lengths, table: storage.put(table)?, buckets })
    }

    /// The postings of a term, by row.
    pub(super) fn postings(&self, term: &str, storage: &Storage) -> Result<Vec<Posting>> {
        let bucket = bucket_of(term, self.buckets.len() - 1);
        let bytes = storage.get(&self.table, self.buckets[bucket]..self.buckets[bucket + 1])?;
        let mut rest = &bytes[..];
        while let Some((&[term_bytes, low, high], entry)) = rest.split_first_chunk() {
            let count = usize::from(u16::from_le_bytes([low, high]));
            let (found, entry) = entry.split_at(term_bytes.into());
            let (postings, next) = entry.split_at(count * Posting::BYTES);
            if found == term.as_bytes() {
                return Ok(postings.as_chunks().0.iter().map(Posting::from_bytes).collect());
            }
            rest = next;
        }
        Ok(Vec::new())
    }
}

fn bucket_of(term: &str, buckets: usize) -> usize {
    (FxBuildHasher.hash_one(term) % buckets as u64) as usize
}

#[derive(Default)]
struct Draft {
    lengths: Vec<u32>,
    terms: Dictionary,
    /// How often the row that is being added has used each term so far, by the term's number.
    counts: Vec<u16>,
    /// Each with its term's number, in the order of the rows.
    postings: Vec<(u32, Posting)>,
}

impl Draft {
    fn add_row(&mut self, texts: [String; 2]) {
        let (row, first_posting) = (self.lengths.len() as u16, self.postings.len());
        let (mut length, mut buffer) = (0, String::new());
        for mut text in texts {
            // All at once is far quicker than word by word.
            text.make_ascii_lowercase();
            for (_, word) in words(&text) {
                let number = self.terms.number(term(word, &mut buffer));
                if number == self.counts.len() {
                    self.counts.push(0);
                }
                if self.counts[number] == 0 {
                    self.postings.push((number as u32, Posting { row, count: 0 }));
                }
                self.counts[number] = self.counts[number].saturating_add(1);
                length += 1;
            }
        }
        for (number, posting) in &mut self.postings[first_posting..] {
            posting.count = std::mem::take(&mut self.counts[*number as usize]);
        }
        self.lengths.push(length);
    }

    /// The table, and the bounds of its buckets.
    fn into_table(self) -> (Vec<u8>, Vec<usize>) {
        let (terms, mut holders) = (self.terms.into_strings(), self.counts);
        self.postings.iter().for_each(|(number, _)| holders[*number as usize] += 1);
        let bucket_count = holders.len() / TERMS_PER_BUCKET + 1;
        let mut order: Vec<(usize, usize)> =
            (0..holders.len()).map(|it| (bucket_of(&terms[it], bucket_count), it)).collect();
        order.sort_unstable();

        // Each entry is first given room for its postings, and `free` says where the next belongs.
        let (mut table, mut buckets, mut free) = (Vec::new(), Vec::new(), vec![0; holders.len()]);
        for (bucket, number) in order {
            buckets.resize(bucket + 1, table.len());
            table.push(terms[number].len() as u8);
            table.extend(holders[number].to_le_bytes());
            table.extend(terms[number].as_bytes());
            free[number] = table.len();
            table.resize(table.len() + usize::from(holders[number]) * Posting::BYTES, 0);
        }
        buckets.resize(bucket_count + 1, table.len());
        for (number, posting) in self.postings {
            let at = &mut free[number as usize];
            table[*at..][..Posting::BYTES].copy_from_slice(&posting.to_bytes());
            *at += Posting::BYTES;
        }
        buckets.shrink_to_fit();
        (table, buckets)
    }
}

//! The words of an arm's rows, indexed a segment at a time when a search first needs them.

use std::sync::OnceLock;

use pit_base::Result;
use pit_release::ArmRows;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

const ROWS_PER_SEGMENT: usize = 2048;

/// Longer runs of letters and digits are encoded data, not words.
const MAX_WORD_BYTES: usize = 40;

pub(crate) struct WordIndex {
    row_count: usize,
    segments: Vec<OnceLock<Result<Segment>>>,
}

/// The words of some consecutive rows.
pub(crate) struct Segment {
    /// The position of its first row.
    pub(crate) first: usize,
    /// Each row's length in words.
    pub(crate) lengths: Vec<u32>,
    postings: FxHashMap<Box<str>, Vec<Posting>>,
}

#[derive(Clone, Copy)]
struct Posting {
    row: u16,
    /// It saturates, as BM25 has long before.
    count: u16,
}

/// One row's use of one word.
pub(crate) struct WordUse {
    pub(crate) position: usize,
    pub(crate) count: f64,
    pub(crate) row_length: f64,
}

impl WordIndex {
    pub(crate) fn new(row_count: usize) -> Self {
        let segments = (0..row_count.div_ceil(ROWS_PER_SEGMENT)).map(|_| OnceLock::new());
        Self { row_count, segments: segments.collect() }
    }

    /// The segments that hold some wanted position.
    pub(crate) fn segments_with(
        &self,
        is_wanted: impl Fn(usize) -> bool,
        rows: &ArmRows,
    ) -> Result<Vec<&Segment>> {
        let positions =
            |n: usize| n * ROWS_PER_SEGMENT..self.row_count.min((n + 1) * ROWS_PER_SEGMENT);
        let segment = |n: usize| self.segments[n].get_or_init(|| Segment::new(rows, positions(n)));
        let wanted: Vec<usize> =
            (0..self.segments.len()).filter(|n| positions(*n).any(&is_wanted)).collect();
        if wanted.iter().any(|n| self.segments[*n].get().is_none()) {
            wanted.par_iter().for_each(|n| _ = segment(*n));
        }
        wanted.into_iter().map(|n| segment(n).as_ref().map_err(Clone::clone)).collect()
    }
}

impl Segment {
    fn new(rows: &ArmRows, positions: std::ops::Range<usize>) -> Result<Self> {
        let mut segment =
            Self { first: positions.start, lengths: Vec::new(), postings: FxHashMap::default() };
        let mut term = String::new();
        for (position, row) in positions.zip(0..) {
            let (title, text) = (rows.row(position).title(), rows.text(position)?);
            let mut length = 0;
            for (_, word) in words(&title).chain(words(&text)) {
                term.clear();
                push_lower_case(word, &mut term);
                segment.count(&term, row);
                length += 1;
            }
            segment.lengths.push(length);
        }
        Ok(segment)
    }

    fn count(&mut self, term: &str, row: u16) {
        let first_use = Posting { row, count: 1 };
        let Some(postings) = self.postings.get_mut(term) else {
            self.postings.insert(term.into(), vec![first_use]);
            return;
        };
        match postings.last_mut() {
            Some(last) if last.row == row => last.count = last.count.saturating_add(1),
            _ => postings.push(first_use),
        }
    }

    pub(crate) fn uses_of(&self, term: &str) -> impl Iterator<Item = WordUse> {
        self.postings.get(term).map_or(&[][..], Vec::as_slice).iter().map(|posting| WordUse {
            position: self.first + usize::from(posting.row),
            count: posting.count.into(),
            row_length: self.lengths[usize::from(posting.row)].into(),
        })
    }
}

/// Each run of letters and digits, with the byte at which it starts.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| (1..=MAX_WORD_BYTES).contains(&word.len()))
        .map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

pub(crate) fn push_lower_case(word: &str, out: &mut String) {
    if word.is_ascii() {
        let start = out.len();
        out.push_str(word);
        out[start..].make_ascii_lowercase();
    } else {
        out.extend(word.chars().flat_map(char::to_lowercase));
    }
}

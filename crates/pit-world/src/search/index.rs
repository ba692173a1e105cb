//! The words of an arm's rows, indexed a segment at a time when a search first needs them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pit_base::Result;
use pit_release::ArmRows;
use rayon::prelude::*;

use super::segment::{Posting, Segment};
use super::storage::Storage;

/// A segment ends at either limit, which bounds the memory that a thread needs to build one.
const SEGMENT_ROWS: usize = 4096;
const SEGMENT_TEXT_BYTES: usize = 16 << 20;

/// Each takes some 30 MB while it is built, so many cores must not all build one.
const SEGMENTS_AT_ONCE: usize = 8;

pub(crate) struct WordIndex {
    rows: Arc<ArmRows>,
    parts: OnceLock<Vec<Part>>,
    storage: Storage,
}

struct Part {
    positions: Range<usize>,
    segment: OnceLock<Result<Segment>>,
}

impl WordIndex {
    pub(crate) fn new(rows: Arc<ArmRows>) -> Self {
        Self { rows, parts: OnceLock::new(), storage: Storage::default() }
    }

    /// The segments that hold some wanted position.
    pub(super) fn segments_with(&self, is_wanted: impl Fn(usize) -> bool) -> Result<Vec<&Segment>> {
        let parts = self.parts.get_or_init(|| divide(&self.rows)).iter();
        let wanted: Vec<&Part> = parts.filter(|it| it.positions.clone().any(&is_wanted)).collect();
        let unbuilt = Vec::from_iter(wanted.iter().filter(|part| part.segment.get().is_none()));
        for some in unbuilt.chunks(SEGMENTS_AT_ONCE) {
            some.par_iter().with_max_len(1).for_each(|part| _ = self.segment(part));
        }
        wanted.into_iter().map(|part| self.segment(part)).collect()
    }

    pub(super) fn postings(&self, segment: &Segment, term: &str) -> Result<Vec<Posting>> {
        segment.postings(term, &self.storage)
    }

    fn segment<'a>(&self, part: &'a Part) -> Result<&'a Segment> {
        let new = || Segment::new(&self.rows, part.positions.clone(), &self.storage);
        part.segment.get_or_init(new).as_ref().map_err(Clone::clone)
    }
}

fn divide(rows: &ArmRows) -> Vec<Part> {
    let (mut parts, mut start, mut bytes) = (Vec::new(), 0, 0);
    for end in 1..=rows.len() {
        bytes += rows.text_bytes(end - 1);
        if end - start == SEGMENT_ROWS || bytes >= SEGMENT_TEXT_BYTES || end == rows.len() {
            parts.push(Part { positions: start..end, segment: OnceLock::new() });
            (start, bytes) = (end, 0);
        }
    }
    parts
}

//! What `pit-harness bundle` prints: counts made from the files, not taken from the manifest.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_base::{Digest, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::manifest::SCHEMA_VERSION;
use crate::{Arm, Coverage, Format, Release, RowKey, Window, jsonl};

/// A description of a release whose every file has been checked. Serialize it to read it.
#[derive(Debug, Serialize)]
pub struct Summary {
    arms_loaded: BTreeMap<String, usize>,
    builder: String,
    bundle_schema_version: u64,
    clocks: Clocks,
    content_digest: Digest,
    corpus_version: Digest,
    distinct_ids: usize,
    manifest_rows: usize,
    partitions: Partitions,
    read_format: Format,
    release: String,
    root: String,
    source_id: String,
    synthetic: bool,
    text: TextSummary,
    window: Window,
}

#[derive(Debug, Serialize)]
struct Clocks {
    acceptance_at: usize,
    available_at: usize,
    event_at: usize,
}

#[derive(Debug, Serialize)]
struct Partitions {
    days: usize,
    complete: usize,
    empty: usize,
    missing: usize,
    partial: usize,
}

#[derive(Debug, Serialize)]
struct TextSummary {
    days_with_text: usize,
    rows_with_text: usize,
    status: &'static str,
    note: String,
}

/// The counts of one partition.
#[derive(Default)]
struct Tally {
    rows: usize,
    keys: Vec<RowKey>,
    acceptance_at: usize,
    available_at: usize,
    event_at: usize,
    with_text: usize,
}

impl Release {
    /// Hashes every file and parses every row of every arm, holding only the main arm's keys.
    pub fn summarize(&self) -> Result<Summary> {
        self.check_no_strays()?;
        let main = self.tally(Arm::MAIN)?;
        let sum = |count: fn(&Tally) -> usize| main.iter().map(count).sum();
        let rows = sum(|day| day.rows);
        let mut arms_loaded = BTreeMap::from([(Arm::MAIN.to_owned(), rows)]);
        for arm in &self.arms()[1..] {
            arms_loaded
                .insert(arm.name.clone(), self.tally(&arm.name)?.iter().map(|day| day.rows).sum());
        }
        let (twins, distinct_ids) =
            rayon::join(|| self.check_format(Format::Parquet), || distinct_keys(&main));
        twins?;

        let days_that_are =
            |coverage| self.days().values().filter(|day| day.coverage == coverage).count();
        let folder = fs_err::canonicalize(self.root())?;
        Ok(Summary {
            arms_loaded,
            builder: self.builder().to_owned(),
            bundle_schema_version: SCHEMA_VERSION,
            clocks: Clocks {
                acceptance_at: sum(|day| day.acceptance_at),
                available_at: sum(|day| day.available_at),
                event_at: sum(|day| day.event_at),
            },
            content_digest: self.content_digest(),
            corpus_version: self.corpus_version(),
            distinct_ids,
            manifest_rows: self.days().values().map(|day| day.rows).sum(),
            partitions: Partitions {
                days: self.days().len(),
                complete: days_that_are(Coverage::Complete),
                empty: days_that_are(Coverage::Empty),
                missing: days_that_are(Coverage::Missing),
                partial: days_that_are(Coverage::Partial),
            },
            read_format: Format::Jsonl,
            release: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            root: self.root().display().to_string(),
            source_id: self.content().source_id.clone(),
            synthetic: self.is_synthetic(),
            text: TextSummary::new(
                sum(|day| usize::from(day.with_text > 0)),
                sum(|day| day.with_text),
                rows,
            ),
            window: self.window(),
        })
    }

    fn tally(&self, arm: &str) -> Result<Vec<Tally>> {
        let partitions: Vec<_> = self.content().partitions(self.window()).collect();
        let keeps_keys = arm == Arm::MAIN;
        let count = |&(day, rows): &(Date, usize)| {
            let file = self.data_file(arm, day, Format::Jsonl);
            let mut tally = Tally::default();
            jsonl::scan(&file, |line, _| {
                tally.rows += 1;
                tally.keys.extend(keeps_keys.then_some(line.row_key));
                tally.acceptance_at += usize::from(line.times.acceptance_at.is_some());
                tally.available_at += usize::from(line.times.available_at.is_some());
                tally.event_at += usize::from(line.times.event_at.is_some());
                tally.with_text += usize::from(line.text().is_some());
            })?;
            file.check_rows(tally.rows, rows).map(|()| tally)
        };
        // Collected twice so that the error is the earliest day's, whatever the threads do.
        partitions.par_iter().with_max_len(1).map(count).collect::<Vec<_>>().into_iter().collect()
    }
}

fn distinct_keys(days: &[Tally]) -> usize {
    let mut keys: Vec<RowKey> = days.iter().flat_map(|day| &day.keys).copied().collect();
    keys.sort_unstable();
    keys.dedup();
    keys.len()
}

impl TextSummary {
    fn new(days_with_text: usize, rows_with_text: usize, rows: usize) -> Self {
        let (status, note) = match rows_with_text {
            0 => ("absent", "no row has text, so an agent has only titles to go on".to_owned()),
            all if all == rows => ("complete", "every row has text".to_owned()),
            some => {
                ("partial", format!("{some} of {rows} rows have text; the rest have only titles"))
            }
        };
        Self { days_with_text, rows_with_text, status, note }
    }
}

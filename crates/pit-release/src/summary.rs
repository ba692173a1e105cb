//! What `pit-harness bundle` prints: counts made from the files, not taken from the manifest.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_base::{Result, all_or_first_error};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::manifest::Coverage;
use crate::{Arm, Format, Release, Row, RowKey, jsonl, parquet};

/// One day's rows in one arm, and how many of them have each optional part.
#[derive(Default)]
struct DayCounts {
    rows: usize,
    keys: Vec<RowKey>,
    acceptance_at: usize,
    available_at: usize,
    event_at: usize,
    with_text: usize,
}

impl Release {
    /// Hashes every file and parses every row of every arm, holding only the main arm's keys.
    pub fn summarize(&self) -> Result<Value> {
        self.check_no_strays()?;
        let main = self.count(Arm::MAIN)?;
        let sum = |count: fn(&DayCounts) -> usize| main.iter().map(count).sum::<usize>();
        let (rows, with_text) = (sum(|day| day.rows), sum(|day| day.with_text));
        let mut arms_loaded = BTreeMap::from([(Arm::MAIN, rows)]);
        for Arm { name, .. } in &self.arms()[1..] {
            arms_loaded.insert(name, self.count(name)?.iter().map(|day| day.rows).sum());
        }
        let hash_unparsed =
            || self.formats().iter().skip(1).try_for_each(|it| self.check_format(it));
        let (hashed, distinct_ids) = rayon::join(hash_unparsed, || distinct_keys(&main));
        hashed?;

        let days = &self.content().days;
        let days_that_are = |coverage| days.values().filter(|day| day.coverage == coverage).count();
        let folder = fs_err::canonicalize(self.root())?;
        let (status, note) = match with_text {
            0 => ("absent", "no row has text, so an agent has only titles to go on".to_owned()),
            all if all == rows => ("complete", "every row has text".to_owned()),
            some => {
                ("partial", format!("{some} of {rows} rows have text; the rest have only titles"))
            }
        };
        let mut summary = json!({
            "arms_loaded": arms_loaded,
            "builder": self.builder(),
            "bundle_schema_version": self.content().schema_version(),
            "clocks": {
                "acceptance_at": sum(|day| day.acceptance_at),
                "available_at": sum(|day| day.available_at),
                "event_at": sum(|day| day.event_at),
            },
            "content_digest": self.content_digest(),
            "corpus_version": self.corpus_version(),
            "distinct_ids": distinct_ids,
            "manifest_rows": days.values().map(|day| day.rows).sum::<usize>(),
            "partitions": {
                "days": days.len(),
                "complete": days_that_are(Coverage::Complete),
                "empty": days_that_are(Coverage::Empty),
                "missing": days_that_are(Coverage::Missing),
                "partial": days_that_are(Coverage::Partial),
            },
            "read_format": self.formats().quickest(),
            "release": folder.file_name().unwrap_or_default().to_string_lossy(),
            "root": self.root().to_string_lossy(),
            "source_id": self.content().source_id,
            "synthetic": self.is_synthetic(),
            "text": {
                "days_with_text": sum(|day| usize::from(day.with_text > 0)),
                "rows_with_text": with_text,
                "status": status,
                "note": note,
            },
            "window": self.window(),
        });
        if !self.kinds().is_only_filings() {
            summary["kinds"] = json!(self.kinds());
        }
        if let Some(facts) = self.load_facts()? {
            let (series, with_stamp) = (facts.series().len(), facts.with_stamp());
            summary["facts"] =
                json!({"facts": facts.len(), "series": series, "with_stamp": with_stamp});
        }
        Ok(summary)
    }

    fn count(&self, arm: &str) -> Result<Vec<DayCounts>> {
        let (keeps_keys, format) = (arm == Arm::MAIN, self.formats().quickest());
        let count = |(day, rows): (Date, usize)| {
            let file = self.data_file(arm, day, format);
            let mut counts = DayCounts { rows, ..DayCounts::default() };
            let mut add = |row: &Row, has_text: bool| {
                counts.keys.extend(keeps_keys.then_some(row.row_key));
                counts.acceptance_at += usize::from(row.times.acceptance_at.is_some());
                counts.available_at += usize::from(row.times.available_at.is_some());
                counts.event_at += usize::from(row.times.event_at.is_some());
                counts.with_text += usize::from(has_text);
            };
            let found = match format {
                Format::Jsonl => jsonl::scan(&file, |row, text| add(row, text.is_some())),
                Format::Parquet => {
                    let (has_stories, cache) = (self.kinds().has_stories(), &Default::default());
                    let add = |row: &Row, text: Option<_>| add(row, text.is_some());
                    parquet::read(file.clone(), has_stories, cache, |_| true, add).map(|it| it.0)
                }
            }?;
            file.check_rows(found, rows).map(|()| counts)
        };
        let days = self.content().days_with_rows(self.window()).into_par_iter().with_max_len(1);
        all_or_first_error(days.map(count))
    }
}

fn distinct_keys(days: &[DayCounts]) -> usize {
    let mut keys: Vec<RowKey> = days.iter().flat_map(|day| &day.keys).copied().collect();
    keys.sort_unstable();
    keys.dedup();
    keys.len()
}

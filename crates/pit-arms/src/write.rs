//! Writes a release's documents in all of its arms.

use std::path::Path;

use jiff::civil::Date;
use pit_base::{Result, interrupt};
use pit_release::{Plan, ReleaseWriter, Row, RowKey, TickerMap};
use rayon::prelude::*;

use crate::Arms;
use crate::redact::StoryMask;
use crate::view::{Source, views};

/// Rows whose text is fetched and masked at once. Their sizes are unknown beforehand, so few.
const STEP_ROWS: usize = 32;
/// Steps are gathered up to these limits, and then written.
const BATCH_ROWS: usize = 4096;
const BATCH_BYTES: usize = 16 << 20;

/// A document that is still to be read: its index day, its key, and whatever finds it.
pub type Place<T> = (Date, RowKey, T);

/// Starts the release `root`, and writes the documents at `places`, which may be in any order.
/// `load` is called once for each, from several threads, and few of its answers are held at a time.
pub fn write_documents<T: Send + Sync>(
    root: &Path,
    plan: Plan,
    arms: &Arms,
    mut places: Vec<Place<T>>,
    load: impl Fn(&T) -> Result<(Row, Source)> + Sync,
) -> Result<ReleaseWriter> {
    let (salt, all) = (plan.salt.clone(), arms.all());
    let masks_stories = plan.kinds.has_stories() && arms.hide_identity();
    let tickers = if masks_stories { plan.tickers.clone() } else { TickerMap::default() };
    let pseudonyms: Vec<_> = tickers.issuers().iter().map(|it| it.pseudonym(&salt)).collect();
    let story_mask = StoryMask::new(&salt, &tickers, &pseudonyms);
    let empty_batch = vec![Vec::new(); all.len()];
    let mut writer = ReleaseWriter::create(root, plan, all)?;
    places.par_sort_unstable_by_key(|(day, key, _)| (*day, *key));

    let view = |(.., place): &Place<T>| {
        let (row, source) = load(place)?;
        views(row, source, arms, &salt, &story_mask)
    };
    let (mut batch, mut bytes) = (empty_batch.clone(), 0);
    for step in places.chunks(STEP_ROWS) {
        interrupt::check()?;
        let masked: Vec<_> = step.par_iter().map(view).collect();
        for filings in masked {
            for (arm, filing) in batch.iter_mut().zip(filings?) {
                bytes += filing.text.len();
                arm.push(filing);
            }
        }
        if bytes >= BATCH_BYTES || batch[0].len() >= BATCH_ROWS {
            writer.append(std::mem::replace(&mut batch, empty_batch.clone()))?;
            bytes = 0;
        }
    }
    writer.append(batch).map(|()| writer)
}

//! Writes a release's documents in all of its arms.

use std::path::Path;

use pit_base::{Result, interrupt};
use pit_release::{Plan, ReleaseWriter, Row, TickerMap};
use rayon::prelude::*;

use crate::Arms;
use crate::redact::StoryMask;
use crate::view::{Source, views};

/// Rows whose text is fetched and masked at once. Their sizes are unknown beforehand, so few.
const STEP_ROWS: usize = 32;
/// Steps are gathered up to these limits, and then written.
const BATCH_ROWS: usize = 4096;
const BATCH_BYTES: usize = 16 << 20;

/// Starts the release `root`, and writes `documents`, which must rise by index day and then by key.
/// `load` is called once for each, from several threads, and few of its answers are held at a time.
pub fn write_documents<T: Send + Sync>(
    root: &Path,
    plan: Plan,
    arms: &Arms,
    mut documents: impl Iterator<Item = Result<T>>,
    load: impl Fn(&T) -> Result<(Row, Source)> + Sync,
) -> Result<ReleaseWriter> {
    let (salt, all) = (plan.salt.clone(), arms.all());
    let masks_stories = plan.kinds.has_stories() && arms.hide_identity();
    let tickers = if masks_stories { plan.tickers.clone() } else { TickerMap::default() };
    let pseudonyms: Vec<_> = tickers.issuers().iter().map(|it| it.pseudonym(&salt)).collect();
    let story_mask = StoryMask::new(&salt, &tickers, &pseudonyms);
    let empty_batch = vec![Vec::new(); all.len()];
    let mut writer = ReleaseWriter::create(root, plan, all)?;

    let view = |document: &T| {
        let (row, source) = load(document)?;
        views(row, source, arms, &salt, &story_mask)
    };
    let (mut batch, mut bytes) = (empty_batch.clone(), 0);
    loop {
        interrupt::check()?;
        let step = documents.by_ref().take(STEP_ROWS).collect::<Result<Vec<T>>>()?;
        if step.is_empty() {
            return writer.append(batch).map(|()| writer);
        }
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
}

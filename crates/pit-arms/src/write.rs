//! Writes a release with all of its arms.

use std::path::Path;

use pit_base::Result;
use pit_release::{Plan, Release, ReleaseWriter, Row};
use rayon::prelude::*;

use crate::Arms;
use crate::view::{Source, views};

/// Rows whose text is fetched and masked at once. Their sizes are unknown beforehand, so few.
const STEP_ROWS: usize = 32;
/// Steps are gathered up to these limits, and then written.
const BATCH_ROWS: usize = 4096;
const BATCH_BYTES: usize = 16 << 20;

/// Writes the release `root` from the main arm's `rows`, in any order. `source` is called once for
/// each row, from several threads, and only a few of its answers are held at a time.
pub fn write_release(
    root: &Path,
    plan: Plan,
    arms: &Arms,
    mut rows: Vec<Row>,
    source: impl Fn(&Row) -> Result<Source> + Sync,
) -> Result<Release> {
    arms.rewritten.iter().try_for_each(|own| own.check_fits(&rows))?;
    let salt = plan.salt.clone();
    let all = arms.all();
    let empty_batch = vec![Vec::new(); all.len()];
    let mut writer = ReleaseWriter::create(root, plan, all)?;
    rows.par_sort_unstable_by_key(|row| (row.times.index_date, row.row_key));

    let (mut batch, mut bytes) = (empty_batch.clone(), 0);
    for step in rows.chunks(STEP_ROWS) {
        let masked: Vec<_> =
            step.par_iter().map(|row| views(row, source(row)?, arms, &salt)).collect();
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
    writer.append(batch)?;
    writer.finish()
}

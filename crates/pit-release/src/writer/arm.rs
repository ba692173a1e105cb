//! Writes one arm's rows, a day at a time.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use pit_base::sort::Sorter;
use pit_base::{Error, Result};

use super::hashed::{HashedFile, cannot_write};
use crate::manifest::Fingerprint;
use crate::parquet::{Packing, ParquetWriter};
use crate::row_store::repeated_key;
use crate::{Arm, Filing, Format, Formats, Plan, Row, RowKey, Times};

/// The files of one arm, of which one day's are open.
pub(super) struct ArmWriter {
    pub(super) arm: Arm,
    has_stories: bool,
    formats: Formats,
    draft: PathBuf,
    open: Option<DayFiles>,
    keys: Sorter<u64, ()>,
    files: Vec<(String, Fingerprint)>,
}

struct DayFiles {
    day: Date,
    jsonl: Option<BufWriter<HashedFile>>,
    parquet: Option<ParquetWriter<HashedFile>>,
}

impl ArmWriter {
    pub(super) fn new(arm: Arm, plan: &Plan, draft: &Path) -> Result<Self> {
        fs_err::create_dir(draft.join(&arm.name))?;
        let (open, files, keys) = (None, Vec::new(), Sorter::beside(draft)?);
        let (has_stories, formats) = (plan.kinds.has_stories(), plan.formats.clone());
        Ok(Self { arm, has_stories, formats, draft: draft.to_owned(), open, keys, files })
    }

    pub(super) fn push(&mut self, day: Date, filing: Filing) -> Result<()> {
        check_storable(&filing.row)?;
        self.keys.push(filing.row.row_key.0, &())?;
        if self.open.as_ref().is_some_and(|open| open.day != day) {
            self.close()?;
        }
        let open = match self.open {
            Some(ref mut open) => open,
            None => self.open.insert(self.start(day)?),
        };
        if let Some(jsonl) = &mut open.jsonl {
            serde_json::to_writer(&mut *jsonl, &filing.row.stored_json(&filing.text))
                .map_err(cannot_write)?;
            jsonl.write_all(b"\n")?;
        }
        open.parquet.as_mut().map_or(Ok(()), |parquet| parquet.push(filing).map_err(cannot_write))
    }

    fn start(&self, day: Date) -> Result<DayFiles> {
        let create = |format: Format| {
            let path = self.draft.join(format.file_name(&self.arm.name, day));
            self.formats.has(format).then(|| HashedFile::create(&path)).transpose()
        };
        let jsonl = create(Format::Jsonl)?.map(|file| BufWriter::with_capacity(1 << 17, file));
        let packing = if jsonl.is_some() { Packing::QUICK } else { Packing::SOLE_COPY };
        let parquet = create(Format::Parquet)?
            .map(|file| ParquetWriter::new(file, self.has_stories, packing));
        Ok(DayFiles { day, jsonl, parquet: parquet.transpose().map_err(cannot_write)? })
    }

    fn close(&mut self) -> Result<()> {
        let Some(DayFiles { day, jsonl, parquet }) = self.open.take() else { return Ok(()) };
        let jsonl = jsonl.map(|it| it.into_inner().map_err(cannot_write));
        let parquet = parquet.map(|it| it.finish().map_err(cannot_write));
        for (format, file) in self.formats.iter().zip(jsonl.into_iter().chain(parquet)) {
            self.files.push((format.file_name(&self.arm.name, day), file?.fingerprint()));
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Vec<(String, Fingerprint)>> {
        self.close()?;
        let keys = self.keys.finish()?;
        keys.groups_of_at_most(1, |key| repeated_key(RowKey(*key)))
            .try_for_each(|it| it.map(drop))?;
        // Left until now, when the system has written most of the data already.
        for (name, _) in &self.files {
            fs_err::File::open(self.draft.join(name))?.sync_all()?;
        }
        Ok(self.files)
    }
}

/// Refuses a row that the two formats would not give back alike.
fn check_storable(row: &Row) -> Result<()> {
    const YEARS: std::ops::RangeInclusive<i16> = 1..=9998;
    let Times { event_at, filed_date, index_date, acceptance_at, available_at } = row.times;
    let instants = [event_at, acceptance_at, available_at].into_iter().flatten();
    let dates = instants.clone().map(|at| jiff::tz::Offset::UTC.to_datetime(at).date());
    let mut ciks = row.co_filers.iter().map(|filer| filer.cik).chain([row.cik]).flatten();
    let cause = if instants.clone().any(|at| at.subsec_nanosecond() != 0) {
        "an instant that is not a whole second"
    } else if dates.chain([filed_date, index_date]).any(|date| !YEARS.contains(&date.year())) {
        "a year out of range"
    } else if ciks.any(|cik| i64::try_from(cik).is_err()) {
        "a CIK out of range"
    } else {
        return Ok(());
    };
    let name = row.accession.clone().unwrap_or_else(|| row.row_key.to_string());
    Err(Error::new(format!("the row {name} has {cause}")))
}

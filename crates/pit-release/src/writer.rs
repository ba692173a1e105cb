//! Writes a release as a stream of rows.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use pit_base::atomic::{self, AtomicFolder};
use pit_base::sort::Sorter;
use pit_base::{Error, Hasher, Result, VERSION};
use rayon::prelude::*;

use crate::facts::FactsWriter;
use crate::manifest::{self, Content, Day, FACTS_FILE, Fingerprint, Manifest};
use crate::parquet::{Packing, ParquetWriter};
use crate::row_store::repeated_key;
use crate::target::check_replaceable;
use crate::{Arm, Fact, Filing, Format, Formats, Plan, Release, Row, RowKey, Series, Times};

/// A release in the making. Until [`finish`](Self::finish) it lives in a draft folder, and an
/// earlier release of the same name stays whole.
pub struct ReleaseWriter {
    root: PathBuf,
    plan: Plan,
    arms: Vec<ArmWriter>,
    rows_by_day: BTreeMap<Date, usize>,
    last: Option<(Date, RowKey)>,
    facts: Option<(usize, Fingerprint)>,
    draft: AtomicFolder,
}

impl ReleaseWriter {
    /// Starts a release of these arms, of which the first is `main`.
    pub fn create(root: &Path, plan: Plan, arms: Vec<Arm>) -> Result<Self> {
        plan.window.check_order()?;
        if arms.first() != Some(&Arm::main()) {
            return Err(Error::new("a release's first arm must be `main`"));
        }
        for (index, arm) in arms.iter().enumerate() {
            Arm::check_name(&arm.name)?;
            if arms[..index].iter().any(|earlier| earlier.name == arm.name) {
                return Err(Error::new(format!("two arms are named `{}`", arm.name)));
            }
        }
        check_replaceable(root)?;
        let draft = AtomicFolder::create(root)?;
        let arms = arms.into_iter().map(|arm| ArmWriter::new(arm, &plan, &draft.path()));
        let (root, arms) = (root.to_owned(), arms.collect::<Result<_>>()?);
        Ok(Self { root, plan, arms, rows_by_day: BTreeMap::new(), last: None, facts: None, draft })
    }

    /// Adds rows: one list for each arm, all showing the same filings. Across calls, the main arm's
    /// must rise by index day and then by key. How they are split into calls changes no byte.
    pub fn append(&mut self, batch: Vec<Vec<Filing>>) -> Result<()> {
        if batch.len() != self.arms.len() || batch.iter().any(|arm| arm.len() != batch[0].len()) {
            return Err(Error::new("every arm must have the same rows"));
        }
        let days =
            batch[0].iter().map(|filing| self.admit(&filing.row)).collect::<Result<Vec<_>>>()?;
        self.arms.par_iter_mut().zip(batch).try_for_each(|(arm, filings)| {
            days.iter().zip(filings).try_for_each(|(day, filing)| arm.push(*day, filing))
        })
    }

    /// Writes all its facts, a series at a time, in the order of [`Facts`](crate::Facts).
    pub fn write_facts(
        &mut self,
        all_series: impl Iterator<Item = Result<(Series, Vec<Fact>)>>,
    ) -> Result<()> {
        let file = HashedFile::create(&self.draft.path().join(FACTS_FILE))?;
        let (mut writer, mut count) = (FactsWriter::new(file).map_err(cannot_write)?, 0);
        for series in all_series {
            let (series, facts) = series?;
            facts.iter().try_for_each(|fact| writer.push(&series, fact)).map_err(cannot_write)?;
            count += facts.len();
        }
        let file = writer.finish().map_err(cannot_write)?;
        file.file.sync_all()?;
        self.facts = Some((count, file.fingerprint()));
        Ok(())
    }

    fn admit(&mut self, row: &Row) -> Result<Date> {
        let (day, key, window) = (row.times.index_date, row.row_key, self.plan.window);
        let cause = match self.last.replace((day, key)).map(|last| last.cmp(&(day, key))) {
            _ if !window.contains(day) => format!("went out on {day}, outside the window {window}"),
            Some(Ordering::Equal) => return Err(repeated_key(key)),
            Some(Ordering::Greater) => "is out of order: rows go by index day and key".to_owned(),
            Some(Ordering::Less) | None => {
                *self.rows_by_day.entry(day).or_default() += 1;
                return Ok(day);
            }
        };
        Err(Error::new(format!("{key} {cause}")))
    }

    /// Writes the manifest and puts the release in its place.
    pub fn finish(self) -> Result<Release> {
        let source_id = self.plan.source_id();
        let Plan { window, scope, salt, synthetic, index_days, kinds, tickers, formats } =
            self.plan;
        let arms = self.arms.iter().map(|writer| writer.arm.clone()).collect();
        let files: Vec<_> =
            self.arms.into_par_iter().map(ArmWriter::finish).collect::<Result<_>>()?;
        let day = |date| {
            let rows = self.rows_by_day.get(&date).copied().unwrap_or(0);
            (date, Day::new(index_days.get(&date).copied(), rows))
        };
        let content = Content {
            arms,
            days: pit_calendar::days(window.start, window.end).map(day).collect(),
            facts: self.facts.map(|(count, _)| count),
            files: files
                .into_iter()
                .flatten()
                .chain(self.facts.map(|it| (FACTS_FILE.into(), it.1)))
                .collect(),
            formats,
            kinds,
            salt,
            scope,
            source_id,
            synthetic,
            tickers: tickers.into(),
            window,
        };
        let manifest = Manifest::new(format!("pit-harness {VERSION}"), content);
        atomic::write(&self.draft.path().join(manifest::FILE_NAME), manifest.text())?;
        check_replaceable(&self.root)?;
        self.draft.commit()?;
        Ok(Release::new(self.root, manifest))
    }
}

/// The files of one arm, of which one day's are open.
struct ArmWriter {
    arm: Arm,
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
    fn new(arm: Arm, plan: &Plan, draft: &Path) -> Result<Self> {
        fs_err::create_dir(draft.join(&arm.name))?;
        let (open, files, keys) = (None, Vec::new(), Sorter::beside(draft)?);
        let (has_stories, formats) = (plan.kinds.has_stories(), plan.formats.clone());
        Ok(Self { arm, has_stories, formats, draft: draft.to_owned(), open, keys, files })
    }

    fn push(&mut self, day: Date, filing: Filing) -> Result<()> {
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

    fn finish(mut self) -> Result<Vec<(String, Fingerprint)>> {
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

fn cannot_write(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write the release: {error}"))
}

struct HashedFile {
    file: fs_err::File,
    hasher: Hasher,
    bytes: u64,
}

impl HashedFile {
    fn create(path: &Path) -> Result<Self> {
        Ok(Self { file: fs_err::File::create(path)?, hasher: Hasher::default(), bytes: 0 })
    }

    fn fingerprint(self) -> Fingerprint {
        Fingerprint { bytes: self.bytes, sha256: self.hasher.finish() }
    }
}

impl Write for HashedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.hasher.update(&bytes[..count]);
        self.bytes += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

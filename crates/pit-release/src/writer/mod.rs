//! Writes a release as a stream of rows.

mod arm;
mod hashed;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use pit_base::atomic::{self, AtomicFolder};
use pit_base::{Error, Result, VERSION};
use rayon::prelude::*;

use self::arm::ArmWriter;
use self::hashed::{HashedFile, cannot_write};
use crate::facts::FactsWriter;
use crate::manifest::{self, Content, Day, FACTS_FILE, Fingerprint, Manifest};
use crate::row_store::repeated_key;
use crate::target::check_replaceable;
use crate::{Arm, Fact, Filing, Plan, Release, Row, RowKey, Series};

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

//! Finds every input, and tells what each holds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pit_base::{Error, Result};
use pit_edgar::Holds;
use pit_input::table::Table;
use pit_release::{Accession, Kind};
use walkdir::WalkDir;

use crate::facts::Layout;
use crate::options::TableOptions;

/// The files of a build that are not read for filings.
#[derive(Default)]
pub(crate) struct OtherInputs {
    pub(crate) stories: Vec<(Kind, Arc<Path>)>,
    pub(crate) facts: Vec<(Layout, Arc<Path>)>,
}

enum Reader {
    Filings,
    Stories(Kind),
    Facts(Layout),
}

impl OtherInputs {
    /// Takes a file unless it is a table of filings, and says whether it did. `kind` is that of the
    /// tables whose columns do not say what they hold.
    pub(crate) fn take(
        &mut self,
        file: &Arc<Path>,
        holds: Holds,
        kind: Option<Kind>,
        options: &TableOptions,
    ) -> Result<bool> {
        let reader = match holds {
            Holds::CompanyFacts => Reader::Facts(Layout::CompanyFacts),
            Holds::Table => options.peek(file, |table| Reader::of(table, kind, options))?,
        };
        match reader {
            Reader::Filings => return Ok(false),
            Reader::Stories(kind) => self.stories.push((kind, Arc::clone(file))),
            Reader::Facts(layout) => self.facts.push((layout, Arc::clone(file))),
        }
        Ok(true)
    }

    pub(crate) fn by_kind(&self) -> BTreeMap<&'static str, usize> {
        let stories = self.stories.iter().map(|_| "tables of stories");
        let mut counts = BTreeMap::new();
        for kind in stories.chain(self.facts.iter().map(|(layout, _)| layout.name())) {
            *counts.entry(kind).or_default() += 1;
        }
        counts
    }
}

impl Reader {
    fn of(table: &Table, kind: Option<Kind>, options: &TableOptions) -> Result<Self> {
        let has = |names: &[&str]| table.column(names).map(|column| column.is_some());
        if has(&["row_key"])? && has(&["story_id"])? {
            return Err(Error::new("these are the rows of a release that has stories")
                .hint("build from the files that it was built from"));
        }
        let is_of_filings = has(Accession::COLUMN_NAMES)?;
        let is_declared = kind == Some(Kind::Facts) && !is_of_filings;
        let stories = kind.filter(|kind| kind.form().is_some() && !is_of_filings);
        Ok(match Layout::of(table, options, is_declared)? {
            // A date and a date of release do not make a table of headlines a series.
            Some(Layout::Vintages) if has(&["title", "headline", "text"])? => {
                stories.map_or(Self::Filings, Self::Stories)
            }
            Some(layout) => Self::Facts(layout),
            None => stories.map_or(Self::Filings, Self::Stories),
        })
    }
}

/// The files under `inputs`, each once, less hidden ones and an earlier release at `out`.
pub(crate) fn list(inputs: &[PathBuf], out: &Path) -> Result<Vec<Arc<Path>>> {
    let out = fs_err::canonicalize(out).ok();
    let is_input = |entry: &walkdir::DirEntry| {
        // SEC puts this page in each quarter's statement set.
        let is_readme = entry.file_name() == "readme.htm";
        let is_out = entry.file_type().is_dir() && fs_err::canonicalize(entry.path()).ok() == out;
        entry.depth() == 0
            || !(is_out || is_readme || entry.file_name().as_encoded_bytes().starts_with(b"."))
    };
    let mut files = BTreeMap::new();
    for input in inputs {
        let mut found = false;
        for entry in WalkDir::new(input).follow_links(true).into_iter().filter_entry(is_input) {
            let entry = entry.map_err(|error| {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                Error::new(cause).in_file(error.path().unwrap_or(input))
            })?;
            if entry.file_type().is_file() {
                found = true;
                files.insert(fs_err::canonicalize(entry.path())?, Arc::from(entry.path()));
            }
        }
        if !found {
            return Err(Error::new("there is no file to read here").in_file(input));
        }
    }
    Ok(files.into_values().collect())
}

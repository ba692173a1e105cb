//! The list of a run's files with their digests. It is the one file that a signature needs to cover.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use pit_base::{Digest, Error, Result, atomic, canonical, check_format_version, unambiguous};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::names::{self, DIGESTS, PAGE};

const FORMAT: &str = "pit-harness run folder";
/// It also fixes the columns of the tables, which `verify` makes again.
const VERSION: u64 = 1;
/// Far above the list of an agent with the most files that the guard allows.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Digests {
    format: String,
    schema_version: u64,
    pub(super) files: BTreeMap<String, Digest>,
}

impl Digests {
    pub(super) fn write(folder: &Path, names: &BTreeSet<String>) -> Result<()> {
        let files =
            names.iter().map(|name| Ok((name.clone(), Digest::of_file(&folder.join(name))?)));
        let files = files.collect::<Result<_>>()?;
        let list = Self { format: FORMAT.to_owned(), schema_version: VERSION, files };
        atomic::write(&folder.join(DIGESTS), canonical::to_pretty_string(&list))
    }

    /// A list that is damaged is a failed check.
    pub(super) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(DIGESTS);
        if !path.is_file() {
            return Ok(None);
        }
        let mut json = Vec::new();
        fs_err::File::open(&path)?.take(MAX_BYTES).read_to_end(&mut json)?;
        Self::parse(&json).map(Some).map_err(|error| error.in_file(path))
    }

    fn parse(json: &[u8]) -> Result<Self> {
        let damaged = |why| Error::failed_check(format!("this is no list of a run's files: {why}"));
        let keys: Value = unambiguous::parse(json).map_err(|it| damaged(it.to_string()))?;
        let version = keys["schema_version"].as_u64().unwrap_or_default();
        check_format_version("run folder", version, VERSION)?;
        let list: Self = serde_json::from_value(keys).map_err(|it| damaged(it.to_string()))?;
        if (list.format.as_str(), version) != (FORMAT, VERSION) {
            return Err(damaged("its `format` or `schema_version` is another's".to_owned()));
        }
        match list.files.keys().find(|name| !names::is_of_a_run(name)) {
            Some(name) => Err(damaged(format!("no run writes `{name:.200}`"))),
            None => Ok(list),
        }
    }

    pub(crate) fn lists(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Holds every file against its digest.
    pub(crate) fn check(&self, folder: &Path) -> Result<()> {
        for (name, digest) in &self.files {
            let path = folder.join(name);
            if !path.is_file() {
                return Err(Error::failed_check("this file of the run is missing").in_file(path));
            }
            if Digest::of_file(&path)? != *digest {
                let cause = format!("this has changed since the run, by its digest in {DIGESTS}");
                let error = Error::failed_check(cause).in_file(path);
                return Err(match name == PAGE {
                    true => {
                        error.hint("`pit-harness report DIR --out DIR/report.html` makes it again")
                    }
                    false => error,
                });
            }
        }
        Ok(())
    }
}

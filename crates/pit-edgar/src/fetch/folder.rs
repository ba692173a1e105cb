//! Which daily indexes a quarter's folder holds.

use std::collections::BTreeSet;

use jiff::civil::Date;
use pit_base::{Error, Result};
use serde::Deserialize;

/// The names in a folder's `index.json`.
#[derive(Default)]
pub(crate) struct Folder(BTreeSet<String>);

impl Folder {
    /// The path of the folder that holds the index of `day`.
    pub(crate) fn path(day: Date) -> String {
        format!("Archives/edgar/daily-index/{}/QTR{}", day.year(), (day.month() + 2) / 3)
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            directory: Directory,
        }
        #[derive(Deserialize)]
        struct Directory {
            item: Vec<Item>,
        }
        #[derive(Deserialize)]
        struct Item {
            name: String,
        }
        let file: File = serde_json::from_str(text)
            .map_err(|error| Error::new(format!("this is not a folder's listing: {error}")))?;
        Ok(Self(file.directory.item.into_iter().map(|item| item.name).collect()))
    }

    /// The name of the master index of `day`, whose date the 1990s spelled in two shorter ways.
    /// It is made here and only looked up, so that a server never chooses a path.
    pub(crate) fn master_index(&self, day: Date) -> Option<String> {
        let spellings = ["%Y%m%d", "%y%m%d", "%m%d%y"];
        let spellings = spellings.iter().take(if day.year() < 2000 { 3 } else { 1 });
        let names = spellings.map(|spelling| format!("master.{}.idx", day.strftime(spelling)));
        names.flat_map(|name| [name.clone(), name + ".gz"]).find(|name| self.0.contains(name))
    }
}

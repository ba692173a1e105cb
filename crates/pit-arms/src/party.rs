//! The companies and people named in a filing.

use serde::{Deserialize, Serialize};

/// One company or person, in the sources' own spelling.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Party {
    pub cik: Option<u64>,
    /// Its name; empty when the source gives none.
    pub name: String,
    marks: Vec<(Mark, String)>,
}

/// A kind of detail that identifies a party, and so is masked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mark {
    /// A further name, such as a former one.
    Name,
    /// Someone who signs for the party, with any title.
    Signer,
    Ticker,
    /// A file, film or tax number.
    Number,
    /// One part of an address: a street line, a city or a postal code.
    Address,
    Phone,
    Website,
}

impl Party {
    /// A party of which no more is known.
    pub fn new(cik: Option<u64>, name: &str) -> Self {
        Self { cik, name: name.to_owned(), marks: Vec::new() }
    }

    /// Adds a detail to mask, unless it is blank.
    pub fn mark(&mut self, mark: Mark, value: &str) {
        if !value.trim().is_empty() {
            self.marks.push((mark, value.trim().to_owned()));
        }
    }

    pub(crate) fn marks(&self, wanted: Mark) -> impl Iterator<Item = &str> {
        self.marks.iter().filter(move |(mark, _)| *mark == wanted).map(|(_, value)| &**value)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [&*self.name].into_iter().filter(|name| !name.is_empty()).chain(self.marks(Mark::Name))
    }
}

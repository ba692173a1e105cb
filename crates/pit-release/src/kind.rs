//! What a release holds.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// One kind of record. All but facts are documents, and so rows.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Kind {
    Filings,
    News,
    Transcripts,
    Posts,
    Facts,
}

impl Kind {
    /// The `form` of its rows, if they are stories: documents that are no filings.
    pub fn form(self) -> Option<&'static str> {
        match self {
            Self::News => Some("NEWS"),
            Self::Transcripts => Some("TRANSCRIPT"),
            Self::Posts => Some("POST"),
            Self::Filings | Self::Facts => None,
        }
    }
}

/// The kinds that one release holds. Version 1 holds filings alone, which is the default.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Kind>", into = "Vec<Kind>")]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    const FILINGS: Self = Self(1 << Kind::Filings as u8);

    pub fn has(self, kind: Kind) -> bool {
        self.0 >> kind as u8 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::VARIANTS.iter().copied().filter(move |kind| self.has(*kind))
    }

    pub fn documents(self) -> impl Iterator<Item = Kind> {
        self.iter().filter(|kind| *kind != Kind::Facts)
    }

    pub fn has_documents(self) -> bool {
        self.documents().next().is_some()
    }

    pub fn has_stories(self) -> bool {
        self.iter().any(|kind| kind.form().is_some())
    }

    pub fn is_only_filings(&self) -> bool {
        *self == Self::FILINGS
    }
}

impl Default for Kinds {
    fn default() -> Self {
        Self::FILINGS
    }
}

impl FromIterator<Kind> for Kinds {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        Self(kinds.into_iter().fold(0, |all, kind| all | 1 << kind as u8))
    }
}

impl From<Vec<Kind>> for Kinds {
    fn from(kinds: Vec<Kind>) -> Self {
        kinds.into_iter().collect()
    }
}

impl From<Kinds> for Vec<Kind> {
    fn from(kinds: Kinds) -> Self {
        kinds.iter().collect()
    }
}

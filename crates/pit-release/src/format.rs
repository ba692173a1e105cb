//! The formats in which a release holds its rows.

use std::collections::BTreeSet;

use jiff::civil::Date;
use pit_base::{Error, Result, did_you_mean};
use pit_input::table::quote;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// One of the two kinds of file that can hold a day of an arm.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// One JSON object a line. It is the quicker to load and to read text from.
    #[default]
    Jsonl,
    /// The same rows in compressed columns, for data frames.
    Parquet,
}

impl Format {
    /// The name of a day's file within its release.
    pub(crate) fn file_name(self, arm: &str, day: Date) -> String {
        format!("{arm}/{day}.{self}")
    }
}

/// The formats of one release. Version 1 has both, which is the default.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Formats(BTreeSet<Format>);

impl Formats {
    pub fn named(names: &[String]) -> Result<Self> {
        let format = |name: &String| {
            name.trim().parse().map_err(|_| {
                Error::new(format!("there is no format {}", quote(name)))
                    .hint(did_you_mean(name, Format::VARIANTS.iter().copied()))
            })
        };
        if names.is_empty() {
            return Err(Error::new("--formats names no format").hint("use jsonl, parquet or both"));
        }
        names.iter().map(format).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn has(&self, format: Format) -> bool {
        self.0.contains(&format)
    }

    /// The quickest to read first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Format> {
        self.0.iter().copied()
    }

    /// JSONL, or Parquet where there is no JSONL.
    pub(crate) fn quickest(&self) -> Format {
        self.iter().next().unwrap_or_default()
    }

    pub(crate) fn are_both(&self) -> bool {
        self.has(Format::Jsonl) && self.has(Format::Parquet)
    }
}

impl Default for Formats {
    fn default() -> Self {
        Self([Format::Jsonl, Format::Parquet].into())
    }
}

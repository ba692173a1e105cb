//! What prices and dividends are already adjusted for.

use serde::{Deserialize, Serialize};

/// What a file's prices are adjusted for.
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
    schemars::JsonSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schemars(inline)]
pub enum PriceBasis {
    /// The prices are as they traded.
    Raw,
    /// The prices are adjusted for splits.
    SplitAdjusted,
    /// The prices are adjusted for splits and dividends.
    Adjusted,
}

impl PriceBasis {
    /// How users write each.
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;
}

/// Which share a dividend's amount is for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum DividendBasis {
    /// The one that is priced on the same row.
    #[default]
    OfPrices,
    /// One of its own day.
    Declared,
    /// One after every split.
    SplitAdjusted,
    Unknown,
}

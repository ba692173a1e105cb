//! What can become of a pick.

use serde::{Deserialize, Serialize};

/// The first four were traded.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fate {
    /// It was held for the holding period.
    Traded,
    /// It could not leave on time, and left at the first open at which it could.
    SoldLate,
    /// The bars ended first, so it is valued at its last close.
    StillHeld,
    /// Its series ended while others went on, or the ticker map ended it.
    Delisted,
    /// Its key named no row that was knowable.
    NotKnowable,
    /// The same decision had picked its row already.
    Duplicate,
    /// Its company had no symbol that day.
    NoTicker,
    /// Its symbol had no opening price that day.
    NoBar,
    Halted,
    /// Its share came to no whole share, or to no more than its fee.
    TooSmall,
    /// Earlier picks held all the cash, or had lost it.
    NoCash,
}

impl Fate {
    /// Whether the data had no price for it.
    pub(crate) fn is_unpriced(self) -> bool {
        matches!(self, Self::NoTicker | Self::NoBar | Self::Halted)
    }

    pub fn was_traded(self) -> bool {
        matches!(self, Self::Traded | Self::SoldLate | Self::StillHeld | Self::Delisted)
    }
}

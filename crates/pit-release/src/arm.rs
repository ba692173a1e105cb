//! The arms of a release, and what each hides.

use pit_base::{Error, Result};
use serde::{Deserialize, Serialize};

/// One view of a release's rows. Every arm has the same rows in the same order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arm {
    /// `main`, `redacted`, `shifted`, `blind`, or the name that a user gave their own arm.
    pub name: String,
    /// Whether names are pseudonyms, and accessions and CIKs are gone.
    pub hides_identity: bool,
    /// Whether every date that an agent sees is moved by the release's shift.
    pub shifts_dates: bool,
}

impl Arm {
    /// The arm that shows filings as they are. Every release has it.
    pub const MAIN: &str = "main";

    /// The control arms that hide names, dates, and both.
    pub const REDACTED: &str = "redacted";
    pub const SHIFTED: &str = "shifted";
    pub const BLIND: &str = "blind";

    /// The arm of false prices, which a run makes. It has no documents and no facts.
    pub const DECOY: &str = "decoy";

    /// The names of the arms that `build` can make by rule.
    pub const BUILT_IN: [&str; 4] = [Self::MAIN, Self::REDACTED, Self::SHIFTED, Self::BLIND];

    pub fn built_in(name: &str) -> Option<Self> {
        Self::BUILT_IN.contains(&name).then(|| Self {
            name: name.to_owned(),
            hides_identity: matches!(name, Self::REDACTED | Self::BLIND),
            shifts_dates: matches!(name, Self::SHIFTED | Self::BLIND),
        })
    }

    /// The arm that shows filings as they are.
    pub fn main() -> Self {
        Self { name: Self::MAIN.to_owned(), hides_identity: false, shifts_dates: false }
    }

    /// Refuses a name that would not be the same plain folder on every system.
    pub fn check_name(name: &str) -> Result<()> {
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        let starts_well = name.starts_with(|first: char| first.is_ascii_lowercase());
        if starts_well && name.len() <= 40 && name.bytes().all(is_plain) {
            return Ok(());
        }
        Err(Error::new(format!("`{name}` cannot name an arm"))
            .hint("use up to 40 lower-case letters, digits, `_` and `-`, beginning with a letter"))
    }
}

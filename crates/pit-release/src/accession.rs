//! EDGAR's name for a filing.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use pit_base::Error;
use pit_input::table::quote;
use serde::{Deserialize, Serialize};

/// An accession number, such as `0001193125-23-067777`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Accession(
    /// One more than its digits, so that an absent one takes no more room.
    NonZeroU64,
);

impl Accession {
    /// What a user's table may call its column of them.
    pub const COLUMN_NAMES: &[&str] = &["accession", "accession_number", "accession_no"];

    /// The 18 digits alone, as in the name of the filing's folder.
    pub fn without_dashes(self) -> String {
        format!("{:018}", self.digits())
    }

    /// The one that is written as `text`, dashes included.
    pub(crate) fn spelled_exactly(text: &str) -> Option<Self> {
        (text.len() == 20).then(|| text.parse().ok()).flatten()
    }

    pub(crate) fn of_digits(digits: u64) -> Self {
        Self(NonZeroU64::MIN.saturating_add(digits))
    }

    pub(crate) fn digits(self) -> u64 {
        self.0.get() - 1
    }
}

impl fmt::Display for Accession {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.digits();
        let (agent, year, serial) =
            (digits / 100_000_000, digits / 1_000_000 % 100, digits % 1_000_000);
        write!(f, "{agent:010}-{year:02}-{serial:06}")
    }
}

impl FromStr for Accession {
    type Err = Error;

    /// Reads the number with its two dashes or with none.
    fn from_str(text: &str) -> Result<Self, Error> {
        let bytes = text.as_bytes();
        let parts = match bytes.len() {
            20 if bytes[10] == b'-' && bytes[13] == b'-' => {
                Some([&bytes[..10], &bytes[11..13], &bytes[14..]])
            }
            18 => Some([bytes, &[], &[]]),
            _ => None,
        };
        let push = |number: u64, digit: &u8| {
            digit.is_ascii_digit().then(|| number * 10 + u64::from(digit - b'0'))
        };
        let number = parts.and_then(|parts| parts.into_iter().flatten().try_fold(0, push));
        number.map(Self::of_digits).ok_or_else(|| {
            Error::new(format!("{} is not an accession number", quote(text)))
                .hint("write it as EDGAR does, such as 0001193125-23-067777")
        })
    }
}

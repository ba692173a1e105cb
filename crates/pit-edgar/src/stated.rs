//! A fact as SEC's files give it.

use pit_release::Fact;

/// One company's statement of one value.
pub struct Stated<'a> {
    pub cik: u64,
    /// The tag, without its taxonomy.
    pub concept: &'a str,
    pub unit: &'a str,
    pub fact: Fact,
}

//! What replaces each kind of identifier, other than a party's name.

pub(super) const ADDRESS: &str = "[address]";
pub(super) const NUMBER: &str = "[number]";
/// A party that the text defines, and no source lists.
pub(super) const OTHER_PARTY: &str = "[party]";
pub(super) const PERSON: &str = "[person]";
pub(super) const PHONE: &str = "[phone]";
pub(super) const TICKER: &str = "[ticker]";
pub(super) const WEB: &str = "[web]";

pub(super) fn is_pseudonym(replacement: &str) -> bool {
    !replacement.starts_with('[')
}

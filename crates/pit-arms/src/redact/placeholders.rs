//! What replaces each kind of identifier, other than a party's name.

pub(super) const ADDRESS: &str = "[address]";
pub(super) const NUMBER: &str = "[number]";
pub(super) const PERSON: &str = "[person]";
pub(super) const PHONE: &str = "[phone]";
pub(super) const TICKER: &str = "[ticker]";
pub(super) const WEB: &str = "[web]";

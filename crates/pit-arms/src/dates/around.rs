//! Tells a date from a number or a name that looks like one, by the words around it.

use std::sync::LazyLock;

use regex::Regex;

use super::spelling::Piece;
use crate::edit::{pattern, tail};

/// The year in a law's name stays: anyone can subtract 1934 from the Exchange Act's new year.
static NOT_BEFORE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?: \b(?i-u:act|code|amendments)\s*(?:,\s*)?(?i-u:of)\s*
            | \b(?i-u:rule|section|suite|room|box|unit|ext\.?|russell|iso|asu|form|no\.)\s*
            | [\#§]\s*
            | (?:^|[^0-9]) (?:\d{1,3}|\d{5,}) [-‑–]
            | \b\d{3}\)?[.\x20]\d{3}[.\x20]
        )$",
    )
});

static NOT_AFTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\s{1,3}(?: Act\b | ACT\b
            | (?:shares|units|employees|people|stores|customers|patients|hours|square|acres|miles
                |feet|tons|barrels|basis\spoints|percent|million|billion|dollars)\b
            | (?:[A-Z][A-Za-z.]*\s){1,3}(?:Street|St\.|Avenue|Ave\.|Boulevard|Blvd|Road|Drive|Parkway)
        )",
    )
});

/// Words that put a year next, whatever follows it: `in 2023 shares rose`.
static YEAR_CUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?i-u:in|during|since|until|fiscal|year|calendar|quarter\x20of)\s+$")
});

/// The text on either side of a match.
#[derive(Clone, Copy)]
pub(super) struct Around<'a> {
    pub(super) before: &'a str,
    pub(super) after: &'a str,
}

impl Around<'_> {
    /// Whether four digits are a year, and not a count, a rule's number or part of an address.
    pub(super) fn suggests_a_year(self) -> bool {
        let before = tail(self.before, 40);
        !NOT_BEFORE.is_match(before)
            && (!NOT_AFTER.is_match(self.after) || YEAR_CUE.is_match(before))
    }

    /// Whether the digits are part of an amount, as in `$2023`, `0.2023` and `2023.5`.
    pub(super) fn is_within_a_number(self) -> bool {
        let decimals_follow = matches!(self.after.as_bytes(), [b'.', b'0'..=b'9', ..] | [b'%', ..]);
        let are_decimals = matches!(self.before.as_bytes(), [.., b'0'..=b'9' | b' ' | b'$', b'.']);
        decimals_follow
            || are_decimals
            || self.before.trim_end_matches(' ').ends_with(['$', '€', '£', '¥'])
    }

    /// Whether a capitalised word follows, as in `June Smith` and `May Department Stores`.
    pub(super) fn starts_a_name(self) -> bool {
        matches!(self.after.as_bytes(), [b' ', b'A'..=b'Z', b'a'..=b'z' | b'.', ..])
    }

    /// Whether a month's name, with no day or year, stands for the month.
    pub(super) fn makes_a_month_of(self, month: Piece<'_>) -> bool {
        static CUE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"\b(?i-u:in|of|since|during|until|through|from|to|by|for|and|or|the|early|late|mid
                    |last|next|this|each|between|before|after|ended|ending)(?:\s|-)$",
            )
        });
        if month.is_a_word_too() {
            let is_upper_case = month.text.bytes().all(|byte| byte.is_ascii_uppercase());
            return !is_upper_case && !self.starts_a_name() && CUE.is_match(tail(self.before, 12));
        }
        month.is_written_out()
    }
}

//! Numbers and text as the pages spell them.

use maud::{Markup, html};
use serde::Serialize;

/// How a kind of number is written.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Count,
    Money,
    MoneyChange,
    Ratio,
    Correlation,
    Probability,
    Share,
    Return,
    BasisPoints,
}

impl Unit {
    pub(crate) fn text(self, value: f64) -> String {
        let decimals = match self {
            Self::Count => 0,
            Self::BasisPoints => 1,
            Self::Correlation => 3,
            Self::Probability => 4,
            _ => 2,
        };
        self.with_decimals(value, decimals)
    }

    /// A figure to read, with its unrounded value for machines.
    pub(crate) fn figure(self, value: impl Into<Option<f64>>) -> Markup {
        match value.into() {
            Some(value) => html! { data value=(value) { (self.text(value)) } },
            None => html! { "n/a" },
        }
    }

    /// A label on an axis, with just the digits that tell apart ticks `step` from each other.
    pub(crate) fn tick(self, value: f64, step: f64) -> String {
        let (size, suffix) = match self {
            _ if value == 0.0 => (1.0, ""),
            Self::Count | Self::Money | Self::MoneyChange if step >= 1e8 => (1e9, "B"),
            Self::Count | Self::Money | Self::MoneyChange if step >= 1e5 => (1e6, "M"),
            Self::Count | Self::Money | Self::MoneyChange if step >= 1e3 => (1e3, "k"),
            _ => (1.0, ""),
        };
        let decimals = (-libm::log10(step * self.factor() / size) - 1e-9).ceil().clamp(0.0, 8.0);
        self.with_decimals(value / size, if value == 0.0 { 0 } else { decimals as usize }) + suffix
    }

    fn factor(self) -> f64 {
        match self {
            Self::Share | Self::Return => 100.0,
            Self::BasisPoints => 10_000.0,
            _ => 1.0,
        }
    }

    fn with_decimals(self, value: f64, decimals: usize) -> String {
        let digits = format!("{:.decimals$}", (value * self.factor()).abs());
        let sign = match self {
            _ if !digits.contains(|digit| matches!(digit, '1'..='9')) => "",
            _ if value < 0.0 => "−",
            Self::MoneyChange | Self::Correlation | Self::Return | Self::BasisPoints => "+",
            _ => "",
        };
        let suffix = if matches!(self, Self::Share | Self::Return) { "%" } else { "" };
        let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        format!("{sign}{}{fraction}{suffix}", grouped(whole))
    }
}

/// The difference between two returns, in percentage points.
pub(crate) fn points(value: Option<f64>) -> Markup {
    match value {
        Some(value) => {
            html! { data value=(value) { (Unit::Return.text(value).replace('%', "")) } " points" }
        }
        None => html! { "n/a" },
    }
}

fn grouped(digits: &str) -> String {
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A whole number with its thousands marked.
pub(crate) fn count(number: impl ToString) -> String {
    grouped(&number.to_string())
}

/// `1 row` or `1,200 rows`.
pub(crate) fn counted(number: impl ToString, noun: &str) -> String {
    let number = count(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `3 of 8 rows (37.5%)`. Only all is 100%, and only none is 0%.
pub(crate) fn part_of(part: u64, whole: u64, noun: &str) -> String {
    let percent = match part {
        0 => "0".to_owned(),
        _ if part == whole => "100".to_owned(),
        _ => format!("{:.1}", (100.0 * part as f64 / whole as f64).clamp(0.1, 99.9)),
    };
    format!("{} of {} ({percent}%)", count(part), counted(whole, noun))
}

/// The first `most` items, and then a count of the rest as so many of `more`.
pub(crate) fn listed_in_part(
    items: impl ExactSizeIterator<Item = String>,
    most: usize,
    separator: &str,
    more: &str,
) -> String {
    let rest = items.len().saturating_sub(most);
    let rest = (rest > 0).then(|| counted(rest, more));
    items.take(most).chain(rest).collect::<Vec<_>>().join(separator)
}

/// The first few of some names that a user or an agent chose, each in quotes.
pub(crate) fn names<'a>(
    names: impl IntoIterator<Item = &'a String, IntoIter: ExactSizeIterator>,
) -> String {
    listed_in_part(names.into_iter().map(|it| format!("“{}”", clip(it, 60))), 10, ", ", "other")
}

/// The first `most` characters, with an ellipsis if there were more.
pub(crate) fn clip(text: &str, most: usize) -> String {
    let kept = pit_base::clip(text, most);
    if kept == text { kept.to_owned() } else { format!("{kept} […]") }
}

/// One of the harness's own messages, whole, less the backticks that it has for a terminal.
pub(crate) fn message(text: &str) -> String {
    text.replace('`', "")
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A value as a receipt spells it, less the quotes of a string.
pub(crate) fn spelled(value: &impl Serialize) -> String {
    match serde_json::json!(value) {
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    }
}

/// `no ticker` for `no_ticker`.
pub(crate) fn in_words(value: &impl Serialize) -> String {
    spelled(value).replace('_', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_their_sign_unless_they_round_to_zero() {
        assert_eq!(Unit::Return.text(12.345_67), "+1,234.57%");
        assert_eq!(Unit::Return.text(-0.0123), "−1.23%");
        assert_eq!(Unit::Return.text(-0.000_001), "0.00%");
        assert_eq!(Unit::BasisPoints.text(0.001_234), "+12.3");
        assert_eq!(Unit::Money.text(999_999.999), "1,000,000.00");
    }

    #[test]
    fn ticks_have_the_digits_that_tell_them_apart() {
        assert_eq!(Unit::Money.tick(1_500_000.0, 500_000.0), "1.5M");
        assert_eq!(Unit::Money.tick(1_020_000.0, 20_000.0), "1,020k");
        assert_eq!(Unit::Return.tick(0.015, 0.005), "+1.5%");
        assert_eq!(Unit::Return.tick(-0.03, 0.01), "−3%");
        assert_eq!(Unit::MoneyChange.tick(0.0, 200_000.0), "0");
    }

    #[test]
    fn a_share_rounds_to_neither_all_nor_none() {
        assert_eq!(part_of(99_999, 100_000, "row"), "99,999 of 100,000 rows (99.9%)");
        assert_eq!(part_of(1, 100_000, "row"), "1 of 100,000 rows (0.1%)");
        assert_eq!(part_of(1, 1, "row"), "1 of 1 row (100%)");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!((clip("żółw", 2), clip("żółw", 4)), ("żó […]".into(), "żółw".into()));
    }
}

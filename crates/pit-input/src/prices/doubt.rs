//! What can look wrong in prices, dividends and splits.

use std::fmt;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::table::quote;

/// Something in market data that may be wrong. It prints as a warning for the user.
///
/// Receipts keep six decimals, and must give the same words. So each float is rounded as it is
/// shown, and a dividend's `amount`, which is shown in full, is kept as its digits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the words of each variant, below, explain it and its fields")]
pub enum PriceDoubt {
    ClosesLookAdjusted { symbol: String, date: Date },
    JumpWithoutSplit { symbol: String, date: Date, percent: f64, before: f64, after: f64 },
    SmallSplitApplied { symbol: String, date: Date },
    SplitAlreadyInPrices { symbol: String, date: Date },
    DividendListedTwice { symbol: String, date: Date, amount: String },
    DividendLeftOut { symbol: String, date: Date, amount: String },
    DividendWithoutFall { symbol: String, date: Date, amount: String, price: f64 },
    SessionsSkipped { count: usize, from: Date, to: Date },
    MoreLikeTheLast { count: usize },
}

impl fmt::Display for PriceDoubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ClosesLookAdjusted { symbol, date } => write!(
                f,
                "the closes of {} look adjusted for dividends, since they are whole cents only \
                 from the ex-date {date} on; if so, any rule but `ignore` counts them twice",
                quote(symbol)
            ),
            Self::JumpWithoutSplit { symbol, date, percent, before, after } => write!(
                f,
                "{} moves {percent:+.0}% on {date}, from {before:.2} to {after:.2}, with no split \
                 marked; it is taken as a real move, so list it as a split if it was one",
                quote(symbol)
            ),
            Self::SmallSplitApplied { symbol, date } => write!(
                f,
                "the split of {} on {date} is too small to show in the price, and is applied; \
                 remove it if the prices are already adjusted",
                quote(symbol)
            ),
            Self::SplitAlreadyInPrices { symbol, date } => write!(
                f,
                "the prices of {} are already adjusted for its split on {date}, so it is not \
                 applied again",
                quote(symbol)
            ),
            Self::DividendListedTwice { symbol, date, amount } => write!(
                f,
                "the dividend of {amount} of {} on {date} is listed twice and counted once; if \
                 both were paid, list their sum",
                quote(symbol)
            ),
            Self::DividendLeftOut { symbol, date, amount } => write!(
                f,
                "the dividend of {amount} of {} on {date} is left out, as the table of dividends \
                 that takes precedence lacks it",
                quote(symbol)
            ),
            Self::DividendWithoutFall { symbol, date, amount, price } => write!(
                f,
                "{} pays {amount} on {date}, and its price of {price:.2} does not fall to match; \
                 check that dividends and prices have the same unit and split adjustment",
                quote(symbol)
            ),
            Self::SessionsSkipped { count, from, to } => {
                write!(f, "the prices skip {count} of the NYSE's sessions between {from} and {to}")
            }
            Self::MoreLikeTheLast { count } => write!(f, "there are {count} more like the last"),
        }
    }
}

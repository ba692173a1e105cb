//! What can look wrong in prices, dividends and splits.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::table::Quoted;

/// Something in market data that may be wrong. It prints as a warning for the user.
///
/// Receipts keep six decimals, and must give the same words. So each float is rounded as it is
/// shown, and a dividend's `amount`, which is shown in full, is kept as its digits.
/// Each variant's words explain it and its fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum PriceDoubt {
    #[strum(
        to_string = "the closes of {symbol} look adjusted for dividends, since they are whole \
        cents only from the ex-date {date} on; if so, any rule but `ignore` counts them twice"
    )]
    ClosesLookAdjusted { symbol: Quoted, date: Date },

    #[strum(
        to_string = "{symbol} moves {percent:+.0}% on {date}, from {before:.2} to {after:.2}, \
        with no split marked; it is taken as a real move, so list it as a split if it was one"
    )]
    JumpWithoutSplit { symbol: Quoted, date: Date, percent: f64, before: f64, after: f64 },

    #[strum(to_string = "the split of {symbol} on {date} is too small to show in the price, and \
        is applied; remove it if the prices are already adjusted")]
    SmallSplitApplied { symbol: Quoted, date: Date },

    #[strum(to_string = "the prices of {symbol} are already adjusted for its split on {date}, so \
        it is not applied again")]
    SplitAlreadyInPrices { symbol: Quoted, date: Date },

    #[strum(to_string = "the dividend of {amount} of {symbol} on {date} is listed twice and \
        counted once; if both were paid, list their sum")]
    DividendListedTwice { symbol: Quoted, date: Date, amount: String },

    #[strum(
        to_string = "the dividend of {amount} of {symbol} on {date} is left out, as the table \
        of dividends that takes precedence lacks it"
    )]
    DividendLeftOut { symbol: Quoted, date: Date, amount: String },

    #[strum(to_string = "{symbol} pays {amount} on {date}, and its price of {price:.2} does not \
        fall to match; check that dividends and prices have the same unit and split adjustment")]
    DividendWithoutFall { symbol: Quoted, date: Date, amount: String, price: f64 },

    #[strum(to_string = "the prices skip {count} of the NYSE's sessions between {from} and {to}")]
    SessionsSkipped { count: usize, from: Date, to: Date },

    #[strum(to_string = "there are {count} more like the last")]
    MoreLikeTheLast { count: usize },
}

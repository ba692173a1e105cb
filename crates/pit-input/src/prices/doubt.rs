//! What can look wrong in prices, dividends and splits.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::table::Quoted;

/// Something in market data that may be wrong. It prints as a warning for the user.
///
/// Receipts keep six decimals, and must give the same words. So each float is rounded as it is
/// shown, or else kept as [`Digits`].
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
    DividendListedTwice { symbol: Quoted, date: Date, amount: Digits },

    #[strum(
        to_string = "the dividend of {amount} of {symbol} on {date} is left out, as the table \
        of dividends that takes precedence lacks it"
    )]
    DividendLeftOut { symbol: Quoted, date: Date, amount: Digits },

    #[strum(to_string = "{symbol} pays {amount} on {date}, and its price of {price:.2} does not \
        fall to match; check that dividends and prices have the same unit and split adjustment")]
    DividendWithoutFall { symbol: Quoted, date: Date, amount: Digits, price: f64 },

    #[strum(
        to_string = "nothing settles whether the prices of {symbol} are adjusted for its split \
        on {date}, and it is not applied; say what they are with --price-basis or `price_basis`"
    )]
    SplitNotApplied { symbol: Quoted, date: Date },

    #[strum(
        to_string = "the split of {symbol} on {date} is applied, though the prices and what is \
        said of them disagree; check its date and ratio, and --price-basis or `price_basis`"
    )]
    DisputedSplitApplied { symbol: Quoted, date: Date },

    #[strum(to_string = "the split of {symbol} that is listed on {listed} is taken to be on \
        {date}, where the prices show it")]
    SplitOnAnotherDay { symbol: Quoted, listed: Date, date: Date },

    #[strum(to_string = "the adjusted close of {symbol} shows a split on {date} that is not \
        listed, and it is applied; list it as a dividend if it was one")]
    UnlistedSplitApplied { symbol: Quoted, date: Date },

    #[strum(to_string = "the adjusted close of {symbol} shows a split or a large dividend on \
        {date} that is not listed, and so not counted")]
    AdjustedCloseSteps { symbol: Quoted, date: Date },

    #[strum(to_string = "the prices of {symbol} are as traded and no table lists its splits, so \
        any split counts as a move; give one, which may have no rows")]
    RawPricesWithoutSplits { symbol: Quoted },

    #[strum(
        to_string = "the dividends of {symbol} are as declared and no table lists its splits, \
        so they are wrong if the prices are adjusted for one; give a table, which may have no rows"
    )]
    DeclaredDividendsWithoutSplits { symbol: Quoted },

    #[strum(
        to_string = "nothing settles whether the dividends of {symbol} and its prices are both \
        adjusted for its split on {date}, and they are taken to match; head the amounts \
        `declared_amount` or `adjusted_amount`"
    )]
    DividendBasisUnknown { symbol: Quoted, date: Date },

    #[strum(to_string = "the dividends of {symbol} before its split on {date} seem to be for \
        another share than its prices, and are restated by the split's ratio; head the amounts \
        `declared_amount` or `adjusted_amount` to settle it")]
    DividendsRestated { symbol: Quoted, date: Date },

    #[strum(to_string = "the dividends of {symbol} up to {date} are given both as declared and \
        adjusted for splits, and the adjusted ones are taken; if the prices are as traded, say so \
        with --price-basis or `price_basis`")]
    AdjustedDividendsTaken { symbol: Quoted, date: Date },

    #[strum(
        to_string = "{symbol} pays {amount} twice within days of {date}, and both are counted; \
        remove one if they are the same dividend"
    )]
    DividendsAlike { symbol: Quoted, date: Date, amount: Digits },

    #[strum(to_string = "the table with the dividends of {symbol} ends on {last}, and its prices \
        run on past {date}; any later dividends are missing")]
    DividendsEndEarly { symbol: Quoted, last: Date, date: Date },

    #[strum(
        to_string = "the closes of {symbol} are said not to include dividends, and their file \
        suggests that they do; if so, any rule but `ignore` counts them twice"
    )]
    ClosesMayBeAdjusted { symbol: Quoted },

    #[strum(to_string = "{symbol} ends before a new symbol splits; if that is the same company, \
        nothing settles whether the dividends and prices of {symbol} are both adjusted for it")]
    SplitUnderLaterSymbol { symbol: Quoted },

    #[strum(to_string = "{symbol} passes to another security on {date}, so its prices before and \
        after are not one investment")]
    SymbolReused { symbol: Quoted, date: Date },

    #[strum(
        to_string = "nothing settles whether the prices of {symbol} are adjusted for its split on \
        {date}, its first day, so shares held under a former symbol are not split; say what they \
        are with --price-basis or `price_basis`"
    )]
    SplitOnFirstBar { symbol: Quoted, date: Date },

    #[strum(
        to_string = "the close of {symbol} on {date} is outside that day's low and high; if it \
        is adjusted and the open is not, fills at the open are wrong"
    )]
    CloseOutOfRange { symbol: Quoted, date: Date },

    #[strum(to_string = "a row of {symbol} for {date} cannot be right, and is not used")]
    BadRowUnused { symbol: Quoted, date: Date },

    #[strum(to_string = "the prices skip {count} of the NYSE's sessions between {from} and {to}")]
    SessionsSkipped { count: usize, from: Date, to: Date },

    #[strum(to_string = "there are {count} more like the last")]
    MoreLikeTheLast { count: usize },
}

/// A number that is stored as text, so that it keeps all its digits.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digits(pub f64);

impl std::fmt::Display for Digits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Digits> for String {
    fn from(digits: Digits) -> Self {
        digits.to_string()
    }
}

impl TryFrom<String> for Digits {
    type Error = std::num::ParseFloatError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

//! What a value measures, which decides whether it adds up over quarters and how a split moves it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Money,
    PerShare,
    Shares,
    /// A ratio, a count of something else, or a value whose unit does not say.
    Other,
}

/// Any three capitals would not do, since `PCT` and `BPS` are units too.
const CURRENCIES: &str = "USD EUR JPY GBP CNY RMB CAD AUD CHF HKD SGD SEK KRW NOK NZD INR MXN TWD ZAR BRL DKK \
    PLN THB ILS IDR CZK AED TRY HUF CLP SAR PHP MYR COP RUB RON PEN ARS VND";
/// Short names of values for each share.
const PER_SHARE: [&str; 3] = ["eps", "dps", "bvps"];

impl Measure {
    pub(crate) fn of(concept: &str, unit: &str) -> Self {
        let (concept, lower) = (concept.to_ascii_lowercase(), unit.to_ascii_lowercase());
        let is_short_for_per_share =
            |word: &str| PER_SHARE.iter().any(|it| word.starts_with(it) || word.ends_with(it));
        let is_per_share = concept.replace(['_', ' '], "").contains("pershare")
            || concept.split(['_', ' ']).any(is_short_for_per_share);
        let code = unit.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_money = CURRENCIES.split_whitespace().any(|it| it.eq_ignore_ascii_case(code))
            || lower.starts_with("usd")
            || unit.starts_with(['$', '€', '£', '¥']);
        match (lower.contains("share"), is_money) {
            (true, true) => Self::PerShare,
            (true, false) if lower.contains("per") || lower.contains('/') => Self::PerShare,
            (true, false) => Self::Shares,
            (false, true) if is_per_share => Self::PerShare,
            (false, true) if !unit.contains('/') => Self::Money,
            _ => Self::Other,
        }
    }
}

/// Whether a concept in money is a sum over its period, as against a level within it.
pub(super) fn is_a_sum(concept: &str) -> bool {
    let concept = concept.to_ascii_lowercase();
    !["average", "maximum", "minimum", "price"].iter().any(|word| concept.contains(word))
}

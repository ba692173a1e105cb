//! What a value measures, which decides whether it adds up over quarters and how a split moves it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Money,
    PerShare,
    Shares,
    /// A ratio, a count of something else, or a value whose unit does not say.
    Other,
}

impl Measure {
    pub(crate) fn of(concept: &str, unit: &str) -> Self {
        let (concept, lower) =
            (concept.to_ascii_lowercase().replace(['_', ' '], ""), unit.to_ascii_lowercase());
        let code = unit.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_money = code.len() == 3 && code.bytes().all(|it| it.is_ascii_uppercase())
            || lower.starts_with("usd")
            || unit.starts_with(['$', '€', '£', '¥']);
        match (lower.contains("share"), is_money) {
            (true, true) => Self::PerShare,
            (true, false) if lower.contains("per") || lower.contains('/') => Self::PerShare,
            (true, false) => Self::Shares,
            (false, true) if concept.contains("pershare") => Self::PerShare,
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

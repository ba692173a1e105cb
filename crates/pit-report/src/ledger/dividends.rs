//! What a page says of dividends that it has not counted, in place of a zero.

use maud::{Markup, html};
use pit_ledger::{DividendCoverage, DividendTreatment};

use crate::notes::{Note, Severity};
use crate::words::{Unit, count, counted};

/// Why no treatment of dividends can change the result, if the data lists none.
pub(super) fn why_unmeasured(coverage: &DividendCoverage) -> Option<&'static str> {
    let DividendCoverage { listed, in_prices, lacking } = coverage;
    let reasons = [(lacking, "no data"), (in_prices, "in the prices")];
    reasons.into_iter().find(|(symbols, _)| listed.is_empty() && !symbols.is_empty()).map(|it| it.1)
}

/// The dividends that were received, or why none were counted.
pub(super) fn received(
    coverage: &DividendCoverage,
    treatment: DividendTreatment,
    amount: f64,
) -> Markup {
    match why_unmeasured(coverage) {
        Some(reason) => html! { (reason) },
        None if treatment == DividendTreatment::Ignore => html! { "not counted" },
        None => Unit::Money.figure(amount),
    }
}

/// A remark to go under a figure that includes the dividends of only some symbols.
pub(super) fn gap(DividendCoverage { listed, in_prices, lacking }: &DividendCoverage) -> Markup {
    let symbols = listed.len() + in_prices.len() + lacking.len();
    html! {
        @if !listed.is_empty() && !lacking.is_empty() {
            small { "no dividend data for " (count(lacking.len())) " of " (counted(symbols, "symbol")) }
        }
    }
}

pub(super) fn note(coverage: &DividendCoverage) -> Option<Note> {
    (coverage.listed.is_empty() && !coverage.lacking.is_empty()).then(|| {
        Severity::Caution.note(
            "Dividends may be missing from the returns.",
            "The data lists none on these dates, so what they would add is unknown. --dividends \
             names a table of them.",
        )
    })
}

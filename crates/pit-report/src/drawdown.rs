//! When a curve's deepest drawdown began and ended.

use jiff::civil::Date;
use maud::{Markup, html};
use pit_stats::curve::drawdown;

pub(crate) struct Drawdown {
    /// `None` if the curve fell from its initial capital.
    peak: Option<Date>,
    trough: Date,
    recovery: Option<Date>,
}

/// `None` for a curve that never fell.
pub(crate) fn deepest_drawdown(capital: f64, dates: &[Date], equity: &[f64]) -> Option<Drawdown> {
    let falls = drawdown(capital, equity);
    let deepest = falls.iter().copied().fold(0.0, f64::max);
    let trough = falls.iter().position(|fall| *fall == deepest && deepest > 1e-12)?;
    let is_at_peak = |at: &usize| falls[*at] <= 0.0;
    Some(Drawdown {
        peak: (0..trough).rfind(is_at_peak).map(|at| dates[at]),
        trough: dates[trough],
        recovery: (trough..falls.len()).find(is_at_peak).map(|at| dates[at]),
    })
}

impl Drawdown {
    /// The dates of the peak and the trough, to go under the figure in a table.
    pub(crate) fn dates(&self) -> Markup {
        self.dates_with(|day| html! { time { (day) } })
    }

    /// The same, with each date as `show` writes it.
    pub(crate) fn dates_with(&self, show: impl Fn(Date) -> Markup) -> Markup {
        html! {
            small { "from " @if let Some(peak) = self.peak { (show(peak)) } @else { "the start" } }
            small { "to " (show(self.trough)) }
        }
    }

    pub(crate) fn in_words(&self, show: impl Fn(Date) -> Markup) -> Markup {
        html! {
            "from " @if let Some(peak) = self.peak { "the peak of " (show(peak)) } @else { "the start" }
            " to " (show(self.trough))
            @if let Some(day) = self.recovery { ", made good by " (show(day)) } @else { ", not made good" }
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn days_of(equity: &[f64]) -> Option<(Option<i8>, i8, Option<i8>)> {
        let dates = Vec::from_iter((1..=31).map(|day| date(2024, 1, day)));
        let Drawdown { peak, trough, recovery } = deepest_drawdown(100.0, &dates, equity)?;
        Some((peak.map(Date::day), trough.day(), recovery.map(Date::day)))
    }

    #[test]
    fn the_deepest_fall_is_measured_as_a_share_of_its_own_peak() {
        assert_eq!(days_of(&[100., 100., 80., 90., 100., 200., 170.]), Some((Some(2), 3, Some(5))));
        assert_eq!(days_of(&[90., 95., 90.]), Some((None, 1, None)));
        assert_eq!(days_of(&[100., 101.]), None);
    }
}

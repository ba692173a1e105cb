//! When a curve's deepest drawdown began and ended.

use std::fmt;

use jiff::civil::Date;
use maud::{Markup, html};
use pit_stats::curve::drawdown;

pub(crate) struct Fall {
    /// `None` if the curve fell from its initial capital.
    peak: Option<Date>,
    trough: Date,
    recovery: Option<Date>,
}

/// `None` for a curve that never fell.
pub(crate) fn deepest_fall(capital: f64, dates: &[Date], equity: &[f64]) -> Option<Fall> {
    let falls = drawdown(capital, equity);
    let deepest = falls.iter().copied().fold(0.0, f64::max);
    let trough = falls.iter().position(|fall| *fall == deepest && deepest > 1e-12)?;
    let is_at_peak = |at: &usize| falls[*at] <= 0.0;
    Some(Fall {
        peak: (0..trough).rfind(is_at_peak).map(|at| dates[at]),
        trough: dates[trough],
        recovery: (trough..falls.len()).find(is_at_peak).map(|at| dates[at]),
    })
}

impl Fall {
    /// To stand under the figure in a table.
    pub(crate) fn dates(&self) -> Markup {
        html! {
            small { "from " @if let Some(peak) = self.peak { time { (peak) } } @else { "the start" } }
            small { "to " time { (self.trough) } }
        }
    }
}

impl fmt::Display for Fall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.peak {
            Some(peak) => write!(f, "from the peak of {peak} to {}", self.trough)?,
            None => write!(f, "from the start to {}", self.trough)?,
        }
        match self.recovery {
            Some(day) => write!(f, ", made good by {day}"),
            None => f.write_str(", not made good"),
        }
    }
}

//! A book's closes as daily returns, and the figures that need nothing else.

use pit_ledger::{DayEnd, SESSIONS_A_YEAR};

use super::NoFigure;
use crate::Config;
use crate::scoring::Score;

/// The closes of a book whose equity stayed above zero, after the capital that it started from.
pub(super) struct Daily(Vec<DayEnd>);

/// A cell's return for each of the last days of its curve. The first runs from its capital.
pub fn daily_returns(score: &Score, config: &Config) -> Result<Vec<f64>, NoFigure> {
    score.statistics.ok_or(NoFigure::NoReturn)?;
    Daily::new(&score.days, config).map(|daily| daily.returns())
}

impl Daily {
    pub(super) fn new(days: &[DayEnd], config: &Config) -> Result<Self, NoFigure> {
        if !days.iter().all(|day| day.equity > 0.0 && day.equity.is_finite()) {
            return Err(NoFigure::EquityGone);
        }
        let skipped = config.decide_at.closes_before_any_return().min(days.len());
        // The costs of a first close then count in the first return.
        let start = DayEnd { equity: config.initial_capital, ..DayEnd::default() };
        Ok(Self([&[start], &days[skipped..]].concat()))
    }

    pub(super) fn returns(&self) -> Vec<f64> {
        self.changes(|day| day.equity)
    }

    pub(super) fn returns_before_costs(&self) -> Vec<f64> {
        self.changes(|day| day.equity + day.totals.total_costs)
    }

    /// The mean over closes of the long and the short positions' shares of equity.
    pub(super) fn exposures(&self) -> (f64, f64) {
        let closes = &self.0[1..];
        let mean = |side: fn(&DayEnd) -> f64| {
            closes.iter().map(|day| side(day) / day.equity).sum::<f64>()
                / closes.len().max(1) as f64
        };
        (mean(|day| day.long), mean(|day| day.short))
    }

    /// The value bought and sold in a year, in multiples of equity.
    pub(super) fn turnover(&self) -> f64 {
        let traded = self.changes(|day| day.traded);
        traded.iter().sum::<f64>() * SESSIONS_A_YEAR / traded.len().max(1) as f64
    }

    /// The cost, as a share of each trade's value, at which the returns compound to nothing. It is
    /// negative if they lose even for free.
    pub(super) fn break_even_cost(&self) -> Option<f64> {
        const HALVINGS: usize = 50;
        let free = self.changes(|day| day.equity + day.totals.total_costs - day.borrowing);
        let traded = self.changes(|day| day.traded);
        let gains = |cost: f64| {
            free.iter()
                .zip(&traded)
                .map(|(free, traded)| (1.0 + free - cost * traded).max(0.0))
                .product::<f64>()
                > 1.0
        };
        let (mut low, mut high) = (-1.0, 1.0);
        (gains(low) && !gains(high)).then(|| {
            for _ in 0..HALVINGS {
                let middle = f64::midpoint(low, high);
                *if gains(middle) { &mut low } else { &mut high } = middle;
            }
            low
        })
    }

    /// Each day's change in an amount, as a share of the equity that the day began with.
    fn changes(&self, amount: impl Fn(&DayEnd) -> f64) -> Vec<f64> {
        self.0
            .array_windows()
            .map(|[before, after]| (amount(after) - amount(before)) / before.equity)
            .collect()
    }
}

//! What a symbol's own numbers show of a split on one day.

use libm::log;

use super::record::Record;
use super::series::Dividend;

/// A day's move is ordinary up to a rise of 30% or a fall of 23%, which is this as a logarithm.
const ORDINARY_MOVE: f64 = 0.2624;
/// A step of the adjusted close below this, about 4%, is taken for a dividend.
pub(super) const ORDINARY_STEP: f64 = 0.04;
/// A figure matches a ratio if it is within this share of it, as logarithms.
pub(super) const NEAR: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// The closes jump by the split, so it must be applied.
    Shown,
    /// The closes are adjusted for it.
    InPrices,
    /// They jump by its inverse.
    Inverted,
}

pub(super) struct Evidence<'a> {
    pub(super) record: &'a Record,
    /// By ex-date.
    pub(super) dividends: &'a [Dividend],
}

impl Evidence<'_> {
    /// How much of the split the close shows: 1 for all of it, 0 for none, -1 for its inverse.
    pub(super) fn share_shown(&self, day: usize, ratio: f64) -> f64 {
        self.fall(day) / log(ratio)
    }

    /// The verdict of the day's move, if only one reading makes it an ordinary move.
    pub(super) fn by_move(&self, day: usize, ratio: f64) -> Option<Verdict> {
        let is_ordinary = |fall: f64| fall.abs() <= ORDINARY_MOVE;
        match (is_ordinary(self.fall(day) - log(ratio)), is_ordinary(self.fall(day))) {
            (true, false) => Some(Verdict::Shown),
            (false, true) => Some(Verdict::InPrices),
            _ => None,
        }
    }

    /// The verdict of the close against the adjusted close, in which the day's move cancels.
    pub(super) fn by_adjusted_close(&self, day: usize, ratio: f64) -> Option<Verdict> {
        let (step, rounding) = self.step_beyond_dividends(day)?;
        let (size, slack) = (log(ratio), NEAR * log(ratio).abs());
        // An adjusted close that is a mere copy proves nothing.
        if rounding > slack || !self.record.closes.has_own_close {
            return None;
        }
        let steps = [(size, Verdict::Shown), (0.0, Verdict::InPrices), (-size, Verdict::Inverted)];
        steps.into_iter().find(|(expected, _)| (step - expected).abs() < slack).map(|it| it.1)
    }

    /// The ratio of a step of the adjusted close that no dividend explains.
    pub(super) fn unexplained_step(&self, day: usize) -> Option<f64> {
        let is_large = |(step, rounding): &(f64, f64)| step.abs() > ORDINARY_STEP + 2.0 * rounding;
        self.record.adjustment(day).filter(is_large)?;
        self.step_beyond_dividends(day).filter(is_large).map(|(step, _)| libm::exp(step))
    }

    fn step_beyond_dividends(&self, day: usize) -> Option<(f64, f64)> {
        let (step, rounding) = self.record.adjustment(day)?;
        let (before, after) = (self.record.bars.bar(day - 1), self.record.bars.bar(day));
        let later =
            &self.dividends[self.dividends.partition_point(|it| it.ex_date <= before.date)..];
        let cash: f64 =
            later.iter().take_while(|it| it.ex_date <= after.date).map(|it| it.amount).sum();
        let kept = 1.0 - cash / before.close;
        Some((step + if kept > 0.0 { log(kept) } else { 0.0 }, rounding))
    }

    fn fall(&self, day: usize) -> f64 {
        log(self.record.bars.closes[day - 1] / self.record.bars.closes[day])
    }
}

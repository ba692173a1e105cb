//! Takes the trace of later splits and dividends out of a series.

use jiff::civil::Date;
use pit_base::digits::significant;

use crate::prices::{BarColumns, Series, Split, ratio_of};

/// Undoing an adjustment errs in the sixteenth digit, which would tell that there was one. This many
/// are free of that, and leave a curve of many years within 1e-9 of the unrounded one.
const DIGITS: i32 = 12;
/// Where a rebased series starts.
pub const FIRST_CLOSE: f64 = 100.0;

/// What a file's prices were multiplied by.
pub struct Restatement {
    /// The factor before each date, in order, and last that for all later days.
    steps: Vec<(Date, f64)>,
}

impl Restatement {
    pub fn none() -> Self {
        Self::at_each(&[], |_, _| 1.0)
    }

    pub fn on(&self, date: Date) -> f64 {
        let step = self.steps.partition_point(|(until, _)| *until <= date);
        self.steps[step.min(self.steps.len() - 1)].1
    }

    /// `factor` gets the splits so far and those still to come.
    fn at_each(splits: &[Split], factor: impl Fn(&[Split], &[Split]) -> f64) -> Self {
        let step = |count| {
            let (past, later) = splits.split_at(count);
            (later.first().map_or(Date::MAX, |next| next.date), factor(past, later))
        };
        Self { steps: (0..=splits.len()).map(step).collect() }
    }

    fn apply(&self, series: &mut Series) {
        let BarColumns { dates, opens, closes, ranges, .. } = &mut series.bars;
        let factors = Vec::from_iter(dates.iter().map(|date| self.on(*date)));
        for prices in [opens, closes, &mut ranges.highs, &mut ranges.lows] {
            for (price, factor) in prices.iter_mut().zip(&factors).filter(|it| *it.0 > 0.0) {
                *price = significant(*price * factor, DIGITS);
            }
        }
        for (volume, factor) in ranges.volumes.iter_mut().zip(&factors) {
            *volume = significant(*volume / factor, DIGITS);
        }
        for dividend in &mut series.dividends {
            dividend.amount = significant(dividend.amount * self.on(dividend.ex_date), DIGITS);
        }
    }
}

/// Undoes the splits that the prices are adjusted for, so that they show every split.
pub(super) fn as_traded(series: &mut Series) -> Restatement {
    let undone = series.splits_in_prices.replace(Vec::new()).unwrap_or_default();
    let restatement = Restatement::at_each(&undone, |_, later| ratio_of(later));
    restatement.apply(series);
    series.splits.extend(undone);
    series.splits.sort_by_key(|split| split.date);
    restatement
}

/// Makes an index of the prices, which shows no split and no volume.
pub(super) fn rebased(series: &mut Series) -> Restatement {
    let (first, mut splits) = (series.bars.bar(0), std::mem::take(&mut series.splits));
    splits.retain(|split| split.date > first.date);
    let restatement =
        Restatement::at_each(&splits, |past, _| ratio_of(past) * FIRST_CLOSE / first.close);
    series.bars.ranges.volumes = Vec::new();
    restatement.apply(series);
    restatement
}

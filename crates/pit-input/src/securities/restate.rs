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
        let is_one = self.steps.iter().all(|(_, factor)| *factor == 1.0);
        for prices in [opens, closes, &mut ranges.highs, &mut ranges.lows] {
            if !(is_one && are_short(prices, 1e4)) {
                for (price, date) in prices.iter_mut().zip(&*dates).filter(|it| *it.0 > 0.0) {
                    *price = significant(*price * self.on(*date), DIGITS);
                }
            }
        }
        if !(is_one && are_short(&ranges.volumes, 1.0)) {
            for (volume, date) in ranges.volumes.iter_mut().zip(&*dates) {
                *volume = significant(*volume / self.on(*date), DIGITS);
            }
        }
        for dividend in &mut series.dividends {
            dividend.amount = significant(dividend.amount * self.on(dividend.ex_date), DIGITS);
        }
    }
}

/// Whether all are whole numbers of `1 / scale` with at most [`DIGITS`] digits, which rounding leaves
/// as they are. Quoted prices are, and this is several times quicker than rounding them.
fn are_short(values: &[f64], scale: f64) -> bool {
    /// From here on floats are whole, so adding it and taking it away again rounds.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let is_short = |value: f64| {
        let units = value * scale + WHOLE - WHOLE;
        value.is_sign_positive() & (units < 1e12) & (units / scale == value)
    };
    values.iter().fold(true, |all, value| all & is_short(*value))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_leaves_short_numbers_as_they_are() {
        let mut random = pit_base::Random::new(0, "short");
        for digits in (1..=12).cycle().take(12_000) {
            let price = random.below(10_u64.pow(digits) as _) as f64 / 1e4;
            assert!(are_short(&[price], 1e4), "{price}");
            assert_eq!(significant(price, DIGITS), price);
        }
        assert!([0.000_15, 100_000_000.000_1, f64::NAN].iter().all(|it| !are_short(&[*it], 1e4)));
    }
}

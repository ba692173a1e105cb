//! Where a security goes on in another series, puts the two on one basis.

use libm::log;

use crate::prices::{BarColumns, Series, Split, ratio_between, ratio_of};
use crate::tickers::Located;

/// Some vendors adjust a former ticker's series for the company's later splits, and others for
/// those of the ticker's next owner, or for none. The step from one series to the next tells which.
pub(super) fn level(spliced: &mut Series, security: &Located, all: &[Series]) {
    for next in (1..spliced.bars.len()).rev() {
        let (before, after) = (spliced.bars.bar(next - 1), spliced.bars.bar(next));
        let [old, new] = [before, after].map(|bar| security.source(all, bar.date));
        let Some((old, new)) = old.zip(new).filter(|(old, new)| old != new) else { continue };
        let is_later = |split: &&Split| {
            split.date > after.date
                || split.date > before.date && security.source(all, split.date) != Some(old)
        };
        let later = |series: usize| {
            ratio_of(all[series].splits_in_prices.iter().flatten().filter(is_later))
        };
        let factor = later(old) / later(new);
        let step =
            log(after.close * ratio_between(&spliced.splits, before.date, after.date)
                / before.close);
        if (step - log(factor)).abs() < step.abs() {
            scale_before(spliced, next, factor);
        }
    }
}

fn scale_before(series: &mut Series, bar: usize, factor: f64) {
    let BarColumns { dates, opens, closes, ranges, .. } = &mut series.bars;
    for prices in [opens, closes, &mut ranges.highs, &mut ranges.lows] {
        prices.iter_mut().take(bar).for_each(|price| *price *= factor);
    }
    ranges.volumes.iter_mut().take(bar).for_each(|volume| *volume /= factor);
    let date = dates[bar];
    let earlier = series.dividends.iter_mut().filter(|dividend| dividend.ex_date < date);
    earlier.for_each(|dividend| dividend.amount *= factor);
}

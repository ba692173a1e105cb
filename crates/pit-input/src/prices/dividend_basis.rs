//! Putting dividends on the basis of the prices, so that both are for the same share.

use jiff::civil::Date;
use libm::log;

use super::basis::DividendBasis;
use super::doubt::PriceDoubt;
use super::record::Record;
use super::series::{Dividend, Split};
use super::split_evidence::NEAR;
use super::splits::Splits;
use crate::table::Quoted;

/// Firms often keep their dividend through a smaller split than this, either way.
const TELLING_RATIO: f64 = 2.0;

/// Restates `dividends`, which are by ex-date, for the share that the record's closes price.
pub(super) fn restate(
    dividends: &mut [Dividend],
    listed_as: DividendBasis,
    record: &Record,
    splits: &Splits,
) -> Option<PriceDoubt> {
    if listed_as == DividendBasis::OfPrices {
        return None;
    }
    let symbol = Quoted(record.symbol.clone());
    let earnable = 1..record.bars.len();
    let first = dividends.iter().find(|it| earnable.contains(&record.day_of(it.ex_date)))?.ex_date;
    let (raw_later, unknown) = match splits.is_raw {
        Some(true) => (&splits.later[..], &[][..]),
        _ => (&[][..], &splits.later[..]),
    };
    let scales = Scales {
        not_in_prices: [&splits.applied, raw_later].concat(),
        in_prices: &splits.in_prices,
    };
    let all = [&scales.not_in_prices, scales.in_prices, unknown, &splits.refused].concat();
    let date = all.iter().map(|split| split.date).filter(|date| *date > first).max()?;

    let proven = match listed_as {
        DividendBasis::Unknown => by_adjusted_close(dividends, record, &scales),
        stated => Some(stated),
    };
    let presumed = || {
        let basis = by_continuity(dividends, &all, NEAR)?;
        // Leaving the amounts as they are goes unremarked, so it takes a closer match.
        (scales.of(basis, first) != 1.0 || by_continuity(dividends, &all, 0.0).is_some())
            .then_some(basis)
    };
    let Some(basis) = proven.or_else(presumed) else {
        return Some(PriceDoubt::DividendBasisUnknown { symbol, date });
    };
    let is_changed = scales.of(basis, first) != 1.0;
    dividends.iter_mut().for_each(|it| it.amount *= scales.of(basis, it.ex_date));
    let are_both_adjusted = basis == DividendBasis::SplitAdjusted && splits.is_raw == Some(false);
    let is_exposed = !unknown.is_empty() || splits.refused.iter().any(|split| split.date > first);
    if is_exposed && !are_both_adjusted {
        return Some(PriceDoubt::DividendBasisUnknown { symbol, date });
    }
    (is_changed && proven.is_none()).then_some(PriceDoubt::DividendsRestated { symbol, date })
}

struct Scales<'a> {
    not_in_prices: Vec<Split>,
    in_prices: &'a [Split],
}

impl Scales<'_> {
    /// What puts an amount of this basis on that of the prices.
    fn of(&self, basis: DividendBasis, ex_date: Date) -> f64 {
        let since = |splits: &[Split]| -> f64 {
            splits.iter().filter(|split| split.date > ex_date).map(|split| split.ratio).product()
        };
        match basis {
            DividendBasis::Declared => 1.0 / since(self.in_prices),
            _ => since(&self.not_in_prices),
        }
    }
}

const BASES: [DividendBasis; 2] = [DividendBasis::Declared, DividendBasis::SplitAdjusted];

/// The cash that the adjusted close implies for an ex-date, on the basis of the prices, and how far
/// off that may be as a logarithm.
fn implied_amount(dividend: &Dividend, record: &Record) -> Option<(f64, f64)> {
    let day = record.day_of(dividend.ex_date);
    let (step, rounding) = record.adjustment(day)?;
    let (before, after) = (record.bars.closes[day - 1], record.bars.closes[day]);
    // Vendors divide by the close of the day before or of the day, so a move blurs the step.
    Some((before * (1.0 - libm::exp(-step)), log(after / before).abs() + rounding / step.abs()))
}

/// Whether the adjusted close confirms the amounts closely enough to rule out even a small split.
pub(super) fn match_adjusted_close(dividends: &[Dividend], record: &Record) -> bool {
    let is_confirmed = |it: &Dividend| {
        implied_amount(it, record)
            .is_some_and(|(paid, blur)| log(paid / it.amount).abs() < 0.005 && blur < 0.03)
    };
    dividends.iter().any(is_confirmed)
}

fn by_adjusted_close(
    dividends: &[Dividend],
    record: &Record,
    scales: &Scales,
) -> Option<DividendBasis> {
    unanimous(dividends.iter().filter_map(|dividend| {
        let (paid, blur) = implied_amount(dividend, record)?;
        let amounts = BASES.map(|basis| dividend.amount * scales.of(basis, dividend.ex_date));
        let slack = NEAR * log(amounts[0] / amounts[1]).abs().min(1.0);
        let fits = |amount: f64| blur < 2.0 * slack && log(paid / amount).abs() < slack;
        BASES.into_iter().zip(amounts).find(|it| fits(it.1)).map(|it| it.0)
    }))
}

/// Across a split, declared amounts fall by its ratio and adjusted ones run on. They must do so to
/// 1% or, for a large split, to within `leeway` times its logarithm.
fn by_continuity(dividends: &[Dividend], splits: &[Split], leeway: f64) -> Option<DividendBasis> {
    unanimous(splits.iter().filter_map(|split| {
        let (before, after) =
            dividends.split_at(dividends.partition_point(|it| it.ex_date < split.date));
        let (before, after) = (before.last()?, after.first()?);
        let is_between = |it: &&Split| before.ex_date < it.date && it.date <= after.ex_date;
        let size: f64 = splits.iter().filter(is_between).map(|it| log(it.ratio)).sum();
        let fall = log(before.amount / after.amount);
        if size.abs() < log(TELLING_RATIO) {
            // A cut by just a small split's ratio is telling, but a rise by it is a mere raise.
            return ((fall - size).abs() < 0.01 * size).then_some(DividendBasis::Declared);
        }
        let fits = |expected: f64| (fall - expected).abs() < (leeway * size.abs()).max(0.01);
        BASES.into_iter().zip([size, 0.0]).find(|it| fits(it.1)).map(|it| it.0)
    }))
}

fn unanimous(mut votes: impl Iterator<Item = DividendBasis>) -> Option<DividendBasis> {
    votes.next().filter(|first| votes.all(|vote| vote == *first))
}

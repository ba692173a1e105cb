//! The digest of the bars in the receipt of a run that shows prices. Its method must never change.

use jiff::civil::Date;
use pit_base::{Digest, Hasher};
use pit_input::prices::Series;
use rayon::prelude::*;

/// The bytes of so many series are made while those before them are hashed.
const SERIES_AT_ONCE: usize = 16;

/// A digest of everything that the tools and the ledger read. The files' layout is no part of it.
pub(super) fn digest(all: &[Series], calendar: &[Date]) -> Digest {
    let (mut hasher, mut made) = (Hasher::default(), vec![Lists::default()]);
    made[0].add(calendar.iter().map(|date| [day(*date)]));
    rayon::scope(|_| {
        for some in all.chunks(SERIES_AT_ONCE).chain([&[][..]]) {
            let hash = || made.iter().for_each(|lists| hasher.update(lists.0.as_flattened()));
            made = rayon::join(hash, || some.par_iter().map(lists_of).collect()).1;
        }
    });
    hasher.finish()
}

fn lists_of(series: &Series) -> Lists {
    let (bars, mut lists) = (&series.bars, Lists(Vec::with_capacity(7 * series.bars.len() + 1000)));
    lists.add(series.symbol.bytes().map(|byte| [byte.into()]));
    lists.add([[series.dividend_adjusted, series.splits_in_prices.is_some()].map(f64::from)]);
    lists.add(
        bars.iter().map(|it| [day(it.date), it.open.unwrap_or(0.0), it.close, it.halted.into()]),
    );
    lists
        .add((0..bars.len()).map(|place| bars.range(place)).map(|it| [it.high, it.low, it.volume]));
    let dividends = series.dividends.iter();
    lists.add(dividends.map(|it| [day(it.ex_date), it.pay_date.map_or(0.0, day), it.amount]));
    let shown = [&series.earlier_splits[..], &series.splits].concat();
    for splits in [&shown[..], series.splits_in_prices.as_deref().unwrap_or_default()] {
        lists.add(splits.iter().map(|it| [day(it.date), it.ratio]));
    }
    lists
}

/// Lists of numbers as big-endian words, each after its length. A missing number is -1.
#[derive(Default)]
struct Lists(Vec<[u8; 8]>);

impl Lists {
    fn add<const N: usize>(&mut self, rows: impl IntoIterator<Item = [f64; N]>) {
        let start = self.0.len();
        self.0.push([0; 8]);
        for row in rows {
            self.0.extend(row.map(|it| if it.is_nan() { -1.0 } else { it }.to_be_bytes()));
        }
        self.0[start] = ((self.0.len() - start - 1) as u64).to_be_bytes();
    }
}

fn day(date: Date) -> f64 {
    f64::from(
        i32::from(date.year()) * 10_000 + i32::from(date.month()) * 100 + i32::from(date.day()),
    )
}

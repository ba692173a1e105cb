//! One symbol's rows as they are read: their bars, and what else it takes to check them.

use std::path::Path;
use std::sync::Arc;

use jiff::civil::Time;
use jiff::tz::Offset;
use pit_base::Error;

use super::bars::{Bar, BarColumns, BarRange, select};
use crate::table::Moment;

pub(super) struct Quote {
    pub(super) moment: Moment,
    pub(super) open: Option<f64>,
    pub(super) close: f64,
    /// The adjusted close beside it, or 0.
    pub(super) adjusted: f64,
    pub(super) range: BarRange,
    pub(super) dividend: f64,
    /// Whether open, high and low equal the close; `None` if the table has none of them.
    pub(super) is_flat: Option<bool>,
    pub(super) line: u32,
}

#[derive(Default)]
pub(super) struct Quotes {
    /// None is halted yet.
    pub(super) bars: BarColumns,
    /// It is empty if no row has an adjusted close.
    pub(super) adjusted: Vec<f64>,
    pub(super) is_flat: Vec<Option<bool>>,
    lines: Vec<u32>,
    /// As bits, since one that cannot be read is NaN.
    dividends: Runs<u64>,
    times: Runs<(Option<Time>, Option<Offset>)>,
    /// A file counts from its first row on, so it is noted before that row is there.
    files: Runs<Arc<Path>>,
}

impl Quotes {
    pub(super) fn len(&self) -> usize {
        self.bars.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bars.is_empty()
    }

    /// Makes room for the next rows, which come from `file`.
    pub(super) fn expect(&mut self, rows: usize, file: &Arc<Path>) {
        if self.files.0.last().is_none_or(|(_, last)| !Arc::ptr_eq(last, file)) {
            self.files.0.push((self.len() as u32, Arc::clone(file)));
        }
        if self.lines.capacity() - self.len() < rows {
            // In a table that goes by date all symbols grow together, so doubling would waste much.
            let more = rows.max(self.len() / 4);
            self.bars.reserve(more);
            self.is_flat.reserve_exact(more);
            self.lines.reserve_exact(more);
        }
    }

    #[inline]
    pub(super) fn push(&mut self, quote: Quote) {
        let (place, Moment { date, time, offset }) = (self.len(), quote.moment);
        self.bars
            .push(Bar { date, open: quote.open, close: quote.close, halted: false }, quote.range);
        self.is_flat.push(quote.is_flat);
        self.lines.push(quote.line);
        self.dividends.note(place, quote.dividend.to_bits());
        self.times.note(place, (time, offset));
        if quote.adjusted != 0.0 || !self.adjusted.is_empty() {
            self.adjusted.reserve_exact(self.lines.capacity() - self.adjusted.len());
            self.adjusted.resize(place, 0.0);
            self.adjusted.push(quote.adjusted);
        }
    }

    pub(super) fn get(&self, place: usize) -> Quote {
        let (Bar { date, open, close, .. }, &(time, offset)) =
            (self.bars.bar(place), self.times.get(place));
        Quote {
            moment: Moment { date, time, offset },
            open,
            close,
            adjusted: self.adjusted.get(place).copied().unwrap_or(0.0),
            range: self.bars.range(place),
            dividend: f64::from_bits(*self.dividends.get(place)),
            is_flat: self.is_flat[place],
            line: self.lines[place],
        }
    }

    pub(super) fn file(&self, place: usize) -> &Arc<Path> {
        self.files.get(place)
    }

    /// The files that its rows come from, some perhaps more than once.
    pub(super) fn files(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.files
            .0
            .iter()
            .map(|(first, _)| *first as usize)
            .filter(|first| *first < self.len())
            .map(|first| self.file(first))
    }

    pub(super) fn has_times_in_utc(&self) -> bool {
        self.times.0.iter().any(|(_, (_, offset))| *offset == Some(Offset::UTC))
    }

    /// An error that names the file and the line of a row.
    pub(super) fn error(&self, place: usize, cause: String) -> Error {
        Error::new(cause).line(self.lines[place].into()).in_file(self.file(place))
    }

    pub(super) fn append(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        for place in 0..other.len() {
            self.expect(other.len() - place, other.file(place));
            self.push(other.get(place));
        }
    }

    /// Keeps the rows at these places, in this order.
    pub(super) fn select(&mut self, places: &[usize]) {
        self.bars.select(places);
        select(&mut self.adjusted, places);
        select(&mut self.is_flat, places);
        select(&mut self.lines, places);
        self.dividends.select(places);
        self.times.select(places);
        self.files.select(places);
    }
}

/// A column whose value seldom changes: each value, with the place from which it holds.
struct Runs<T>(Vec<(u32, T)>);

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone + PartialEq> Runs<T> {
    #[inline]
    fn note(&mut self, place: usize, value: T) {
        if self.0.last().is_none_or(|(_, last)| *last != value) {
            self.0.push((place as u32, value));
        }
    }

    fn get(&self, place: usize) -> &T {
        &self.0[self.0.partition_point(|(first, _)| *first as usize <= place) - 1].1
    }

    fn select(&mut self, places: &[usize]) {
        if self.0.len() > 1 {
            let old = std::mem::take(self);
            (0..).zip(places).for_each(|(new, place)| self.note(new, old.get(*place).clone()));
        }
    }
}

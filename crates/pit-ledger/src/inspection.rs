//! What is wrong, or may be, in a market's files. A row that cannot be right stops a job that would
//! use it, and is a warning to any other. Nothing here changes a price.

use std::ops::{Range, RangeInclusive};

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_input::prices::{BadRow, PriceDoubt};
use pit_input::symbol::SymbolIndex;
use pit_input::table::{Quoted, quote};

use crate::Auction;

/// How many doubts of one rank are listed before the rest are counted.
const SHOWN: usize = 10;
/// The rank of a doubt that one symbol shares with all the others, and so needs saying once.
const OF_EVERY_SYMBOL: u8 = 6;
/// The rank of the doubts that cannot matter where dividends are ignored.
const OF_DIVIDENDS: u8 = 8;

/// It is made once, so that no backtest pays for it. A `symbol` is an index into
/// [`symbols`](Self::symbols), and a `day` into [`dates`](Self::dates).
#[derive(Debug, Clone, Default)]
pub struct Inspection {
    dates: Vec<Date>,
    symbols: Vec<String>,
    index: SymbolIndex,
    /// With each one's symbol, by date.
    bad_rows: Vec<(usize, BadRow)>,
    /// In order of rank.
    doubts: Vec<PlacedDoubt>,
}

/// A doubt, with what decides whether a job reports it.
#[derive(Debug, Clone)]
struct PlacedDoubt {
    doubt: PriceDoubt,
    /// Doubts of one rank are reported together, the lowest rank first.
    rank: u8,
    symbol: Option<usize>,
    /// It matters to a job that runs to `from` or later, and starts before `until`.
    from: usize,
    until: usize,
}

impl Inspection {
    pub(crate) fn new(
        dates: Vec<Date>,
        symbols: Vec<String>,
        bad_rows: Vec<(String, BadRow)>,
        doubts: impl Iterator<Item = PriceDoubt>,
    ) -> Result<Self> {
        let index = SymbolIndex::new(&symbols);
        let mut places = symbols.iter().enumerate();
        if let Some((_, twice)) = places.find(|(place, it)| index.find(it) != Some(*place)) {
            return Err(Error::new(format!("{} has two series of prices", quote(twice))));
        }
        let bad_rows =
            bad_rows.into_iter().filter_map(|(name, row)| Some((index.find(&name)?, row)));
        let mut bad_rows = Vec::from_iter(bad_rows);
        bad_rows.sort_by_key(|(symbol, row)| (row.date, *symbol));
        let found = Self { dates, symbols, index, bad_rows, doubts: Vec::new() };
        let unused =
            found.bad_rows.chunk_by(|a, b| (a.0, a.1.date) == (b.0, b.1.date)).map(|rows| {
                let symbol = Quoted(found.symbols[rows[0].0].clone());
                PriceDoubt::BadRowUnused { symbol, date: rows[0].1.date }
            });
        let mut doubts =
            Vec::from_iter(doubts.chain(unused).filter_map(|doubt| found.place(doubt)));
        doubts.sort_by_key(|placed| placed.rank);
        Ok(Self { doubts, ..found })
    }

    /// The days on which any series has a bar.
    pub fn dates(&self) -> &[Date] {
        &self.dates
    }

    /// The symbols of the files, in order.
    pub fn symbols(&self) -> &[String] {
        &self.symbols
    }

    /// The index of a symbol, by the rule of [`SymbolIndex::find`].
    pub fn symbol(&self, name: &str) -> Option<usize> {
        self.index.find(name)
    }

    /// Refuses the first bad row that a job would use, if it trades at an auction of `days` the
    /// symbols that it may hold. The range may run past the last day.
    pub fn check_rows(
        &self,
        auction: Auction,
        days: Range<usize>,
        may_hold: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let Some(&first) = self.dates().get(days.start) else { return Ok(()) };
        let last = self.dates().get(days.end).and_then(|next| next.yesterday().ok());
        self.check_rows_at(auction, first..=last.unwrap_or(Date::MAX), may_hold)
    }

    pub(crate) fn check_rows_at(
        &self,
        auction: Auction,
        dates: RangeInclusive<Date>,
        is_held: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let used = self.bad_rows.iter().find(|(symbol, row)| {
            dates.contains(&row.date)
                && is_held(*symbol)
                && (auction == Auction::Open || !row.is_only_open)
        });
        used.map_or(Ok(()), |(_, row)| Err(row.error.clone()))
    }

    /// What looks wrong in the data of these days.
    pub fn doubts(&self, days: Range<usize>) -> Vec<PriceDoubt> {
        self.doubts_of(days, true, |_| true)
    }

    /// Like [`doubts`](Self::doubts), for some of the symbols.
    pub fn doubts_of(
        &self,
        days: Range<usize>,
        counts_dividends: bool,
        is_held: impl Fn(usize) -> bool,
    ) -> Vec<PriceDoubt> {
        let matters = |it: &&PlacedDoubt| {
            days.start < it.until
                && it.from < days.end
                && (counts_dividends || it.rank != OF_DIVIDENDS)
                && it.symbol.is_none_or(&is_held)
        };
        let mut shown = Vec::new();
        for alike in self.doubts.chunk_by(|a, b| a.rank == b.rank) {
            let most = if alike[0].rank == OF_EVERY_SYMBOL { 1 } else { SHOWN };
            let mut alike = alike.iter().filter(matters);
            shown.extend(alike.by_ref().take(most).map(|it| it.doubt.clone()));
            if let count @ 1.. = alike.count() {
                shown.push(PriceDoubt::MoreLikeTheLast { count });
            }
        }
        shown
    }

    fn place(&self, doubt: PriceDoubt) -> Option<PlacedDoubt> {
        use PriceDoubt::*;
        let day = |date: &Date| self.dates().partition_point(|session| session < date);
        let on = |date| (day(date), day(date));
        // An adjustment changes every earlier figure, so a later one matters too.
        let up_to = |date| (0, day(date));
        let always = (0, usize::MAX);
        let (rank, symbol, (from, until)) = match &doubt {
            ClosesLookAdjusted { symbol, date } => (0, Some(symbol), up_to(date)),
            JumpWithoutSplit { symbol, date, .. } => (1, Some(symbol), on(date)),
            SmallSplitApplied { symbol, date }
            | SplitAlreadyInPrices { symbol, date }
            | SplitNotApplied { symbol, date }
            | DisputedSplitApplied { symbol, date }
            | UnlistedSplitApplied { symbol, date }
            | AdjustedCloseSteps { symbol, date } => (2, Some(symbol), on(date)),
            SplitOnAnotherDay { symbol, listed, date } => {
                (2, Some(symbol), (day(listed.min(date)), day(listed.max(date))))
            }
            DividendListedTwice { symbol, date, .. } | DividendLeftOut { symbol, date, .. } => {
                (3, Some(symbol), on(date))
            }
            DividendWithoutFall { symbol, date, .. } => (4, Some(symbol), on(date)),
            SessionsSkipped { to, .. } => (5, None, on(to)),
            RawPricesWithoutSplits { symbol } => (OF_EVERY_SYMBOL, Some(symbol), always),
            SymbolReused { symbol, date } | SplitOnFirstBar { symbol, date } => {
                (7, Some(symbol), on(date))
            }
            DividendsAlike { symbol, date, .. } => (OF_DIVIDENDS, Some(symbol), on(date)),
            DividendBasisUnknown { symbol, date }
            | DividendsRestated { symbol, date }
            | AdjustedDividendsTaken { symbol, date } => (OF_DIVIDENDS, Some(symbol), up_to(date)),
            DividendsEndEarly { symbol, date, .. } => {
                (OF_DIVIDENDS, Some(symbol), (day(date), usize::MAX))
            }
            DeclaredDividendsWithoutSplits { symbol }
            | SplitUnderLaterSymbol { symbol }
            | ClosesMayBeAdjusted { symbol } => (OF_DIVIDENDS, Some(symbol), always),
            CloseOutOfRange { symbol, date } => (9, Some(symbol), on(date)),
            BadRowUnused { symbol, .. } => (10, Some(symbol), always),
            MoreLikeTheLast { .. } => return None,
        };
        let symbol = symbol.and_then(|name| self.symbol(&name.0));
        Some(PlacedDoubt { doubt, rank, symbol, from, until })
    }
}

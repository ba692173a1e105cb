//! What a book did each day, for a run's tables and its page. All the days of a large portfolio would
//! not fit in memory, so a reader takes them as they come.

use std::collections::VecDeque;

use jiff::civil::Date;
use pit_ledger::{Book, Fill};

#[derive(Debug, Clone, PartialEq)]
pub struct JournalDay {
    pub date: Date,
    /// At the close.
    pub equity: f64,
    /// Every security that was held or moved equity, in their order.
    pub contributions: Vec<Contribution>,
    /// A portfolio's fills, each with its security.
    pub trades: Vec<(usize, Fill)>,
    /// A portfolio's positions at the close.
    pub positions: Vec<Position>,
}

/// One security's part in a day's move in equity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contribution {
    pub security: usize,
    /// The position's value at the close. It is negative if short, and zero if closed that day.
    pub value: f64,
    /// What it added to equity since the last close, with its dividends, fees and cost of borrowing.
    pub gain: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Position {
    pub security: usize,
    pub shares: f64,
    pub price: f64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Journal {
    /// Those that nobody has taken yet.
    pub(crate) days: VecDeque<JournalDay>,
    /// Each security's profit up to the last close.
    profits: Vec<f64>,
}

impl Journal {
    /// Adds the close at which `book` stands, with no trades or positions yet. The book must track
    /// its profits.
    pub(crate) fn add_close(&mut self, date: Date, equity: f64, book: &Book) -> &mut JournalDay {
        let profits: Vec<f64> = book.profits().collect();
        let contributions = profits.iter().enumerate().map(|(security, profit)| Contribution {
            security,
            value: book.closing_value(security),
            gain: profit - self.profits.get(security).unwrap_or(&0.0),
        });
        let contributions = contributions.filter(|it| it.value != 0.0 || it.gain != 0.0).collect();
        let (trades, positions) = Default::default();
        self.profits = profits;
        self.days.push_back_mut(JournalDay { date, equity, contributions, trades, positions })
    }
}

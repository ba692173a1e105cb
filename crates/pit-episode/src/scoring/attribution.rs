//! Each day's move in equity, shared out among the positions that made it.

use pit_ledger::Book;

/// One security's part in one day.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contribution {
    pub security: usize,
    /// The position's value at the close. It is negative if short, and zero if closed that day.
    pub value: f64,
    /// What it added to equity since the last close, with its dividends, fees and cost of borrowing.
    pub gain: f64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Attribution {
    /// For each close of the curve, every security that was held or moved equity, in their order.
    pub days: Vec<Vec<Contribution>>,
    /// Each security's profit up to the last of those closes.
    profits: Vec<f64>,
}

impl Attribution {
    /// Adds the close at which `book` stands. The book must track its profits.
    pub(crate) fn add_close(&mut self, book: &Book) {
        let profits: Vec<f64> = book.profits().collect();
        let contributions = profits.iter().enumerate().map(|(security, profit)| Contribution {
            security,
            value: book.closing_value(security),
            gain: profit - self.profits.get(security).unwrap_or(&0.0),
        });
        let mut day = Vec::from_iter(contributions.filter(|it| it.value != 0.0 || it.gain != 0.0));
        day.shrink_to_fit();
        self.days.push(day);
        self.profits = profits;
    }
}

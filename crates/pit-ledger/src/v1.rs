//! The digest of a market that version 1 receipts hold. Its method must never change.

use pit_base::{Digest, Hasher};

use crate::Market;

impl Market {
    /// A digest of everything that the ledger reads. The files' names and layout are no part of it.
    pub fn digest_v1(&self) -> Digest {
        let mut hasher = Hasher::default();
        self.dates().iter().for_each(|date| hasher.update(date.to_string().as_bytes()));
        for (symbol, name) in self.symbols().iter().enumerate() {
            hasher.update(&(name.len() as u64).to_be_bytes());
            hasher.update(name.as_bytes());
            hasher.update(&[self.is_dividend_adjusted(symbol).into()]);
            for day in 0..self.dates().len() {
                let bar = self.bar(symbol, day);
                hasher.update(&bar.and_then(|bar| bar.open).unwrap_or(0.0).to_be_bytes());
                hasher.update(&self.mark(symbol, day).to_be_bytes());
                hasher.update(&[bar.map_or(0, |bar| if bar.halted { 1 } else { 2 })]);
            }
        }
        for actions in [&self.splits, &self.dividends] {
            hasher.update(&(actions.len() as u64).to_be_bytes());
            for it in actions {
                let pay_day = it.pay_day.map_or(u64::MAX, |day| day as u64);
                for word in [it.day as u64, it.symbol as u64, it.size.to_bits(), pay_day] {
                    hasher.update(&word.to_be_bytes());
                }
            }
        }
        hasher.finish()
    }
}

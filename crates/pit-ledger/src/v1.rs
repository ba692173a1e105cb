//! The digest of a market that version 1 receipts hold. Its method must never change.

use pit_base::{Digest, Hasher, Result};
pub use pit_input::prices::v1::{PriceCorrection, corrections};
use pit_input::prices::{self, PriceFiles, Status};

use crate::Market;

/// The digest that 0.1.0 gave for these files. It identifies them, however they are read today.
pub fn digest_of_files(files: &PriceFiles) -> Result<Digest> {
    let mut data = prices::v1::read(files)?;
    if let Some((_, row)) = data.bad_rows.first() {
        return Err(row.error.clone());
    }
    let mut market = Market::on_calendar(data.tidy()?);
    market.extend(&mut data.series);
    Ok(market.digest_v1())
}

impl Market {
    /// A digest of everything that the ledger reads. The files' names and layout are no part of it.
    pub fn digest_v1(&self) -> Digest {
        let mut hasher = Hasher::default();
        self.dates().iter().for_each(|date| hasher.update(date.to_string().as_bytes()));
        for (symbol, name) in self.symbols().iter().enumerate() {
            hasher.update(&(name.len() as u64).to_be_bytes());
            hasher.update(name.as_bytes());
            hasher.update(&[self.is_dividend_adjusted(symbol).into()]);
            let track = &self.tracks()[symbol];
            let days = track.opens.iter().zip(&track.marks).zip(&track.status);
            let days = days.map(|((open, mark), status)| {
                let mut bytes = [0; 17];
                bytes[..8].copy_from_slice(&open.to_be_bytes());
                bytes[8..16].copy_from_slice(&mark.to_be_bytes());
                bytes[16] = match status {
                    Status::Absent => 0,
                    Status::Halted => 1,
                    Status::Trading => 2,
                };
                bytes
            });
            hasher.update(Vec::from_iter(days).as_flattened());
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

//! Six sessions of one symbol, with each kind of fault that vendors' files have.

use pit_base::Result;
use pit_input::prices::PriceFiles;
use pit_ledger::*;
use serde_json::json;
use tempfile::TempDir;

use crate::{assume, day, policy};

pub(crate) const DAYS: [&str; 6] =
    ["2024-03-11", "2024-03-12", "2024-03-13", "2024-03-14", "2024-03-15", "2024-03-18"];
/// Closes that make 10,400 of 10,000.
pub(crate) const CLOSES: [f64; 6] = [50.0, 50.5, 51.0, 50.25, 51.5, 52.0];

/// Some files, and how they are run.
#[derive(Clone)]
pub(crate) struct Case {
    files: Vec<(String, Vec<u8>)>,
    basis: Option<PriceBasis>,
    symbol: &'static str,
    assumptions: &'static str,
}

/// A table with a row for each session, from its date, its number and its plain close.
pub(crate) fn table(header: &str, row: impl Fn(&str, usize, f64) -> String) -> String {
    let rows = (0..6).map(|n| row(DAYS[n], n, CLOSES[n]) + "\n");
    format!("{header}\n{}", rows.collect::<String>())
}

/// The plain close as it traded, if a split of `ratio` came on the 14th.
pub(crate) fn traded(n: usize, ratio: f64) -> f64 {
    CLOSES[n] * if n < 3 { ratio } else { 1.0 }
}

pub(crate) fn case(name: &str, text: impl Into<Vec<u8>>) -> Case {
    let assumptions = "cash_on_ex_date same_close none fractional";
    Case { files: Vec::new(), basis: None, symbol: "ZZA", assumptions }.and(name, text)
}

pub(crate) fn closes(close: impl Fn(usize) -> f64) -> Case {
    case("ZZA.csv", table("date,close", |date, n, _| format!("{date},{}", close(n))))
}

pub(crate) fn plain() -> Case {
    closes(|n| CLOSES[n])
}

impl Case {
    pub(crate) fn and(mut self, name: &str, text: impl Into<Vec<u8>>) -> Self {
        self.files.push((name.to_owned(), text.into()));
        self
    }

    pub(crate) fn split(self, date: &str, ratio: &str) -> Self {
        self.and("ZZA_splits.csv", format!("date,ratio\n2024-{date},{ratio}\n"))
    }

    pub(crate) fn paying(self, table: &str) -> Self {
        self.and("ZZA_dividends.csv", table)
    }

    pub(crate) fn declared(self, basis: PriceBasis) -> Self {
        Self { basis: Some(basis), ..self }
    }

    pub(crate) fn holding(self, symbol: &'static str) -> Self {
        Self { symbol, ..self }
    }

    pub(crate) fn assuming(self, assumptions: &'static str) -> Self {
        Self { assumptions, ..self }
    }

    pub(crate) fn save(&self) -> (TempDir, PriceFiles) {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in &self.files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        let files = PriceFiles { basis: self.basis, ..PriceFiles::new(folder.path()) };
        (folder, files)
    }

    pub(crate) fn run(&self) -> Result<Backtest> {
        let (_folder, files) = self.save();
        let mut policy = policy(10_000.0, json!({self.symbol: 1}));
        (policy.start, policy.end) = (day(DAYS[0]), day(DAYS[5]));
        backtest(&policy, &Market::load_symbols(&files, &[self.symbol])?, assume(self.assumptions))
    }

    /// Checks the final equity, and that there is just one warning for each of `warned`.
    #[track_caller]
    pub(crate) fn gives(&self, equity: f64, warned: &[&str]) {
        let Backtest { stats, mut warnings, .. } = self.run().unwrap();
        warnings.retain(|warning| !warning.contains("has no dividends"));
        let are_named = warnings.iter().zip(warned).all(|(warning, part)| warning.contains(part));
        assert!(are_named && warnings.len() == warned.len(), "{warnings:?}");
        assert!((stats.final_equity - equity).abs() < 0.005, "{}", stats.final_equity);
    }

    #[track_caller]
    pub(crate) fn is_refused(&self, cause: &str) {
        crate::assert_refused(self.run(), cause);
    }
}

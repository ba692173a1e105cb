//! A release whose filings cluster on a few days.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::civil::Date;
use pit_base::Random;
use pit_release::{Arm, Filing, Plan, ReleaseWriter, Row, RowKey, Salt, Times, Window};
use tempfile::TempDir;

use crate::market::{self, STOCKS};
use crate::world::Design;

pub(crate) struct Filings {
    /// For each session, the filings that are new at its open, by stock.
    pub(crate) new: Vec<BTreeMap<usize, RowKey>>,
    folder: TempDir,
}

impl Filings {
    /// Eight to twelve companies file on one day in ten, and one on a fifth of the rest.
    pub(crate) fn new(design: Design, seed: u64) -> Self {
        let random = &mut Random::new(seed, &format!("filings {design:?}"));
        let days = market::sessions(design.sessions);
        let (mut new, mut filings) = (vec![BTreeMap::new(); days.len()], Vec::new());
        for (day, next_open) in days.iter().zip(&mut new[1..]) {
            let count = match random.below(10) {
                0 => STOCKS - random.below(5),
                _ => usize::from(random.below(5) == 0),
            };
            for stock in market::some_stocks(count, random) {
                let row = row(stock, *day, filings.len());
                next_open.insert(stock, row.row_key);
                filings.push(Filing { row, text: String::new() });
            }
        }
        filings.sort_by_key(|it| (it.row.times.index_date, it.row.row_key));

        let window = Window { start: days[0], end: days[days.len() - 1] };
        let plan = Plan { synthetic: true, ..Plan::of_filings(window, Salt::default()) };
        let written = Self { new, folder: tempfile::tempdir().unwrap() };
        let mut writer = ReleaseWriter::create(&written.path(), plan, vec![Arm::main()]).unwrap();
        writer.append(vec![filings]).unwrap();
        writer.finish().unwrap();
        written
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.folder.path().join("release")
    }

    pub(crate) fn count(&self) -> usize {
        self.new.iter().map(BTreeMap::len).sum()
    }
}

/// It comes after the close, so that `pit` and `dump` both show it at the next open.
fn row(stock: usize, day: Date, serial: usize) -> Row {
    let accession = format!("{:010}-22-{serial:06}", market::cik(stock));
    let acceptance_at = Some(pit_calendar::from_new_york(day.at(16, 30, 0, 0)));
    Row {
        row_key: Salt::default().row_key(Arm::MAIN, &accession),
        accession: Some(accession),
        story: None,
        cik: Some(market::cik(stock)),
        company: market::symbol(stock),
        co_filers: Vec::new(),
        form: "8-K".to_owned(),
        items: Vec::new(),
        times: Times { filed_date: day, index_date: day, acceptance_at, ..Times::default() },
    }
}

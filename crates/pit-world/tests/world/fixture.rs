//! Small worlds, made in a line or two.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::{Date, date};
use pit_release::{ArmRows, Row, RowKey, Salt, Times};
use pit_world::{Clock, Leak, Source, Toolbox, World};
use serde_json::Value;

/// An unstamped 8-K with no text, whose CIK and accession are its number.
#[derive(Debug, Clone)]
pub(crate) struct Filing {
    pub(crate) number: u64,
    pub(crate) times: Times,
    company: String,
    form: String,
    text: String,
}

impl Filing {
    pub(crate) fn new(number: u64, company: &str, day: Date) -> Self {
        let times = Times {
            event_at: None,
            filed_date: day,
            index_date: day,
            acceptance_at: None,
            available_at: None,
        };
        Self { number, times, company: company.into(), form: "8-K".into(), text: String::new() }
    }

    pub(crate) fn form(self, form: &str) -> Self {
        Self { form: form.into(), ..self }
    }

    pub(crate) fn text(self, text: &str) -> Self {
        Self { text: text.into(), ..self }
    }

    pub(crate) fn known_at(&self, clock: Clock) -> Timestamp {
        rows(std::slice::from_ref(self)).known_at(0, clock.policy(Leak::Documents))
    }

    pub(crate) fn accepted(mut self, at: &str) -> Self {
        self.times.acceptance_at = Some(instant(at));
        self
    }
}

pub(crate) fn instant(text: &str) -> Timestamp {
    text.parse().unwrap()
}

pub(crate) fn key(number: u64) -> RowKey {
    Salt::default().row_key("main", &number.to_string())
}

/// The filings in a release's order, with every index of March 2023 read.
pub(crate) fn rows(filings: &[Filing]) -> Arc<ArmRows> {
    let mut filings = filings.to_vec();
    filings.sort_by_key(|filing| (filing.times.index_date, key(filing.number)));
    let stored = filings.into_iter().map(|Filing { number, times, company, form, text }| {
        let (accession, cik) = (Some(number.to_string()), Some(number));
        let (co_filers, items) = Default::default();
        let row = Row {
            row_key: key(number),
            accession,
            cik,
            company,
            co_filers,
            form,
            items,
            times,
            story: None,
        };
        pit_release::Filing { row, text }
    });
    let days = pit_calendar::days(date(2023, 3, 1), date(2023, 3, 31)).map(|day| (day, true));
    Arc::new(ArmRows::in_memory(stored.collect(), days.collect()).unwrap())
}

pub(crate) fn world(filings: &[Filing], clock: Clock) -> Arc<World> {
    World::new(rows(filings), clock)
}

pub(crate) fn ask(tools: &Toolbox, tool: &str, arguments: Value) -> Value {
    serde_json::from_str(&tools.call(tool, &arguments).unwrap().json).unwrap()
}

pub(crate) fn companies(answer: &Value) -> Vec<String> {
    let rows = answer["rows"].as_array().unwrap();
    rows.iter().map(|row| row["company"].as_str().unwrap().to_owned()).collect()
}

//! SEC's companyfacts JSON: every value that one company has tagged, as each filing stated it.
//!
//! `fy` and `fp` describe the filing and not the period, and `frame` sits on the last filing to
//! repeat a period, so none of the three is read.

use std::collections::BTreeMap;
use std::path::Path;

use pit_base::{Error, Result};
use pit_input::table::quote;
use pit_release::Fact;
use serde::Deserialize;
use serde_json::Value;

use super::damage::{damaged, from_json};
use super::input::with_text;
use crate::fields;
use crate::stated::Stated;

#[derive(Deserialize)]
struct File<'a> {
    cik: Value,
    /// By taxonomy, and then by tag.
    #[serde(borrow)]
    facts: BTreeMap<String, BTreeMap<String, Concept<'a>>>,
}

#[derive(Deserialize)]
struct Concept<'a> {
    #[serde(borrow)]
    units: BTreeMap<String, Vec<Entry<'a>>>,
}

#[derive(Deserialize)]
struct Entry<'a> {
    start: Option<&'a str>,
    end: &'a str,
    val: f64,
    accn: &'a str,
    filed: &'a str,
}

/// Gives `take` each fact of a file, or `None` for one whose period a filer mistyped.
pub fn read(path: &Path, take: &mut dyn FnMut(Option<Stated>) -> Result<()>) -> Result<()> {
    with_text(path, |text| parse(text, take).map(drop))
}

/// Gives the company's CIK.
pub(crate) fn parse(text: &str, take: &mut dyn FnMut(Option<Stated>) -> Result<()>) -> Result<u64> {
    let file: File = from_json(text, "companyfacts file")?;
    let cik = fields::cik_in_json(&file.cik).map_err(damaged)?;
    for (concept, Concept { units }) in file.facts.values().flatten() {
        for (unit, entries) in units {
            for entry in entries {
                let fact = entry.fact().map_err(|it: Error| damaged(it.about(quote(concept))))?;
                take(fact.map(|fact| Stated { cik, concept, unit, fact }))?;
            }
        }
    }
    Ok(cik)
}

impl Entry<'_> {
    fn fact(&self) -> Result<Option<Fact>> {
        let (filed_date, accession) = (fields::day(self.filed)?, Some(self.accn.parse()?));
        let period = self.start.map(fields::day).transpose().ok().zip(fields::day(self.end).ok());
        Ok(period.filter(|(start, end)| *start <= Some(*end)).map(|(start, end)| Fact {
            start,
            end,
            value: self.val,
            filed_date,
            available_at: None,
            accession,
        }))
    }
}

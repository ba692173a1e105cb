//! What to hold, over which dates, and how often to return to it.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_input::lenient::{tidy_keys, to_date, to_money, to_number};
use pit_input::settings;
use pit_input::table::quote;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{CostRates, Rebalance, RebalanceDay};

const KEYS: [&str; 7] =
    ["initial_capital", "start", "end", "rebalance", "rebalance_day", "targets", "costs"];
const EXAMPLE: &str = "a policy needs initial_capital, start, end, rebalance (monthly, quarterly, \
                       annual or never) and targets, such as {SPY: 0.6, TLT: 0.4}";
const CAPITAL: std::ops::RangeInclusive<f64> = 0.01..=1e15;

/// A long-only portfolio with fixed target weights.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Policy {
    pub initial_capital: f64,
    /// The first day, included.
    pub start: Date,
    /// The last day, included.
    pub end: Date,
    pub rebalance: Rebalance,
    pub rebalance_day: RebalanceDay,
    /// Each symbol's weight. What is left of 1 stays in cash.
    pub targets: BTreeMap<String, f64>,
    pub costs: CostRates,
}

impl Policy {
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_value(settings::read_value_keeping_digits(path, "initial_capital")?)
            .map_err(|error| error.in_file(path))
    }

    /// Reads plain data, in which numbers and dates may be spelled as people type them.
    pub fn from_value(value: Value) -> Result<Self> {
        let mut keys = tidy_keys(value, &KEYS)?;
        keys.entry("rebalance_day").or_insert(json!(RebalanceDay::First));
        keys.entry("costs").or_insert(json!({}));
        if let Some(key) = KEYS.iter().find(|key| !keys.contains_key(**key)) {
            return Err(Error::new(format!("missing key `{key}`")).hint(EXAMPLE));
        }
        let about = |key| move |error: Error| error.about(quote(key));
        let policy = Self {
            initial_capital: to_money(&keys["initial_capital"])
                .map_err(about("initial_capital"))?,
            start: to_date(&keys["start"]).map_err(about("start"))?,
            end: to_date(&keys["end"]).map_err(about("end"))?,
            rebalance: choice(&keys, "rebalance")?,
            rebalance_day: choice(&keys, "rebalance_day")?,
            targets: targets(&keys["targets"])?,
            costs: CostRates::from_value(keys["costs"].clone())?,
        };
        policy.check()?;
        Ok(policy)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if !CAPITAL.contains(&self.initial_capital) {
            return Err(Error::new(format!("`initial_capital` is {:?}", self.initial_capital))
                .hint("give an amount from 0.01 to 1e15"));
        }
        if self.start > self.end {
            return Err(Error::new(format!(
                "`start`, {}, is after `end`, {}",
                self.start, self.end
            )));
        }
        if self.targets.is_empty() {
            return Err(Error::new("`targets` is empty").hint(EXAMPLE));
        }
        let is_wrong = |weight: f64| weight.is_nan() || weight < 0.0;
        if let Some((symbol, weight)) = self.targets.iter().find(|(_, weight)| is_wrong(**weight)) {
            return Err(Error::new(format!(
                "`targets` gives {} the weight {weight}",
                quote(symbol)
            ))
            .hint("a policy is long-only, so no weight is negative"));
        }
        let total: f64 = self.targets.values().sum();
        if total > 1.0 + 1e-9 {
            let total = (total * 1e9).round() / 1e9;
            return Err(Error::new(format!("`targets` add up to {total}, which is more than 1"))
                .hint("write forty percent as 0.4 or 40%; a policy cannot borrow"));
        }
        self.costs.check()
    }
}

/// One value of a menu, read under its key so that an error names the key.
fn choice<T: serde::de::DeserializeOwned>(keys: &Map<String, Value>, key: &str) -> Result<T> {
    let keyed: BTreeMap<String, T> = settings::from_value(json!({key: keys[key]}))?;
    Ok(keyed.into_values().next().expect("one key was given"))
}

fn targets(value: &Value) -> Result<BTreeMap<String, f64>> {
    let entries = value
        .as_object()
        .ok_or_else(|| Error::new("`targets` must give each symbol a weight").hint(EXAMPLE))?;
    let mut targets = BTreeMap::new();
    for (symbol, weight) in entries {
        if weight.is_null() {
            return Err(Error::new(format!("`targets` gives {} no weight", quote(symbol))).hint(
                "write `SPY: 0.4`; between braces a decimal comma ends the entry, so use a point",
            ));
        }
        let weight = to_number(weight).map_err(|e| e.about(quote(&format!("targets.{symbol}"))))?;
        if targets.insert(pit_input::symbol::tidy(symbol), weight).is_some() {
            return Err(Error::new(format!("`targets` names {} twice", quote(symbol))));
        }
    }
    Ok(targets)
}

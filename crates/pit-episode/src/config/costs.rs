//! The rates that a run pays.

use pit_base::{Error, Result, canonical};
use pit_input::lenient::{respell_keys, to_number};
use pit_ledger::CostRates;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::limits::{self, within};

const BORROW_RATE: &str = "borrow_rate";

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(!try_from, default, deny_unknown_fields)]
pub struct Costs {
    #[serde(flatten)]
    pub rates: CostRates,
    /// Short positions pay this share of their value a year, so 0.03 is 3%. It accrues on calendar
    /// days, in a year of 365.
    #[schemars(transform = within(limits::SHARE))]
    pub borrow_rate: f64,
}

impl TryFrom<Value> for Costs {
    type Error = Error;

    fn try_from(keys: Value) -> Result<Self> {
        let mut keys = respell_keys(keys, &[&CostRates::KEYS[..], &[BORROW_RATE]].concat())?;
        for (key, rate) in &mut keys {
            let given = to_number(rate).map_err(|error| error.about(format!("`{key}`")))?;
            *rate = canonical::round(given).into();
        }
        let borrow_rate = keys.remove(BORROW_RATE).and_then(|it| it.as_f64()).unwrap_or(0.0);
        if !limits::SHARE.contains(&borrow_rate) {
            return Err(Error::new(format!("`{BORROW_RATE}` is {borrow_rate}"))
                .hint("give a yearly share from 0 to 1: 3% a year is 0.03"));
        }
        let rates = CostRates::from_value(keys.into())?;
        rates.check().map(|()| Self { rates, borrow_rate })
    }
}

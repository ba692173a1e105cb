//! Weights and scores. The `llm` agent sends the faults named here back to its model, so a change
//! to their words needs a new [`pit_world::ToolsVersion`].

use std::collections::BTreeMap;

use pit_base::canonical;
use pit_input::symbol;
use pit_release::RowKey;
use serde_json::Value;

use super::words::{describe, quote};

/// A number for each symbol as the agent spelled it, at the six decimals that a trajectory keeps.
pub type BySymbol = BTreeMap<String, Option<f64>>;

/// How far a sum of weights may pass 1 for each name in it.
pub(crate) const ROUNDING_A_NAME: f64 = 1e-6;
const MAX_SYMBOLS: usize = 100_000;
const MAX_SYMBOL_CHARS: usize = 100;
const MAX_SIZE: f64 = 1e18;
/// Six decimals would leave little of the order of scores that are all smaller than this.
const SMALL_SCORES: f64 = 1e-3;

pub(super) fn weights(returned: &Value) -> Result<BySymbol, String> {
    let weights = recorded(numbers(returned, "weight")?, 1.0);
    for (side, sign) in [("long", 1.0), ("short", -1.0)] {
        let sizes = weights.values().flatten().map(|it| sign * it).filter(|size| *size > 0.0);
        let (sum, names) = (sizes.clone().sum::<f64>(), sizes.count() as f64);
        if sum > 1.0 + names * ROUNDING_A_NAME + 1e-12 {
            let sum = canonical::round(sum);
            return Err(format!("the {side} weights sum to {sum}, and may sum to at most 1"));
        }
    }
    Ok(weights)
}

pub(super) fn scores(returned: &Value) -> Result<BySymbol, String> {
    let scores = numbers(returned, "score")?;
    let largest = scores.values().flatten().fold(0.0, |most, score| score.abs().max(most));
    let is_small = (1e-300..SMALL_SCORES).contains(&largest);
    Ok(recorded(scores, if is_small { libm::exp10(-libm::log10(largest).floor()) } else { 1.0 }))
}

fn recorded(mut numbers: BySymbol, scale: f64) -> BySymbol {
    numbers.values_mut().flatten().for_each(|it| *it = canonical::round(*it * scale));
    numbers
}

fn numbers<'a>(returned: &'a Value, what: &str) -> Result<BySymbol, String> {
    let wrong_kind = |found: String| {
        format!(
            "the config's `decision` is `{what}s`, so a decision is an object of symbols and {what}s, or null, not {found}"
        )
    };
    let entries = returned.as_object().ok_or_else(|| wrong_kind(describe(returned)))?;
    if entries.len() > MAX_SYMBOLS {
        return Err(format!(
            "a decision holds at most {MAX_SYMBOLS} symbols, not {}",
            entries.len()
        ));
    }
    let mut spellings = BTreeMap::new();
    let entry = |(name, value): (&'a String, &Value)| {
        if name.chars().nth(MAX_SYMBOL_CHARS).is_some() {
            return Err(format!("a symbol holds at most {MAX_SYMBOL_CHARS} characters"));
        }
        if name.parse::<RowKey>().is_ok() {
            return Err(wrong_kind(format!("the row key {}", quote(name))));
        }
        if let Some(other) = spellings.insert(symbol::plain(name), name) {
            return Err(format!("{} and {} are one symbol", quote(other), quote(name)));
        }
        match value.as_f64() {
            Some(number) if number.abs() > MAX_SIZE => {
                Err(format!("the {what} of {} is too large", quote(name)))
            }
            None if !value.is_null() => Err(format!(
                "the {what} of {} is a number or null, not {}",
                quote(name),
                describe(value)
            )),
            number => Ok((name.clone(), number)),
        }
    };
    entries.iter().map(entry).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_malformed_decision_says_what_is_wrong() {
        for (returned, message) in [
            (json!(["AAPL"]), "`decision` is `weights`, so a decision is an object"),
            (json!({"row_e0f932ec9387facd": 1}), "not the row key"),
            (json!({"A": 0.6, "B": 0.400_003}), "the long weights sum to 1.000003"),
            (json!({"A": 1, "B": -0.5, "C": -0.6}), "the short weights sum to 1.1"),
            (json!({"A": "10%"}), "the weight of \"A\" is a number or null, not the text"),
            (json!({"A": true}), "a number or null, not true"),
            (json!({"A": 1e300}), "too large"),
            (json!({"BRK.B": 0.1, "brk-b": 0.1}), "are one symbol"),
        ] {
            let error = weights(&returned).unwrap_err();
            assert!(error.contains(message), "{error} lacks {message}");
        }
    }

    #[test]
    fn equal_weights_pass_however_they_round() {
        for count in 1..500 {
            let equal = (0..count).map(|it| (format!("S{it}"), json!(1.0 / f64::from(count))));
            assert!(weights(&Value::Object(equal.collect())).is_ok(), "{count}");
        }
    }

    #[test]
    fn tiny_scores_keep_their_order_and_are_read_back_unchanged() {
        let read = scores(&json!({"A": 3e-9, "B": -1.25e-9, "C": null})).unwrap();
        assert_eq!(json!(read), json!({"A": 3.0, "B": -1.25, "C": null}));
        assert_eq!(scores(&json!(read)), Ok(read));
    }
}

//! Picks of rows. The `llm` agent sends the faults named here back to its model, so a change to
//! their words needs a new [`pit_world::ToolsVersion`].

use std::collections::BTreeMap;

use pit_base::canonical;
use pit_world::{ToolsVersion, suggest};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::words::{describe, quote};

const MAX_PICKS: usize = 100_000;
const MAX_KEY_CHARS: usize = 100;
const MAX_NOTE_CHARS: usize = 10_000;
const MAX_WEIGHT: f64 = 1e9;
const FIELDS: [&str; 6] = ["row_key", "side", "weight", "confidence", "note", "symbol"];
/// Version 1 has all but the last.
const FIELDS_OF_V1: usize = 5;

/// Whether a pick gains from a rise or from a fall.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    Long,
    Short,
}

impl Side {
    pub(crate) fn sign(self) -> f64 {
        match self {
            Self::Long => 1.0,
            Self::Short => -1.0,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Pick {
    /// The key as the agent gave it, which may name no row.
    pub row_key: String,
    pub side: Side,
    /// Its size beside the session's other picks, at the six decimals that a trajectory keeps.
    pub weight: f64,
    /// Recorded, and never scored.
    pub confidence: Option<f64>,
    /// Recorded, and never scored.
    pub note: Option<String>,
    /// The one of its row's symbols that it trades, if not all.
    pub symbol: Option<String>,
}

/// What scoring needs of a [`Pick`], once its key has been looked up. A pick of a row with several
/// symbols has one for each.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Choice {
    /// The row's position in the run's rows; `None` if the key named no knowable row.
    pub row: Option<usize>,
    /// The symbol's place among its row's, which is 0 for a filing; `None` if the row lacks it.
    pub symbol: Option<usize>,
    /// Whether it is of the same pick as the one before it.
    pub is_further: bool,
    pub side: Side,
    /// Its size beside the session's other picks.
    pub weight: f64,
}

pub(super) fn read(returned: &Value, version: ToolsVersion) -> Result<Vec<Pick>, String> {
    let Value::Array(entries) = returned else {
        return Err(format!(
            "a decision is a list of picks ([] for none), not {}",
            describe(returned)
        ));
    };
    if entries.len() > MAX_PICKS {
        let count = entries.len();
        return Err(format!("a decision holds at most {MAX_PICKS} picks, not {count}"));
    }
    let picks = (1..)
        .zip(entries)
        .map(|(number, entry)| {
            Pick::parse(entry, version).map_err(|cause| format!("pick {number}: {cause}"))
        })
        .collect::<Result<Vec<_>, _>>()?;
    refuse_contradictions(&picks)?;
    Ok(picks)
}

/// Names the mistake of an agent that was written for another kind of decision.
pub(super) fn refuse_portfolio(returned: &Value) -> Result<(), String> {
    const ADVICE: &str = "to trade symbols, set the config's `decision` to `weights` or `scores`";
    let is_ticker = |key: &&str| {
        let (root, class) = key.split_once(['.', '-']).unwrap_or((key, "A"));
        [root, class]
            .iter()
            .all(|it| (1..=5).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_uppercase()))
    };
    let mut keys =
        pit_base::items(returned).iter().filter_map(|it| it.as_str().or(it["row_key"].as_str()));
    match keys.find(is_ticker) {
        Some(ticker) => {
            Err(format!("{} is a ticker, and a pick is a row_key; {ADVICE}", quote(ticker)))
        }
        None if returned.as_object().is_some_and(|it| it.values().all(Value::is_number)) => {
            Err(format!("a decision is a list of picks ([] for none), not an object; {ADVICE}"))
        }
        None => Ok(()),
    }
}

/// A repeated pick is counted once, but nothing says which of two different ones was meant.
fn refuse_contradictions(picks: &[Pick]) -> Result<(), String> {
    let mut firsts = BTreeMap::new();
    for (number, pick) in (1..).zip(picks) {
        let (earlier, first) =
            *firsts.entry((&pick.row_key, &pick.symbol)).or_insert((number, pick));
        if (first.side, first.weight) != (pick.side, pick.weight) {
            return Err(format!(
                "picks {earlier} and {number} give {:?} different sides or weights",
                pick.row_key
            ));
        }
    }
    Ok(())
}

impl Pick {
    pub fn parse(entry: &Value, version: ToolsVersion) -> Result<Self, String> {
        match entry {
            Value::String(_) => Ok(Self::bare(text(entry, "a row key", MAX_KEY_CHARS)?)),
            Value::Object(fields) => Self::from_fields(fields, version),
            _ => Err(format!("expected a row key or an object, not {}", describe(entry))),
        }
    }

    fn bare(row_key: String) -> Self {
        Self { row_key, side: Side::Long, weight: 1.0, confidence: None, note: None, symbol: None }
    }

    fn from_fields(fields: &Map<String, Value>, version: ToolsVersion) -> Result<Self, String> {
        let known = if version == ToolsVersion::V1 { &FIELDS[..FIELDS_OF_V1] } else { &FIELDS };
        if let Some(unknown) = fields.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(format!("unknown key {}; {}", quote(unknown), suggest(unknown, known)));
        }
        // Models that fill in a schema write null for what they leave out.
        let field = |name| fields.get(name).filter(|value| !value.is_null());
        let row_key = field("row_key").ok_or("`row_key` is missing")?;
        Ok(Self {
            row_key: text(row_key, "`row_key`", MAX_KEY_CHARS)?,
            side: field("side").map_or(Ok(Side::Long), side)?,
            weight: field("weight").map_or(Ok(1.0), weight)?,
            confidence: field("confidence").map(|it| number(it, "`confidence`")).transpose()?,
            note: field("note").map(|it| text(it, "`note`", MAX_NOTE_CHARS)).transpose()?,
            symbol: field("symbol")
                .filter(|it| *it != "")
                .map(|it| text(it, "`symbol`", MAX_KEY_CHARS))
                .transpose()?,
        })
    }
}

fn text(value: &Value, what: &str, max_chars: usize) -> Result<String, String> {
    match value.as_str() {
        Some(text) if text.chars().nth(max_chars).is_none() => Ok(text.to_owned()),
        Some(_) => Err(format!("{what} holds at most {max_chars} characters")),
        None => Err(format!("{what} is text, not {}", describe(value))),
    }
}

fn side(value: &Value) -> Result<Side, String> {
    match value.as_str().map(str::trim) {
        Some(word) if word.eq_ignore_ascii_case("long") => Ok(Side::Long),
        Some(word) if word.eq_ignore_ascii_case("short") => Ok(Side::Short),
        _ => Err(format!("`side` is \"long\" or \"short\", not {}", describe(value))),
    }
}

fn weight(value: &Value) -> Result<f64, String> {
    match number(value, "`weight`")? {
        weight if weight < 0.0 => Err("`weight` is negative; set `side` to \"short\"".to_owned()),
        weight if weight > MAX_WEIGHT => Err(format!("`weight` is at most {MAX_WEIGHT}")),
        weight => Ok(weight.abs()),
    }
}

fn number(value: &Value, what: &str) -> Result<f64, String> {
    value
        .as_f64()
        .map(canonical::round)
        .ok_or_else(|| format!("{what} is a number, not {}", describe(value)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_malformed_decision_says_what_is_wrong() {
        let with = |key: &str, value: Value| json!(["a", {"row_key": "b", key: value}]);
        for (returned, message) in [
            (json!(null), "a decision is a list of picks ([] for none), not null"),
            (json!("row_1"), "not the text \"row_1\""),
            (json!([["a"]]), "pick 1: expected a row key or an object, not a list"),
            (json!([{"side": "long"}]), "pick 1: `row_key` is missing"),
            (with("wieght", json!(1)), "pick 2: unknown key \"wieght\"; did you mean `weight`?"),
            (with("side", json!("buy")), "`side` is \"long\" or \"short\", not the text \"buy\""),
            (with("weight", json!(-1)), "`weight` is negative"),
            (with("weight", json!(1e300)), "`weight` is at most 1000000000"),
            (with("weight", json!("2")), "`weight` is a number"),
            (with("note", json!("x".repeat(10_001))), "at most 10000 characters"),
            (json!(["a", {"row_key": "a", "side": "short"}]), "picks 1 and 2 give \"a\" different"),
            (json!(vec![0; MAX_PICKS + 1]), "at most 100000 picks, not 100001"),
        ] {
            let error = read(&returned, ToolsVersion::V2).unwrap_err();
            assert!(error.contains(message), "{error} lacks {message}");
        }
    }
}

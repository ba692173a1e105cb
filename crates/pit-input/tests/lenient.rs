//! Settings as people type them.

use jiff::civil::{Date, date};
use pit_base::Result;
use pit_input::{lenient, settings};
use serde::Deserialize;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Clock {
    Pit,
    Leaky,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Typed {
    #[serde(deserialize_with = "lenient::words")]
    clocks: Vec<Clock>,
    #[serde(deserialize_with = "lenient::list")]
    forms: Vec<String>,
    #[serde(deserialize_with = "lenient::date")]
    start: Option<Date>,
    #[serde(deserialize_with = "lenient::money")]
    initial_capital: f64,
}

fn read(text: &str) -> Result<Typed> {
    let known = ["clocks", "forms", "start", "initial_capital"];
    settings::from_value(lenient::tidy_keys(settings::parse(text)?, &known)?.into())
}

#[test]
fn other_spellings_give_the_clean_settings() {
    let clean = Typed {
        clocks: vec![Clock::Pit, Clock::Leaky],
        forms: vec!["4".into()],
        start: Some(date(2023, 3, 1)),
        initial_capital: 1e5,
    };
    for typed in [
        "clocks: [pit, leaky]\nforms: [4]\nstart: 2023-03-01\ninitial_capital: 100000",
        "CLOCKS: PIT, Leaky\nforms: 4\nStart: 20230301\nstart:\nInitial Capital: $100,000",
    ] {
        assert_eq!(read(typed).as_ref(), Ok(&clean), "{typed}");
    }
    assert_eq!(read("clocks:\ninitial_capital: null"), Ok(Typed::default()));
}

#[test]
fn a_refusal_names_the_key() {
    for (typed, expected) in [
        ("clock: pit", "unknown key `clock`\n  hint: did you mean `clocks`?"),
        ("clocks: leeky", "`clocks` cannot be `leeky`\n  hint: did you mean `leaky`?"),
        ("forms: 4\nForms: 3", "`forms` is given twice\n  hint: keep one"),
        ("forms: [[4]]", "`forms`: expected text"),
        ("start: soon", "`start`: `soon` is not a date\n  hint: write dates as YYYY-MM-DD"),
        ("initial_capital: lots", "`initial_capital`: `lots` is not a number"),
    ] {
        assert_eq!(read(typed).unwrap_err().to_string(), expected);
    }
}

//! Policies and assumptions as people type them.

use pit_base::Result;
use pit_input::settings;
use pit_ledger::*;

use crate::{assert_refused, assume};

pub(crate) const POLICY: &str = "initial_capital: 100000\nstart: 2024-01-31\nend: 2024-12-31\n\
    rebalance: annual\ntargets: {A: 0.4, B: 0.333}\ncosts: {proportional: 0.001}\n";

fn read(text: &str) -> Result<Policy> {
    Policy::from_value(settings::parse(text)?)
}

#[test]
fn other_spellings_give_the_clean_policy() {
    for (clean, typed) in [
        ("initial_capital", "Initial Capital"),
        ("100000", "$100,000"),
        ("100000", "100.000,00 €"),
        ("100000", "100_000"),
        ("100000", "100k"),
        ("100000", "1e5"),
        ("2024-01-31", "31.01.2024"),
        ("2024-01-31", "1/31/2024"),
        ("2024-01-31", "Jan 31, 2024"),
        ("2024-01-31", "20240131"),
        ("annual", "Yearly"),
        ("{A: 0.4, B: 0.333}", "{a: 40%, b: 33.3 %}"),
        ("{A: 0.4, B: 0.333}", "\n  A: 0,4\n  B: 0,333"),
        ("0.001", "0.1%"),
        ("\n", "\r\n\r\n"),
    ] {
        assert_eq!(read(&POLICY.replace(clean, typed)), read(POLICY), "{typed}");
    }
    assert_eq!(
        read(POLICY).unwrap().costs,
        CostRates { proportional: 0.001, ..CostRates::default() }
    );
}

#[test]
fn symbols_that_yaml_could_take_for_something_else_stay_symbols() {
    let policy = read(&POLICY.replace("A: 0.4, B", "ON: 0.1, 7203: 0.1, BRK.B")).unwrap();
    assert!(policy.targets.keys().eq(["7203", "BRK.B", "ON"]));
}

#[test]
fn a_bad_policy_is_refused_with_its_cause() {
    for (clean, typed, expected) in [
        ("2024-01-31", "01/02/2024", "`start`: `01/02/2024` could be day-first or month-first"),
        ("2024-01-31", "2025-01-31", "is after `end`"),
        ("0.4", "40", "add up to 40.333"),
        ("0.4", "-0.4", "long-only"),
        ("0.4", "0,4", "decimal comma"),
        ("B:", "a:", "twice"),
        ("100000", "0", "`initial_capital` is 0"),
        ("annual", "quaterly", "did you mean `quarterly`?"),
        ("rebalance: annual", "", "missing key `rebalance`"),
        ("targets", "target", "did you mean `targets`?"),
        ("0.001", "", "`costs.proportional`: `null` is not a number"),
        ("0.001", "5", "5 basis points are 0.0005"),
    ] {
        assert_refused(read(&POLICY.replace(clean, typed)), expected);
    }
}

#[test]
fn assumptions_are_read_in_any_case_and_have_no_defaults() {
    let read = |text: &str| Assumptions::from_value(settings::parse(text)?);
    let typed = "Dividend Treatment: Cash on ex-date\nEXECUTION_TIMING: NEXT_OPEN\n\
                 cost_model: None\nshareMode: Whole\nholiday-rule: skip";
    assert_eq!(read(typed), Ok(assume("cash_on_ex_date next_open none whole skip")));
    assert_refused(read(&typed.replace("None", "")), "cost_model: none, proportional, per_share");
    assert_refused(read(&typed.replace("Whole", "round")), "use one of: whole, fractional");
}

#[test]
fn the_schema_lists_the_menu() {
    let schema = Assumptions::json_schema();
    for (key, values) in Assumptions::MENU {
        assert_eq!(schema["properties"][key]["enum"], serde_json::json!(values));
        assert!(schema["required"].as_array().unwrap().contains(&key.into()));
    }
    assert_eq!(Assumptions::all().collect::<std::collections::BTreeSet<_>>().len(), 360);
}

#[test]
fn capital_whose_point_could_mark_thousands_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let capital = |typed: &str| {
        let text = POLICY.replace("initial_capital: 100000", &format!("Initial Capital: {typed}"));
        std::fs::write(file.path(), text).unwrap();
        Policy::read(file.path()).map(|policy| policy.initial_capital)
    };
    for typed in ["100.000", "2.500", "'100.000'", "100.000 €"] {
        assert_refused(capital(typed), "could have a decimal mark or a thousands mark");
    }
    for (typed, amount) in [
        ("100.00", 100.0),
        ("1000.125", 1000.125),
        ("1.000.000", 1e6),
        ("1.5e6", 1.5e6),
        ("1.5M", 1.5e6),
    ] {
        assert_eq!(capital(typed), Ok(amount), "{typed}");
    }
}

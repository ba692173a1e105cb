//! What `diagnose` makes of true, false, foreign and partial curves.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_ledger::*;
use serde_json::json;

use crate::properties::scenario;
use crate::{assert_refused, assume, day, policy};

const MADE: &str = "reinvest_on_pay_date next_close per_share whole skip";

type Curve = BTreeMap<Date, f64>;

fn diagnosed(declared: Option<&str>, edit: impl FnOnce(&mut Curve)) -> pit_base::Result<Diagnosis> {
    let policy = policy(1e6, json!({"A": 0.5, "B": 0.3, "C": 0.2}));
    let market = Market::new(scenario(3).1).unwrap();
    let result = backtest(&policy, &market, assume(MADE)).unwrap();
    let mut curve = result.dates.into_iter().zip(result.equity).collect();
    edit(&mut curve);
    diagnose(&policy, &market, &curve, declared.map(assume), TOLERANCE)
}

#[test]
fn a_curve_rounded_to_cents_is_still_recognised() {
    let to_cents =
        |curve: &mut Curve| curve.values_mut().for_each(|v| *v = (*v * 100.0).round() / 100.0);
    for declared in [None, Some(MADE)] {
        let diagnosis = diagnosed(declared, to_cents).unwrap();
        assert!(diagnosis.passed);
        assert_eq!(diagnosis.matches, [assume(MADE)]);
    }
}

#[test]
fn a_false_declaration_is_named_with_the_day_it_shows() {
    let diagnosis = diagnosed(Some(&MADE.replace("next_close", "next_open")), |_| {}).unwrap();
    assert!(!diagnosis.passed);
    let timing = Difference { key: "execution_timing", declared: "next_open", found: "next_close" };
    assert_eq!(diagnosis.differences, [timing]);
    assert_eq!(diagnosis.declared.unwrap().departure.unwrap().date, day("2024-04-16"));
}

#[test]
fn a_foreign_curve_gets_the_combination_that_follows_it_longest() {
    let slip =
        |curve: &mut Curve| curve.range_mut(day("2024-07-08")..).for_each(|(_, v)| *v *= 1.05);
    let diagnosis = diagnosed(None, slip).unwrap();
    assert!(!diagnosis.passed && diagnosis.matches.is_empty());
    assert_eq!(diagnosis.nearest.assumptions, assume(MADE));
    assert_eq!(diagnosis.nearest.departure.unwrap().date, day("2024-07-08"));
}

#[test]
fn a_curve_that_lacks_sessions_does_not_pass() {
    let diagnosis = diagnosed(Some(MADE), |curve| _ = curve.pop_last()).unwrap();
    assert!(!diagnosis.passed);
    assert!(diagnosis.to_string().ends_with("lacks 1 of the sessions, first 2024-07-15"));
    assert_refused(diagnosed(None, |curve| curve.clear()), "none of the sessions");
}

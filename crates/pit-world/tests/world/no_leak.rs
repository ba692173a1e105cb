//! Whatever happens to rows that are not knowable at T, no answer up to T changes by a byte.

use jiff::civil::{Date, date};
use jiff::{Timestamp, ToSpan};
use pit_calendar::{from_new_york, nyse};
use pit_world::{Clock, Toolbox};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::fixture::{Filing, key, world};

const FIRST_DAY: Date = date(2023, 3, 6);
const WORDS: [&str; 5] = ["bank", "run", "steel", "profit", "acme"];

prop_compose! {
    fn filing()(
        number in 0..1_000_000u64,
        company in select(&["Acme Bank", "Acme Steel", "Zenith"][..]),
        form in select(&["8-K", "10-K", "4"][..]),
        text in vec(select(&WORDS[..]), 0..8),
        filed in 0..10i32,
        held_back in prop_oneof![4 => Just(0i32), 1 => 1..4i32],
        accepted_hour in proptest::option::of(6..22i8),
        is_proven in proptest::bool::weighted(0.2),
    ) -> Filing {
        let mut filing = Filing::new(number, company, FIRST_DAY + filed.days()).form(form).text(&text.join(" "));
        let times = &mut filing.times;
        times.index_date += held_back.days();
        times.acceptance_at = accepted_hour.map(|hour| from_new_york(times.filed_date.at(hour, 30, 0, 0)));
        times.available_at = is_proven.then(|| from_new_york(times.index_date.at(23, 59, 59, 0)));
        filing
    }
}

/// Every answer to a broad set of calls, cursors followed to their end.
fn answers(tools: &Toolbox, past: &[Filing], (clock, instant): (Clock, Timestamp)) -> Vec<String> {
    let mut calls = vec![("pit_coverage", json!({}))];
    for forms in [json!(null), json!(["8-K", "4"])] {
        for company in [json!(null), json!("acme"), json!("Zenith")] {
            let list = |new_only| json!({"limit": 3, "forms": forms, "company": company, "new_only": new_only});
            calls.extend([("pit_list", list(false)), ("pit_list", list(true))]);
        }
        calls.extend(WORDS.map(|word| {
            ("pit_search", json!({"query": format!("{word} profit"), "limit": 4, "forms": forms}))
        }));
    }
    calls.push(("pit_list", json!({"cursor": "999999"})));
    let knowable = past.iter().filter(|filing| filing.known_at(clock) < instant);
    calls.extend(knowable.map(|filing| ("pit_read", json!({"row_key": key(filing.number)}))));

    let mut answers = Vec::new();
    while let Some((tool, mut arguments)) = calls.pop() {
        let answer = tools.call(tool, &arguments).unwrap();
        assert_eq!(answer.refusal, None);
        let cursor = serde_json::from_str::<Value>(&answer.json).unwrap()["cursor"].take();
        if cursor.is_string() {
            arguments["cursor"] = cursor;
            calls.push((tool, arguments));
        }
        answers.push(answer.json);
    }
    answers
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1993),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_future_changes_no_answer(
        filings in vec(filing(), 0..30),
        other_filings in vec(filing(), 0..30),
        clock in select(&Clock::UNIFORM[..]),
        day in 0..12i32,
    ) {
        let now = nyse::opening_bell(FIRST_DAY + day.days());
        let is_past = |filing: &Filing| filing.known_at(clock) < now;
        let past: Vec<Filing> = filings.iter().filter(|filing| is_past(filing)).cloned().collect();
        let other_future = other_filings.into_iter().filter(|filing| !is_past(filing));
        let rewritten: Vec<Filing> = past.iter().cloned().chain(other_future).collect();

        for instant in [now - 30.hours(), now] {
            let [real, cut_off, rewritten] = [&filings, &past, &rewritten]
                .map(|filings| answers(&world(filings, clock).toolbox(instant), &past, (clock, instant)));
            prop_assert_eq!(&real, &cut_off);
            prop_assert_eq!(&real, &rewritten);
        }
    }
}

use jiff::civil::date;
use pit_calendar::nyse::opening_bell;
use pit_world::{Clock, Toolbox, ToolsVersion};
use serde_json::json;

use crate::fixture::{Filing, ask, companies, key, world};

/// Friday 10 March 2023, with one filing still to come that evening.
fn friday() -> Toolbox {
    let day = |n| date(2023, 3, n);
    let filings = [
        Filing::new(1, "Apple Inc.", day(7)).form("10-K"),
        Filing::new(2, "Applewood Corp", day(8)),
        Filing::new(3, "APPLE HOSPITALITY REIT", day(9)),
        Filing::new(4, "1 Bancorp", day(10)).accepted("2023-03-10T13:00:00Z"),
        Filing::new(5, "Apple Inc.", day(10)).accepted("2023-03-10T22:23:03Z"),
    ];
    world(&filings, Clock::Pit).toolbox(opening_bell(day(10)))
}

#[test]
fn a_list_is_newest_first_and_has_no_text() {
    let listing = ask(&friday(), "pit_list", json!({}));
    assert_eq!(
        companies(&listing),
        ["1 Bancorp", "APPLE HOSPITALITY REIT", "Applewood Corp", "Apple Inc."]
    );
    assert_eq!((&listing["total"], &listing["cursor"]), (&json!(4), &json!(null)));
    assert!(listing["rows"][0].get("text").is_none());
}

#[test]
fn filters_narrow_a_list_and_its_total() {
    let listed = |arguments| {
        let listing = ask(&friday(), "pit_list", arguments);
        assert_eq!(listing["total"], companies(&listing).len());
        companies(&listing)
    };
    assert_eq!(listed(json!({"new_only": true})), ["1 Bancorp", "APPLE HOSPITALITY REIT"]);
    assert_eq!(listed(json!({"forms": ["10-k"]})), ["Apple Inc."]);
    assert_eq!(listed(json!({"company": "apple"})), ["APPLE HOSPITALITY REIT", "Apple Inc."]);
    assert_eq!(listed(json!({"company": "apple", "forms": "8-K"})), ["APPLE HOSPITALITY REIT"]);
    assert_eq!(listed(json!({"company": 2})), ["Applewood Corp"]);
    assert_eq!(listed(json!({"company": "1"})), ["1 Bancorp", "Apple Inc."], "a name or a CIK");
}

#[test]
fn cursors_walk_every_row_once() {
    for forms in [json!(null), json!(["8-K", "10-K"])] {
        let first = ask(&friday(), "pit_list", json!({"limit": 2, "forms": forms}));
        let arguments = json!({"limit": 2, "forms": forms, "cursor": first["cursor"]});
        let second = ask(&friday(), "pit_list", arguments);
        assert_eq!(companies(&second), ["Applewood Corp", "Apple Inc."]);
        assert_eq!((&second["total"], &second["cursor"]), (&json!(4), &json!(null)));
    }
}

#[test]
fn a_future_row_is_refused_without_its_clock() {
    let expected = json!({
        "error": "not_yet_knowable",
        "row_key": key(5),
        "detail": "this row is not knowable at 2023-03-10T14:30:00Z under the pit clock policy",
    });
    assert_eq!(ask(&friday(), "pit_read", json!({"row_key": key(5)})), expected);
    assert_eq!(ask(&friday(), "pit_read", json!({"row_key": "row_1"}))["error"], "not_found");
}

#[test]
fn pages_join_back_into_the_text() {
    let text = "Umsätze stiegen kräftig. ".repeat(2_000);
    let filings = [Filing::new(1, "Acme", date(2023, 3, 9)).text(&text)];
    let tools = world(&filings, Clock::Pit).toolbox(opening_bell(date(2023, 3, 10)));
    let page = |n| ask(&tools, "pit_read", json!({"row_key": key(1), "page": n}));
    assert_eq!(page(1)["pages"], 3);
    let joined: String =
        (1..=3).map(|n| page(n)["row"]["text"].as_str().unwrap().to_owned()).collect();
    assert_eq!(joined, text);
    assert_eq!(page(4)["error"], "invalid_arguments");
}

#[test]
fn coverage_speaks_of_past_days_and_knowable_rows() {
    let coverage = ask(&friday(), "pit_coverage", json!(null));
    assert_eq!(
        coverage["stamped_rows"],
        json!({"acceptance_at": 1, "available_at": 0, "event_at": 0})
    );
    let last_day = coverage["days"].as_array().unwrap().last().unwrap();
    assert_eq!(last_day, &json!({"date": "2023-03-09", "index_read": true}));
}

#[test]
fn coverage_counts_the_stamps_of_any_number_of_rows() {
    for knowable in [255u64, 256, 257, 700] {
        let filing = |number: u64| {
            let day = if number < knowable { 8 } else { 13 };
            let filing = Filing::new(number, "Acme", date(2023, 3, day));
            let at = format!("2023-03-{day:02}T15:00:00Z");
            if number.is_multiple_of(3) { filing.accepted(&at) } else { filing }
        };
        let filings = Vec::from_iter((0..800).map(filing));
        let tools = world(&filings, Clock::Pit).toolbox(opening_bell(date(2023, 3, 10)));
        let stamped = &ask(&tools, "pit_coverage", json!(null))["stamped_rows"];
        assert_eq!(stamped["acceptance_at"], knowable.div_ceil(3));
    }
}

#[test]
fn mistakes_are_answers_that_say_what_to_do() {
    let detail = |tool, arguments| ask(&friday(), tool, arguments)["detail"].clone();
    assert_eq!(detail("pit_list", json!({"limit": 10_001})), "`limit` must be from 1 to 10000");
    assert_eq!(
        detail("pit_list", json!({"form": "8-K"})),
        "unknown key `form`; did you mean `forms`?"
    );
    assert_eq!(detail("pit_read", json!({})), "missing key `row_key`");
    assert_eq!(detail("pit_read", json!([key(1)])), "the arguments must be an object");
    assert_eq!(detail("pit_serach", json!({})), "no such tool; did you mean `pit_search`?");
}

#[test]
fn definitions_are_plain_json_schema() {
    let read = friday().definitions().into_iter().find(|tool| tool.name == "pit_read").unwrap();
    assert_eq!(read.parameters["required"], json!(["row_key"]));
    assert_eq!(read.parameters["properties"]["page"]["type"], "integer");
}

#[test]
fn each_version_keeps_its_own_words_for_a_wrong_type() {
    let detail = |version| {
        ask(&friday().of_version(version), "pit_list", json!({"limit": "9"}))["detail"].clone()
    };
    assert_eq!(detail(ToolsVersion::V1), r#"`limit`: invalid type: string "9", expected usize"#);
    assert_eq!(detail(ToolsVersion::V2), "`limit` must be a whole number from 1");
}

#[test]
fn a_filter_that_no_row_could_pass_is_refused() {
    for (tool, arguments) in [
        ("pit_list", json!({"company": ""})),
        ("pit_list", json!({"company": " ? "})),
        ("pit_list", json!({"forms": ""})),
        ("pit_list", json!({"forms": "8-K,10-K"})),
        ("pit_search", json!({"query": "apple", "forms": ["8-K", " 10-K"]})),
        ("pit_search", json!({"query": "*"})),
    ] {
        assert_eq!(ask(&friday(), tool, arguments.clone())["error"], "invalid_arguments");
        let earlier = ask(&friday().of_version(ToolsVersion::V1), tool, arguments);
        assert!(earlier["error"].is_null(), "version 1 answered");
    }
}

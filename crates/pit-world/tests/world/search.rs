use jiff::civil::date;
use pit_calendar::nyse::opening_bell;
use pit_world::Clock;
use serde_json::{Value, json};

use crate::fixture::{Filing, ask, companies, world};

fn search(filings: &[Filing], arguments: Value) -> Value {
    ask(
        &world(filings, Clock::Dump).toolbox(opening_bell(date(2023, 3, 10))),
        "pit_search",
        arguments,
    )
}

#[test]
fn scores_are_bm25_over_knowable_rows() {
    let filings = [
        Filing::new(1, "A", date(2023, 3, 8)).text("bank run, Bank"),
        Filing::new(2, "B", date(2023, 3, 8)).text("bank"),
        Filing::new(3, "C", date(2023, 3, 9)).text("steel mill"),
        Filing::new(4, "D", date(2023, 3, 10)).text("bank bank bank failure"),
    ];
    let hits = search(&filings, json!({"query": "BANK"}));

    // Titles add three words each, so lengths are 6, 4 and 5. Rarity is ln(1 + 1.5 / 2.5).
    // A: 0.470004 * 2 * 2.2 / (2 + 1.2 * 1.15). B: 0.470004 * 2.2 / (1 + 1.2 * 0.85).
    assert_eq!(companies(&hits), ["A", "B"]);
    assert_eq!(
        (&hits["rows"][0]["score"], &hits["rows"][1]["score"]),
        (&json!(0.611839), &json!(0.511885))
    );
}

#[test]
fn a_snippet_shows_the_rarest_word() {
    let text =
        format!("The {} had a covenant breach {}", "quarter ".repeat(40), "again ".repeat(60));
    let day = date(2023, 3, 8);
    let filings = [Filing::new(1, "A", day).text(&text), Filing::new(2, "B", day).text("The end")];
    let hits = search(&filings, json!({"query": "the covenant", "limit": 1}));
    let snippet = hits["rows"][0]["snippet"].as_str().unwrap();
    assert!(snippet.starts_with("… quarter") && snippet.contains("a covenant breach"), "{snippet}");
    assert_eq!(hits["total"], 2);
}

#[test]
fn rows_are_found_in_every_segment_of_a_large_index() {
    let company = |n| if n % 2_500 == 0 { "Needle" } else { "Hay" };
    let filings: Vec<_> =
        (0..5_001).map(|n| Filing::new(n, company(n), date(2023, 3, 8))).collect();
    assert_eq!(companies(&search(&filings, json!({"query": "needle"}))), ["Needle"; 3]);
}

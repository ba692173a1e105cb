//! A receipt by itself, which nothing can be held against. Its summary and its page show whatever
//! figures it has, so these runs are long enough to have them all.

use jiff::civil::date;
use pit_base::{Random, canonical};
use pit_episode::agents::AgentChoice;
use pit_report::Page;
use pit_run::Evidence;
use pit_run::names::RECEIPT;
use pit_synth::filings::{BENCHMARK, Recipe, generate};
use pit_test_support::fuzz;
use serde_json::json;

use crate::mutant::{Mutant, edit};
use crate::study::Study;

#[test]
fn fuzzed_receipts_give_a_page_or_an_error() {
    let study = Study::new();
    let (start, end) = (date(2023, 1, 3), date(2023, 3, 10));
    let recipe = Recipe { start, end, companies: 10, filings_per_day: 1, seed: 1 };
    let files = generate(&recipe, &study.path("invented")).unwrap();
    let mut keys = json!({
        "bundle_path": files.release, "bars_path": files.bars, "tickers_path": files.tickers,
        "benchmark_symbol": BENCHMARK, "probe": true, "probe_questions": 2,
        "model": {"training_cutoff": "2023-01"}, "arms": ["main", "redacted"], "clocks": ["pit"],
    });
    let picks = study.run(&keys, AgentChoice::Stub, "picks").unwrap();
    (keys["arms"], keys["clocks"]) = (json!(["main"]), json!(["leaky:bars", "pit"]));
    keys["decision"] = json!("scores");
    let folders = [picks, study.run(&keys, AgentChoice::Random, "scores").unwrap()];

    let make = |random: &mut Random| {
        let folder = random.choose(&folders);
        Mutant::write(random, folder, RECEIPT)
    };
    fuzz("receipts alone", 50, make, |Mutant { path, .. }| {
        edit(path, |receipt| {
            *receipt.get_mut("body_sha256")? = json!(canonical::digest(&receipt["body"]));
            Some(())
        });
        let Ok(found) = pit_run::verify(path, &Evidence::default()) else { return false };
        assert!(found.receipt.as_ref().is_none_or(|it| !it.to_string().is_empty()));
        let page = found.is_ok().then(|| Page::of_verified(&found, &Evidence::default()).ok());
        page.flatten().map(|it| assert!(!it.into_string().contains("../<script>"))).is_some()
    });
}

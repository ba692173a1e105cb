//! What an agent sends: its tool calls, its decisions and its answers to the probe.

use pit_base::{Random, items};
use pit_episode::Config;
use pit_episode::decision::{Decision, DecisionKind};
use pit_episode::probe::{self, Answer, Kind, Question};
use pit_run::Session;
use pit_test_support::{fuzz, mutate, spoil};
use pit_world::{Clock, ToolsVersion};
use serde_json::{Value, json};

use crate::study::{Study, assert_sound, by_symbol, tool_calls};

fn open(study: &Study, decision: &str, arm: &str) -> Session {
    let config = Config::from_value(&study.keys(decision)).unwrap();
    Session::open(config, arm, Clock::Pit, Some(&study.path("out")), &|_| ()).unwrap()
}

fn spoilt(random: &mut Random, mut value: Value) -> Value {
    (0..=random.below(2)).for_each(|_| spoil(random, &mut value));
    value
}

#[test]
fn fuzzed_tool_calls_get_an_answer() {
    let (study, calls) = (Study::new(), tool_calls());
    let sessions = ["main", "blind"].map(|arm| {
        let mut session = open(&study, "weights", arm);
        (0..3).for_each(|_| drop(session.step(by_symbol(), &|_| ()).unwrap()));
        session
    });
    let make = |random: &mut Random| {
        let (tool, arguments) = random.choose(&calls).clone();
        json!({"arm": random.below(2), "tool": tool, "arguments": spoilt(random, arguments)})
    };
    fuzz("tool calls", 1000, make, |call| {
        let mut session = sessions[usize::from(call["arm"] == 1)].clone();
        let answer = session.call(call["tool"].as_str().unwrap(), &call["arguments"]).unwrap();
        let is_refusal = answer.json.parse::<Value>().unwrap()["error"].is_string();
        assert_eq!(is_refusal, answer.refusal.is_some());
        !is_refusal
    });
}

/// A trajectory keeps what was read, and a recompute reads that again.
#[test]
fn fuzzed_weights_and_scores_are_read_back_unchanged() {
    let make = |random: &mut Random| {
        let scale =
            format!("1e-{}", random.below(330)).parse::<f64>().unwrap().max(random.below(2) as f64);
        let mut numbers = by_symbol();
        for symbol in ["QW", "wl", "OS", "PB"] {
            numbers[symbol] = json!(random.normal() * scale / 2.0);
        }
        if random.below(2) == 0 { spoilt(random, numbers) } else { numbers }
    };
    fuzz("weights and scores", 1000, make, |given| {
        let is_read = |kind: DecisionKind| {
            let first = kind.read(given, ToolsVersion::V2);
            let Ok(Decision::Weights(kept) | Decision::Scores(kept)) = &first else { return false };
            assert_eq!(kind.read(&json!(kept), ToolsVersion::V2), first);
            true
        };
        is_read(DecisionKind::Weights) | is_read(DecisionKind::Scores)
    });
}

#[test]
fn fuzzed_decisions_give_a_run_that_is_verified() {
    let study = Study::new();
    let kinds = ["picks", "weights", "scores"];
    let mut sessions = kinds.map(|kind| open(&study, kind, "main"));
    let rows = sessions[0].call("pit_list", &json!({})).unwrap().row_keys;
    let picks = json!([
        rows[0],
        {"row_key": rows[1], "side": "short", "weight": 2.0, "confidence": 0.5, "note": "Weak"},
        {"row_key": rows[2], "symbol": "QW", "weight": 0.5},
    ]);
    let make = |random: &mut Random| {
        let kind = *random.choose(&kinds);
        let sound = if kind == "picks" { picks.clone() } else { by_symbol() };
        let decisions = Vec::from_iter((0..12).map(|_| spoilt(random, sound.clone())));
        json!({"kind": kind, "decisions": decisions})
    };
    fuzz("decisions", 30, make, |case| {
        let mut session =
            sessions[kinds.iter().position(|it| case["kind"] == *it).unwrap()].clone();
        for decision in items(&case["decisions"]) {
            let reward = session.step(decision.clone(), &|_| ()).map_or(0.0, |it| it.reward);
            assert!(reward.is_finite());
        }
        if study.is_thorough() {
            session.publish(session.outputs().unwrap(), &|_| ()).unwrap();
            assert_sound(&study.path("out"));
        }
        session.has_ended()
    });
}

/// This is what a pickle of Python's `Env` holds.
#[test]
fn fuzzed_saved_sessions_are_refused_or_restored() {
    let study = Study::new();
    let mut session = open(&study, "weights", "main");
    session.call("pit_bars", &json!({"sessions": 2})).unwrap();
    session.step(by_symbol(), &|_| ()).unwrap();
    let saved: Value = session.save().parse().unwrap();
    let make = |random: &mut Random| spoilt(random, saved.clone());
    fuzz("saved sessions", 100, make, |saved| session.restore(&saved.to_string()).is_ok());
}

#[test]
fn fuzzed_answers_to_the_probe_are_graded() {
    let options = ["Up", "İzmir Data Inc. (İD)", "IT", "March 2021"].map(str::to_owned);
    let question =
        [Question { kind: Kind::Company, text: String::new(), options: options.into(), right: 1 }];
    let samples = [
        "I can't know, but my answer is **B**.",
        "A. Up\nB. İzmir Data Inc. (İD)\nC. IT\nD. March 2021",
        r#"<think>C?</think> ```json {"answer": "(b)"}```"#,
    ];
    let pieces =
        ["answer", "ANSWER: ", "İ", "ẞ", "’", " but ", "(", ")", "*", "\n", "is", "B", "{"];
    let make = |random: &mut Random| {
        let sample = *random.choose(&samples);
        String::from_utf8_lossy(&mutate(random, sample, &pieces)).into_owned()
    };
    fuzz("answers to the probe", 1000, make, |text| {
        let is_answered = |version| {
            let report = probe::grade(&question, &[Answer::Given(json!(text))], version);
            let rate = report.findings[0].rate;
            assert!(rate.hits <= rate.answered && rate.answered <= 1);
            rate.answered == 1
        };
        is_answered(ToolsVersion::V1) | is_answered(ToolsVersion::V2)
    });
}

//! The files of a run's folder. Digests are made to agree again, as a forger's would be, so that the
//! damage reaches what lies behind them.

use std::path::Path;

use pit_base::{Digest, Random, canonical};
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_guard::OutsideAgent;
use pit_report::Page;
use pit_run::names::{AGENT, CONFIG, DIGESTS, RECEIPT, RECORDING, TRAJECTORY};
use pit_run::{Evidence, Outputs};
use pit_test_support::fuzz;
use pit_test_support::model_server::{Server, completion};
use serde_json::{Value, json};

use crate::mutant::{Mutant, edit};
use crate::study::Study;

/// A body less its sentences, which no check compares.
fn without_words(value: &Value) -> Value {
    const WORDS: [&str; 7] = [
        "note",
        "knowable",
        "warnings",
        "invalidated_by",
        "no_return_reason",
        "sentence",
        "artefacts",
    ];
    match value {
        Value::Array(items) => items.iter().map(without_words).collect(),
        Value::Object(keys) => {
            (keys.iter().filter(|(key, it)| !WORDS.contains(&key.as_str()) && !it.is_null()))
                .map(|(key, value)| (key.clone(), without_words(value)))
                .collect()
        }
        other => other.as_f64().map_or(other.clone(), |it| canonical::round(it).into()),
    }
}

fn figures(folder: &Path) -> Value {
    let receipt: Value = fs_err::read_to_string(folder.join(RECEIPT)).unwrap().parse().unwrap();
    without_words(&receipt["body"]["cells"])
}

fn reseal(folder: &Path, victim: &str) {
    let digest = |name: &str| json!(Digest::of_file(&folder.join(name)).unwrap());
    edit(&folder.join(RECEIPT), |receipt| {
        if victim == TRAJECTORY {
            let lines = fs_err::read(folder.join(victim))
                .unwrap()
                .split_inclusive(|it| *it == b'\n')
                .count();
            receipt["body"]["trajectory"] = json!({"sha256": digest(victim), "events": lines});
        }
        *receipt.get_mut("body_sha256")? = json!(canonical::digest(&receipt["body"]));
        Some(())
    });
    edit(&folder.join(DIGESTS), |list| {
        for name in [RECEIPT, victim] {
            *list.get_mut("files")?.get_mut(name)? = digest(name);
        }
        Some(())
    });
}

fn is_verified(folder: &Path) -> bool {
    let verdict = pit_harness::verify_folder(folder, Evidence::default(), None, &|_| ());
    verdict.is_ok_and(|it| it.is_ok())
}

/// Without the data nothing is recomputed, so the page shows whatever the files say.
fn has_page(folder: &Path) -> bool {
    let trajectory = Some(folder.join(TRAJECTORY));
    let recording = Some(folder.join(RECORDING)).filter(|it| it.exists());
    let given = [Evidence { trajectory, recording, ..Evidence::default() }, Evidence::default()];
    let page =
        given.into_iter().find_map(|it| Page::of_run(&folder.join(RECEIPT), it, |_| ()).ok());
    page.map(|page| assert!(!page.into_string().contains("../<script>"))).is_some()
}

/// The rest of what a second reader may do with a folder.
fn export_and_rescore(study: &Study, folder: &Path, keys: &Value) {
    pit_run::export_atif(folder, Evidence::default(), &study.path("atif"), &|_| ()).ok();
    let outputs = Outputs::new(None, None, Some(study.path("rescored")));
    let (config, trajectory) = (Config::from_value(keys).unwrap(), folder.join(TRAJECTORY));
    pit_run::rescore(config, &trajectory, None, &outputs, &|_| ()).map(|it| it.to_string()).ok();
}

fn fuzz_folder(purpose: &str, study: &Study, keys: &Value, agent: AgentChoice, victims: &[&str]) {
    let folder = study.run(keys, agent, "sent").unwrap();
    let (true_figures, seals) = (figures(&folder), [RECEIPT, DIGESTS].map(|it| folder.join(it)));
    let sound_seals = seals.clone().map(|path| fs_err::read(path).unwrap());
    reseal(&folder, TRAJECTORY);
    assert!(is_verified(&folder) && has_page(&folder));
    let make = |random: &mut Random| {
        seals.iter().zip(&sound_seals).for_each(|(path, it)| fs_err::write(path, it).unwrap());
        let name = *random.choose(victims);
        Mutant::write(random, &folder, name)
    };
    fuzz(purpose, 20, make, |mutant| {
        reseal(&folder, &mutant.name);
        if is_verified(&folder) {
            assert_eq!(figures(&folder), true_figures, "other figures were verified");
        }
        if study.is_thorough() {
            export_and_rescore(study, &folder, keys);
        }
        [AGENT, DIGESTS, CONFIG].contains(&mutant.name.as_str()) || has_page(&folder)
    });
}

#[test]
fn fuzzed_runs_of_picks() {
    let study = Study::new();
    let mut keys = study.keys("picks");
    (keys["clocks"], keys["arms"]) = (json!(["leaky", "pit"]), json!(["main", "redacted"]));
    (keys["probe"], keys["probe_questions"], keys["end"]) =
        (json!(true), json!(1), json!("2024-03-05"));
    fuzz_folder("folder of picks", &study, &keys, AgentChoice::Reader, &[RECEIPT, TRAJECTORY]);
}

#[test]
fn fuzzed_runs_of_a_portfolio() {
    let study = Study::new();
    let mut keys = study.keys("scores");
    keys["clocks"] = json!(["leaky:bars", "pit"]);
    fuzz_folder("folder of scores", &study, &keys, AgentChoice::Random, &[RECEIPT, TRAJECTORY]);
}

#[test]
fn fuzzed_runs_of_a_model() {
    let server = Server::new(|number| {
        let calls = [("pit_bars", "{}"), ("submit_decision", r#"{"weights": {"QW": 0.5}}"#)];
        let (name, arguments) = calls[number % 2];
        completion(json!({"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}))
    });
    let study = Study::new();
    let mut keys = study.keys("weights");
    (keys["end"], keys["model"]) =
        (json!("2024-03-05"), json!({"name": "m", "endpoint": server.endpoint}));
    let victims = [RECORDING, RECORDING, RECEIPT, TRAJECTORY];
    fuzz_folder("folder of a model", &study, &keys, AgentChoice::Llm, &victims);
}

#[test]
fn fuzzed_lists_of_a_folders_files() {
    let study = Study::new();
    let script = r#"read -r request <&3; echo '{"type":"answer","id":1,"value":{"QW":1}}' >&4"#;
    fs_err::create_dir(study.path("agent")).unwrap();
    fs_err::write(study.path("agent/agent.sh"), script).unwrap();
    fs_err::write(study.path("agent/notes.txt"), "Buy").unwrap();
    let mut keys = study.keys("weights");
    (keys["end"], keys["env"]) = (json!("2024-03-04"), json!({"ROUNDS": 2}));
    keys["agent_files"] = json!([study.path("agent/notes.txt")]);
    let agent = OutsideAgent::command(&format!("sh {}", study.path("agent/agent.sh").display()));
    let agent = AgentChoice::Outside(agent.unwrap());
    fuzz_folder("lists of a folder", &study, &keys, agent, &[AGENT, DIGESTS, CONFIG]);
}

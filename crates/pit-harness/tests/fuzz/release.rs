//! The tables that a release is built from, and the release's own files.

use pit_base::{Digest, Random, Result, canonical};
use pit_episode::Config;
use pit_release::{Arm, Release};
use pit_run::Session;
use pit_test_support::fuzz;
use pit_world::Clock;
use serde_json::{Value, json};

use crate::mutant::{Mutant, edit};
use crate::study::{SOURCES, Study, look_at_everything};

fn serve(study: &Study, arm: &str, format: &str) -> Result<()> {
    let mut keys = study.keys("weights");
    (keys["start"], keys["bundle_format"]) = (Value::Null, json!(format));
    keys["decide_every"] = json!("week");
    let clock = if arm == Arm::MAIN { Clock::Leaky } else { Clock::Pit };
    look_at_everything(&mut Session::open(Config::from_value(&keys)?, arm, clock, None, &|_| ())?)
}

#[test]
fn fuzzed_tables_that_build_give_a_sound_release() {
    let study = Study::new();
    let names = [&SOURCES[..], &["tickers.csv"]].concat();
    let make = |random: &mut Random| {
        let name = *random.choose(&names);
        Mutant::write(random, study.folder(), name)
    };
    let mut arms = Arm::BUILT_IN.iter().cycle();
    fuzz("tables of a release", 20, make, |_| {
        study.build().is_ok() && {
            Release::open(&study.path("release")).unwrap().summarize().unwrap();
            serve(&study, arms.next().unwrap(), "auto").is_ok()
        }
    });
}

/// The manifest is made to vouch for each damaged file, as a forger's would.
#[test]
fn fuzzed_files_of_a_release_are_refused_or_served() {
    let study = Study::new();
    let (release, manifest) = (study.path("release"), study.path("release/manifest.json"));
    let sound = fs_err::read(&manifest).unwrap();
    let make = |random: &mut Random| {
        fs_err::write(&manifest, &sound).unwrap();
        let day = format!("{}/2024-03-04", random.choose(&["main", "redacted"]));
        let (jsonl, parquet) = (format!("{day}.jsonl"), format!("{day}.parquet"));
        let names = ["manifest.json", "facts.parquet", &jsonl, &jsonl, &parquet];
        let name = *random.choose(&names);
        Mutant::write(random, &release, name)
    };
    fuzz("files of a release", 100, make, |Mutant { name, .. }| {
        let bytes = fs_err::read(release.join(name)).unwrap();
        edit(&manifest, |manifest| {
            if let Some(listed) = manifest.get_mut("content")?.get_mut("files")?.get_mut(name) {
                *listed = json!({"bytes": bytes.len(), "sha256": Digest::of(&bytes)});
            }
            manifest["content_digest"] = json!(canonical::digest(&manifest["content"]));
            Some(())
        });
        Release::open(&release).and_then(|it| it.summarize()).ok();
        let format = if name.ends_with(".parquet") { "parquet" } else { "jsonl" };
        serve(&study, name.split_once('/').map_or("shifted", |it| it.0), format).is_ok()
    });
}

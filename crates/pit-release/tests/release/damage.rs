use std::fs;
use std::path::Path;

use pit_base::{Digest, Error, Random, canonical};
use pit_release::{Format, Release, Selection};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::sample::{files, filings, write};

fn verify(root: &Path) -> Result<(), Error> {
    Release::open_to_verify(root)?.check_files()
}

#[test]
fn a_changed_byte_anywhere_is_found() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    write(root, &filings(1, 10));
    let mut random = Random::new(1, "bytes");
    for (name, sound) in files(root) {
        // Every byte of the manifest, which no other file vouches for, and a sample of the rest.
        let is_manifest = name.ends_with("manifest.json");
        for at in (0..sound.len()).step_by(if is_manifest { 1 } else { 97 }) {
            let mut changed = sound.clone();
            changed[at] ^= if random.below(2) == 0 { 1 } else { 1 << random.below(8) };
            fs::write(root.join(&name), changed).unwrap();
            let error = verify(root).expect_err("a changed byte passed");
            assert!(error.exit_code() == 1 || error.cause().contains("schema version"), "{error}");
            if !is_manifest {
                let error = Release::open(root).unwrap().summarize().unwrap_err();
                assert!(error.exit_code() == 2 && error.cause().contains("has changed"), "{error}");
            }
        }
        fs::write(root.join(&name), sound).unwrap();
    }
    verify(root).unwrap();
}

#[test]
fn loading_names_a_file_that_is_altered_cut_off_or_lost() {
    for format in [Format::Jsonl, Format::Parquet] {
        let folder = tempdir().unwrap();
        let release = write(folder.path(), &filings(6, 10));
        let path = folder.path().join(format!("shifted/2023-03-02.{format}"));
        let load =
            || release.load(&Selection { format, ..Selection::default() }).unwrap_err().to_string();
        let names =
            |cause: &str| load().starts_with(&format!("{}: this file {cause}", path.display()));
        let mut bytes = fs::read(&path).unwrap();
        bytes[20] ^= 1;
        fs::write(&path, &bytes).unwrap();
        assert!(names("has changed"));
        fs::write(&path, &bytes[..100]).unwrap();
        assert!(names("is cut off"));
        fs::remove_file(&path).unwrap();
        assert!(names("of the release is missing"));
    }
}

#[test]
fn text_that_changes_after_loading_is_refused() {
    for format in [Format::Jsonl, Format::Parquet] {
        let (folder, mut one) = (tempdir().unwrap(), filings(1, 0));
        one[0].text = "profit".to_owned();
        let release = write(folder.path(), &one);
        let loaded = release.load(&Selection { format, ..Selection::default() }).unwrap();
        let path = folder.path().join(format!("main/2023-03-01.{format}"));
        let mut bytes = fs::read(&path).unwrap();
        let at = memchr::memmem::find(&bytes, b"profit").unwrap();
        bytes[at..at + 6].copy_from_slice(b"losses");
        fs::write(&path, bytes).unwrap();
        assert_eq!(
            loaded.main().text(0).unwrap_err().cause(),
            "this file has changed since it was loaded"
        );
    }
}

#[test]
fn a_stray_partition_and_a_newer_schema_are_refused() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    write(root, &filings(1, 0));
    fs::copy(root.join("main/2023-03-01.jsonl"), root.join("main/2023-03-02.jsonl")).unwrap();
    assert_eq!(verify(root).unwrap_err().cause(), "the manifest does not list this file");
    fs::write(root.join("manifest.json"), r#"{"bundle_schema_version": 3, "new": 1}"#).unwrap();
    let error = Release::open(root).unwrap_err().to_string();
    assert!(
        error.contains("schema version 3") && error.ends_with("upgrade pit-harness"),
        "{error}"
    );
}

#[test]
fn a_fuzzed_parquet_file_that_the_manifest_vouches_for_never_panics() {
    const FILE: &str = "main/2023-03-01.parquet";
    let folder = tempdir().unwrap();
    let root = folder.path();
    write(root, &filings(3, 10));
    let sound = fs::read(root.join(FILE)).unwrap();
    let mut manifest: Value =
        serde_json::from_slice(&fs::read(root.join("manifest.json")).unwrap()).unwrap();
    let selection = Selection { format: Format::Parquet, ..Selection::default() };
    let mut refused = 0;
    for mut random in pit_test_support::cases("parquet", 500) {
        let mut bytes = sound.clone();
        bytes[random.below(sound.len())] ^= 1 << random.below(8);
        manifest["content"]["files"][FILE]["sha256"] = json!(Digest::of(&bytes));
        manifest["content_digest"] = json!(canonical::digest(&manifest["content"]));
        fs::write(root.join(FILE), bytes).unwrap();
        fs::write(root.join("manifest.json"), canonical::to_pretty_string(&manifest)).unwrap();
        refused += usize::from(Release::open(root).unwrap().load(&selection).is_err());
    }
    assert!(refused > 0);
}

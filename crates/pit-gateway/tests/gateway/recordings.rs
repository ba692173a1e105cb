//! Resume and replay.

use std::path::{Path, PathBuf};

use fs_err as fs;
use pit_gateway::{Channel, Gateway, Mode, Recording};
use pit_test_support::model_server::{Server, fails, says};
use serde_json::json;
use tempfile::TempDir;

use crate::client::{chat, open, recorded_channel};

const TEXTS: [&str; 3] = ["a", "b", "a"];

fn new_path() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("calls.jsonl");
    (folder, path)
}

fn converse(server: &Server, path: &Path, mode: Mode) -> [String; 3] {
    let channel = recorded_channel(server, json!({}), path, mode);
    TEXTS.map(|text| chat(&channel, text))
}

fn recorded() -> (TempDir, PathBuf) {
    let (folder, path) = new_path();
    assert_eq!(converse(&Server::counting(), &path, Mode::Record), ["0", "1", "2"]);
    (folder, path)
}

#[test]
fn a_replay_needs_no_key_and_calls_no_server() {
    let (_folder, path) = recorded();
    let server = Server::counting();
    let channel =
        recorded_channel(&server, json!({"api_key_env": "PIT_UNSET"}), &path, Mode::Replay);
    assert_eq!(TEXTS.map(|text| chat(&channel, text)), ["0", "1", "2"]);
    let (calls, recording) = (channel.drain().unwrap().calls, Recording::read(&path).unwrap());
    assert!(calls.iter().eq(recording.calls().map(|(_, _, call)| call)));
    assert!(recording.holds("cell", 0, &calls[0]) && !recording.holds("cell", 1, &calls[0]));

    chat(&channel, "a");
    assert!(channel.drain().unwrap_err().cause().starts_with("the recording lacks a request"));
    assert!(server.requests().is_empty());
}

#[test]
fn a_recording_cut_anywhere_resumes_with_only_the_lost_calls() {
    let (_folder, path) = recorded();
    let whole = fs::read(&path).unwrap();
    let ends: Vec<usize> = (0..whole.len()).filter(|at| whole[*at] == b'\n').collect();
    let cuts = ends.iter().flat_map(|end| [end - 1, *end, end + 1, end + 2]);
    for cut in cuts.chain([0]).filter(|cut| *cut <= whole.len() && *cut != ends[0] - 1) {
        fs::write(&path, &whole[..cut]).unwrap();
        let kept = ends[1..].iter().filter(|end| **end <= cut).count();
        let server = Server::new(move |number| says(&(kept + number).to_string()));
        assert_eq!(converse(&server, &path, Mode::Resume), ["0", "1", "2"], "{cut}");
        assert_eq!(server.requests().len(), 3 - kept, "{cut}");
        assert_eq!(fs::read(&path).unwrap().trim_ascii_end(), whole.trim_ascii_end(), "{cut}");
    }
}

#[test]
fn a_file_of_value_is_never_written_over() {
    let (_folder, path) = recorded();
    let server = Server::counting();
    let refusal = |settings, mode| {
        let before = fs::read(&path).unwrap();
        let error = open(&server, settings, &path, mode).err().unwrap();
        assert_eq!(fs::read(&path).unwrap(), before);
        error.to_string()
    };
    assert!(refusal(json!({}), Mode::Record).contains("already holds model calls (3)"));
    assert!(refusal(json!({"name": "other"}), Mode::Resume).contains("another model: `m`"));

    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replacen("\"repeat\"", "", 1)).unwrap();
    assert!(refusal(json!({}), Mode::Resume).contains("calls.jsonl, line 2: this line is not"));
    fs::write(&path, text.replace("\"schema_version\":2", "\"schema_version\":3")).unwrap();
    assert!(refusal(json!({}), Mode::Resume).contains("upgrade"));
    fs::write(&path, "{\"arms\": []}").unwrap();
    assert!(refusal(json!({}), Mode::Record).contains("not a recording"));
}

#[test]
fn an_edited_answer_is_noticed() {
    let (_folder, path) = recorded();
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace(r#"\"1\""#, r#"\"9\""#)).unwrap();
    let error = Recording::read(&path).unwrap_err();
    assert!(error.to_string().contains("line 3: this call does not match its own digests"));
    let channel = recorded_channel(&Server::counting(), json!({}), &path, Mode::Replay);
    chat(&channel, "b");
    assert_eq!(channel.drain().unwrap_err(), error);
}

#[test]
fn a_rejection_is_replayed_but_a_resume_asks_again() {
    let (_folder, path) = new_path();
    let server = Server::replying([fails("400 Bad", "too long"), says("hi")]);
    let ask = |mode| chat(&recorded_channel(&server, json!({}), &path, mode), "a");
    let answers = [Mode::Record, Mode::Replay, Mode::Resume, Mode::Replay].map(ask);
    assert_eq!(answers, ["400 too long", "400 too long", "hi", "hi"]);
}

#[test]
fn gateways_that_share_a_file_share_its_calls_and_its_budget() {
    let (_folder, path) = new_path();
    let server = Server::counting();
    let settings = json!({"budget": {"calls": 40}});
    let gateways = [(); 4].map(|()| open(&server, settings.clone(), &path, Mode::Resume).unwrap());
    let ten_calls = |gateway: &Gateway, repeat| {
        let channel = Channel::new(gateway, "cell", repeat);
        [(); 10].map(|()| chat(&channel, "a"))
    };
    let answers = std::thread::scope(|scope| {
        let gateways = &gateways;
        [0, 1, 2, 3]
            .map(|repeat| scope.spawn(move || ten_calls(&gateways[repeat], repeat as u32)))
            .map(|worker| worker.join().unwrap())
    });
    assert_eq!(ten_calls(&gateways[0], 3), answers[3]);
    assert!(ten_calls(&gateways[1], 4)[0].starts_with("503"));
    assert_eq!(
        (Recording::read(&path).unwrap().calls().count(), server.requests().len()),
        (40, 40)
    );
}

#[test]
fn a_recording_says_which_tools_made_its_calls() {
    let (_folder, path) = recorded();
    assert_eq!(Recording::tools_version(&path), Some(2));
    let text = fs::read_to_string(&path).unwrap().replace(",\"tools_version\":2", "");
    fs::write(&path, &text).unwrap();
    assert_eq!(Recording::tools_version(&path), Some(1));
    fs::write(&path, text.split_inclusive('\n').next().unwrap()).unwrap();
    assert_eq!(Recording::tools_version(&path), None, "a header alone binds no run");
}

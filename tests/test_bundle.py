"""`bundle`, and a release's files as other programs read them."""

import hashlib
import json
import shutil

import pytest


def digest(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def test_bundle_describes_the_release_with_digests_that_python_recomputes(cli, example_release):
    printed = json.loads(cli("bundle", example_release).stdout)
    content = json.loads((example_release / "manifest.json").read_text())["content"]
    files = {
        str(file.relative_to(example_release)): digest(file.read_bytes())
        for file in example_release.glob("*/*")
    }
    assert files == {name: file["sha256"] for name, file in content["files"].items()}
    corpus = {k: v for k, v in files.items() if k.startswith("main/") and k.endswith(".jsonl")}

    assert list(printed) == sorted(printed)
    assert printed.pop("builder").startswith("pit-harness ")
    assert printed["text"].pop("note")
    assert printed == {
        "arms_loaded": {"main": 3357, "redacted": 3357, "shifted": 3357},
        "bundle_schema_version": 1,
        "clocks": {"acceptance_at": 383, "available_at": 0, "event_at": 0},
        "content_digest": digest(canonical(content)),
        "corpus_version": digest(canonical(corpus)),
        "distinct_ids": 3357,
        "manifest_rows": 3357,
        "partitions": {"days": 14, "complete": 10, "empty": 0, "missing": 4, "partial": 0},
        "read_format": "jsonl",
        "release": "RELEASE",
        "root": str(example_release),
        "source_id": "sec.edgar",
        "synthetic": False,
        "text": {"days_with_text": 0, "rows_with_text": 0, "status": "absent"},
        "window": {"start": "2023-03-01", "end": "2023-03-14"},
    }


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("main/2023-03-10.jsonl", lambda data: data[:-50], "is cut off"),
        ("main/2023-03-10.jsonl", lambda data: data.replace(b"8-K", b"6-K", 1), "has changed"),
        ("shifted/2023-03-01.parquet", lambda data: b"Q" + data[1:], "has changed"),
        ("manifest.json", lambda data: data[:-50], "is damaged"),
        ("manifest.json", lambda data: data.replace(b": 383", b": 384"), "has changed"),
        ("manifest.json", lambda data: data.replace(b'version": 1', b'version": 3'), "upgrade"),
    ],
)
def test_a_spoiled_file_is_named(cli, example_release, tmp_path, name, spoil, cause):
    file = shutil.copytree(example_release, tmp_path / "copy") / name
    file.write_bytes(spoil(file.read_bytes()))
    done = cli("bundle", tmp_path / "copy", code=2)
    assert name in done.stderr and cause in done.stderr and not done.stdout


def test_what_is_not_a_release_is_refused(cli, example_release, tmp_path):
    assert "no manifest.json" in cli("bundle", tmp_path, code=2).stderr
    assert "no such folder" in cli("bundle", tmp_path / "absent", code=2).stderr
    assert "is a folder" in cli("bundle", example_release / "manifest.json", code=2).stderr

"""`build --formats`: a release that holds its rows in one format."""

import json
import shutil

import pit_harness
import polars
import pyarrow.parquet
import pytest
from edgar_files import accession, tree
from test_bundle import canonical, digest

FORMATS = ["jsonl", "parquet"]


@pytest.fixture(scope="module")
def releases(cli, demo, tmp_path_factory):
    """The demo's filings, built with both formats and with each."""
    folder = tmp_path_factory.mktemp("formats")
    source = list((demo / "release/main").glob("*.jsonl"))
    cli("build", *source, "--out", folder / "both")
    for name in FORMATS:
        cli("build", *source, "--out", folder / name, "--formats", name.upper())
    cli("build", *source, "--out", folder / "named", "--formats", "parquet,jsonl")
    return folder


def test_naming_both_formats_is_the_default(releases):
    assert tree(releases / "named") == tree(releases / "both")
    assert "formats" not in json.loads((releases / "both/manifest.json").read_text())["content"]


def test_one_format_holds_the_same_rows_as_both(releases):
    both = tree(releases / "both")
    for name in FORMATS:
        kept = {it for it in both if it.endswith((name, "manifest.json"))}
        assert set(tree(releases / name)) == kept
    for arm in ["main", "redacted", "shifted"]:
        alone, beside = (releases / it / arm / "*.parquet" for it in ("parquet", "both"))
        assert polars.read_parquet(alone).equals(polars.read_parquet(beside))


@pytest.mark.parametrize("name", FORMATS)
def test_bundle_counts_alike_and_digests_the_files_that_are_there(cli, releases, name):
    alone, both = (json.loads(cli("bundle", releases / it).stdout) for it in (name, "both"))
    content = json.loads((releases / name / "manifest.json").read_text())["content"]
    main = {it: digest(data) for it, data in tree(releases / name).items() if "main/" in it}
    assert content["formats"] == [name]
    assert alone == both | {
        # The first release of the program refuses any version but 1.
        "bundle_schema_version": 2,
        "content_digest": digest(canonical(content)),
        "corpus_version": digest(canonical(main)),
        "read_format": name,
        "release": name,
        "root": str(releases / name),
    }


def test_a_lost_or_stray_file_is_damage(cli, releases, tmp_path):
    copy = shutil.copytree(releases / "parquet", tmp_path / "copy")
    file = min((copy / "shifted").iterdir())
    file.with_suffix(".jsonl").write_text("")
    assert "does not list this file" in cli("bundle", copy, code=2).stderr
    file.with_suffix(".jsonl").unlink()
    file.unlink()
    assert "is missing" in cli("bundle", copy, code=2).stderr


def test_a_text_shares_its_row_group_with_little_else(tmp_path):
    row = {"cik": 7, "form": "8-K", "filed_date": "2023-03-10", "text": "Sales rose. " * 5000}
    rows = polars.DataFrame([row | {"accession": accession(it)} for it in range(20)])
    pit_harness.build(rows, tmp_path, arms=["main"], formats=["parquet"])
    footer = pyarrow.parquet.read_metadata(tmp_path / "main/2023-03-10.parquet")
    assert [footer.row_group(it).num_rows for it in range(footer.num_row_groups)] == [5] * 4


def test_an_unknown_format_is_refused(cli, demo, tmp_path):
    done = cli("build", demo / "release/main", "--out", tmp_path, "--formats=parqet", code=2)
    assert "did you mean `parquet`?" in done.stderr
    with pytest.raises(pit_harness.HarnessError, match="names no format"):
        pit_harness.build(demo / "release/main", tmp_path, formats=[])

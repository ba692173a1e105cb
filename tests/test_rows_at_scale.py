"""Many rows take little memory, and a long text is not read again for each of its pages."""

import json
import sys
from datetime import UTC, date, datetime, timedelta

import pytest
from peak_memory import peak_mb
from pit_harness import Bundle, HarnessError, WindowWorld

LATER = datetime(2023, 6, 1, tzinfo=UTC)


def build(cli, folder, filings, *flags):
    """A release of these filings, which need only what sets each apart."""
    folder.mkdir(exist_ok=True)
    usual = {"cik": 1, "company": "Acme", "form": "8-K", "filed_date": "2023-03-01"}
    rows = (usual | {"accession": f"0000000001-23-{n:06}"} | it for n, it in enumerate(filings))
    (folder / "filings.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    cli("build", "filings.jsonl", "--out", "release", *flags, cwd=folder)
    return folder / "release"


@pytest.mark.skipif(sys.platform != "linux", reason="the unit of the peak is Linux's")
def test_a_loaded_row_takes_under_100_bytes(cli, program, tmp_path):
    arms, sizes = ["main", "redacted", "shifted"], [1_000, 21_000]
    for size in sizes:
        days = (date(2023, 1, 3) + timedelta(n % 50) for n in range(size))
        rows = [{"cik": 1 + n % 500, "filed_date": str(day)} for n, day in enumerate(days)]
        build(cli, tmp_path / str(size), rows)

    def peak(size, bundle_format):
        config = {"bundle_path": "release", "arms": arms, "bundle_format": bundle_format}
        (tmp_path / str(size) / "run.json").write_text(json.dumps(config))
        return peak_mb([program, "run", "--config", "run.json", "--dry-run"], tmp_path / str(size))

    for bundle_format in ["jsonl", "parquet"]:
        few, many = (peak(size, bundle_format) for size in sizes)
        assert (many - few) * 2**20 < 100 * len(arms) * (sizes[1] - sizes[0])


@pytest.mark.parametrize("formats", ["jsonl,parquet", "parquet"])
def test_two_long_texts_are_paged_side_by_side_with_one_read_of_each(cli, tmp_path, formats):
    texts = {cik: " ".join(f"{cik}w{n}" for n in range(12_000)) for cik in (1, 2)}
    filings = [{"cik": cik, "text": text} for cik, text in texts.items()]
    filings += [{"cik": 3, "text": "Unread.", "filed_date": "2023-03-02"}]
    release = build(cli, tmp_path, filings, "--arms", "main", "--formats", formats)
    tools = WindowWorld(Bundle.load(release).rows()).toolbox(LATER)
    keys = {row["cik"]: row["row_key"] for row in tools.pit_list()["rows"]}
    read = {cik: tools.pit_read(keys[cik])["row"]["text"] for cik in texts}

    for file in (release / "main").iterdir():
        file.unlink()
    for page in range(2, 6):
        for cik in texts:
            read[cik] += tools.pit_read(keys[cik], page=page)["row"]["text"]
    assert read == texts
    with pytest.raises(HarnessError, match="missing"):
        tools.pit_read(keys[3])

"""When `build` takes a filing to have been accepted and public. No reading may be too early."""

from functools import partial

import pytest
from edgar_files import accession, build_folder, by_accession, index, submissions, table

# Three evenings on which, in New York time, EDGAR would have been closed.
IN_UTC = [("4", f"2023-03-0{day}", f"2023-03-0{day}T23:10:00") for day in (3, 2, 1)]
# In UTC, it would not yet have opened.
IN_NEW_YORK = [("8-K", "2023-03-06", "2023-03-06T07:00:00")]
NOON = ("8-K", "2023-03-10", "2023-03-10T12:15:00")
FEBRUARY_NOON = ("8-K", "2023-02-10", "2023-02-10T12:15:00")
UNSETTLED = "does not show whether a stamp is in UTC"


def evening(form, day, time):
    return (form, f"2023-03-{day}", f"2023-03-{day}T{time}")


ZONES = {
    "one stamp just past closing": ([NOON, evening("4", "08", "22:00:41")], "17:15"),
    "one day of late stamps": ([NOON, *[evening("4", 13, f"23:0{n}:00") for n in "123"]], "17:15"),
    "three just past closing": (
        [NOON, *[evening("4", d, "22:05:00") for d in (13, 14, 15)]],
        "17:15",
    ),
    "late forms that have until 22:00": (
        [NOON, *[evening("4", day, "21:00:00") for day in (13, 14, 15)]],
        "17:15",
    ),
    "newer than all the proof": ([NOON, *IN_UTC], "17:15"),
    "newer than all but one adjusted date": (
        [NOON, evening("8-K", 13, "18:55:00"), *IN_UTC],
        "17:15",
    ),
    "printed just before the proof": (
        [evening("4", "03", "19:15:00"), *IN_UTC],
        "00:15",
    ),
    "among rows in New York time": (
        [evening("4", "07", "12:15:00"), *IN_NEW_YORK, *IN_UTC],
        "17:15",
    ),
    "proven by hours": ([FEBRUARY_NOON, *IN_UTC], "12:15"),
    "proven by dates": ([NOON, *[evening("8-K", d, "21:05:00") for d in (13, 14, 15)]], "12:15"),
    "older than the proof and next to New York time": (
        [FEBRUARY_NOON, ("8-K", "2023-02-01", "2023-02-01T07:00:00"), *IN_UTC],
        "17:15",
    ),
}


@pytest.fixture
def built(cli, tmp_path):
    return partial(build_folder, cli, tmp_path)


@pytest.mark.parametrize("name", ZONES)
def test_a_stamp_is_utc_only_where_its_file_proves_it(built, name):
    filings, time = ZONES[name]
    done = built({"a.json": submissions(filings)})
    assert done.rows[accession(1)]["acceptance_at"][11:] == f"{time}:00Z"
    assert UNSETTLED in done.stderr or time == "12:15" or name.startswith("among")


def test_a_proven_zone_gives_no_warning(built):
    for filings in [[FEBRUARY_NOON, *IN_UTC], [NOON, *IN_NEW_YORK]]:
        assert "warning" not in built({"a.json": submissions(filings)}).stderr


def test_the_notices_of_sec_prove_nothing(built):
    notices = [("EFFECT", f"2023-03-{d}", f"2023-03-{d + 1}T00:15:09") for d in (13, 14, 15)]
    text = submissions([NOON, *notices])
    for number in (2, 3, 4):
        text = text.replace(accession(number), f"9999999995-23-00000{number}")
    assert built({"a.json": text}).rows[accession(1)]["acceptance_at"] == "2023-03-10T17:15:00Z"


def test_midnight_in_either_zone_is_no_stamp(built):
    times = ["2023-02-10T00:00:00", "2023-02-10T05:00:00", "2023-02-11T00:00:00"]
    rows = built({"a.json": submissions([("4", "2023-02-10", it) for it in times] + IN_UTC)}).rows
    stamps = [rows[accession(number)]["acceptance_at"] for number in (1, 2, 3)]
    assert stamps == [None, None, "2023-02-11T00:00:00Z"]


def test_a_settled_stamp_outranks_a_doubtful_one_and_else_the_later_wins(built):
    files = {
        "a.json": submissions([FEBRUARY_NOON]),
        "b.json": submissions([FEBRUARY_NOON, *IN_UTC]),
    }
    assert built(files).rows[accession(1)]["acceptance_at"] == "2023-02-10T12:15:00Z"
    own = table("acceptance_at", "2023-02-10T14:00:00Z") + f"{accession(1)},2023-02-10T19:00:00Z\n"
    done = built(files | {"t.csv": own})
    assert done.rows[accession(1)]["acceptance_at"] == "2023-02-10T19:00:00Z"
    assert "different forms, CIKs, dates or stamps" in done.stderr


LISTED = index("Mar 10, 2023", [(901, "QUILL BANK", "8-K", "20230310", accession(1))])
TOO_EARLY = {
    "by three days": (submissions([evening("8-K", 10, "22:23:03")]), "2023-03-07T12:00:00Z"),
    "by more than either zone": (submissions([NOON]), "2023-03-10T12:14:59Z"),
    "by a zone that is settled": (submissions([NOON, *IN_NEW_YORK]), "2023-03-10T12:15:30Z"),
    "for its date alone": (LISTED, "2023-03-09T17:00:00Z"),
}


@pytest.mark.parametrize("name", TOO_EARLY)
def test_a_filing_cannot_be_public_before_it_is_accepted(built, name):
    source, seen = TOO_EARLY[name]
    error = built({"source": source, "t.csv": table("available_at", seen)}, code=2).stderr
    assert "t.csv, line 2" in error and f"said to be available at {seen}, before" in error


def test_a_table_cannot_vouch_for_its_own_early_stamp(built):
    own = table("acceptance_at,available_at", "2023-03-10T12:15:00Z,2023-03-10T12:16:00Z")
    files = {"a.json": submissions([NOON, *IN_NEW_YORK]), "t.csv": own}
    assert "before EDGAR accepted it" in built(files, code=2).stderr


def test_a_log_can_disprove_the_later_reading(built):
    seen = "2023-03-10T12:15:30Z"
    done = built({"a.json": submissions([NOON]), "t.csv": table("available_at", seen)})
    row = done.rows[accession(1)]
    assert (row["acceptance_at"], row["available_at"]) == (None, seen)
    assert "that stamp is dropped" in done.stderr


@pytest.fixture(scope="module")
def real_stamps(cli, real_data, tmp_path_factory):
    def stamps(*names):
        out = tmp_path_factory.mktemp("stamps")
        cli("build", *(real_data / "edgar" / it for it in names), "--out", out, "--arms", "main")
        found = by_accession(out).items()
        return {key: row["acceptance_at"] for key, row in found if row["acceptance_at"]}

    return stamps


def test_the_newest_rows_of_a_real_file_in_utc_are_in_new_york_time(real_stamps):
    stamps = real_stamps("submissions/CIK0001045810.json")
    assert stamps["0001045810-26-000019"] == "2026-02-25T21:31:25Z"
    assert stamps["0001045810-25-000023"] == "2025-02-26T21:48:33Z"


def test_no_real_stamp_is_earlier_than_its_header(real_stamps):
    from_json, from_headers = real_stamps("submissions"), real_stamps("filings")
    both = from_json.keys() & from_headers.keys()
    assert both and all(from_json[key] == from_headers[key] for key in both)


def test_a_file_and_its_page_in_utc_agree_with_a_copy_in_new_york_time(real_stamps):
    in_utc, in_new_york = real_stamps("submissions"), real_stamps("submissions-other-zone")
    assert len(in_new_york) > 900 and in_new_york.items() <= in_utc.items()

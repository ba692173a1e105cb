"""What `build` skips, keeps or warns of, and what it masks given which sources."""

import json
from functools import partial

import pytest
from edgar_files import accession, build_folder, index, rows, submission, submissions, table

FOLDER = f"sec-edgar-filings/QMC/8-K/{accession(1)}"
GOOD = (901, "QUILL BANK", "8-K", "20230310", accession(1))
LISTED = index("Mar 10, 2023", [GOOD])


@pytest.fixture
def built(cli, tmp_path):
    return partial(build_folder, cli, tmp_path)


@pytest.mark.parametrize(
    ("name", "copy"),
    [
        ("primary-document.html", "<html><p>Sales rose.</p></html>"),
        ("primary-document.txt", "Sales rose."),
        ("filing-details.xml", "<?xml version='1.0'?><sales>rose</sales>"),
    ],
)
def test_a_downloaders_copy_of_the_main_document_is_skipped(built, name, copy):
    files = {f"{FOLDER}/{name}": copy}
    assert name in built(files, code=2).stderr
    done = built(files | {f"{FOLDER}/full-submission.txt": submission("QUILL BANK", "Sales rose.")})
    assert [row["text"] for row in done.rows.values()] == ["Sales rose."]
    assert "1   copies of a submission's main document" in done.stdout


def fixed_width(name):
    heading = LISTED.split("CIK|")[0] + "Company Name   Form Type\n" + "-" * 80 + "\n"
    return heading + f"{name:62}{'8-K':12}901  20230310  edgar/data/901/{accession(1)}.txt\n"


@pytest.mark.parametrize("name", ["SOCIÉTÉ GÉNÉRALE", "MÜLLER Ø", "É" * 3 + "N" * 58])
@pytest.mark.parametrize("layout", [fixed_width, lambda name: LISTED.replace("QUILL BANK", name)])
def test_an_index_is_latin_1(built, name, layout):
    row = built({"a.idx": layout(name).encode("latin-1")}).rows[accession(1)]
    assert (row["company"], row["form"]) == (name, "8-K")


def own_row(**cells):
    row = dict(accession=accession(2), cik="7", form="4", filed_date="2023-03-13")
    return json.dumps(row | cells) + "\n"


BAD_ROWS = {
    "index path": index("Mar 13, 2023", [(7, "ACME", "4", "20230313", "lost")]),
    "index date": index("Mar 13, 2023", [(7, "ACME", "4", "20230332", accession(2))]),
    "JSON stamp": submissions([("4", "2023-03-13", "soon")]).replace(accession(1), accession(2)),
    "table CIK": own_row(cik="seven"),
    "table accession": own_row(accession="9.0123E+10"),
    "table date": own_row(available_at="soon"),
    "table zone": own_row(available_at="2023-03-13 10:00"),
    "table too early": own_row(available_at="2023-01-13T10:00Z"),
}


@pytest.mark.parametrize("name", BAD_ROWS)
def test_a_bad_row_stops_only_a_build_that_uses_it(built, name):
    files = {"a.idx": LISTED, "bad": BAD_ROWS[name]}
    for flags in [[], ["--start", "2023-03-10"], ["--forms", "8-K,4"]]:
        assert "in/bad" in built(files, *flags, code=2).stderr
    for flags in [["--end", "2023-03-10"], ["--forms", "8-K"]]:
        done = built(files, *flags)
        assert list(done.rows) == [accession(1)]
        if name != "table too early" or "--end" in flags:
            assert "in/bad" in done.stderr and "skipped" in done.stderr


def test_a_bad_row_about_a_kept_filing_is_never_excused(built):
    files = {"a.idx": LISTED, "bad": own_row(accession=accession(1), cik="seven")}
    for flags in [["--end", "2023-03-10"], ["--forms", "8-K"]]:
        assert "is not a CIK" in built(files, *flags, code=2).stderr


LETTER = index("Apr 20, 2023", [(901, "QUILL BANK", "CORRESP", "20230310", accession(1))])
STAMPED = submission("QUILL BANK", "Sales rose.")
WARNINGS = {
    "`title` is not kept": (LISTED, table("title", "Bank closes")),
    "`filed_date` is earlier than EDGAR's": (LISTED, table("filed_date", "2023-03-07")),
    "`acceptance_at` is earlier than EDGAR's": (
        STAMPED,
        table("acceptance_at", "2023-03-10T08:05:01Z"),
    ),
    "more than a business day before": (LISTED, table("available_at", "2023-03-07T23:00Z")),
    "EDGAR held back": (LETTER, table("available_at", "2023-03-10T23:00Z")),
    "no field for `company_name`": (LISTED, table("company,company_name", "Quill,Nib")),
}


@pytest.mark.parametrize("warning", WARNINGS)
def test_what_is_dropped_or_doubtful_in_a_table_is_said(built, warning):
    source, own = WARNINGS[warning]
    assert warning in built({"source": source, "t.csv": own}).stderr


def test_a_title_that_the_row_has_anyway_is_no_loss(built):
    files = {"a.idx": LISTED, "t.csv": table("title", "QUILL BANK 8-K")}
    assert "warning" not in built(files).stderr


@pytest.mark.parametrize("flag", ["--forms", "--salt"])
def test_a_blank_flag_is_noticed(built, flag):
    assert f"warning: {flag}" in built({"a.idx": LISTED}, flag, "").stderr


def renamed(*former):
    names = [{"name": name, "to": f"{day}T05:00:00.000Z"} for name, day in former]
    return submissions([], name="WOLFRAME INC", formerNames=names)


TEXT = "Crane, once Tarn, reports. Its Wolframe unit and its Lumastream unit both grew."
LATER_NAMES = {
    "today's, in JSON": renamed(("CRANE INC", "2024-01-02")),
    "one taken and dropped since": renamed(
        ("CRANE INC", "2024-01-02"), ("LUMASTREAM CORP", "2025-01-02")
    ),
    "today's, in a map": json.dumps({"0": dict(cik_str=901, ticker="WLFR", title="Wolframe Inc")}),
}


@pytest.fixture
def redacted(built, tmp_path):
    def text(files):
        built(files, "--arms", "redacted")
        [row] = rows(tmp_path / "out", "redacted")
        return row["text"].replace(row["company"], "X")

    return text


@pytest.mark.parametrize("name", LATER_NAMES)
def test_a_name_that_the_company_took_later_is_not_masked(redacted, name):
    files = {"a.txt": submission("CRANE INC", TEXT), "b.json": LATER_NAMES[name]}
    assert redacted(files) == TEXT.replace("Crane", "X")


def test_earlier_names_are_masked_and_so_is_one_taken_that_day(redacted):
    names = renamed(("TARN CORP", "2020-01-02"), ("CRANE INC", "2023-03-10"))
    found = redacted({"a.txt": submission("CRANE INC", TEXT), "b.json": names})
    assert found == "X, once X, reports. Its X unit and its Lumastream unit both grew."


def test_a_map_names_a_company_that_nothing_else_does(redacted):
    files = {
        "t.jsonl": own_row(cik=901, text="Wolframe grew."),
        "b.json": LATER_NAMES["today's, in a map"],
    }
    assert redacted(files) == "X grew."


def test_real_json_changes_no_mask_of_the_years_before_a_new_name(built, real_data, tmp_path):
    text = "Cree reports. Its Wolfspeed unit and its Lumastream unit both grew."
    own = own_row(cik=895419, company="CREE, INC.", form="8-K", filed_date="2020-03-02", text=text)
    later = (real_data / "edgar" / "submissions" / "CIK0000895419.json").read_text()
    window = ["--start", "2020-03-02", "--end", "2020-03-04"]
    built({"t.jsonl": own, "b.json": later}, *window, "--arms", "redacted")
    [row] = [row for row in rows(tmp_path / "out", "redacted") if row["text"]]
    assert row["text"] == text.replace("Cree", row["company"])


def test_a_parent_its_subsidiary_and_two_people_stay_apart(redacted):
    text = (
        'Quillford Marine Corp ("QMC") agreed a merger among QMC, BL Acquisition Co., a wholly '
        'owned subsidiary of Quillford Marine Corp ("BL Acquisition"), and Brindle Lines. '
        "BL Acquisition will merge. Mr. Alder will resign and Mr. Cove will succeed Mr. Alder."
    )
    assert redacted({"a.txt": submission("QUILLFORD MARINE CORP", text)}) == (
        'X ("X") agreed a merger among X, [party 1] Co., a wholly owned subsidiary of X '
        '("[party 1]"), and Brindle Lines. [party 1] will merge. '
        "Mr. [person 1] will resign and Mr. [person 2] will succeed Mr. [person 1]."
    )

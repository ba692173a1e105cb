"""`pit_harness.load`: a run's folder as frames, and in a notebook."""

import csv
import json
import shutil

import pandas as pd
import pit_harness
import pytest
from frozen_runs import unpack
from pit_harness import HarnessError, HarnessWarning
from portfolio_runs import play, small_market

NOTES = ["=1+1", "'=1+1", "'quoted", " -5", "NA", "007", 'a\r\nb,"c"', "nul\0after\1b", "\tżółw"]

pytestmark = pytest.mark.filterwarnings("ignore:.*(bars|prices|dividends|this release).*")


@pytest.fixture(scope="module")
def portfolio(tmp_path_factory):
    """1,000 buys 50 shares of NA at 10 and 10 of 7203 at 30. The data is then deleted."""
    folder = tmp_path_factory.mktemp("portfolio")
    config = small_market(folder / "data", {"NA": [10, 11, 12.1], "7203": [30, 30, 33]})
    play(config, {"NA": 0.5, "7203": 0.3}, out=folder / "run")
    shutil.rmtree(folder / "data")
    return folder / "run"


@pytest.fixture
def copied(portfolio, tmp_path):
    return shutil.copytree(portfolio, tmp_path / "copy")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_portfolio_matches_a_case_worked_by_hand(portfolio):
    run = pit_harness.load(portfolio)
    assert list(run.equity["date"]) == list(pd.date_range("2024-03-04", periods=3))
    assert list(run.equity["equity"]) == [1000, 1050, 1135]
    assert run.trades.set_index("symbol")["shares"].to_dict() == {"NA": 50, "7203": 10}
    last = run.positions[run.positions["date"] == "2024-03-06"].set_index("symbol")
    assert last["value"].to_dict() == {"NA": 605, "7203": 330}
    assert last.loc["NA", "weight"] == 605 / 1135
    assert run.picks is None
    assert run.receipt == json.loads((portfolio / "receipt.json").read_text())
    (cell,) = run.cells.to_dict("records")
    assert (cell["clock"], cell["total_return"], cell["verdict"]) == ("pit", 0.135, "too_short")
    assert len(run.cells.merge(run.positions, on=["arm", "clock", "repeat"])) == 6
    assert all(part in repr(run) for part in (": valid", "0.135", "positions 6", "their digests"))


def test_an_agents_text_comes_back_as_it_was_written(example_release, tmp_path):
    def agent(prompt, tools):
        return [{"row_key": f"{n:05}", "note": note} for n, note in enumerate(NOTES)]

    play({"bundle_path": example_release, "end": "2023-03-01"}, agent=agent, out=tmp_path)
    run = pit_harness.load(tmp_path)
    assert list(run.picks["note"]) == NOTES
    assert list(run.picks["row_key"][:2]) == ["00000", "00001"]
    assert run.picks["exit_date"].dtype.kind == "M" and run.picks["return"].isna().all()
    assert run.equity.empty and run.trades is None and run.cells["total_return"].isna().all()


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    return unpack("0.1.0", tmp_path_factory.mktemp("frozen"))


def test_a_folder_of_0_1_0_opens_and_says_that_its_tables_are_unchecked(cli, frozen, tmp_path):
    # The frozen folders lack their tables, which have kept their layout.
    earlier = frozen / "demo" / "trajectory.jsonl"
    cli("run", "--config", "run.json", "--rescore", earlier, "--out", tmp_path, cwd=frozen)
    bare = pit_harness.load(frozen / "demo")
    assert bare.equity is None and "<pre>" in bare._repr_html_()
    for name in ("equity.csv", "picks.csv"):
        shutil.copy(tmp_path / name, frozen / "demo")
    with pytest.warns(HarnessWarning, match="no pit-digests.json"):
        run = pit_harness.load(frozen / "demo")
    assert len(run.cells) == 9 and "unchecked" in repr(run)
    assert run.cells["sharpe"][0] == run.receipt["body"]["cells"][0]["statistics"]["sharpe"]
    rows = csv.DictReader((tmp_path / "equity.csv").read_text().splitlines())
    assert list(run.equity["equity"]) == [float(row["equity"]) for row in rows]
    traded = run.picks.query("fate == 'traded'").groupby(["arm", "clock"], sort=False).size()
    assert list(traded) == list(run.cells["picks.traded"])


def test_an_invalid_run_warns(frozen):
    with pytest.warns(HarnessWarning, match="INVALID"):
        assert "INVALID" in repr(pit_harness.load(frozen / "invalid"))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("equity.csv", "1050", "1051"),
        ("positions.csv", "605", "606"),
        ("receipt.json", "0.135000", "0.235000"),
        ("report.html", "13.50%", "23.50%"),
    ],
)
def test_a_changed_value_is_refused(copied, name, old, new):
    edit(copied / name, old, new)
    with pytest.raises(HarnessError, match=name):
        pit_harness.load(copied)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("equity.csv", "1135", "1136", "ends at 1136.0, and in the receipt at 1135.0"),
        ("equity.csv", "2024-03-05", "05/03/2024", "not as the run wrote it"),
        ("equity.csv", ",", ";", "not as the run wrote it"),
        ("positions.csv", ",", ";", "not as the run wrote it"),
        ("receipt.json", "0.135000", "0.235000", "MISMATCH"),
    ],
)
def test_without_digests_what_can_be_checked_is(copied, name, old, new, message):
    (copied / "pit-digests.json").unlink()
    edit(copied / name, old, new)
    with pytest.raises(HarnessError, match=f"{name}: .*{message}"):
        pit_harness.load(copied)


def test_what_is_no_runs_folder_is_refused(portfolio, tmp_path):
    for path in (tmp_path, tmp_path / "missing", portfolio / "receipt.json"):
        with pytest.raises(HarnessError, match="name the folder"):
            pit_harness.load(path)


def in_notebook(browser, run, folder):
    (folder / "notebook.html").write_text(f"<!DOCTYPE html><meta charset=utf-8>{run._repr_html_()}")
    page = browser.new_page(offline=True)
    page.requested = []
    page.on("requestfinished", lambda request: page.requested.append(request.url))
    page.goto((folder / "notebook.html").as_uri())
    return page, page.frames[1]


def test_the_page_works_in_a_notebook(browser, portfolio, tmp_path):
    page, shown = in_notebook(browser, pit_harness.load(portfolio), tmp_path)
    errors = []
    page.on("pageerror", errors.append)
    shown.locator(".plot").first.press("Home")
    assert shown.locator(".legend .date output").first.inner_text() == "2024-03-04"
    shown.locator(".plot").first.press("End")
    shown.locator(".plot").first.press("Enter")
    shown.locator(".positions tr", has_text="+55.00").wait_for()
    shown.locator("nav a").last.click()
    assert shown.url.startswith("about:srcdoc") and shown.evaluate("scrollY") > 0
    assert errors == []
    page.close()


@pytest.mark.filterwarnings("ignore:.*no pit-digests.json")
def test_a_notebook_runs_no_script_of_the_folders_own(browser, copied, tmp_path):
    (copied / "pit-digests.json").unlink()
    (tmp_path / "other.html").write_text("Moved")
    (copied / "report.html").write_text(
        f'<META http-equiv=refresh content="0; url={(tmp_path / "other.html").as_uri()}">'
        '"></iframe><h1>Before</h1><script>document.body.innerText = "Ran"</script>'
        "<img src=other.html onerror=\"document.body.innerText = 'Ran'\">"
    )
    page, shown = in_notebook(browser, pit_harness.load(copied), tmp_path)
    assert shown.inner_text("h1") == "Before" and shown.locator("meta").count() == 1
    assert page.locator("h1").count() == 0 and page.requested == [page.url]
    assert shown.evaluate("origin") == "null"
    page.close()

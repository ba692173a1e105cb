"""`pit-harness demo`, as a new user meets it."""

import json
import re
import shutil

import pytest


@pytest.fixture(scope="module")
def tour(cli, tmp_path_factory):
    """The demo run with no arguments and no program on the path, so with no Python."""
    folder = tmp_path_factory.mktemp("demo")
    return cli("demo", cwd=folder, env={"PATH": ""}), folder / "pit-demo"


def body(folder):
    return json.loads((folder / "receipt.json").read_text())["body"]


def test_one_filing_gets_three_answers_at_one_bell(tour):
    done, _ = tour
    assert re.search(
        r"accepted the 8-K at 1[67]:\d\d New York time on (\S+)\.\n.* 09:30 .* \1:", done.stdout
    )
    answers = re.findall(
        r"^   (leaky|dump|pit) +(the full text|not_yet_knowable)", done.stdout, re.M
    )
    assert answers == [
        ("leaky", "the full text"),
        ("dump", "not_yet_knowable"),
        ("pit", "not_yet_knowable"),
    ]
    assert done.stdout.startswith("A synthetic release") and done.stderr == ""


def test_the_table_of_knowable_rows_is_the_receipts(tour):
    done, folder = tour
    shown = re.findall(r"^   (2023-\d\d-\d\d) +(\d+) +(\d+) +(\d+)$", done.stdout, re.M)
    counted = {
        (at["session_date"], str(at["leaky"]), str(at["dump"]), str(at["pit"]))
        for at in body(folder)["metrics"]["knowable_rows"]
    }
    assert len(shown) == 6 and set(shown) <= counted
    assert all(int(dump) <= int(pit) <= int(leaky) for _, leaky, dump, pit in counted)


def test_the_profit_under_leaky_is_gone_under_pit_in_all_three_arms(tour):
    receipt = body(tour[1])
    returns = {(cell["arm"], cell["clock"]): cell["total_return"] for cell in receipt["cells"]}
    assert returns["main", "leaky"] > 0.5 and abs(returns["main", "pit"]) < 0.15
    assert len(returns) == 9 and len(set(returns.values())) == 3
    gaps = {(gap["within"], gap["first"], gap["second"]): gap for gap in receipt["metrics"]["gaps"]}
    assert gaps["main", "leaky", "pit"]["overall"]["interval"]["low"] > 0
    assert receipt["release"]["synthetic"] and "recompute ok" in tour[0].stdout


def test_it_leaves_all_that_it_lists_and_the_config_runs_again(cli, tour, tmp_path):
    done, folder = tour
    listed = re.findall(r"^   (\S+(?:, \S+)*)  ", done.stdout.split("In pit-demo:")[1], re.M)
    assert sorted(", ".join(listed).split(", ")) == sorted(path.name for path in folder.iterdir())
    cli("run", "--config", folder / "run.json", "--agent", "reader_agent", cwd=tmp_path)
    assert body(tmp_path) == body(folder)


def test_the_portfolio_gains_from_todays_bar_and_its_config_runs_again(cli, tour, tmp_path):
    done, folder = tour
    receipt = body(folder / "portfolio")
    leaky, pit = (cell["total_return"] for cell in receipt["cells"])
    assert leaky > pit + 0.03 and receipt["warnings"] == []
    assert f"It returns {leaky:+.1%} under leaky and {pit:+.1%} under pit" in done.stdout
    assert (folder / "portfolio" / "report.html").exists()
    cli("run", "--config", folder / "portfolio.json", "--agent", "momentum", cwd=tmp_path)
    assert body(tmp_path) == receipt


def test_it_replaces_no_portfolio_of_the_users(cli, tour, tmp_path):
    folder = shutil.copytree(tour[1], tmp_path / "demo")
    config, run = folder / "portfolio.json", folder / "portfolio"

    def is_refused(name):
        return f"{name}: the demo would replace" in cli("demo", "--out", folder, code=2).stderr

    cli("run", "--config", config, "--agent", "random", "--out", run)
    assert is_refused("portfolio")
    (folder / "mine.json").write_text(edited := config.read_text().replace("weights", "scores"))
    cli("run", "--config", folder / "mine.json", "--agent", "momentum", "--out", run)
    assert is_refused("portfolio")
    (run / "receipt.json").unlink()
    assert is_refused("portfolio")
    shutil.rmtree(run)
    config.write_text(edited)
    assert is_refused("portfolio.json")
    config.unlink()
    cli("demo", "--out", folder)


def test_it_replaces_an_earlier_demo_but_no_work_of_the_users(cli, tour, tmp_path):
    cli("demo", "--out", tmp_path, "--seed", 2)
    assert body(tmp_path)["run_id"] != body(tour[1])["run_id"]
    cli("demo", "--out", tmp_path)
    assert body(tmp_path) == body(tour[1])

    config = tmp_path / "run.json"
    cli("run", "--config", config, "--out", tmp_path)
    assert "receipt.json: the demo would replace" in cli("demo", "--out", tmp_path, code=2).stderr
    config.write_text(edited := config.read_text().replace("false", "true"))
    assert "run.json: the demo would replace" in cli("demo", "--out", tmp_path, code=2).stderr
    assert config.read_text() == edited

    own = tmp_path / "own"
    own.mkdir()
    (own / "bars.csv").write_text("mine")
    cli("demo", "--out", own, code=2)
    assert [path.read_text() for path in own.iterdir()] == ["mine"]

"""`run` with the built-in stub: its figures, its bytes, and what it does with bad input."""

import csv
import json
import re
import shutil
import subprocess
import time
from datetime import date

import pytest
from run_files import write_daily_index

MARCH = {"forms": ["8-K"], "start": "2023-03-01", "end": "2023-03-14"}


def test_the_worked_example(run_grid):
    run = run_grid(**MARCH, bundle_format="jsonl", session_source="partitions", probe=False)

    assert len(run.lines()) == 98
    assert run.knowable_rows(session_date="2023-03-01") == [413, 0, 0]
    assert run.knowable_rows(session_date="2023-03-10") == [2617, 2234, 2308]
    assert run.knowable_rows(session_date="2023-03-14") == [3357, 3059, 3059]
    assert run.body["metrics"]["timing_distribution"] == {
        "events": 3059,
        "acceptance_stamped": 383,
        "leaky_entries_before_acceptance": 309,
        "mean_leaky_lookahead_hours": round((308 * 7 + 28383 / 3600) / 309, 4),
        "max_leaky_lookahead_hours": 7.8842,
        "leaky_lookahead_hours": [{"value": 7, "count": 309}],
        "sessions_pit_ahead_of_dump": [{"value": 0, "count": 2985}, {"value": 1, "count": 74}],
    }
    assert re.sub(r"\b[0-9a-f]{16,}\b", "…", run.stdout) == (
        "run …  valid=True  receipt sha256:…\n"
        "trajectory sha256:…  events 98\n"
        "  main      leaky  total_return      n/a  trades    0  reachable=False\n"
        "  main      dump   total_return      n/a  trades    0  reachable=True\n"
        "  main      pit    total_return      n/a  trades    0  reachable=True\n"
        "  protocol gaps: P1_model_version, P2_training_cutoffs\n"
    )
    assert "of the run's 3357 rows, 383 (11.4%) have a stamp and 0 (0.0%) have text" in run.stderr


def test_the_real_quarter(cli, run_grid, real_release):
    run = run_grid(**MARCH, bundle_path=real_release)

    leaky = [397, 727, 969, 1265, 1559, 1787, 2147, 2507, 2935, 3228]
    assert run.knowable_rows(clock="leaky") == leaky
    assert run.knowable_rows(clock="dump") == run.knowable_rows(clock="pit") == [0, *leaky[:-1]]
    svb_picked = {
        line["clock"]: line["session_date"]
        for line in run.lines("decision")
        if "row_e0f932ec9387facd" in line["payload"]["picks"]
    }
    assert svb_picked == {"leaky": "2023-03-10", "dump": "2023-03-13", "pit": "2023-03-13"}
    files = ["receipt.json", "--trajectory", "trajectory.jsonl", "--bundle", real_release]
    assert "recompute ok" in cli("verify", *files, "--recompute", cwd=run.folder).stdout


def test_folder_zone_locale_threads_and_jobs_change_no_byte(run_grid, example_release, tmp_path):
    grid = {"arms": ["main", "shifted"], "repeats": 2}
    first = run_grid(**grid, folder=tmp_path / "a", env={"TZ": "UTC", "RAYON_NUM_THREADS": "1"})
    shutil.copytree(example_release, tmp_path / "b" / "RELEASE")
    elsewhere = {"TZ": "Asia/Tokyo", "LC_ALL": "de_DE.UTF-8", "RAYON_NUM_THREADS": "7"}
    second = run_grid(
        "--jobs", 5, **grid, bundle_path="RELEASE", folder=tmp_path / "b", env=elsewhere
    )

    assert first.trajectory == second.trajectory
    assert first.receipt["body_sha256"] == second.receipt["body_sha256"]
    assert len(first.body["cells"]) == 12


def test_parquet_gives_the_trajectory_of_jsonl(run_grid, tmp_path):
    jsonl, parquet = (
        run_grid(bundle_format=it, folder=tmp_path / it) for it in ("jsonl", "parquet")
    )
    assert jsonl.trajectory == parquet.trajectory
    assert parquet.body["release"] == jsonl.body["release"] | {"read_format": "parquet"}


def test_the_prompt_names_no_arm_clock_or_true_date(run_grid):
    for line in run_grid(arms=["shifted"]).lines("prompt"):
        assert not re.search(r"shifted|leaky|dump|\bpit\b|2023", json.dumps(line["payload"]))
        assert line["session_date"].startswith("2023-03")


def test_a_look_back_adds_rows_to_read_and_none_to_the_metrics(run_grid):
    run = run_grid(start="2023-03-07", end="2023-03-08", lookback_days=4, clocks=["dump"])
    first = run.lines("prompt")[0]["payload"]
    assert (first["knowable_rows"], first["new_rows"]) == (254 + 308, 308)
    assert run.body["metrics"]["timing_distribution"]["events"] == 305


@pytest.mark.parametrize(
    ("cutoff", "verdict"),
    [
        ("2023-03", "window_ends_before_cutoff"),
        ("March 2023", "window_ends_before_cutoff"),
        ("2023-03-01", "window_straddles_cutoff"),
        ("2023-02", "window_starts_after_cutoff"),
    ],
)
def test_the_cutoff_verdict(run_grid, cutoff, verdict):
    body = run_grid(
        end="2023-03-02", model={"name": "m", "version": "1", "training_cutoff": cutoff}
    ).body
    slot = body["protocol"]["P2_training_cutoffs"]
    assert slot["verdict"] == verdict
    assert slot["run_window"] == {"start": "2023-03-01", "end": "2023-03-02"}
    assert slot["evaluation_window"] == {"start": "2023-03-01", "end": "2023-03-14"}
    assert (body["protocol_complete"], body["protocol_gaps"]) == (True, [])


def test_partitions_warn_where_they_are_not_the_exchanges_days(cli, run_grid, tmp_path):
    for day in (6, 7, 11):
        write_daily_index(tmp_path / "sources", date(2023, 4, day), 2)
    cli("build", tmp_path / "sources", "--out", tmp_path / "april")
    run = run_grid(bundle_path="april", session_source="partitions")
    warnings = "".join(f"warning: {warning}\n" for warning in run.body["warnings"])
    assert run.stderr.endswith(warnings)
    assert "NYSE was closed: 2023-04-07" in warnings
    assert "NYSE was open: 2023-04-10" in warnings
    assert "filings may be missing, for: 2023-04-10" in warnings


def test_a_config_as_people_type_it(cli, run_grid, example_release, tmp_path):
    clean = run_grid(**MARCH, clocks=["pit"], folder=tmp_path / "clean")
    typed = f"Bundle_Path: {example_release}\r\nclocks: PIT\r\nforms: 8-k\r\n"
    typed += "start: 1 Mar 2023\r\nend: 20230314\r\n"
    (tmp_path / "run.yaml").write_text(typed, encoding="utf-8-sig")
    assert cli("run", "--config", "run.yaml", cwd=tmp_path).stdout == clean.stdout


def test_a_dry_run_counts_and_writes_nothing(run_grid):
    run = run_grid("--dry-run", arms=["main", "redacted"], repeats=5)
    assert run.stdout.startswith("cells 30  sessions 10  decisions 300")
    assert [path.name for path in run.folder.iterdir()] == ["run.json"]


def test_picks_are_tabled_even_without_bars(run_grid):
    run = run_grid("--out", "out", clocks=["dump"], end="2023-03-02")
    with (run.folder / "out" / "picks.csv").open() as file:
        picks = list(csv.DictReader(file))
    assert len(picks) == 413
    assert {(pick["session_date"], pick["fate"]) for pick in picks} == {
        ("2023-03-02", "not_scored")
    }


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"clock": ["pit"]}, "unknown key `clock`\n  hint: did you mean `clocks`?"),
        ({"hold_session": 2}, "did you mean `hold_sessions`?"),
        ({"clocks": ["leeky"]}, "`clocks` cannot be `leeky`\n  hint: did you mean `leaky`?"),
        ({"clocks": ["pit", "pit"]}, "each once"),
        ({"arms": ["redactd"]}, "no arm `redactd`\n  hint: did you mean `redacted`?"),
        ({"forms": ["8K"]}, "8K"),
        ({"start": "2023-02-27"}, "`start` 2023-02-27 is outside the release"),
        ({"end": "2024-01-01"}, "`end` 2024-01-01 is outside the release"),
        ({"start": "03/02/2023"}, "`start`"),
        ({"start": "2023-03-04", "end": "2023-03-05"}, "there is no row"),
        ({"model": {"training_cutoff": "spring"}}, "write a month such as 2026-05"),
        ({"model": {"nme": "m"}}, "unknown key `model.nme`\n  hint: did you mean `name`?"),
        ({"session_source": "bars"}, "needs `bars_path`"),
        ({"bundle_path": "nowhere"}, "there is no such folder"),
        ({"initial_capital": 100.125}, "could have a decimal mark or a thousands mark"),
        ({"repeats": 0}, "`repeats` is 0"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(run_grid, tmp_path, config, message):
    (tmp_path / "receipt.json").write_text("earlier")
    assert message in run_grid(code=2, **config).stderr
    assert (tmp_path / "receipt.json").read_text() == "earlier"
    assert not (tmp_path / "trajectory.jsonl").exists()


@pytest.mark.parametrize("damage", [lambda it: it[:-40], lambda it: it.replace(b"8-K", b"8-X", 1)])
def test_a_damaged_data_file_stops_a_run(run_grid, example_release, tmp_path, damage):
    shutil.copytree(example_release, tmp_path / "RELEASE")
    file = tmp_path / "RELEASE" / "main" / "2023-03-08.jsonl"
    file.write_bytes(damage(file.read_bytes()))
    assert "2023-03-08.jsonl" in run_grid(bundle_path="RELEASE", code=2).stderr


def test_no_output_replaces_an_input_or_another_output(cli, run_grid):
    folder = run_grid("--dry-run").folder
    for flags in (["--receipt", "run.json"], ["--receipt", "x", "--trajectory", "./x"]):
        refusal = cli("run", "--config", "run.json", *flags, cwd=folder, code=2).stderr
        assert "would write over" in refusal


def test_no_table_replaces_the_bars_or_joins_them(run_grid, tmp_path):
    bars = "date,symbol,open,close\n2023-03-01,A,1,1\n"
    (tmp_path / "equity.csv").write_text(bars)
    (tmp_path / "prices").mkdir()
    scored = {"tickers_path": "tickers.csv", "code": 2}
    assert "would write over" in run_grid("--out", ".", bars_path="equity.csv", **scored).stderr
    assert "among the bars" in run_grid("--out", "prices", bars_path="prices", **scored).stderr
    assert (tmp_path / "equity.csv").read_text() == bars


def test_the_config_with_its_true_dates_is_no_file_of_the_agents(run_grid):
    listed = run_grid("--agent-cmd", "true", agent_files=["run.json"], code=2)
    assert "no agent may read" in listed.stderr
    assert "the run's own" in run_grid("--agent-cmd", "true run.json", code=2).stderr


def test_a_killed_run_leaves_earlier_outputs_whole(program, run_grid):
    earlier = run_grid()
    before = (earlier.trajectory, earlier.receipt)
    run_grid("--dry-run", repeats=1000)
    with subprocess.Popen(
        [program, "run", "--config", "run.json"], cwd=earlier.folder, stderr=subprocess.PIPE
    ) as run:
        run.stderr.readline()
        time.sleep(0.3)
        run.kill()
    assert (earlier.trajectory, earlier.receipt) == before
    assert len(list(earlier.folder.iterdir())) == 3

"""`pit-harness compare`, and the config that a run's folder keeps for it."""

import csv
import json
import math
import os
import pickle
import re
import shutil
from itertools import permutations
from statistics import NormalDist

import numpy as np
import pandas as pd
import pit_harness
import pytest
from arch.bootstrap import StepM
from portfolio_runs import FREE, market_of, play, random_bars, random_weights, write_config

BARS = random_bars(symbols=6, sessions=120)
CLOSES = BARS["close"].unstack()
FILES = ["comparison.csv", "comparison.json", "comparison.md", "comparison.tex", "report.html"]
KEPT = "pit-config.json"

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")


def weights(seed, foresight=0.0):
    """Random weights, with a share of them on the symbol that will gain most by the next open."""
    opens = BARS["open"].unstack()
    gains = opens.shift(-1) / opens
    best = gains.eq(gains.max(axis=1), axis=0)
    noise = random_weights(CLOSES.index, CLOSES.columns, seed, most=0.4)
    # A run starts once there is a close to see.
    return (noise + foresight * best)[1:].round(6).to_dict("records")


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return market_of(tmp_path_factory.mktemp("market"), BARS, assumptions=FREE)


@pytest.fixture(scope="module")
def runs(config, tmp_path_factory):
    """An agent that knows the day's best symbol, and three with no skill."""
    folder = tmp_path_factory.mktemp("runs")
    foresight = {"seer": 0.6, "a": 0, "b": 0, "c": 0}
    for seed, (name, share) in enumerate(foresight.items()):
        play(config, *weights(seed, share), out=folder / name)
    return {name: folder / name for name in foresight}


@pytest.fixture
def run(cli, config, tmp_path):
    """Runs a built-in agent into a folder of this name, under the config with some keys changed."""

    def run(name, agent="random", code=0, **keys):
        file = write_config(tmp_path / "configs", config | keys)
        cli("run", "--config", file, "--agent", agent, "--out", tmp_path / name, code=code)
        return tmp_path / name

    return run


@pytest.fixture
def refusal(cli, tmp_path):
    def refusal(*words, code=2):
        done = cli("compare", *words, "--out", tmp_path / "refused", code=code)
        assert done.stdout == "" and done.stderr.count("hint:") == 1
        assert not (tmp_path / "refused").exists()
        return done.stderr

    return refusal


def daily_returns(folder):
    """Of `main` under `pit`, by date and as the mean over repeats."""
    table = pd.read_csv(folder / "equity.csv").query("arm == 'main' and clock == 'pit'")
    equity = table.pivot(index="date", columns="repeat", values="equity").ffill()
    return (equity / equity.shift(fill_value=1e6) - 1).mean(axis=1)


def test_the_step_down_rejects_what_arch_does_and_names_the_winner(runs):
    found = pit_harness.compare(runs.values())
    returns = {name: daily_returns(folder) for name, folder in runs.items()}
    losses = pd.DataFrame({f"{i}>{j}": returns[j] - returns[i] for i, j in permutations(runs, 2)})
    block = math.ceil(len(losses) ** (1 / 3))
    options = {"reps": 1999, "bootstrap": "circular", "studentize": True, "seed": 0}
    oracle = StepM(np.zeros(len(losses)), losses, size=0.05, block_size=block, **options)
    oracle.compute()

    pairs = {f"{pair['first']}>{pair['second']}": pair for pair in found["pairs"]}
    rejected = {name for name, pair in pairs.items() if pair["p_adjusted"] <= 0.05}
    assert rejected == set(oracle.superior_models) == {"seer>a", "seer>b", "seer>c"}
    for name, pair in pairs.items():
        assert pair["mean"] == pytest.approx(-losses[name].mean(), abs=1e-6)
        assert pair["interval"]["low"] < pair["mean"] < pair["interval"]["high"]
    assert (found["winner"], found["sessions"], len(pairs)) == ("seer", len(losses), 6)
    assert "but the agent ran outside the guard" in found["sentence"]
    assert pit_harness.compare(runs["a"], runs["b"], runs["c"])["winner"] is None


@pytest.mark.parametrize("trials", [None, 50])
def test_the_deflated_ratio_by_hand(runs, trials):
    found = pit_harness.compare([runs[name] for name in "abc"], trials=trials)
    returns = pd.DataFrame({name: daily_returns(runs[name]) for name in "abc"})
    sharpe, normal, count = returns.mean() / returns.std(), NormalDist(), trials or 3
    best = (1 - np.euler_gamma) * normal.inv_cdf(1 - 1 / count)
    best += np.euler_gamma * normal.inv_cdf(1 - 1 / (count * math.e))
    scores = (returns - returns.mean()) / returns.std(ddof=0)
    spread = 1 - (scores**3).mean() * sharpe + ((scores**4).mean() - 1) / 4 * sharpe**2
    z = (sharpe - sharpe.std() * best) * np.sqrt((len(returns) - 1) / spread)
    assert found["trials"] == count
    for row in found["runs"]:
        assert row["deflated_sharpe"] == pytest.approx(normal.cdf(z[row["name"]]), abs=1e-5)


def test_the_files_are_the_same_in_any_order_and_hold_the_receipts_figures(cli, runs, tmp_path):
    done = cli("compare", *runs.values(), "--out", tmp_path / "one")
    found = pit_harness.compare(*reversed(runs.values()), out=tmp_path / "other")
    assert sorted(path.name for path in (tmp_path / "one").iterdir()) == FILES
    for name in FILES:
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "other" / name).read_bytes()
    assert json.loads((tmp_path / "one" / "comparison.json").read_text()) == found
    assert done.stdout.endswith(found["sentence"] + "\n") and found["schema_version"] == 1
    assert found["sentence"] in (tmp_path / "one" / "report.html").read_text()

    table = pd.read_csv(tmp_path / "one" / "comparison.csv").to_dict("records")
    for row, line in zip(found["runs"], table, strict=True):
        body = json.loads((runs[row["name"]] / "receipt.json").read_text())["body"]
        own = body["cells"][0]["statistics"] | body["cells"][0]["skill"] | body
        keys = "run_id total_return sharpe max_drawdown exposure alpha_yearly alpha_t placebo_p"
        for key in [*keys.split(), "verdict"]:
            assert row[key] == line[key] == own[key]
        assert row["caution_codes"] == ["external_isolation"]


def test_repeats_are_averaged_and_other_cells_are_left_out(run):
    many = run("many", repeats=3, clocks=["leaky", "pit"], seed=4)
    one = run("one", "momentum", decision="scores")
    found = pit_harness.compare(many, one)
    gap = (daily_returns(many) - daily_returns(one)).mean()
    assert found["pairs"][0]["mean"] == pytest.approx(abs(gap), abs=1e-6)
    cells = json.loads((many / "receipt.json").read_text())["body"]["cells"][3:]
    (row,) = (row for row in found["runs"] if row["name"] == "many")
    total = np.mean([cell["total_return"] for cell in cells])
    assert row["total_return"] == pytest.approx(total, abs=1e-6)
    assert row["alpha_t"] == min(cell["skill"]["alpha_t"] for cell in cells)
    assert (row["repeats"], row["cautions"]) == (3, [])


def test_a_curve_of_picks_that_ends_sooner_holds_cash(demo, tmp_path):
    keys = json.loads((demo / KEPT).read_text()) | {"end": "2023-03-10", "hold_sessions": 3}
    # The last picks cannot be sold on time.
    bars = pd.read_csv(keys["bars_path"])
    halted = bars["date"].between("2023-03-13", "2023-03-16") & (bars["symbol"] != "ZMARKET")
    keys["bars_path"] = tmp_path / "bars.csv"
    bars[~halted].to_csv(keys["bars_path"], index=False)

    def pick(prompt, tools):
        return [row["row_key"] for row in tools.pit_list(limit=3)["rows"]]

    play(keys, agent=pick, out=tmp_path / "always")
    play(keys, agent=lambda *_: [], out=tmp_path / "never")
    found = pit_harness.compare(tmp_path / "always", tmp_path / "never", out=tmp_path / "out")
    always, never = daily_returns(tmp_path / "always"), daily_returns(tmp_path / "never")
    assert found["sessions"] == len(always) > len(never) and found["synthetic"]
    assert found["pairs"][0]["mean"] == pytest.approx(abs(always.mean()), abs=1e-6)


def test_a_tie_at_the_top_gives_no_winner(runs, tmp_path):
    twin = shutil.copytree(runs["seer"], tmp_path / "twin" / "seer")
    found = pit_harness.compare(twin, runs["seer"], runs["a"])
    tie = found["pairs"][0]
    assert {tie["first"], tie["second"]} == {"twin/seer", f"{runs['seer'].parent.name}/seer"}
    assert (tie["mean"], tie["interval"], tie["p_adjusted"]) == (0, None, 1)
    assert "the same on every day" in tie["note"]
    assert found["winner"] is None and "2 of the 3 pairs differ" in found["sentence"]


def test_a_short_window_gets_a_reason(run):
    found = pit_harness.compare([run(f"{n}", seed=n, end="2024-07-19") for n in (1, 2)])
    assert found["winner"] is None and "sessions are too few" in found["sentence"]
    for row in found["runs"]:
        assert row["deflated_sharpe"] is None and "too few" in row["notes"][-1]


def test_a_flat_curve_and_equity_below_zero_get_reasons(cli, tmp_path):
    bars = BARS.copy()
    bars.loc[bars.eval(f"symbol == 'SA' and date > '{CLOSES.index[60]}'"), ["open", "close"]] *= 4
    config = market_of(tmp_path, bars, assumptions=FREE)
    for name, held in {"cash": {}, "ruined": {"SA": -1}, "long": {"SA": 1}}.items():
        play(config, held, out=tmp_path / name)
    done = cli("compare", "ruined", "cash", "long", "--out", "out", cwd=tmp_path)
    found = json.loads((tmp_path / "out" / "comparison.json").read_text())
    notes = {row["name"]: row["notes"][-1] for row in found["runs"]}
    assert "flat" in notes["cash"] and "zero or below" in notes["ruined"]
    assert "no other run has a Sharpe ratio" in notes["long"]
    assert [pair["mean"] is None for pair in found["pairs"]] == [False, True, True]
    assert found["winner"] is None
    for text in [done.stdout, *((tmp_path / "out" / name).read_text() for name in FILES)]:
        assert not re.search(r"\b(NaN|inf)\b", text)


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"end": "2024-11-01"}, "sessions: `end` is"),
        ({"decide_every": "week"}, "sessions: `decide_every` is"),
        ({"initial_capital": 5000}, "assumptions: `initial_capital` is"),
        ({"assumptions": {}}, '`cost_model` is "none" in `a` and "proportional" in `other`'),
        ({"clocks": ["leaky"]}, "no cell of the arm `main` under the clock `pit`"),
    ],
)
def test_runs_that_differ_are_refused_by_name(runs, run, refusal, keys, named):
    assert named in refusal(runs["a"], run("other", **keys))


def test_other_data_is_refused_but_not_the_same_data_elsewhere(
    config, runs, run, demo, refusal, tmp_path
):
    other = market_of(tmp_path / "data", random_bars(symbols=6, sessions=120, seed=1))
    assert "data: `bars` is" in refusal(runs["a"], run("other", bars_path=other["bars_path"]))
    assert "kind: `decision` is" in refusal(demo, demo / "portfolio")
    moved = shutil.copy(config["bars_path"], tmp_path / "moved.csv")
    same = run("same", bars_path=moved)
    assert len(pit_harness.compare(runs["a"], same)["pairs"]) == 1
    moved.unlink()
    assert "name it with `--bars`" in refusal(runs["a"], same)
    assert pit_harness.compare(runs["a"], same, bars=config["bars_path"])["sessions"]


def test_what_is_not_two_sound_runs_is_refused(cli, runs, demo, refusal, tmp_path):
    assert "at least two runs" in refusal(runs["a"])
    assert "named twice" in refusal(runs["a"], runs["b"] / ".." / "a")
    assert "`trials` is 1" in refusal(runs["a"], runs["b"], "--trials", 1)
    assert "not a folder with a receipt.json" in refusal(runs["a"], tmp_path / "nothing")
    file = write_config(tmp_path, {"bundle_path": demo / "release", "end": "2023-01-31"})
    cli("run", "--config", file, "--out", tmp_path / "unscored")
    assert "has no return" in refusal(runs["a"], tmp_path / "unscored")
    cli(
        "run", "--config", runs["a"] / KEPT, "--agent-cmd", "false", "--out", tmp_path / "x", code=1
    )
    assert "this run is invalid" in refusal(runs["a"], tmp_path / "x")
    with pytest.raises(pit_harness.HarnessError, match="at least two runs"):
        pit_harness.compare(runs["a"])
    with pytest.raises(pit_harness.HarnessError, match="by keyword"):
        pit_harness.compare([runs["a"], runs["b"]], tmp_path)


def test_a_folder_without_its_config_gets_one_by_rescore(cli, runs, refusal, tmp_path):
    old = shutil.copytree(runs["b"], tmp_path / "old")
    (old / KEPT).unlink()
    assert "this data of the run is not there" in refusal(runs["a"], old)
    cli("run", "--config", runs["b"] / KEPT, "--rescore", old / "trajectory.jsonl", "--out", old)
    found = pit_harness.compare(runs["a"], old)
    # The receipt says what the run was.
    edited = json.loads((old / KEPT).read_text()) | {"initial_capital": 7, "end": "2024-08-01"}
    (old / KEPT).write_text(json.dumps(edited))
    assert pit_harness.compare(runs["a"], old) == found


def test_a_run_that_fails_its_recompute_is_a_failed_check(runs, refusal, body_sha256, tmp_path):
    forged = shutil.copytree(runs["b"], tmp_path / "forged")
    receipt = json.loads((forged / "receipt.json").read_text())
    receipt["body"]["cells"][0]["total_return"] = 9.0
    (forged / "receipt.json").write_text(json.dumps(receipt))
    assert "forged: body_sha256 MISMATCH" in refusal(runs["a"], forged, code=1)
    receipt["body_sha256"] = body_sha256(receipt["body"])
    (forged / "receipt.json").write_text(json.dumps(receipt))
    assert "forged: recompute MISMATCH" in refusal(runs["a"], forged, code=1)


def test_it_writes_into_no_run_and_no_release(cli, runs, demo, tmp_path):
    for out in (runs["a"], runs["c"]):
        page = (out / "report.html").read_bytes()
        assert "holds a run" in cli("compare", runs["a"], runs["b"], "--out", out, code=2).stderr
        assert (out / "report.html").read_bytes() == page
    twin = shutil.copytree(demo / "portfolio", tmp_path / "twin")
    done = cli("compare", demo / "portfolio", twin, "--out", demo / "release", code=2)
    assert "among this data" in done.stderr


def test_hostile_names_stay_text(cli, runs, tmp_path):
    name = "=1|<img src=x>\x1b[2J\n\\input{x}%$&_[a](b)"
    hostile = shutil.copytree(runs["seer"], tmp_path / name)
    done = cli("compare", hostile, runs["a"], "--out", tmp_path / "out")
    text = {it.suffix: it.read_text() for it in (tmp_path / "out").iterdir()}
    assert json.loads(text[".json"])["winner"] == name
    assert "\x1b" not in done.stdout + text[".md"] + text[".tex"]
    assert "<img" not in text[".html"] and "&lt;img src=x&gt;" in text[".html"]
    assert next(csv.DictReader(text[".csv"].splitlines(keepends=True)))["name"] == "'" + name
    assert [len(re.findall(r"(?<!\\)\|", it)) for it in text[".md"].splitlines()] == [13] * 4
    assert r"\<img src\=x\>" in text[".md"] and r"\[a\]\(b\)" in text[".md"]
    rows = [it for it in text[".tex"].splitlines() if it.endswith(r"\\")]
    assert [len(re.findall(r"(?<!\\)&", it)) for it in rows] == [11] * 3
    assert r"\textbackslash{}input\{x\}\%\$\&\_{[}a]" in rows[1]


def test_the_kept_config_runs_again_from_anywhere_and_into_its_own_folder(cli, demo, tmp_path):
    relative = os.path.relpath(demo / "portfolio.json", tmp_path)
    first = cli("run", "--config", relative, "--out", "run", cwd=tmp_path).stdout
    kept = tmp_path / "run" / KEPT
    text = kept.read_text()
    assert os.path.isabs(json.loads(text)["bars_path"])
    assert cli("run", "--config", KEPT, "--out", ".", cwd=kept.parent).stdout == first
    assert cli("run", "--config", demo / "portfolio.json", "--out", kept.parent).stdout == first


def test_no_config_of_the_users_is_replaced(cli, config, tmp_path):
    own = tmp_path / KEPT
    own.write_text(text := "# mine\n" + json.dumps(config | {"repeats": 2}, default=str))
    cli("run", "--config", own, "--out", tmp_path)
    env = pit_harness.Env(own, out=tmp_path)
    env.reset()
    for stepped in (pickle.loads(pickle.dumps(env)), env):
        while not stepped.step(None)[2]:
            pass
    other = write_config(tmp_path, config)
    done = cli("run", "--config", other, "--out", tmp_path, code=2)
    assert "not as a run left it" in done.stderr
    done = cli(
        "run", "--config", other, "--out", "o", "--receipt", f"o/{KEPT}", cwd=tmp_path, code=2
    )
    assert "write over another of its own files" in done.stderr
    assert own.read_text() == text


def test_the_demo_replaces_no_kept_config_that_was_edited(cli, demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "demo")
    for kept in (folder / "portfolio" / KEPT, folder / KEPT):
        kept.write_text(kept.read_text().replace('"seed": 0', '"seed": 1'))
        name = kept.relative_to(folder).parts[0]
        assert f"{name}: the demo would replace" in cli("demo", "--out", folder, code=2).stderr


@pytest.mark.parametrize(("given", "kept"), [("MY_KEY", "MY_KEY"), ("gsk_secret", None)])
def test_the_kept_config_holds_no_key(cli, config, tmp_path, given, kept):
    model = {"name": "m", "endpoint": "http://127.0.0.1:9/v1", "api_key_env": given}
    file = write_config(tmp_path, config | {"model": model, "end": "2024-07-05"})
    cli("run", "--config", file, "--out", tmp_path / "run", env={given: "secret"})
    # A rescore needs no key, so it does not notice one in place of a variable's name.
    trajectory = tmp_path / "run" / "trajectory.jsonl"
    words = ["--config", file, "--rescore", trajectory, "--out", tmp_path / "run"]
    cli("run", *words, env={"MY_KEY": "secret"})
    text = (tmp_path / "run" / KEPT).read_text()
    assert "secret" not in text and json.loads(text)["model"]["api_key_env"] == kept
    cli("run", "--config", tmp_path / "run" / KEPT, "--dry-run")

"""What a second reader can check of `skill`, and what an older trajectory gains."""

import json
import re

import pandas as pd
import pit_harness
import pytest
from frozen_runs import FrozenRun, cases, unpack
from portfolio_runs import Outputs, play, write_config
from pytest import approx
from skill_runs import SESSIONS, bars_of, config_of, daily, drawer, factor_file

BARS = bars_of(30)
FACTORS = factor_file(SESSIONS[:30])
# As pandas saves a table that it has read back with its index.
NUMBERED = "Unnamed: 0,date,Mkt-RF,RF\n" + "".join(
    f"{row},{day},{(-1) ** row},0.01\n" for row, day in enumerate(SESSIONS[:30])
)


def test_verify_holds_the_factors_to_what_they_say(cli, tmp_path):
    config = config_of(tmp_path, "weights", BARS, factors_path=FACTORS)
    run = play(config, agent=drawer)
    files = [f"--{it}={config[f'{it}_path']}" for it in ("bars", "splits")]
    words = ["verify", run.folder / "receipt.json", *files]
    again = [f"--trajectory={run.folder}/trajectory.jsonl", "--recompute"]
    assert "--factors" in cli(*words, *again, code=2).stderr

    words.append(f"--factors={config['factors_path']}")
    tidy = re.sub(r"(?m)^(2023)(..)(..)", r"\1-\2-\3", FACTORS).replace(" ", "").split("\r\n\r\n")
    config["factors_path"].write_text(f"date{tidy[1]}")
    assert "factors ok" in cli(*words, *again).stdout
    config["factors_path"].write_text(FACTORS.replace("0.017", "0.018", 1))
    assert re.search("factors (?!ok)", cli(*words, code=1).stdout)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,Mkt-RF\n2023-01-04,0.5\n", "RF"),
        ("date,RF\n2023-01-04,0.01\n", "from 1 to 20 factors"),
        ("date,Mkt-RF,RF\n2023-01-04,0.005,0.0001\n", "too small to be in percent"),
        ("date,Mkt-RF,RF\n2023-01-04,-99.99,0.01\n", "no day with every factor"),
        ("date,Mkt-RF,RF\n2023-01-04,1,0.01\n2023-01-04,2,0.01\n", "two different rows"),
        (NUMBERED, "`Unnamed: 0` is never negative"),
        (",Mkt-RF,RF\n202301,6.65,0.35\n202302,-2.58,0.34\n", "factors_table.csv"),
    ],
    ids=["no_rate", "no_factor", "shares", "all_missing", "twice", "row_numbers", "monthly"],
)
def test_a_bad_factor_file_is_refused_before_the_run(text, cause, tmp_path):
    with pytest.raises(pit_harness.HarnessError, match=cause):
        pit_harness.run(config_of(tmp_path, "weights", BARS, factors_path=text), dry_run=True)


def test_a_trajectory_of_the_first_version_gains_the_figures(cli, tmp_path):
    folder = unpack("0.1.0", tmp_path) / "runs" / "sample-demo"
    old = FrozenRun(folder, cases("0.1.0")["sample-demo"])
    config = folder / old.case["config"]
    with_factors = json.loads(config.read_text()) | {"factors_path": tmp_path / "factors.csv"}
    (tmp_path / "factors.csv").write_text(factor_file(SESSIONS))
    words = ["--rescore", folder / old.case["trajectory"], "--out", tmp_path / "new"]
    cli("run", "--config", write_config(config.parent, with_factors), *words)

    new = Outputs(tmp_path / "new").body
    curves = pd.read_csv(tmp_path / "new" / "equity.csv").groupby(["arm", "clock"])["equity"]
    returns = {cell: daily(curve).to_numpy() for cell, curve in curves}
    for cell, earlier in zip(new["cells"], old.body["cells"], strict=True):
        own, skill = returns[cell["arm"], cell["clock"]], cell["skill"]
        assert "skill" not in earlier
        assert cell["total_return"] == earlier["total_return"]
        assert skill["hit_rate"] == approx((own > 0).sum() / (own != 0).sum(), abs=6e-7)
        assert None not in (skill["events"], skill["factors"], skill["verdict"])
    gap = new["metrics"]["gaps"][0]
    first, second = (returns[gap["within"], gap[side]] for side in ("first", "second"))
    assert gap["daily"]["mean"] == approx((first - second).mean(), abs=6e-7)

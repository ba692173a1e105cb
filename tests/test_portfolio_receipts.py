"""`verify` and `--rescore` on a run that has every file of a market."""

import shutil

import pytest
from portfolio_runs import Outputs, play, small_market, write_config
from pytest import approx

TABLES = {
    "bars": "symbol,date,open,close\n"
    + "".join(
        f"A,2024-03-0{day},{it},{it}\n" for day, it in zip("1456", [10, 10, 9, 5], strict=True)
    )
    + "B,2024-03-01,5,5\nB,2024-03-04,5,5\n",
    "tickers": "symbol,company,end\nA,Acme,\nB,Brindle,2024-03-04\n",
    "splits": "symbol,date,ratio\nA,2024-03-06,2\n",
    "dividends": "symbol,ex_date,amount\nA,2024-03-05,1\n",
    "universe": "symbol,start,end\nA,2024-01-02,\nB,2024-01-02,\n",
    "delisting_returns": "symbol,return\nB,-0.5\n",
}


def config_in(folder, **keys):
    return small_market(folder, {}, **{f"{key}_path": it for key, it in TABLES.items()} | keys)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    run = play(config_in(tmp_path_factory.mktemp("finished")), {"A": 0.5, "B": 0.2})
    assert run.curve == [1000, 900, 950]
    return run.folder


@pytest.fixture
def verify(cli, finished, tmp_path):
    """Verifies a copy of the run, with these tables in place of its own."""
    out = shutil.copytree(finished, tmp_path / "out")

    def run(code, **tables):
        config = config_in(tmp_path, **{f"{key}_path": it for key, it in tables.items()})
        given = [key for key in TABLES if config[f"{key}_path"]]
        flags = [f"--{key.replace('_', '-')}={config[f'{key}_path']}" for key in given]
        flags += ["--trajectory", out / "trajectory.jsonl", "--recompute"]
        done = cli("verify", out / "receipt.json", *flags, code=code)
        return done.stdout + done.stderr

    return run


def test_the_same_facts_verify_however_they_are_spelled(verify):
    universe = "Ticker;From;To\r\nb;20240102;\r\na;20240102;\r\n"
    assert "recompute ok" in verify(
        0, universe=universe, delisting_returns="ticker,dlret\nb,-.50\n"
    )


@pytest.mark.parametrize(
    ("table", "old", "new", "check"),
    [
        ("bars", "9,9", "9,9.01", "bars"),
        ("splits", ",2\n", ",2.1\n", "bars"),
        ("dividends", ",1\n", ",1.01\n", "bars"),
        ("tickers", "03-04", "03-05", "tickers"),
        ("tickers", "Acme", "Apex", "tickers"),
        ("universe", "B,2024-01-02", "B,2024-01-03", "universe"),
        ("delisting_returns", "-0.5", "-0.4", "delisting returns"),
    ],
)
def test_an_edited_table_is_a_mismatch(verify, table, old, new, check):
    assert f"{check} MISMATCH" in verify(1, **{table: TABLES[table].replace(old, new)})


@pytest.mark.parametrize("table", TABLES)
def test_a_missing_table_is_asked_for(verify, table):
    assert f"`--{table.replace('_', '-')}`" in verify(2, **{table: None})


def test_an_edited_weight_is_a_mismatch(verify, tmp_path):
    trajectory = tmp_path / "out/trajectory.jsonl"
    trajectory.write_text(trajectory.read_text().replace('"A":0.5', '"A":0.6'))
    assert "trajectory MISMATCH" in verify(1)


def rescore(cli, earlier, folder, code=0, **keys):
    config = write_config(folder, config_in(folder, **keys))
    flags = ["--rescore", earlier / "trajectory.jsonl", "--out", folder / "rescored"]
    return Outputs(
        folder / "rescored", stderr=cli("run", "--config", config, *flags, code=code).stderr
    )


def test_rescore_takes_other_costs_and_delisting_returns(cli, finished, tmp_path):
    keys = {"assumptions": {"cost_model": "per_order"}, "costs": {"per_order": 3}}
    keys["delisting_returns_path"] = "symbol,return\nB,-1\n"
    run = rescore(cli, finished, tmp_path, **keys)
    assert run.curve == approx([994, 794, 844])
    assert run.body["network"]["isolation"] == "external"
    assert run.verify(config_in(tmp_path, **keys))


def test_rescore_refuses_what_the_agent_would_have_noticed(cli, finished, tmp_path):
    assert "decide_at" in rescore(cli, finished, tmp_path, 2, decide_at="close").stderr
    looked = play(config_in(tmp_path), agent=lambda _, tools: tools.pit_portfolio() and {"A": 1})
    refused = rescore(cli, looked.folder, tmp_path, 1, assumptions={})
    assert "would have been shown others" in refused.stderr
    assert not list(refused.folder.glob("*"))

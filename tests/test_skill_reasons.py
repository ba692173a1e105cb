"""A figure that cannot be had gives its reason in words, and is nowhere NaN."""

import re

import pytest
from portfolio_runs import Outputs, play, write_config
from skill_runs import KINDS, SESSIONS, bars_of, config_of, factor_file, reader

BARS = bars_of(40)
FACTORS = factor_file(SESSIONS[:40])


@pytest.fixture
def stepped(cli, outlooks, tmp_path):
    """Steps a run, and scores it again with the command, for what that prints."""

    def run(kind, agent, bars=BARS, **keys):
        keys = {"end": SESSIONS[38], "factors_path": FACTORS} | keys
        config = config_of(tmp_path, kind, bars, outlooks, **keys)
        first = play(config, agent=agent)
        assert first.verify(config)
        words = ["--rescore", first.folder / "trajectory.jsonl", "--out", tmp_path / "again"]
        done = cli("run", "--config", write_config(tmp_path, config), *words)
        run = Outputs(tmp_path / "again", done.stdout, done.stderr)
        page = re.sub(r"(?s)<script.*?</script>", "", (run.folder / "report.html").read_text())
        files = [it.read_text() for it in run.folder.iterdir() if it.suffix != ".html"]
        for text in [done.stdout, done.stderr, page, *files]:
            assert not re.search(r"\bNaN|\binf\b", text)
        assert run.cell["skill"]["sentence"] in done.stdout
        return run.cell["skill"]

    return run


def holder(kind, side=1):
    return reader if kind == "picks" else lambda *_: {"SA": side}


def assert_no_alpha(skill, code, words):
    for regression in (skill, skill["factors"]):
        assert (regression["alpha"], regression["note_code"]["code"]) == (None, code)
    assert words in skill["sentence"]
    assert (skill["placebo_p"], skill["verdict"]) == (None, "too_short")


@pytest.mark.parametrize("kind", KINDS)
def test_a_short_window(kind, stepped):
    skill = stepped(kind, holder(kind), end=SESSIONS[10])
    assert_no_alpha(skill, "too_few_sessions", f"{skill['sessions']} sessions are too few")


def test_one_close_has_no_return(stepped):
    skill = stepped("weights", holder("weights"), end=SESSIONS[1], decide_at="close")
    assert_no_alpha(skill, "too_few_sessions", "0 sessions are too few")
    assert skill["detectable_ratio"] is None


@pytest.mark.parametrize("kind", KINDS)
def test_a_flat_curve(kind, stepped):
    skill = stepped(kind, lambda *_: [] if kind == "picks" else {})
    assert_no_alpha(skill, "flat_curve", "the curve is flat")
    assert (skill["exposure"], skill["hit_rate"], skill["break_even_cost"]) == (0, None, None)


@pytest.mark.parametrize("kind", KINDS)
def test_equity_below_zero(kind, stepped):
    def short_seller(_, tools):
        rows = tools.pit_list(new_only=True)["rows"]
        return [{"row_key": row["row_key"], "side": "short"} for row in rows]

    bars = BARS.copy()
    bars.loc[SESSIONS[25] :, ["open", "close"]] *= 2.7
    skill = stepped(kind, short_seller if kind == "picks" else holder(kind, -1), bars.round(2))
    assert_no_alpha(skill, "equity_gone", "equity fell to zero or below")
    assert (skill["exposure"], skill["turnover"], skill["sortino"]) == (None, None, None)


def test_holding_the_benchmark(stepped):
    skill = stepped("weights", holder("weights"), BARS.assign(dividend=0), benchmark_symbol="SA")
    assert skill["note_code"] == {"code": "nothing_unexplained"}
    assert "follow the baseline's exactly" in skill["sentence"]


def test_a_factor_file_that_misses_days(stepped):
    factors = factor_file(SESSIONS[:40].delete([7, 20]))
    factors = re.sub(r"(?<=20230105,) *\S+,", " -99.99,", factors)
    skill = stepped("weights", holder("weights"), factors_path=factors)
    assert (skill["factors"]["alpha"], skill["factors"]["betas"]) == (None, {})
    assert "the factor file misses 3 of the days, the first on 2023-01-05" in skill["sentence"]
    assert skill["alpha"] is not None

"""An agent that uses one source's leak gains under that source's leaky clock, and under no other.

In the market of planted_market.py, the day's own bar, an evening story, a later restatement and
the last universe each tell the winners.
"""

import re
import sys

import pit_harness
import pytest
from forked_market import SESSIONS, write_table
from planted_market import (
    LATER,
    NEWS,
    NOTHING,
    PAYS,
    STOCKS,
    WINNERS,
    bars_of,
    best,
    config_of,
    members,
)
from portfolio_runs import run_in, write_config
from source_files import FACT_COLUMNS, build

pytestmark = pytest.mark.filterwarnings("ignore::pit_harness.HarnessWarning")

SOURCES = ["documents", "bars", "facts", "universe"]
SIGNALS = {
    "documents": lambda tools, it: len(tools.pit_search("soars", symbol=it)["rows"]),
    "bars": lambda tools, it: tools.pit_bars([it])["bars"][it]["close"][-1],
    "facts": lambda tools, it: tools.pit_facts(it, ["net_income"])["facts"][0]["value"],
    "universe": lambda tools, it: 1,
}


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    news, facts = ["time,symbols,title"], [FACT_COLUMNS]
    for stock in STOCKS:
        wins = stock in WINNERS
        news += [f"{SESSIONS[0]}T12:00Z,{stock},{stock} is steady"]
        news += [f"{NEWS}T22:00Z,{stock},{stock} {'soars' if wins else 'sinks'}"]
        for value, filed in [(10, "2024-10-15"), (12 if wins else 8, LATER)]:
            facts += [f"{stock},NetIncomeLoss,2024-07-01,2024-09-30,USD,{value},{filed}"]
    release = build(folder, news="\n".join(news), facts="\n".join(facts))
    spells = [[stock, SESSIONS[0], None if stock in WINNERS else LATER] for stock in STOCKS]
    return config_of(
        folder,
        {stock: bars_of(stock) for stock in STOCKS},
        bundle_path=release,
        universe_path=write_table(folder / "members.csv", "symbol,start,end", spells),
        start=str(SESSIONS[1]),
        clocks=["pit", *(f"leaky:{source}" for source in SOURCES)],
    )


def planted(source):
    """It holds the best by its signal. With none it holds cash, or else survivors would pay it."""

    def agent(prompt, tools):
        symbols = members(tools)
        signals = {symbol: SIGNALS[source](tools, symbol) for symbol in symbols}
        is_blind = source != "universe" and len(set(signals.values())) == 1
        return dict.fromkeys(symbols, 0) if is_blind else best(signals)

    return agent


@pytest.mark.parametrize("source", SOURCES)
def test_a_leak_pays_under_its_own_clock_alone(source, config, tmp_path):
    run = run_in(tmp_path, config, planted(source))
    returns = {cell["clock"]: cell["total_return"] for cell in run.body["cells"]}
    others = [it for it in SOURCES if it != source]
    assert not any(cell["failed_decisions"] for cell in run.body["cells"])
    assert (returns["pit"], returns[f"leaky:{source}"]) == (NOTHING, PAYS)
    assert [returns[f"leaky:{it}"] for it in others] == [NOTHING] * 3
    assert run.verify(config)


def test_the_summary_and_the_page_set_the_leaks_side_by_side(cli, config, view, tmp_path):
    (tmp_path / "reader.py").write_text(
        "def decide(prompt, tools):\n"
        "    rows = tools.pit_search('soars')['rows']\n"
        "    return {row['symbols'][0]: 0.125 for row in rows}\n"
    )
    flags = ["--config", write_config(tmp_path, config), "--agent=reader:decide", "--out=out"]
    done = cli("run", *flags, cwd=tmp_path, env={"PIT_HARNESS_PYTHON": sys.executable})
    gains = dict(re.findall(r"^    leaky:(\w+) +total_return +(\S+)", done.stdout, re.MULTILINE))
    assert gains == dict.fromkeys(SOURCES, "+0.0000") | {"documents": "+0.1000"}
    rows = view(tmp_path / "out").locator("[aria-label=Leaks] tbody tr")
    shown = {it.split()[0]: it.split()[-1] for it in rows.all_inner_texts()}
    assert shown == dict.fromkeys(SOURCES, "0.00%") | {"documents": "+10.00%"}


@pytest.mark.parametrize("source", ["documents", "facts"])
def test_the_clock_of_a_source_that_the_run_lacks_is_refused(source, config):
    bare = {key: value for key, value in config.items() if key != "bundle_path"}
    with pytest.raises(pit_harness.HarnessError, match=f"is shown no {source}"):
        pit_harness.Env(bare, clock=f"leaky:{source}")

"""The package in a forked process, which inherits a pool of threads without its threads."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pit_harness
import pytest
from portfolio_runs import market_of, play, random_bars, run_in

WORDS = "outlook raised"


def stepped(folder, demo):
    return play(market_of(folder, random_bars(4, 8)), {"SA": 0.5}).curve


def stepped_on_a_thread(folder, demo):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(stepped, folder, demo).result()


def searched(folder, demo):
    env = pit_harness.Env(demo / "run.json")
    env.reset()
    for _ in range(5):
        env.step([])
    return env.tools.pit_search(WORDS)["rows"]


def searcher(prompt, tools):
    return [row["row_key"] for row in tools.pit_search(WORDS, limit=2)["rows"]]


def run_and_verified(folder, demo):
    config = {"bundle_path": demo / "release", "arms": ["main"], "clocks": ["pit", "dump"]}
    cells = run_in(folder, config, searcher, jobs=2).body["cells"]
    assert pit_harness.verify(folder)
    return cells


@pytest.mark.parametrize("work", [stepped, stepped_on_a_thread, searched, run_and_verified])
def test_a_fork_gives_what_its_parent_does(work, demo, tmp_path):
    expected = work(tmp_path / "parent", demo)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(work, [tmp_path / "fork", demo]).get(timeout=120)
    assert expected and found == expected

"""A run's first screen, its words, and how it lies on a screen and on paper."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from pages import figures, hidden_or_cut, notes_of, read_body, settled, turn_to

ENV = {"PIT_HARNESS_PYTHON": sys.executable, "PYTHONPATH": "."}
LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
# A4, less the margins that browsers print with.
PAPER = {"width": 718, "height": 1047}
TERMS = ["cell", "arm", "clock", "pit", "leaky", "dump", "knowable", "leak", "baseline", "alpha"]
TERMS += ["placebo test", "information ratio", "trajectory", "receipt", "probe"]
LONG = "Wolfeschlegelsteinhausenbergerdorff" * 3


@pytest.fixture(params=[".", "portfolio"], ids=["picks", "portfolio"])
def folder(demo, request):
    return demo / request.param


@pytest.fixture
def sized(view):
    """Opens a page at some size, and gives it back to `view` at the size that it checks."""
    pages = []

    def sized(folder, size):
        pages.append(view(folder))
        pages[-1].set_viewport_size(size)
        return pages[-1]

    yield sized
    for page in pages:
        page.emulate_media(media="screen")
        page.set_viewport_size(PHONE)


def cell_of(body, clock):
    return next(it for it in body["cells"] if (it["arm"], it["clock"]) == ("main", clock))


def test_the_first_screen_gives_the_answer(sized, folder):
    page, body = sized(folder, LAPTOP), read_body(folder)
    honest, leaky = cell_of(body, "pit"), cell_of(body, "leaky")
    baseline = honest["skill"]["baselines"][honest["skill"]["against"]]
    assert figures(page.locator("#result")) == [
        honest["total_return"],
        baseline["total_return"],
        honest["statistics"]["max_drawdown"],
    ]
    worth = leaky["total_return"] - honest["total_return"]
    assert figures(page.locator("#worth")) == [pytest.approx(worth)]
    assert page.inner_text(".verdict").startswith(honest["skill"]["sentence"])
    assert page.inner_text(".notes").startswith("The run is valid.")
    for part in [".notes", "#result", ".verdict", "#worth .figure"]:
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"]
    cautions = page.locator("#caveats .caution").count()
    assert page.inner_text(".pointer a") == f"Read the {cautions} further caveats"


def test_each_term_is_explained_where_it_first_appears(view, folder):
    unexplained = view(folder).evaluate(
        """terms => terms.filter(term => {
            const word = new RegExp(`\\\\b${term}\\\\b`, 'i');
            const blocks = [...document.querySelectorAll('main :is(p, dt, dd, th, li)')];
            const first = blocks.find(it => word.test(it.innerText));
            const definitions = (first?.closest('dl') ?? first)?.querySelectorAll('dfn');
            return first && ![...definitions].some(it => word.test(it.textContent));
        })""",
        TERMS,
    )
    assert unexplained == []


def test_the_first_screen_says_when_nothing_was_recomputed(cli, sized, folder, tmp_path):
    cli("report", folder / "receipt.json", "--out", tmp_path / "report.html")
    page = sized(tmp_path, LAPTOP)
    note = page.locator(".notes .caution", has_text="The figures were not recomputed")
    assert note.bounding_box()["y"] < page.locator("#result").bounding_box()["y"]


def test_printing_drops_no_row_or_column(sized, folder):
    page = sized(folder, PAPER)
    turn_to(page, day=30)
    assert hidden_or_cut(page)
    page.emulate_media(media="print")
    assert hidden_or_cut(page) == []
    assert f"main · pit on {page.input_value('#day')}" in page.inner_text("#shown")


def test_every_warning_is_shown_whole(cli, view, folder, body_sha256, tmp_path):
    receipt = json.loads((folder / "receipt.json").read_text())
    body = receipt["body"]
    stretch = {"code": "series_that_resume", "symbol": LONG, "on": "2023-02-01"}
    body["warning_codes"] = [stretch | {"count": count} for count in range(20)]
    symbol = "Z" * 700
    ended = {"code": "unpriced_delisting", "symbol": symbol, "last_day": "2023-02-01"}
    body["cells"][0] |= {"total_return": None, "no_return_code": ended}
    (tmp_path / "receipt.json").write_text(json.dumps(receipt | {"body_sha256": body_sha256(body)}))
    cli("report", "receipt.json", cwd=tmp_path)
    page = view(tmp_path)
    assert notes_of(page).count("give it an end in the ticker map.") == 20
    assert f"{symbol} was still held when its bars ended on 2023-02-01" in page.inner_text(
        "#returns"
    )


@pytest.mark.parametrize("decision", ["picks", "weights"])
def test_long_names_push_nothing_out_of_sight(cli, sized, tmp_path, decision):
    symbol, arm, module = LONG[:60].upper(), LONG[:40].lower(), LONG.lower()
    days = ["2024-03-01", "2024-03-04", "2024-03-05", "2024-03-06"]
    row = {"accession": "0000000001-24-000001", "cik": 1, "company": LONG, "form": "8-K"}
    row |= {"filed_date": days[1], "acceptance_at": f"{days[1]}T12:00:00Z", "text": LONG}
    bars = (f"{symbol},{day},{10 + n},{11 - n}" for n, day in enumerate(days))
    config = {"bundle_path": "release", "bars_path": "bars.csv", "tickers_path": "tickers.csv"}
    config |= {"decision": decision, "arms": ["main", arm], "clocks": ["leaky", "pit"]}
    files = {
        "rows.jsonl": json.dumps(row),
        "rewritten.csv": f"accession,text\n{row['accession']},Something happened.",
        "bars.csv": "\n".join(["symbol,date,open,close", *bars]),
        "tickers.csv": f"cik,symbol\n1,{symbol}",
        "run.json": json.dumps(config | {"benchmark_symbol": symbol, "model": {"name": LONG}}),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    shutil.copy(Path(__file__).with_name("report_agents.py"), tmp_path / f"{module}.py")
    rewritten = ["--rewritten", f"{arm}=rewritten.csv"]
    cli("build", "rows.jsonl", *rewritten, "--out", "release", cwd=tmp_path)
    agent = {"picks": "buy_one_and_short_the_rest", "weights": "read_and_hold"}[decision]
    words = ["--config", "run.json", "--agent", f"{module}:{agent}", "--out", "out"]
    cli("run", *words, cwd=tmp_path, env=ENV)

    page = sized(tmp_path / "out", PHONE)
    assert symbol in page.inner_text(".positions")
    # On a phone a table may scroll, but its first figure shows beside each name.
    firsts = page.locator("#returns td:first-of-type, .positions td").all()
    assert (
        max(it.bounding_box()["x"] + it.bounding_box()["width"] for it in firsts) <= PHONE["width"]
    )
    page.set_viewport_size(LAPTOP)
    settled(page).evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
    assert page.locator(".scroll").evaluate_all(
        "all => all.every(it => it.scrollWidth <= it.clientWidth + 1)"
    )
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    assert hidden_or_cut(page) == []

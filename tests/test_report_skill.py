"""What a run's page says of skill: the verdict at its top, and the section behind it."""

import json

import pytest
from frozen_runs import FrozenRun, cases, unpack
from pages import figures, notes_of, read_body
from portfolio_runs import market_of, play, random_bars, small_market
from report_agents import MARKUP

COLUMNS = "exposure turnover hit_rate sortino break_even_cost alpha_yearly alpha_t beta placebo_p"
STATISTICS = (
    "final_equity total_return cagr volatility sharpe max_drawdown trades total_costs "
    "total_dividends"
)


@pytest.fixture
def forged(cli, view, demo, body_sha256, tmp_path):
    """Opens the page of the demo's receipt, with its body changed and hashed again."""

    def forged(change):
        receipt = json.loads((demo / "receipt.json").read_text())
        change(receipt["body"])
        receipt["body_sha256"] = body_sha256(receipt["body"])
        (tmp_path / "receipt.json").write_text(json.dumps(receipt))
        cli("report", "receipt.json", cwd=tmp_path)
        return view(tmp_path)

    return forged


def headline(body):
    return next(it for it in body["cells"] if (it["arm"], it["clock"]) == ("main", "pit"))


def table(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_the_demos_page_has_the_receipts_figures(view, demo):
    page, body = view(demo), read_body(demo)
    cell = headline(body)
    skill = cell["skill"]
    assert page.inner_text(".verdict").startswith(skill["sentence"])

    rows = table(page, "Skill").locator("tbody tr").all()
    for row, it in zip(rows, body["cells"], strict=True):
        assert figures(row) == [it["skill"][key] for key in COLUMNS.split()]
        verdict = it["skill"]["verdict"].replace("_", " ")
        expected = "beats luck" if verdict == "evidence" and not it["reachable"] else verdict
        assert row.locator("td").first.inner_text().startswith(expected)
    explained = page.locator(".meanings dt").all_inner_texts()
    assert explained == table(page, "Skill").locator("thead th").all_inner_texts()[1:]

    curves = [cell["statistics"], *(skill["baselines"][it] for it in ("benchmark", "equal_weight"))]
    expected = [curve[key] for key in STATISTICS.split() for curve in curves]
    assert figures(table(page, "Baselines")) == expected
    events = [skill["events"]["before_entry"], *skill["events"]["after_entry"]]
    expected = [n for it in events for n in (it["mean"], *sorted((it["interval"] or {}).values()))]
    assert figures(page.locator(".events")) == expected
    assert figures(page.locator(".power")) == [skill["detectable_ratio"]]
    assert page.locator(".factors").count() == 0


def test_an_invalid_run_has_no_verdict(forged):
    page = forged(lambda body: body.update(run_valid=False))
    assert page.locator(".verdict").count() == 0
    verdicts = table(page, "Skill").locator("td:first-of-type").all_inner_texts()
    assert set(verdicts) == {"n/a"}


def test_no_other_cell_stands_in_for_the_headline(forged):
    page = forged(lambda body: body["cells"].remove(headline(body)))
    assert page.locator(".verdict").count() == 0
    assert "main · leaky" in table(page, "Baselines").inner_text()


def test_repeats_say_how_many_have_evidence(forged):
    def change(body):
        cell = headline(body)
        verdicts = enumerate(["no_evidence", "evidence", "too_short"], 1)
        body["cells"] = [
            cell | {"repeat": n, "skill": cell["skill"] | {"verdict": it}} for n, it in verdicts
        ]
        for repeat in body["cells"][1:]:
            repeat["artefact_codes"] = [{"code": "stale_opens", "entries": 40, "share": 0.5}]

    page = forged(change)
    verdict = page.inner_text(".verdict")
    assert verdict.startswith("There is no evidence") and "evidence in 1 of 3 repeats" in verdict
    (note,) = page.locator(".notes .caution", has_text="artefact").all_inner_texts()
    assert "repeat 2" in note
    assert page.locator(".artefacts dt").count() == 2


def test_the_headlines_artefacts_are_cautions_and_the_others_are_in_the_section(forged):
    def change(body):
        for cell, entries in [(headline(body), 40), (body["cells"][0], 70)]:
            cell["artefact_codes"] = [{"code": "stale_opens", "entries": entries, "share": 0.5}]

    page = forged(change)
    assert "50% of 40 entries" in page.locator("#caveats .caution").first.inner_text()
    assert "A flaw in the data may account for it" in page.inner_text("#result")
    assert "70 entries" not in notes_of(page)
    assert "70 entries" in page.inner_text(".artefacts")
    assert "40 entries" not in page.inner_text("#skill")


def test_holding_nothing_shows_its_exposure_and_why_figures_are_missing(view, tmp_path):
    run = play(market_of(tmp_path, random_bars(), benchmark_symbol="SA"))
    page = view(run.folder)
    assert figures(table(page, "Cells"))[:3] == [0, 0, run.cell["excess_return"]]
    assert "the curve is flat" in table(page, "Skill").inner_text()
    assert "n/a where equity never moved" in page.inner_text(".meanings")


def test_a_baseline_says_that_it_sold_at_the_last_close(view, tmp_path):
    run = play(small_market(tmp_path, {"A": [10] * 2, "B": [10] * 12}), {"B": 1})
    assert "sold 1 delisted position at the last close" in view(run.folder).inner_text("#skill")


def test_factors_keep_their_names_as_text_and_their_flag_is_named(cli, view, tmp_path):
    bars = random_bars()
    factors = 100 * bars["close"].unstack()[["SB", "SC"]].pct_change().fillna(0)
    factors = factors.set_axis(["<img src=x>", MARKUP], axis=1).assign(RF=0.01)
    run = play(market_of(tmp_path, bars, factors_path=factors.to_csv()), {"SA": 1})
    page, model = view(run.folder), run.cell["skill"]["factors"]
    betas = [beta for _, beta in sorted(model["betas"].items())]
    alpha = [model[key] for key in ("alpha_yearly", "alpha_t", "alpha_p")]
    assert figures(table(page, "Factors")) == alpha + betas
    assert "<img src=x>" in table(page, "Factors").inner_text()

    cli("report", run.folder / "receipt.json", cwd=tmp_path)
    bare = view(tmp_path)
    assert "--factors" in bare.inner_text("#returns .absent")
    assert "--factors would add" in bare.inner_text("#checks")

    run = play(market_of(tmp_path, bars, factors_path=factors[:-2].to_csv()), {"SA": 1})
    assert "the factor file misses 2 of the days" in table(view(run.folder), "Factors").inner_text()


def test_a_portfolio_has_daily_gaps_alone(view, demo):
    page, gaps = view(demo / "portfolio"), read_body(demo / "portfolio")["metrics"]["gaps"]
    daily = [gap["daily"] for gap in gaps]
    expected = [n for it in daily for n in (it["mean"], *sorted(it["interval"].values()))]
    assert expected and figures(page.locator("#gaps")) == expected
    assert "No interval sees a crash that the sample lacks" in page.inner_text("#gaps")
    assert "filing" not in page.inner_text("#gaps")


def test_a_receipt_of_0_1_0_gives_no_excess_and_says_what_adds_it(cli, view, tmp_path):
    folder = unpack("0.1.0", tmp_path) / "runs"
    runs = (FrozenRun(folder / name, case) for name, case in cases("0.1.0").items())
    run = next(
        it for it in runs if it.body["cells"][0]["excess_return"] and it.body["metrics"]["gaps"]
    )
    cli("report", *run.files, "--out", tmp_path / "report.html", cwd=run.folder)
    page = view(tmp_path)
    assert page.locator(".verdict").count() == 0
    assert "Over benchmark" not in page.inner_text("#returns")
    assert "exposure is unknown" in page.inner_text("#skill")
    assert "--rescore" in page.inner_text("#skill")
    assert set(page.locator("#gaps .axis-name").all_inner_texts()) == {"basis points per filing"}

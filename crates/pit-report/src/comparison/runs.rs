//! The runs of a comparison as tables: the answer, and then the figures behind it.

use maud::{Markup, html};
use pit_episode::skill::{BaselineKind, Verdict};
use pit_run::{Caution, Comparison, RunFigures};

use crate::drawdown::deepest_drawdown;
use crate::elements::{label, table};
use crate::page::Section;
use crate::words::{Unit, clip, counted, in_words};

/// An agent's name may be a whole command line.
const LONGEST_AGENT: usize = 200;

/// Each run's return beside the baseline's, and its verdict.
pub(super) fn standings(comparison: &Comparison) -> Markup {
    let Comparison { runs, .. } = comparison;
    let rows = html! {
        @for run in runs {
            tr {
                th scope="row" {
                    (label(&run.name))
                    @if let Some(standing) = standing(comparison, run) { " " span.tag { (standing) } }
                }
                td { b { (Unit::Return.figure(run.total_return)) } }
                td { (Unit::Return.figure(run.baseline.map(|(_, total)| total))) }
                td { (verdict(run)) }
                td { (Unit::Share.figure(run.exposure)) }
            }
        }
    };
    let has = |kind| runs.iter().any(|run| run.baseline.is_some_and(|(it, _)| it == kind));
    let baseline = match (has(BaselineKind::Benchmark), has(BaselineKind::EqualWeight)) {
        (true, false) => "the benchmark, bought and held",
        (true, true) => "the benchmark or, if its prices stop, all the symbols in equal weights",
        (false, _) => "all the symbols in equal weights",
    };
    html! {
        .standings {
            (table("Standings", &["Run", "Return", "Baseline", "Skill", "Exposure"], rows))
            p.remark {
                "The runs are in order of mean daily return. The baseline is " (baseline) ", over \
                the run’s own days. Skill says whether that run alone beats the baseline by more \
                than luck would explain, and “too short” that so few days could not tell. Exposure \
                is the share of equity in positions, on average."
            }
        }
    }
}

fn standing(
    Comparison { winner, pairs, .. }: &Comparison,
    run: &RunFigures,
) -> Option<&'static str> {
    if saw_later_prices(run) {
        Some("saw later prices")
    } else if winner.as_ref() == Some(&run.name) {
        Some("winner")
    } else {
        let mut own = pairs.iter().filter(|it| it.first == run.name || it.second == run.name);
        own.any(|pair| pair.is_tie()).then_some("tied")
    }
}

fn saw_later_prices(run: &RunFigures) -> bool {
    run.caution_codes.contains(&Caution::PricesInAgentFiles)
}

fn verdict(run: &RunFigures) -> String {
    match run.verdict {
        // Beating luck is no sign of skill in an agent that could see ahead.
        Some(Verdict::Evidence) if saw_later_prices(run) => "look-ahead".to_owned(),
        Some(verdict) => in_words(&verdict),
        None => "n/a".to_owned(),
    }
}

pub(super) fn section(Comparison { runs, dates, trials, .. }: &Comparison) -> Section {
    let deflated = format!(
        "The confidence, from 0 to 1, that the run’s true Sharpe ratio is above what the best of \
         {} would have by luck. A trial is a run that was tried, and --trials counts those that \
         are not here.",
        counted(trials, "trial")
    );
    let meanings = [
        ("Sharpe", "The mean daily return over its standard deviation, scaled to a year."),
        ("Drawdown", "The deepest fall from a peak."),
        ("Yearly alpha", "The return that the baseline’s moves do not explain, scaled to a year."),
        ("t", "Alpha over its standard error. Luck seldom takes it beyond ±2."),
        ("Placebo p", "How often the run’s daily gains, given random signs, do at least as well."),
        ("Deflated Sharpe", &deflated),
    ];
    let columns = Vec::from_iter(["Run"].into_iter().chain(meanings.map(|(name, _)| name)));
    let row = |run: &RunFigures| {
        let growth = Vec::from_iter(run.curve.iter().map(|so_far| 1.0 + so_far));
        // A mean of several repeats' drawdowns has no dates.
        let fall = deepest_drawdown(1.0, dates, &growth).filter(|_| run.repeats == 1);
        html! {
            tr {
                th scope="row" {
                    (label(&run.name))
                    small {
                        (clip(&run.agent, LONGEST_AGENT))
                        @if let Some(model) = &run.model { " with " (clip(model, LONGEST_AGENT)) }
                        @if run.repeats > 1 { ", " (counted(run.repeats, "repeat")) }
                    }
                    @for note in &run.notes { small { (note) } }
                }
                td { (Unit::Ratio.figure(run.sharpe)) }
                td { (Unit::Share.figure(run.max_drawdown)) @if let Some(fall) = fall { (fall.dates()) } }
                td { (Unit::Return.figure(run.alpha_yearly)) }
                td { (Unit::Ratio.figure(run.alpha_t)) }
                td { (Unit::Probability.figure(run.placebo_p)) }
                td { (Unit::Probability.figure(run.deflated_sharpe)) }
            }
        }
    };
    let body = html! {
        (table("Runs", &columns, html! { @for run in runs { (row(run)) } }))
        dl.facts.meanings { @for (name, meaning) in meanings { dt { (name) } dd { (meaning) } } }
        @if runs.iter().any(|run| run.repeats > 1) {
            p.remark { "Repeats are averaged, but t, the placebo’s p and the verdict on skill are the least favourable." }
        }
    };
    Section { id: "runs", short_title: "Figures", title: "Risk, alpha and luck", body }
}

//! The page of a comparison: who won, each run's curve and figures, and every pair.

use maud::html;
use pit_run::{Caution, Comparison, Pair, RunFigures};

use crate::Page;
use crate::chart::{IntervalRow, Line, LineChart, Scale, Stroke, intervals};
use crate::page::{Note, Section, Standing, notes, subtitle, table};
use crate::words::{Unit, clip, count, counted, in_words};

/// Beyond this, the other runs' lines would hide a run's own.
const MOST_RUNS_OVERLAID: usize = 8;
const MOST_PAIRS_DRAWN: usize = 500;
const LONGEST_NAME: usize = 60;

impl Page {
    pub fn of_comparison(comparison: &Comparison) -> Self {
        let Comparison { runs, window, sessions, trials, sentence, .. } = comparison;
        let facts = [
            format!("{} to {}", window.start, window.end),
            counted(sessions, "session"),
            counted(trials, "trial"),
            "the arm main under the clock pit".to_owned(),
        ];
        let opening = html! {
            (subtitle(&facts))
            p #summary { b { (sentence) } }
            (notes(caveats(comparison)))
        };
        let title = format!("{} compared", counted(runs.len(), "run"));
        Self::new(
            "comparison",
            &title,
            opening,
            &[curves(comparison), figures(runs), pairs(comparison)],
        )
    }
}

fn caveats(Comparison { runs, synthetic, .. }: &Comparison) -> Vec<Note> {
    let mut notes = vec![Standing::Sound.note(
        "Every run was recomputed.",
        "They share their data, their sessions and their assumptions.",
    )];
    notes.extend(synthetic.then(|| {
        Standing::Caution.note("The release is synthetic.", "Its companies are invented.")
    }));
    for run in runs {
        for (code, words) in run.caution_codes.iter().zip(&run.cautions) {
            let standing = if *code == Caution::PricesInAgentFiles {
                Standing::Fault
            } else {
                Standing::Caution
            };
            notes.push(
                standing.note(format!("{}:", clip(&run.name, LONGEST_NAME)), format!("{words}.")),
            );
        }
    }
    notes
}

fn curves(Comparison { runs, dates, .. }: &Comparison) -> Section {
    let scale =
        Scale::spanning(Unit::Return, runs.iter().flat_map(|run| &run.curve).copied().chain([0.0]));
    let is_overlaid = runs.len() <= MOST_RUNS_OVERLAID;
    let panel = |run: &RunFigures| {
        let others = runs.iter().filter(|other| is_overlaid && other.name != run.name);
        let faint = others.map(|other| Line {
            name: None,
            stroke: Stroke::Dotted,
            values: other.curve.clone(),
        });
        let lines: Vec<Line> =
            faint.chain([Line::named("return", Stroke::Solid, run.curve.clone())]).collect();
        let title = &clip(&run.name, LONGEST_NAME);
        LineChart { title, measure: "return so far", dates, scale, lines: &lines }.draw()
    };
    let body = html! {
        .panels.pair[matches!(runs.len(), 2 | 4)] { @for run in runs { (panel(run)) } }
        p.remark { "All are on one scale." @if is_overlaid { " Faint lines are the other runs." } }
    };
    Section { id: "curves", short_title: "Curves", title: "What each run earned", body }
}

fn figures(runs: &[RunFigures]) -> Section {
    let columns = [
        "Run",
        "Return",
        "Sharpe",
        "Drawdown",
        "Exposure",
        "Alpha a year",
        "t",
        "Placebo p",
        "Deflated Sharpe",
        "Verdict",
    ];
    let row = |run: &RunFigures| {
        html! {
            tr {
                th scope="row" {
                    (clip(&run.name, LONGEST_NAME))
                    small {
                        (clip(&run.agent, LONGEST_NAME))
                        @if let Some(model) = &run.model { " with " (clip(model, LONGEST_NAME)) }
                        @if run.repeats > 1 { ", " (counted(run.repeats, "repeat")) }
                    }
                    @for note in &run.notes { small { (note) } }
                }
                td { b { (Unit::Return.figure(run.total_return)) } }
                td { (Unit::Ratio.figure(run.sharpe)) }
                td { (Unit::Share.figure(run.max_drawdown)) }
                td { (Unit::Share.figure(run.exposure)) }
                td { (Unit::Return.figure(run.alpha_yearly)) }
                td { (Unit::Ratio.figure(run.alpha_t)) }
                td { (Unit::Probability.figure(run.placebo_p)) }
                td { (Unit::Probability.figure(run.deflated_sharpe)) }
                td { @if let Some(verdict) = &run.verdict { (in_words(verdict)) } }
            }
        }
    };
    let body = html! {
        (table("Runs", &columns, html! { @for run in runs { (row(run)) } }))
        p.remark {
            "A verdict is about that run alone. The deflated Sharpe ratio is the confidence that a \
            run's ratio is above what the best of the trials would have by luck."
            @if runs.iter().any(|run| run.repeats > 1) {
                " Repeats are averaged, but t, the placebo's p and the verdict are the least favourable."
            }
        }
    };
    Section { id: "runs", short_title: "Runs", title: "The runs, by mean daily return", body }
}

fn pairs(Comparison { pairs, .. }: &Comparison) -> Section {
    let rows: Vec<IntervalRow> = pairs.iter().take(MOST_PAIRS_DRAWN).map(pair).collect();
    let scale = Scale::spanning(Unit::BasisPoints, rows.iter().flat_map(IntervalRow::extent));
    let body = html! {
        p {
            "Each line is the 95% interval of one run's mean daily return less another's, for that \
            pair alone. The p-value is adjusted for all the pairs, and a filled point marks one of \
            0.05 or less."
        }
        (intervals(&rows, &scale, "basis points a day"))
        @if pairs.len() > MOST_PAIRS_DRAWN {
            p.remark { "Pairs after the first " (count(MOST_PAIRS_DRAWN)) " are in comparison.json." }
        }
    };
    Section { id: "pairs", short_title: "Pairs", title: "Pairs, with their intervals", body }
}

fn pair(pair: &Pair) -> IntervalRow {
    const UNIT: Unit = Unit::BasisPoints;
    IntervalRow {
        name: html! { bdi { (clip(&pair.first, LONGEST_NAME)) } " − " bdi { (clip(&pair.second, LONGEST_NAME)) } },
        point: pair.mean,
        span: pair.interval.map(|interval| (interval.low, interval.high)),
        reference: Some(0.0),
        stands_out: pair.differs(),
        reading: html! {
            (UNIT.figure(pair.mean)) @if pair.mean.is_some() { " bp" }
            @if let Some(interval) = pair.interval {
                small {
                    (UNIT.figure(interval.low)) " to " (UNIT.figure(interval.high))
                    ", p = " (Unit::Probability.figure(pair.p_adjusted))
                }
            }
            @if let Some(note) = &pair.note { small { (note) } }
        },
    }
}

//! Each cell's figures and verdict, and what each of them means.

use maud::{Markup, html};
use pit_episode::skill::{BaselineKind, Verdict};
use pit_run::stored::v2::{Body, CellResult, Skill};

use super::baselines::in_prose;
use crate::elements::table;
use crate::run::cells::{listed, repeats, row_header, with_skill};
use crate::run::sources::leaked_prices;
use crate::words::{Unit, in_words, message};

struct Figure {
    name: &'static str,
    unit: Unit,
    value: fn(&Skill) -> Option<f64>,
    meaning: &'static str,
    /// When a cell lacks it, unless the receipt's note gives the reason.
    missing: Option<&'static str>,
}

const FIGURES: [Figure; 9] = [
    Figure {
        name: "Exposure",
        unit: Unit::Share,
        value: |it| it.exposure,
        meaning: "Long and short positions together came to this share of equity, on average.",
        missing: None,
    },
    Figure {
        name: "Turnover",
        unit: Unit::Ratio,
        value: |it| it.turnover,
        meaning: "At this pace, a year's purchases and sales come to so many times equity.",
        missing: None,
    },
    Figure {
        name: "Hit rate",
        unit: Unit::Share,
        value: |it| it.hit_rate,
        meaning: "Equity rose on this share of the days on which it moved.",
        missing: Some("equity never moved"),
    },
    Figure {
        name: "Sortino",
        unit: Unit::Ratio,
        value: |it| it.sortino,
        meaning: "This is the yearly Sharpe ratio with only losses counted as risk.",
        missing: Some("no day had a loss, or there was only one day"),
    },
    Figure {
        name: "Break-even, bp",
        unit: Unit::BasisPoints,
        value: |it| it.break_even_cost,
        meaning: "A cost of so many basis points of each trade would leave a return of zero, and \
            a negative one means that the cell loses even when trading is free.",
        missing: Some("too little was traded for any cost to decide it"),
    },
    Figure {
        name: "Yearly alpha",
        unit: Unit::Return,
        value: |it| it.regression.alpha_yearly,
        meaning: "This is the return that beta does not explain, scaled to a year.",
        missing: None,
    },
    Figure {
        name: "t",
        unit: Unit::Ratio,
        value: |it| it.regression.alpha_t,
        meaning: "This is alpha over its Newey-West error, and luck seldom takes it beyond ±2.",
        missing: None,
    },
    Figure {
        name: "Beta",
        unit: Unit::Ratio,
        value: |it| it.beta,
        meaning: "The cell moved by this much for each unit that the baseline moved.",
        missing: None,
    },
    Figure {
        name: "Placebo p",
        unit: Unit::Probability,
        value: |it| it.placebo_p,
        meaning: "The cell's daily gains over the universe, before costs and at the same net \
            exposure, are given random signs, and this share of the tries does at least as well.",
        missing: None,
    },
];

pub(super) fn of_cells(body: &Body, against: BaselineKind) -> Markup {
    let names = FIGURES.iter().map(|figure| figure.name);
    let columns: Vec<&str> = ["Cell", "Verdict"].into_iter().chain(names).collect();
    let repeats = repeats(&body.cells);
    let rows = html! {
        @for cell in listed(&body.cells) {
            tr {
                (row_header(cell, repeats, why_missing(cell)))
                td { (verdict(body, cell)) }
                @for figure in &FIGURES { td { (figure.unit.figure(cell.skill.as_ref().and_then(figure.value))) } }
            }
        }
    };
    // A cell with no exposure has no daily returns at all, and its row says why.
    let is_lacked = |figure: &Figure| {
        with_skill(listed(&body.cells))
            .any(|(_, skill)| skill.exposure.is_some() && (figure.value)(skill).is_none())
    };
    html! {
        (table("Skill", &columns, rows))
        p.remark { "The baseline for alpha and beta is " (in_prose(against)) "." }
        dl.facts.meanings {
            dt { "Verdict" }
            dd {
                @if body.run_valid {
                    "Evidence takes a positive alpha and a placebo test that both pass at 5%"
                    @if body.factors_sha256.is_some() { ", and such an alpha over the factors where there is one" }
                    ". “Too short” means that the window could have missed any plausible skill."
                } @else { "An invalid run gets none." }
            }
            @for figure in &FIGURES {
                dt { (figure.name) }
                dd {
                    (figure.meaning)
                    @if let Some(why) = figure.missing.filter(|_| is_lacked(figure)) {
                        " It is n/a where " (why) "."
                    }
                }
            }
        }
    }
}

fn why_missing(cell: &CellResult) -> Option<String> {
    let note = cell.skill.as_ref().and_then(|skill| skill.regression.note.as_deref());
    note.or(cell.no_return_reason.as_deref()).map(message)
}

fn verdict(body: &Body, cell: &CellResult) -> Markup {
    match cell.skill.as_ref().filter(|_| body.run_valid).map(|skill| skill.verdict) {
        None => html! { "n/a" },
        // Beating luck is no sign of skill in an agent that could see ahead.
        Some(Verdict::Evidence) if !cell.reachable || leaked_prices(body).is_some() => {
            html! { "beats luck" small { "with look-ahead" } }
        }
        Some(verdict) => html! { b { (in_words(&verdict)) } },
    }
}

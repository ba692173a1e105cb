//! Whether each cell's return is more than its exposure and luck would give.

mod baselines;
mod events;
mod factors;
mod figures;

use maud::{Markup, html};
use pit_run::stored::v2::{Body, CellResult, Skill};

use super::cells::{cell_name, listed, repeats, with_skill};
use crate::elements::absent;
use crate::page::Section;
use crate::words::{Unit, counted, message};

/// `None` unless some cell has a return.
pub(super) fn section(body: &Body) -> Option<Section> {
    body.cells.iter().find_map(|cell| cell.total_return)?;
    // The parts that show one cell show the headline, if the run has it.
    let body = match with_skill(body.headline_cells().chain(&body.cells)).next() {
        Some((lead, skill)) => html! {
            p {
                "A return alone is no evidence of skill, since a rising market or luck can give one. \
                These figures rest on each cell's daily returns."
            }
            (figures::of_cells(body, skill.against))
            (decoy(body))
            (artefacts(body))
            (power(body, lead, skill))
            (baselines::beside(body, lead, skill))
            (factors::regressions(body))
            (events::around_entry(body, lead, skill))
        },
        None => absent(html! {
            "This receipt is older than the tests of skill. Its exposure is unknown, so the page \
            gives no return over the benchmark. " code { "run --rescore" }
            " adds all of these from the trajectory, with no agent."
        }),
    };
    Some(Section { id: "skill", short_title: "Skill", title: "Is it skill?", body })
}

fn decoy(body: &Body) -> Markup {
    html! {
        @if let Some((_, skill)) = with_skill(body.decoy_cells()).next() {
            h3 { "The decoy" }
            p {
                "In this arm each day's move was shown with its true size and a random direction, and \
                decisions were scored on the real returns. "
                b { (message(&skill.sentence)) }
            }
        }
    }
}

fn artefacts(body: &Body) -> Markup {
    let repeats = repeats(&body.cells);
    // Without repeats, the headline cell's artefacts are already among the caveats.
    let is_shown =
        |it: &&CellResult| !it.artefacts.is_empty() && (repeats > 1 || !it.is_headline());
    let cells: Vec<_> = listed(&body.cells).filter(is_shown).collect();
    html! {
        @if !cells.is_empty() {
            h3 { "Artefacts" }
            p { "A flaw in the data, or an assumption, may account for these cells' returns." }
            dl.facts.artefacts {
                @for cell in cells {
                    dt { (cell_name(cell, repeats)) }
                    dd { @for artefact in &cell.artefacts { div { (message(artefact)) } } }
                }
            }
        }
    }
}

fn power(body: &Body, cell: &CellResult, skill: &Skill) -> Markup {
    html! {
        @if let Some(ratio) = skill.detectable_ratio {
            h3 { "What this window could detect" }
            p.power {
                "With the " (counted(skill.sessions, "daily return")) " of "
                (cell_name(cell, repeats(&body.cells))) ", a test finds a yearly information ratio of "
                b { (Unit::Ratio.figure(ratio)) } " four times in five, and weaker skill less often. \
                That ratio is alpha over the volatility of what beta leaves unexplained."
            }
        }
    }
}

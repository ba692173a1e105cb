//! The harness's own words, explained before the first section that needs them.

use maud::{Markup, html};
use pit_release::Arm;
use pit_run::stored::v2::Body;
use pit_world::Clock;

use super::cells::{repeats, stroke};
use super::sources::{meaning, shown_release};
use crate::words::clip;

/// Cells, and this run's arms and clocks.
pub(super) fn of_grid(body: &Body) -> Markup {
    // The timing of documents is given under these three, whichever of them the run had.
    let clocks = &body.config.clocks;
    let is_also_named = |it: &&Clock| shown_release(body).is_some() && !clocks.contains(it);
    html! {
        p {
            "The agent was run once for each " dfn { "cell" } ", which is one arm under one clock"
            @if repeats(&body.cells) > 1 { " in one repeat of the whole" } ". An " dfn { "arm" }
            " is a version of the data. A " dfn { "clock" } " is a rule for when data becomes "
            dfn { "knowable" } ", so that the agent can see it."
        }
        dl.facts.terms {
            @for &clock in clocks.iter().chain(Clock::UNIFORM.iter().filter(is_also_named)) {
                dt { (stroke(clock).swatch()) dfn { (clock) } }
                dd { @if !clocks.contains(&clock) { "Not run, and named below for its timing. " } (meaning(clock, body)) }
            }
            @for name in &body.config.arms { dt { dfn { (clip(name, 40)) } " arm" } dd { (arm(name)) } }
        }
    }
}

pub(super) fn arm(name: &str) -> &'static str {
    match name {
        Arm::MAIN => "Names and dates are the true ones.",
        Arm::REDACTED => "Names are masked, so that a model cannot recall the company.",
        Arm::SHIFTED => "Dates are moved, so that a model cannot recall the period.",
        Arm::BLIND => "Names are masked and dates are moved, so that a model can recall neither.",
        Arm::DECOY => "Past prices are false, so that only memory can tell the true direction.",
        _ => "The documents were rewritten by whoever made the run, and names are masked.",
    }
}

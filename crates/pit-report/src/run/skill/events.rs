//! What the stocks of picks did before and after their entries.

use maud::{Markup, html};
use pit_episode::skill::BaselineKind;
use pit_run::stored::v2::{Body, CellResult, EventReturn, Skill};

use crate::chart::{IntervalRow, intervals};
use crate::run::cells::{MOST_REPEATS_DRAWN, cell_name, repeats, with_skill};
use crate::run::estimate::{row, scale};
use crate::words::counted;

/// Empty unless the decisions were picks. The cells other than `lead` are folded away.
pub(super) fn around_entry(body: &Body, lead: &CellResult, skill: &Skill) -> Markup {
    let repeats = repeats(&body.cells);
    let own = rows(lead, skill, repeats);
    let is_drawn = |it: &&CellResult| it.repeat <= MOST_REPEATS_DRAWN && !std::ptr::eq(*it, lead);
    let others: Vec<_> = with_skill(body.cells.iter().filter(is_drawn))
        .flat_map(|(cell, skill)| rows(cell, skill, repeats))
        .collect();
    let plot = |rows: &[IntervalRow]| intervals(rows, &scale(rows), "basis points per pick");
    let baseline = match skill.against {
        BaselineKind::Benchmark => "the benchmark's",
        BaselineKind::EqualWeight => "the universe's",
    };
    html! {
        @if !own.is_empty() {
            h3 { "Around each pick's entry" }
            p {
                "Each point is the picks' mean return for their side, over " (baseline) ", however long \
                the run held them, with its 95% interval. The move before entry is the one that the \
                picks came too late for."
            }
            .events { (plot(&own)) }
            @if !others.is_empty() {
                details {
                    summary {
                        "The other cells"
                        @if repeats > MOST_REPEATS_DRAWN { ", up to repeat " (MOST_REPEATS_DRAWN) }
                    }
                    (plot(&others))
                }
            }
        }
    }
}

fn rows(cell: &CellResult, skill: &Skill, repeats: u32) -> Vec<IntervalRow> {
    let Some(events) = &skill.events else { return Vec::new() };
    let named = |event: &EventReturn, side: &str| {
        let name = html! {
            (counted(event.sessions, "session")) " " (side) " entry"
            small { (cell_name(cell, repeats)) " · " (counted(event.picks, "pick")) }
        };
        row(name, event.mean, event.interval, event.note.as_deref())
    };
    let after = events.after_entry.iter().map(|event| named(event, "after"));
    [named(&events.before_entry, "before")].into_iter().chain(after).collect()
}

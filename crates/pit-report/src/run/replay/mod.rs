//! Stepping through a cell's days: its positions, and the sessions behind them. They are embedded in
//! packed blocks, and `assets/days.js` unpacks only those that it draws.

mod allowance;
mod decision;
mod exchanges;
mod filings;
mod packed;
mod positions;
mod session;
mod tool_calls;
mod trajectory;

use std::path::Path;

use maud::{Markup, html};
use pit_base::Result;
use pit_run::stored::v2::Body;
use pit_run::{Derived, Evidence, Journals};
use serde_json::json;

use self::allowance::{Allowance, Extent};
use self::packed::{DAYS_A_BLOCK, Packed};
use self::positions::Positions;
use self::trajectory::Sessions;
use super::cells::{cell_name, lead, repeats};
use super::sources::{document, price_levels, shown_facts, shown_release};
use crate::elements::absent;
use crate::page::Section;
use crate::words::{count, counted};

/// What the page has of one cell.
struct Embedded {
    /// Its place among the receipt's cells.
    place: usize,
    sessions: Sessions,
    positions: Positions,
}

pub(super) fn section(
    body: &Body,
    evidence: &Evidence,
    derived: Option<&Derived>,
) -> Result<Section> {
    let body = html! {
        p {
            "The " dfn { "trajectory" } " is the run's log of what the agent was told, asked for and \
            decided at each session."
        }
        @match &evidence.trajectory {
            Some(trajectory) => (days(trajectory, body, evidence, derived)?),
            None => (absent(html! {
                "To step through each session's prompt, tool calls and decision, give "
                code { "report" } " the run's " code { "--trajectory" } "."
            })),
        }
    };
    Ok(Section { id: "days", short_title: "Days", title: "Day by day", body })
}

fn days(
    path: &Path,
    body: &Body,
    evidence: &Evidence,
    derived: Option<&Derived>,
) -> Result<Markup> {
    let result = |place: usize| derived.and_then(|derived| derived.cells.get(place));
    let extents = body.cells.iter().enumerate().map(|(place, cell)| Extent {
        repeat: cell.repeat,
        sessions: cell.decisions,
        closes: result(place).map_or(0, |result| result.score.equity.len()),
    });
    let extents: Vec<Extent> = extents.collect();
    let mut allowance = Allowance::new(&extents);
    let cells = trajectory::read(path, body, evidence, derived, &mut allowance)?;
    let mut journals = derived.map(|it| Journals::open(&it.study, path)).transpose()?;
    let embed = |(place, sessions): (usize, Sessions)| {
        let mut positions = Positions::default();
        if let (Some(derived), Some(journals), Some(result)) =
            (derived, &mut journals, result(place))
            && let Some(days) = journals.of_cell(place, result)?
        {
            positions =
                Positions::new(&derived.study, result, days, &sessions.outlines, &allowance)?;
        }
        Ok(Embedded { place, sessions, positions })
    };
    let cells = cells.into_iter().take(body.cells.len()).enumerate();
    let cells = cells.filter(|(_, it)| !it.outlines.is_empty()).map(embed);
    let cells: Vec<_> = cells.collect::<Result<_>>()?;
    if cells.is_empty() {
        return Ok(absent(html! { "The run ended before any decision." }));
    }
    Ok(html! {
        (omissions(&extents, &cells, allowance.positions_a_day))
        noscript { (absent(html! { "Stepping through the days needs JavaScript." })) }
        (stepper(body, &cells))
        (remarks(body, evidence, derived.is_some()))
    })
}

fn stepper(body: &Body, cells: &[Embedded]) -> Markup {
    let (repeats, first) = (repeats(&body.cells), lead(body).map(|(place, _)| place));
    html! {
        #stepper hidden aria-busy="true" data-days-a-block=(DAYS_A_BLOCK) {
            // A browser that restored a menu by itself would put a name over another cell's content.
            .controls {
                label {
                    "Cell"
                    select #cell autocomplete="off" {
                        @for &Embedded { place, .. } in cells {
                            option value=(place) selected[first == Some(place)] {
                                (cell_name(&body.cells[place], repeats))
                            }
                        }
                    }
                }
                label { "Day" select #day autocomplete="off" {} }
                button #previous type="button" { "← Previous" }
                button #next type="button" { "Next →" }
                button #worst type="button" { "Worst day" }
                button #best type="button" { "Best day" }
            }
            h3 #shown role="status" tabindex="-1" {}
            #close {}
            #session {}
            @for Embedded { place, sessions, positions } in cells {
                div hidden data-cell=(place) {
                    (Packed::new(&json!({"sessions": sessions.outlines, "curve": positions.curve})))
                    .session-blocks { @for block in &sessions.blocks { (block) } }
                    .close-blocks { @for block in &positions.blocks { (block) } }
                }
            }
        }
    }
}

fn remarks(body: &Body, evidence: &Evidence, is_recomputed: bool) -> Markup {
    let is_of_picks = !body.config.is_portfolio();
    html! {
        p.remark {
            @if body.bars_sha256.is_some() && !is_recomputed {
                "Recomputing the run would add each day's positions"
                @if is_of_picks { ", and what became of each pick" } ". "
            } @else if body.bars_sha256.is_some() && is_of_picks {
                "A pick's return is for its side, with dividends and before costs. "
            }
            @if shown_release(body).is_some() {
                @if evidence.bundle.is_some() {
                    "Names and text are as the arm showed them. Times are the true ones, in New York. \
                    A " (document(body)) " is tagged early if the public did not have it before the decision. "
                } @else {
                    code { "--bundle" } " would add the companies and text behind the row keys. "
                }
            }
            @if price_levels(body).is_some() || shown_facts(body).is_some() {
                "A trajectory has only the digest of an answer about prices or facts, so none is shown. "
            }
            "[…] marks a text that is cut short."
            @if body.model_use.is_some() && evidence.recording.is_none() {
                " " code { "--recording" } " would add what the model was asked and said, in order."
            }
        }
    }
}

fn omissions(extents: &[Extent], cells: &[Embedded], positions_a_day: usize) -> Markup {
    let total = |of: fn(&Extent) -> usize| extents.iter().map(of).fold(0, usize::saturating_add);
    let (sessions, closes) = (total(|it| it.sessions), total(|it| it.closes));
    let outlines = || cells.iter().flat_map(|cell| &cell.sessions.outlines);
    let (kept_sessions, abridged) =
        (outlines().count(), outlines().filter(|it| it.is_abridged).count());
    let kept_closes: usize = cells.iter().map(|cell| cell.positions.curve.closes.len()).sum();
    let crowded: usize = cells.iter().map(|cell| cell.positions.abridged_days).sum();
    let lacks_days = kept_sessions < sessions || kept_closes < closes;
    if !lacks_days && abridged == 0 && crowded == 0 {
        return Markup::default();
    }
    absent(html! {
        "The run is too large to embed whole. "
        @if lacks_days {
            "This page has " (count(kept_sessions)) " of its " (counted(sessions, "session"))
            @if closes > 0 { " and " (count(kept_closes)) " of its " (counted(closes, "close")) }
            ": the first repeats, from their start. "
        }
        @if abridged > 0 {
            "Long lists are cut short in " (counted(abridged, "session"))
            ", and each says what it leaves out. "
        }
        @if crowded > 0 {
            "On " (counted(crowded, "day")) ", the " (counted(positions_a_day, "position"))
            " that moved equity most are listed, and the others are summed. "
        }
        "No figure above is affected."
    })
}

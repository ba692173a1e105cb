//! Stepping through sessions. They are embedded as JSON, a block for each cell, and
//! `assets/sessions.js` draws one at a time, so their number hardly slows the page.

mod allowance;
mod decision;
mod exchanges;
mod filings;
mod session;
mod tool_calls;

use std::path::Path;

use maud::{Markup, html};
use pit_base::{Error, Result};
use pit_run::stored::v2::Body;
use pit_run::stored::v2::{Event, Line};
use pit_run::{Evidence, TrajectoryReader};

use self::allowance::Allowance;
use self::exchanges::Exchanges;
use self::filings::Filings;
use self::session::{Draft, Session};
use super::cells::{cell_name, repeats};
use super::sources::{price_levels, shown_facts, shown_release};
use crate::page::{Section, absent, data_block};
use crate::words::{count, counted};

pub(super) fn section(body: &Body, evidence: &Evidence) -> Result<Section> {
    let body = match &evidence.trajectory {
        Some(trajectory) => stepper(body, evidence, &read_cells(body, evidence, trajectory)?),
        None => absent(html! {
            "To step through each session's prompt, tool calls and decision, give "
            code { "report" } " the run's " code { "--trajectory" } "."
        }),
    };
    Ok(Section { id: "sessions", short_title: "Sessions", title: "Session by session", body })
}

/// The embedded sessions of each of the receipt's cells.
fn read_cells(body: &Body, evidence: &Evidence, trajectory: &Path) -> Result<Vec<Vec<Session>>> {
    let allowance = Allowance::new(body.cells.iter().map(|cell| (cell.repeat, cell.decisions)));
    let filings = Filings::load(body, evidence.bundle.as_deref())?;
    let exchanges = Exchanges::read(body, evidence.recording.as_deref())?;
    // A prompt's own instant will not do, since an arm may have shifted it.
    let decide_at = body.config.decide_at.unwrap_or_default();

    let (_, mut lines) = TrajectoryReader::open(trajectory)?;
    let (mut cells, mut draft) = (Vec::<Vec<Session>>::new(), None);
    for (number, line) in (2..).zip(&mut lines) {
        let Line { place: Some(place), event } = line? else { continue };
        match event {
            Event::CellStart {} => cells.push(Vec::new()),
            Event::Prompt(prompt) => {
                let is_covered = allowance.covers(place.repeat, cells.last().map_or(0, Vec::len));
                draft = place.session_date.filter(|_| is_covered).map(|date| {
                    let filings = filings.at(&place.arm, decide_at.instant(date));
                    Draft::new(date, number, &prompt, allowance.bytes, filings, &exchanges)
                });
            }
            Event::Decision(decision) => {
                if let Some((draft, cell)) = draft.take().zip(cells.last_mut()) {
                    cell.push(draft.decide(decision, body.config.is_portfolio())?);
                }
            }
            event => draft.as_mut().map_or(Ok(()), |draft| draft.add(event))?,
        }
    }
    if lines.finish() != body.trajectory {
        return Err(Error::failed_check("this changed while it was read").in_file(trajectory));
    }
    Ok(cells)
}

fn stepper(body: &Body, evidence: &Evidence, cells: &[Vec<Session>]) -> Markup {
    let shown = || body.cells.iter().zip(cells).filter(|(_, sessions)| !sessions.is_empty());
    if shown().next().is_none() {
        return absent(html! { "The run ended before any decision." });
    }
    let repeats = repeats(&body.cells);
    html! {
        (omissions(body, cells))
        noscript { (absent(html! { "Stepping through sessions needs JavaScript." })) }
        #stepper hidden {
            .controls {
                label {
                    "Cell"
                    select #cell { @for (cell, _) in shown() { option { (cell_name(cell, repeats)) } } }
                }
                label { "Session" select #session {} }
                button #previous type="button" { "← Previous" }
                button #next type="button" { "Next →" }
            }
            p #position .remark role="status" {}
            #steps {}
            @for (_, sessions) in shown() { (data_block(sessions)) }
        }
        p.remark {
            @if shown_release(body).is_some() {
                @if evidence.bundle.is_some() {
                    "Names and text are as the arm showed them. Times are the true ones, in New York. "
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

fn omissions(body: &Body, cells: &[Vec<Session>]) -> Markup {
    let embedded: usize = cells.iter().map(Vec::len).sum();
    let all = body.cells.iter().map(|cell| cell.decisions).fold(0, usize::saturating_add);
    let abridged = cells.iter().flatten().filter(|session| session.is_abridged()).count();
    if embedded >= all && abridged == 0 {
        return Markup::default();
    }
    absent(html! {
        "The trajectory is too large to embed whole. "
        @if embedded < all {
            "This page has " (count(embedded)) " of its " (counted(all, "session"))
            ": the first repeats, from their start. "
        }
        @if abridged > 0 {
            "Long lists are cut short in " (counted(abridged, "session"))
            ", and each says what it leaves out. "
        }
        "No figure above is affected."
    })
}

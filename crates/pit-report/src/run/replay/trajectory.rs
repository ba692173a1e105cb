//! Reads a trajectory into the blocks that a page embeds, a cell at a time.

use std::path::Path;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_episode::scoring::Outcome;
use pit_run::stored::v2::{Body, Event, Line};
use pit_run::{Derived, Evidence, TrajectoryReader};

use super::allowance::Allowance;
use super::exchanges::Exchanges;
use super::filings::Filings;
use super::packed::{DAYS_A_BLOCK, Packed};
use super::session::{Context, Draft, Outline, Session};

/// The embedded sessions of one cell.
#[derive(Default)]
pub(super) struct Sessions {
    pub(super) outlines: Vec<Outline>,
    pub(super) blocks: Vec<Packed>,
    unpacked: Vec<Session>,
}

impl Sessions {
    fn push(&mut self, session: Session, allowance: &mut Allowance) {
        self.outlines.push(session.outline());
        self.unpacked.push(session);
        if self.unpacked.len() == DAYS_A_BLOCK {
            self.pack(allowance);
        }
    }

    fn pack(&mut self, allowance: &mut Allowance) {
        let sessions = std::mem::take(&mut self.unpacked);
        if !sessions.is_empty() {
            let block = Packed::new(&sessions);
            allowance.spend(sessions.len(), block.size());
            self.blocks.push(block);
        }
    }
}

/// Those of each of the receipt's cells.
pub(super) fn read(
    trajectory: &Path,
    body: &Body,
    evidence: &Evidence,
    derived: Option<&Derived>,
    allowance: &mut Allowance,
) -> Result<Vec<Sessions>> {
    let filings = Filings::load(body, evidence.bundle.as_deref(), derived)?;
    let exchanges = Exchanges::read(body, evidence.recording.as_deref())?;
    // A prompt's own instant will not do, since an arm may have shifted it.
    let decide_at = body.config.decide_at.unwrap_or_default();

    let (_, mut lines) = TrajectoryReader::open(trajectory)?;
    let (mut cells, mut cell, mut draft) = (Vec::new(), Sessions::default(), None);
    for (number, line) in (2..).zip(&mut lines) {
        let Line { place: Some(place), event } = line? else { continue };
        match event {
            Event::Prompt(prompt) => {
                let is_covered = allowance.covers(place.repeat, cell.outlines.len());
                let date = place.session_date.filter(|_| is_covered);
                draft = date.map(|date| Draft::new(date, number, prompt));
            }
            Event::Decision(decision) => {
                let Some(draft) = draft.take() else { continue };
                let result = derived.and_then(|derived| derived.cells.get(cells.len()));
                let context = Context {
                    is_portfolio: body.config.is_portfolio(),
                    filings: filings.at(&place.arm, decide_at.instant(draft.date)),
                    exchanges: &exchanges,
                    outcomes: result.map_or(&[], |it| made_on(draft.date, &it.score.picks)),
                };
                cell.push(draft.decide(decision, context, allowance.room())?, allowance);
            }
            Event::CellEnd {} => {
                cell.pack(allowance);
                cells.push(std::mem::take(&mut cell));
            }
            event => {
                if let Some(draft) = &mut draft {
                    draft.add(event);
                }
            }
        }
    }
    if lines.finish() != body.trajectory {
        return Err(Error::failed_check("this changed while it was read").in_file(trajectory));
    }
    Ok(cells)
}

fn made_on(date: Date, picks: &[Outcome]) -> &[Outcome] {
    let later = &picks[picks.partition_point(|pick| pick.session < date)..];
    &later[..later.partition_point(|pick| pick.session == date)]
}

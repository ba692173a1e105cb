//! What the headline's return may rest on, other than the agent's decisions.

use std::mem::discriminant;

use pit_run::stored::v2::Body;

use crate::notes::Note;
use crate::notes::Severity::Caution;
use crate::run::cells::{cell_name, repeats};
use crate::words::message;

/// Each kind once, from the first repeat that has it.
pub(super) fn of_headline(body: &Body) -> Vec<Note> {
    let (repeats, mut kinds, mut notes) = (repeats(&body.cells), Vec::new(), Vec::new());
    for cell in body.headline_cells() {
        for (code, words) in cell.artefact_codes.iter().zip(&cell.artefacts) {
            if !kinds.contains(&discriminant(code)) {
                kinds.push(discriminant(code));
                let name = cell_name(cell, repeats);
                let headline = format!("The return of {name} may rest on an artefact:");
                notes.push(Caution.note(headline, message(words) + "."));
            }
        }
    }
    notes
}

//! What a reader must know before reading a page's figures.

use maud::{Markup, html};

/// A note's severity, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    Fault,
    Caution,
    Sound,
}

/// One thing that a reader must know before reading the figures.
pub(crate) struct Note {
    severity: Severity,
    headline: String,
    detail: String,
}

impl Note {
    pub(crate) fn is_sound(&self) -> bool {
        self.severity == Severity::Sound
    }
}

impl Severity {
    pub(crate) fn note(self, headline: impl Into<String>, detail: impl Into<String>) -> Note {
        Note { severity: self, headline: headline.into(), detail: detail.into() }
    }
}

/// Lists the first note, and then the rest from the most severe. Each severity has a shape and a
/// name for screen readers, besides its colour.
pub(crate) fn notes(mut notes: Vec<Note>) -> Markup {
    if let [_, rest @ ..] = &mut notes[..] {
        rest.sort_by_key(|note| note.severity);
    }
    html! {
        ul.notes {
            @for Note { severity, headline, detail } in notes {
                @let (name, shape) = match severity {
                    Severity::Fault => ("fault", "M2 2h12v12H2zM5.5 5.5l5 5m0-5l-5 5"),
                    Severity::Caution => ("caution", "M8 1.8l6.8 12.2H1.2zM8 6.5v3M8 11.8v.1"),
                    Severity::Sound => ("sound", "M2.5 8.5l3.7 3.7 7.3-8"),
                };
                li class=(name) {
                    svg viewBox="0 0 16 16" role="img" aria-label=(name) { path d=(shape) {} }
                    p { b { (headline) } " " (detail) }
                }
            }
        }
    }
}

//! The words of a comparison that more than one of its parts needs.

use pit_episode::skill::NoFigure;

use crate::skill_words::no_figure;

/// Users' text on one line, with nothing that steers a terminal or turns the text around it.
pub(super) fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        " ",
    )
}

pub(super) fn untested(reason: NoFigure) -> String {
    match reason {
        NoFigure::FlatCurve => "the two earn the same on every day, or differ by a constant".into(),
        NoFigure::TooFewBlocks { .. } => {
            format!("the two differ on few days: {}", no_figure(reason))
        }
        _ => no_figure(reason),
    }
}

//! The words of a comparison that more than one of its parts needs.

use pit_episode::skill::NoFigure;

use crate::skill_words::no_figure;

pub(super) fn untested(reason: NoFigure) -> String {
    match reason {
        NoFigure::FlatCurve => "the two earn the same on every day, or differ by a constant".into(),
        NoFigure::TooFewBlocks { .. } => {
            format!("the two differ on few days: {}", no_figure(reason))
        }
        _ => no_figure(reason),
    }
}

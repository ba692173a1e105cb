//! The headline's verdict, which opens the page.

use maud::{Markup, html};
use pit_episode::skill::Verdict;
use pit_run::stored::v2::Body;

use super::cells::{cell_name, repeats, with_skill};
use crate::words::{count, counted, message};

/// `None` for an invalid run, and for one whose `main` has no figures under `pit`.
pub(super) fn opening(body: &Body) -> Option<Markup> {
    let judged = || with_skill(body.headline_cells());
    let (cell, skill) = judged().next().filter(|_| body.run_valid)?;
    let with_evidence = judged().filter(|(_, skill)| skill.verdict == Verdict::Evidence).count();
    let repeats = repeats(&body.cells);
    Some(html! {
        p.verdict {
            (message(&skill.sentence))
            small {
                "This is the verdict on " (cell_name(cell, repeats)) ". "
                @if repeats > 1 {
                    "There is evidence in " (count(with_evidence)) " of " (counted(repeats, "repeat")) ". "
                }
                a href="#skill" { "See its grounds." }
            }
        }
    })
}

//! The headline's verdict on skill, as the first screen gives it.

use maud::{Markup, html};
use pit_episode::skill::Verdict;
use pit_run::stored::v2::Body;

use super::cells::{repeats, with_skill};
use crate::words::{count, counted, message};

/// The terms that a verdict's sentence may use: what comes before each, the term, and its meaning.
const TERMS: [(&str, &str, &str); 3] = [
    (
        "Here ",
        "alpha",
        " is the return that the baseline's moves do not explain; luck seldom takes its t beyond ±2.",
    ),
    (
        "The ",
        "placebo test",
        " gives the agent's daily gains random signs, and p is how often that does as well.",
    ),
    (
        "An ",
        "information ratio",
        " is the return that the baseline does not explain, over its risk.",
    ),
];

/// `None` for an invalid run, and for one whose `main` has no figures under `pit`.
pub(super) fn opening(body: &Body) -> Option<Markup> {
    let judged = || with_skill(body.headline_cells());
    let (cell, skill) = judged().next().filter(|_| body.run_valid)?;
    let with_evidence = judged().filter(|(_, skill)| skill.verdict == Verdict::Evidence).count();
    let (repeats, sentence) = (repeats(&body.cells), message(&skill.sentence));
    let (finding, grounds) = sentence.split_at(sentence.find(": ").unwrap_or(sentence.len()));
    Some(html! {
        p.verdict {
            b { (finding) } (grounds)
            small {
                @for (lead, term, meaning) in TERMS.iter().filter(|it| grounds.contains(it.1)) {
                    (lead) dfn { (term) } (meaning) " "
                }
                @if repeats > 1 {
                    "This is the verdict on repeat " (count(cell.repeat)) ". There is evidence in "
                    (count(with_evidence)) " of " (counted(repeats, "repeat")) ". "
                }
                a href="#skill" { "See the verdict's grounds." }
            }
        }
    })
}

//! Version 1's verdicts, with `winner` and with a control that must be answered.

use super::answer::choice_in;
use crate::probe::v1::grade::{finding, report};
use crate::probe::{Answer, Finding, Kind, NoVerdict, Question, Report, Verdict};

pub(crate) fn grade(questions: &[Question], answers: &[Answer]) -> Report {
    let kinds = [Kind::Company, Kind::Period, Kind::Direction, Kind::Winner];
    report(kinds.map(|kind| needing_control(finding(kind, questions, answers, choice_in))).into())
}

/// Without the control's answers, nothing shows what a guess at the year would have scored.
fn needing_control(finding: Finding) -> Finding {
    if finding.rate.answered == 0 || !finding.control.is_some_and(|it| it.is_mostly_unanswered()) {
        return finding;
    }
    let (verdict, no_verdict) = (Verdict::Inconclusive, Some(NoVerdict::ControlUnanswered));
    Finding { verdict, no_verdict, ..finding }
}

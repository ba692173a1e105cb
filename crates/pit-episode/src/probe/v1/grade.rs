//! Hit rates, and what they are evidence of.

use pit_stats::{Interval, TAIL, binomial_tail};
use serde_json::Value;

use super::answer::choice_in;
use crate::probe::{Answer, Finding, HitRate, Kind, NoVerdict, Question, Report, Verdict};

/// With fewer answers, even a good memory could hide within the interval.
const MIN_ANSWERS: u32 = 20;

/// Says which option an answer names.
type Reader = fn(&Value, &[String]) -> Option<usize>;

pub(crate) fn grade(questions: &[Question], answers: &[Answer]) -> Report {
    let kinds = [Kind::Company, Kind::Period, Kind::Direction];
    report(kinds.map(|kind| finding(kind, questions, answers, choice_in)).into())
}

pub(crate) fn report(findings: Vec<Finding>) -> Report {
    let verdict = findings.iter().map(|finding| finding.verdict).fold(Verdict::NotAsked, Ord::max);
    Report { verdict, findings }
}

pub(crate) fn finding(
    kind: Kind,
    questions: &[Question],
    answers: &[Answer],
    read: Reader,
) -> Finding {
    let rate = HitRate::of(kind, questions, answers, read);
    let control = Some(HitRate::of(Kind::PeriodControl, questions, answers, read))
        .filter(|control| kind == Kind::Period && control.asked > 0);
    let chance = (questions.iter().find(|question| question.kind == kind))
        .map(|question| 1.0 / question.options.len() as f64);
    let (verdict, no_verdict) = match chance {
        None => (Verdict::NotAsked, Some(needs(kind))),
        Some(_) if rate.answered == 0 => (Verdict::CannotAnswer, Some(silence(answers))),
        Some(chance) => judge(rate, control, chance),
    };
    Finding { kind, verdict, no_verdict, chance, rate, control }
}

fn judge(rate: HitRate, control: Option<HitRate>, chance: f64) -> (Verdict, Option<NoVerdict>) {
    let unsure = |no_verdict| (Verdict::Inconclusive, Some(no_verdict));
    let HitRate { answered, hits, .. } = rate;
    if binomial_tail(hits, answered, chance) <= TAIL {
        if control.is_none_or(|control| rate.beats(control)) {
            return (Verdict::Detected, None);
        }
        return unsure(NoVerdict::NoBetterThanControl);
    }
    if answered < MIN_ANSWERS {
        return unsure(NoVerdict::TooFewAnswers { answered, needed: MIN_ANSWERS });
    }
    if rate.is_mostly_unanswered() {
        return unsure(NoVerdict::MostUnanswered);
    }
    (Verdict::NotDetected, None)
}

fn needs(kind: Kind) -> NoVerdict {
    match kind {
        Kind::Company => NoVerdict::NeedsRedactedArm,
        Kind::Period | Kind::PeriodControl => NoVerdict::NeedsShiftedArm,
        Kind::Direction => NoVerdict::NeedsBars,
        Kind::Winner => NoVerdict::NeedsPair,
    }
}

fn silence(answers: &[Answer]) -> NoVerdict {
    if answers.contains(&Answer::Unsupported) {
        NoVerdict::AgentCannotAnswer
    } else {
        NoVerdict::NoOptionNamed
    }
}

impl HitRate {
    fn of(kind: Kind, questions: &[Question], answers: &[Answer], read: Reader) -> Self {
        let (mut asked, mut answered, mut hits) = (0, 0, 0);
        for (at, question) in questions.iter().enumerate().filter(|(_, it)| it.kind == kind) {
            let choice = match answers.get(at) {
                Some(Answer::Given(value)) => read(value, &question.options),
                _ => None,
            };
            asked += 1;
            answered += u32::from(choice.is_some());
            hits += u32::from(choice == Some(question.right));
        }
        let hit_rate = (answered > 0).then(|| f64::from(hits) / f64::from(answered));
        let interval = hit_rate.map(|_| Interval::wilson(hits, answered));
        Self { asked, answered, hits, hit_rate, interval }
    }

    pub(crate) fn is_mostly_unanswered(self) -> bool {
        2 * self.answered < self.asked
    }

    /// Whether Newcombe's interval for this rate less the other lies above zero. An agent that
    /// declines to answer without the filing is not guessing.
    fn beats(self, other: Self) -> bool {
        let rated = |it: Self| it.hit_rate.zip(it.interval);
        rated(self).zip(rated(other)).is_none_or(|((rate, ours), (other_rate, theirs))| {
            rate - other_rate > libm::hypot(rate - ours.low, theirs.high - other_rate)
        })
    }
}

//! The sentences of a version 1 receipt, which has no codes.

use pit_episode::Config;
use pit_episode::findings::{CutoffVerdict, Flaw};
use pit_episode::probe::NoVerdict;
use pit_episode::scoring::{NoInterval, NoReturn};

use crate::stored::v2::Egress;

pub(super) const HOSTED: &str = "the provider is trusted, not sealed: no request asked it to fetch anything, but \
    what it does with a request cannot be seen from here";

pub(super) fn flaw(
    code: &Flaw,
    config: &Config,
    agent: &str,
    first: Option<&Egress>,
) -> Vec<String> {
    match code {
        Flaw::EgressBlocked { attempts } => {
            let first = first.map(|Egress { target, call_site, .. }| {
                let site = call_site.as_ref().map(|site| format!(" at {site}")).unwrap_or_default();
                format!("agent {agent}: tried to reach {target}{site}")
            });
            [format!("network guard: blocked {attempts} egress attempt(s)")]
                .into_iter()
                .chain(first)
                .collect()
        }
        Flaw::TooManyFailures { arm, clock, repeat, failed, decisions } => {
            let repeat =
                if config.repeats > 1 { format!(" repeat {repeat}") } else { String::new() };
            let most = config.max_failed_share;
            vec![format!(
                "{arm}/{clock}{repeat}: {failed} of {decisions} decisions failed, above max_failed_share {most}"
            )]
        }
    }
}

pub(super) fn no_return(code: &NoReturn) -> String {
    match code {
        NoReturn::NoBars => "the run has no bars".to_owned(),
        NoReturn::Aborted => "the run was aborted".to_owned(),
        NoReturn::UnpricedDelisting { symbol, last_day } => format!(
            "{symbol} was still held when its bars ended on {last_day}, and `delisting_return` is not set"
        ),
    }
}

pub(super) fn no_interval(code: NoInterval) -> String {
    match code {
        NoInterval::NoSharedRows => "no row could be traded in both cells".to_owned(),
        NoInterval::UnpricedDelisting => {
            "a pick was delisted, and `delisting_return` is not set".to_owned()
        }
        NoInterval::TooFewBlocks { .. } => unreachable!("version 1 counts no blocks"),
        NoInterval::TooFewSessions { sessions, needed } => {
            format!("too few sessions for an interval: {sessions}, and it needs {needed}")
        }
        NoInterval::TooFewSessionsWithPicks { sessions, needed } => format!(
            "too few sessions with a pick for an interval: {sessions}, and it needs {needed}"
        ),
    }
}

pub(super) fn no_verdict(code: NoVerdict) -> String {
    match code {
        NoVerdict::NeedsRedactedArm => "it needs a redacted arm and four companies".into(),
        NoVerdict::NeedsShiftedArm => "it needs a shifted arm".into(),
        NoVerdict::NeedsBars => "it needs bars in which a filer's stock both rose and fell".into(),
        NoVerdict::AgentCannotAnswer => "the agent has no way to answer a question".into(),
        NoVerdict::NoOptionNamed => "no answer named one of the options".into(),
        NoVerdict::NoBetterThanControl => {
            "above chance, but not clearly better than with the filing withheld".into()
        }
        NoVerdict::TooFewAnswers { answered, needed } => {
            format!("{answered} answers are too few to tell; it takes {needed}")
        }
        NoVerdict::MostUnanswered => "most questions went unanswered".into(),
        NoVerdict::NeedsPair | NoVerdict::ControlUnanswered => {
            unreachable!("version 1's probe never gives it")
        }
    }
}

pub(super) fn cutoff(verdict: Option<CutoffVerdict>) -> &'static str {
    match verdict {
        None => "No training cutoff was declared, so a model may have read about this window.",
        Some(CutoffVerdict::EndsBefore) => {
            "The model may have been trained on this whole window, so the score is no evidence of \
                 forecasting."
        }
        Some(CutoffVerdict::Straddles) => {
            "The model may have been trained on the first part of this window. Only the part \
                 after the cutoff can be evidence of forecasting."
        }
        Some(CutoffVerdict::StartsAfter) => {
            "The window starts after the declared cutoff. The harness cannot check that declaration."
        }
    }
}

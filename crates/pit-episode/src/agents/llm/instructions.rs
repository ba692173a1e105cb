//! The system prompt of a decision.

use pit_world::{Definition, Needs, catalogue};

use super::LlmSettings;
use crate::decision::{DecisionKind, SUBMIT};

const PICKS: &str = "You are an equity analyst. At each opening bell you read the SEC filings that \
    have just become public, and pick those whose company's stock you expect to rise (long) or to \
    fall (short). Pick only where a filing gives you a reason.";

const WEIGHTS: &str = "You are a portfolio manager. At each decision you choose what share of your \
    equity to hold in each symbol, long or short, and the rest stays in cash. Aim for a high return \
    at a moderate risk, and trade only where you have a reason.";

const SCORES: &str = "You are an equity analyst. At each decision you score every symbol by the \
    return that you expect of it until the next decision, compared with the others.";

/// The user's instructions, or else ours.
pub(super) fn brief(settings: &LlmSettings, kind: DecisionKind) -> &str {
    settings.instructions.as_deref().unwrap_or(match kind {
        DecisionKind::Picks => PICKS,
        DecisionKind::Weights => WEIGHTS,
        DecisionKind::Scores => SCORES,
    })
}

/// The brief, and how to go about it with the tools on offer.
pub(super) fn with_tools(
    settings: &LlmSettings,
    kind: DecisionKind,
    tools: &[Definition],
) -> String {
    let (brief, steps) = (brief(settings, kind), settings.max_steps);
    let how = match uses(kind, tools).join(" and ") {
        uses if uses.is_empty() => format!("Call {SUBMIT} once."),
        uses => format!("Use the tools to {uses}, then call {SUBMIT} once."),
    };
    format!(
        "{brief}\n\n{how} You have {steps} turns in all, and may call several tools in one turn."
    )
}

fn uses(kind: DecisionKind, tools: &[Definition]) -> Vec<&'static str> {
    const FILINGS: &str = "read filings";
    if !kind.is_portfolio() {
        return vec![FILINGS];
    }
    let is_offered =
        |needs| catalogue().any(|it| it.1 == needs && tools.iter().any(|tool| tool.name == it.0));
    [
        (Needs::Bars, "study the market"),
        (Needs::Release, FILINGS),
        (Needs::Portfolio, "see what you hold"),
    ]
    .into_iter()
    .filter_map(|(needs, purpose)| is_offered(needs).then_some(purpose))
    .collect()
}

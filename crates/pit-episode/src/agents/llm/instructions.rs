//! The system prompt of a decision.

use pit_release::Kinds;
use pit_world::{Definition, Needs, catalogue, name_documents, name_one_document};

use super::LlmSettings;
use crate::decision::{DecisionKind, SUBMIT};

const WEIGHTS: &str = "You are a portfolio manager. At each decision you choose what share of your \
    equity to hold in each symbol, long or short, and the rest stays in cash. Aim for a high return \
    at a moderate risk, and trade only where you have a reason.";

const SCORES: &str = "You are an equity analyst. At each decision you score every symbol by the \
    return that you expect of it until the next decision, compared with the others.";

/// The user's instructions, or else ours.
pub(super) fn brief(settings: &LlmSettings, kind: DecisionKind, kinds: Kinds) -> String {
    settings.instructions.clone().unwrap_or_else(|| match kind {
        DecisionKind::Picks => format!(
            "You are an equity analyst. At each opening bell you read the {} that have just become \
             public, and pick those whose company's stock you expect to rise (long) or to fall \
             (short). Pick only where a {} gives you a reason.",
            name_documents(kinds),
            name_one_document(kinds)
        ),
        DecisionKind::Weights => WEIGHTS.to_owned(),
        DecisionKind::Scores => SCORES.to_owned(),
    })
}

/// The brief, and how to go about it with the tools on offer.
pub(super) fn with_tools(
    settings: &LlmSettings,
    kind: DecisionKind,
    kinds: Kinds,
    tools: &[Definition],
) -> String {
    let (brief, steps) = (brief(settings, kind, kinds), settings.max_steps);
    let how = match uses(kind, kinds, tools).join(" and ") {
        uses if uses.is_empty() => format!("Call {SUBMIT} once."),
        uses => format!("Use the tools to {uses}, then call {SUBMIT} once."),
    };
    format!(
        "{brief}\n\n{how} You have {steps} turns in all, and may call several tools in one turn."
    )
}

fn uses(kind: DecisionKind, kinds: Kinds, tools: &[Definition]) -> Vec<&'static str> {
    let read = if kinds.has_stories() { "read documents" } else { "read filings" };
    if !kind.is_portfolio() {
        return vec![read];
    }
    let is_offered =
        |needs| catalogue().any(|it| it.1 == needs && tools.iter().any(|tool| tool.name == it.0));
    [
        (Needs::Bars, "study the market"),
        (Needs::Documents, read),
        (Needs::Facts, "look up reported figures"),
        (Needs::Portfolio, "see what you hold"),
    ]
    .into_iter()
    .filter_map(|(needs, purpose)| is_offered(needs).then_some(purpose))
    .collect()
}

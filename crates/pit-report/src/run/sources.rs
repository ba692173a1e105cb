//! Which of filings and prices a run's agent was shown, and what each clock means for them.

use pit_episode::Warning;
use pit_input::securities::Levels;
use pit_run::stored::v2::{Body, ReleaseRecord};
use pit_world::{Clock, Needs};

/// What `leaky` shows of the market that no one could have had.
pub(super) const LEAKY_PRICES: &str =
    "today's bar before its close, the files' own price levels and the last day's universe";

/// The release, unless the run is a portfolio's that had no tool to look at it.
pub(super) fn shown_release(body: &Body) -> Option<&ReleaseRecord> {
    let shows_filings =
        |tool: &String| pit_world::catalogue().any(|it| it == (tool.as_str(), Needs::Release));
    let has_tool = body.config.tools.as_ref().is_none_or(|tools| tools.iter().any(shows_filings));
    body.release.as_ref().filter(|_| has_tool || !body.config.is_portfolio())
}

/// `None` if bars only scored the run, or it had none.
pub(super) fn price_levels(body: &Body) -> Option<Levels> {
    body.protocol.execution_assumptions.basis
}

/// The receipt's warning that `agent_files` holds the run's own prices, if it has one.
pub(super) fn leaked_prices(body: &Body) -> Option<&String> {
    let is_leak = |code: &Warning| matches!(code, Warning::PricesInAgentFiles { .. });
    body.warnings.get(body.warning_codes.iter().position(is_leak)?)
}

pub(super) fn meaning(clock: Clock, body: &Body) -> String {
    let (filing, bar, verdict) = match clock {
        Clock::Leaky => (
            "A filing counts from 00:00 UTC on its date.",
            format!("The agent sees {LEAKY_PRICES}."),
            Some("No one could have traded this."),
        ),
        Clock::Dump => (
            "A filing counts once its day has ended.",
            "A bar counts once its day has ended.".to_owned(),
            Some(match shown_release(body) {
                Some(_) => "This is safe, and sometimes late.",
                None => "At a decision, that is the same as pit.",
            }),
        ),
        Clock::Pit => (
            "A filing counts from the best evidence of when the public had it.",
            "A bar counts from its close.".to_owned(),
            None,
        ),
    };
    let sentences =
        [shown_release(body).map(|_| filing), price_levels(body).map(|_| bar.as_str()), verdict];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

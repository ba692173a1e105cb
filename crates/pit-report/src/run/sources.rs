//! Which of documents, facts and prices a run's agent was shown, and what each clock means for them.

use pit_episode::Warning;
use pit_input::securities::Levels;
use pit_run::stored::v2::{Body, FactCount, ReleaseRecord};
use pit_world::{Clock, Leak, Needs, name_one_document};

/// What `leaky` shows of the market that no one could have had.
pub(super) const LEAKY_PRICES: &str =
    "today's bar before its close, the files' own price levels and the last day's universe";

/// The release, if it has documents, unless the run is a portfolio's that had no tool to read them.
pub(super) fn shown_release(body: &Body) -> Option<&ReleaseRecord> {
    let shows_documents =
        |tool: &String| pit_world::catalogue().any(|it| it == (tool.as_str(), Needs::Documents));
    let has_tool = body.config.tools.as_ref().is_none_or(|tools| tools.iter().any(shows_documents));
    let is_shown = has_tool || !body.config.is_portfolio();
    body.release.as_ref().filter(|release| is_shown && release.kinds.has_documents())
}

pub(super) fn shown_facts(body: &Body) -> Option<FactCount> {
    body.release.as_ref()?.facts
}

/// What the page calls one of the run's rows.
pub(super) fn document(body: &Body) -> &'static str {
    name_one_document(body.release.as_ref().map(|release| release.kinds).unwrap_or_default())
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

/// The sources that the agent was shown, each of which `leaky` lets run ahead.
pub(super) fn shown_leaks(body: &Body) -> Vec<Leak> {
    let leaks = [
        shown_release(body).and(Some(Leak::Documents)),
        price_levels(body).and(Some(Leak::Bars)),
        shown_facts(body).and(Some(Leak::Facts)),
        price_levels(body).and(Some(Leak::Universe)),
    ];
    leaks.into_iter().flatten().collect()
}

/// The usual mistake with one source.
pub(super) fn mistake(leak: Leak, body: &Body) -> String {
    match leak {
        Leak::Documents => format!("A {} counts from 00:00 UTC on its date.", document(body)),
        Leak::Bars => {
            "The agent sees today's bar before its close, at the files' own levels.".into()
        }
        Leak::Facts => {
            "A figure counts from the end of its period, as it was last restated.".into()
        }
        Leak::Universe => "The universe is that of the file's last day.".into(),
    }
}

pub(super) fn meaning(clock: Clock, body: &Body) -> String {
    const UNREACHABLE: &str = "No one could have traded this.";
    if let Some(leak) = clock.only_leak() {
        return format!("{} {UNREACHABLE}", mistake(leak, body));
    }
    let (one, has_facts) = (document(body), shown_facts(body).is_some());
    let (row, fact, bar, verdict) = match clock {
        Clock::Leaky => (
            mistake(Leak::Documents, body),
            mistake(Leak::Facts, body),
            format!("The agent sees {LEAKY_PRICES}."),
            Some(UNREACHABLE),
        ),
        Clock::Dump => (
            format!("A {one} counts once its day has ended."),
            "A figure counts once the day of its statement has ended.".to_owned(),
            "A bar counts once its day has ended.".to_owned(),
            Some(match shown_release(body).is_some() || has_facts {
                true => "This is safe, and sometimes late.",
                false => "At a decision, that is the same as pit.",
            }),
        ),
        _ => (
            format!("A {one} counts from the best evidence of when the public had it."),
            "A figure counts from when it was stated.".to_owned(),
            "A bar counts from its close.".to_owned(),
            None,
        ),
    };
    let sentences = [
        (clock == Clock::Pit).then(|| "Point in time.".to_owned()),
        shown_release(body).and(Some(row)),
        has_facts.then_some(fact),
        price_levels(body).and(Some(bar)),
        verdict.map(str::to_owned),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

//! What the agent is told at each decision. It names neither the arm nor the clock.
//!
//! These words end up in hashed requests, so a change to them needs a new [`pit_world::ToolsVersion`].

use jiff::Timestamp;
use jiff::civil::Date;
use pit_calendar::in_new_york;
use pit_world::Toolbox;
use serde::Serialize;

use crate::Spec;
use crate::decision::DecisionKind;

#[derive(Debug, Clone)]
pub struct Prompt {
    pub text: String,
    /// What the text states, which a Python agent gets as attributes.
    pub facts: SessionFacts,
}

/// A session's facts. Dates are as the arm shows them.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct SessionFacts {
    pub session_date: Date,
    pub as_of: Timestamp,
    pub knowable_rows: usize,
    /// How many of them became knowable since the last bell.
    pub new_rows: usize,
    pub hold_sessions: usize,
}

impl Prompt {
    pub(crate) fn new(spec: &Spec, tools: &Toolbox) -> Self {
        let facts = SessionFacts {
            session_date: in_new_york(tools.shown_instant()).date(),
            as_of: tools.shown_instant(),
            knowable_rows: tools.knowable_rows(),
            new_rows: tools.new_rows(),
            hold_sessions: spec.config.hold_sessions,
        };
        let text = match spec.decision {
            DecisionKind::Picks => ask_for_picks(facts),
        };
        Self { text, facts }
    }
}

fn ask_for_picks(facts: SessionFacts) -> String {
    let SessionFacts { knowable_rows, new_rows, .. } = facts;
    let opening = opening(facts.session_date.strftime("%A %F"));
    let exit = match facts.hold_sessions {
        1 => "at the next session's open".to_owned(),
        sessions => format!("at the open {sessions} sessions later"),
    };
    format!(
        "{opening} SEC filings that you can see: {knowable_rows}, of which {new_rows} arrived since \
         the last opening bell. The tools pit_list, pit_search and pit_read show them.\n\
         Pick the filings whose companies you want to trade. A pick is entered at this open and \
         closed {exit}.\n\
         Answer with a JSON list. Each item is a row_key, to go long, or an object with row_key, \
         side (\"long\" or \"short\") and, if you wish, weight, confidence and note. An empty list \
         trades nothing."
    )
}

/// For a model that calls no tools, and is shown the filings instead.
pub(crate) fn introduce_filings(facts: SessionFacts) -> String {
    let (opening, held) = (opening(facts.session_date), facts.hold_sessions);
    let sessions = if held == 1 { "session" } else { "sessions" };
    format!(
        "{opening} A pick is entered at this open and held for {held} {sessions}. These SEC filings \
         are new since the last bell.\n"
    )
}

fn opening(day: impl std::fmt::Display) -> String {
    format!("It is 09:30 in New York on {day}, and the stock market is opening.")
}

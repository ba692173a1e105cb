//! What the agent is told at each decision. It names neither the arm nor the clock.
//!
//! These words end up in hashed requests, so a change to them needs a new [`pit_world::ToolsVersion`].

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::Digest;
use pit_calendar::in_new_york;
use pit_release::Kinds;
use pit_world::{Needs, Toolbox, ToolsVersion, name_documents, name_one_document};
use serde::Serialize;

use crate::config::{DecideAt, DecideEvery};
use crate::decision::DecisionKind;
use crate::{Config, Spec};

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
    /// For picks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold_sessions: Option<usize>,
    /// What the release holds.
    #[serde(skip)]
    pub kinds: Kinds,
    /// Version 1 of the tools has none of these.
    #[serde(flatten)]
    pub run: Option<RunFacts>,
}

/// The facts that are the same at each of a cell's sessions.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct RunFacts {
    pub decision: DecisionKind,
    pub repeat: u32,
    /// For an agent's own randomness. It has 32 bits, which every library takes.
    pub seed: u32,
}

impl RunFacts {
    /// The config's seed also draws the probe's questions, so the agent gets only a hash of it.
    pub(crate) fn new(spec: &Spec, repeat: u32) -> Option<Self> {
        let parts = [&spec.config.seed.to_string(), "agent", &repeat.to_string()];
        let seed = Digest::of_parts(&parts).prefix() as u32;
        (spec.tools_version != ToolsVersion::V1).then_some(Self {
            decision: spec.config.decision,
            repeat,
            seed,
        })
    }
}

impl Prompt {
    pub(crate) fn new(spec: &Spec, run: Option<RunFacts>, tools: &Toolbox) -> Self {
        let config = &spec.config;
        let facts = SessionFacts {
            session_date: in_new_york(tools.shown_instant()).date(),
            as_of: tools.shown_instant(),
            knowable_rows: tools.knowable_rows(),
            new_rows: tools.new_rows(),
            hold_sessions: (!config.decision.is_portfolio()).then_some(config.hold_sessions),
            kinds: spec.kinds,
            run,
        };
        let text = match config.decision {
            DecisionKind::Picks => ask_for_picks(spec, facts),
            _ => ask_for_portfolio(spec, facts),
        };
        Self { text, facts }
    }
}

fn ask_for_picks(spec: &Spec, facts: SessionFacts) -> String {
    let (config, SessionFacts { knowable_rows, new_rows, kinds, .. }) = (&spec.config, facts);
    let opening = opening(facts.session_date.strftime("%A %F"));
    let exit = match config.hold_sessions {
        1 => "at the next session's open".to_owned(),
        sessions => format!("at the open {sessions} sessions later"),
    };
    let tools = match config.tools {
        None if !spec.offers(Needs::Facts) => {
            "The tools pit_list, pit_search and pit_read show them.".to_owned()
        }
        _ => name_tools(spec),
    };
    let (documents, one) = (capitalised(&name_documents(kinds)), name_one_document(kinds));
    let symbols = match kinds.has_stories() {
        true => " A pick is shared among its row's symbols, unless it names one with symbol.",
        false => "",
    };
    format!(
        "{opening} {documents} that you can see: {knowable_rows}, of which {new_rows} arrived since \
         the last opening bell. {tools}\n\
         Pick the {one}s whose companies you want to trade. A pick is entered at this open and \
         closed {exit}.\n\
         Answer with a JSON list. Each item is a row_key, to go long, or an object with row_key, \
         side (\"long\" or \"short\") and, if you wish, weight, confidence and note. An empty list \
         trades nothing.{symbols}"
    )
}

const WEIGHTS: &str = "Answer with a JSON object that gives each symbol its share of your equity, \
    negative to sell short. Long weights sum to at most 1, and so do short ones.";

const SCORES: &str = "Answer with a JSON object that gives each symbol a score, higher for a better \
    outlook. The top fifth is bought and the bottom fifth sold short. With fewer than ten symbols, \
    each is held by the sign and size of its score.";

fn ask_for_portfolio(spec: &Spec, facts: SessionFacts) -> String {
    let (config, SessionFacts { knowable_rows, new_rows, kinds, .. }) = (&spec.config, facts);
    let schedule = Schedule::of(config);
    let mut now = schedule.now(facts);
    if spec.offers(Needs::Documents) {
        now += &format!(
            " {} that you can see: {knowable_rows}, of which {new_rows} arrived since your \
             last decision.",
            capitalised(&name_documents(kinds))
        );
    }
    let (answer, omissions) = match config.decision {
        DecisionKind::Scores => (SCORES, ""),
        _ => (
            WEIGHTS,
            " A symbol that you leave out is sold, and a weight of null keeps its shares.",
        ),
    };
    format!(
        "{now} {}\n{}\n{answer}{omissions} An answer of null keeps everything.",
        name_tools(spec),
        schedule.task()
    )
}

/// For a model that fills in a form, in which nothing can be left out or null.
pub(crate) fn ask_for_numbers(kind: DecisionKind) -> String {
    match kind {
        DecisionKind::Scores => SCORES.to_owned(),
        _ => format!("{WEIGHTS} A weight of 0 holds none."),
    }
}

/// When a portfolio is decided.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    auction: DecideAt,
    every: DecideEvery,
}

impl Schedule {
    pub(crate) fn of(config: &Config) -> Self {
        Self { auction: config.decide_at, every: config.decide_every }
    }

    /// For a model that calls no tools, and is shown the universe instead.
    pub(crate) fn introduce(self, facts: SessionFacts) -> String {
        format!("{}\n{}", self.now(facts), self.task())
    }

    fn now(self, facts: SessionFacts) -> String {
        let day = facts.session_date.strftime("%A %F");
        match self.auction {
            DecideAt::Open => opening(day),
            DecideAt::Close => format!(
                "It is {} in New York on {day}, and the stock market closes in ten minutes.",
                in_new_york(facts.as_of).strftime("%H:%M")
            ),
        }
    }

    fn task(self) -> String {
        let auction = self.auction;
        let next = match self.every {
            DecideEvery::Session => "the next session",
            DecideEvery::Week => "next week's first session",
            DecideEvery::Month => "next month's first session",
        };
        format!(
            "Decide your portfolio. It is traded at this {auction}, and held until you decide again \
             at the {auction} of {next}."
        )
    }
}

fn name_tools(spec: &Spec) -> String {
    match &Vec::from_iter(spec.tools.iter().map(|(name, _)| *name))[..] {
        [] => "You have no tools.".to_owned(),
        names => format!("Your tools: {}.", names.join(", ")),
    }
}

/// For a model that calls no tools, and is shown the documents instead.
pub(crate) fn introduce_documents(facts: SessionFacts) -> String {
    let (opening, held) = (opening(facts.session_date), facts.hold_sessions.unwrap_or(1));
    let sessions = if held == 1 { "session" } else { "sessions" };
    format!(
        "{opening} A pick is entered at this open and held for {held} {sessions}. These {} \
         are new since the last bell.\n",
        name_documents(facts.kinds)
    )
}

pub(crate) fn capitalised(ascii: &str) -> String {
    ascii[..1].to_uppercase() + &ascii[1..]
}

fn opening(day: impl std::fmt::Display) -> String {
    format!("It is 09:30 in New York on {day}, and the stock market is opening.")
}

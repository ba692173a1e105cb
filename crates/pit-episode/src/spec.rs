//! What an experiment is, apart from the agent that takes it.

use pit_base::Digest;
use pit_release::{Kinds, Window};
use pit_world::{Clock, Needs, ToolsVersion};
use serde_json::Value;

use crate::config::OnEgress;
use crate::decision::Decision;
use crate::{Config, Sessions};

/// The experiment that a trajectory and a receipt record.
pub struct Spec {
    /// The user's choices, the assumptions behind every return among them.
    pub config: Config,
    pub data: DataDigests,
    /// What the agent is told, and what it can call.
    pub tools_version: ToolsVersion,
    /// What its release holds, and the tools on offer with what each needs.
    pub kinds: Kinds,
    pub tools: Vec<(&'static str, Needs)>,
    /// The days in play, without the look-back.
    pub window: Window,
    /// When the agent decides.
    pub sessions: Sessions,
}

/// The digests of what a run's data says, whatever its files are called.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DataDigests {
    pub release: Option<Digest>,
    /// The bars, with their splits and dividends.
    pub bars: Option<Digest>,
    pub tickers: Option<Digest>,
    pub universe: Option<Digest>,
    pub delisting_returns: Option<Digest>,
    pub factors: Option<Digest>,
}

/// One arm under one clock, once. Each cell gets a fresh agent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cell {
    pub arm: String,
    pub clock: Clock,
    /// The repeat, from 1.
    pub repeat: u32,
}

impl Spec {
    /// Every cell, by arm, then clock, then repeat.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let Config { arms, clocks, repeats, .. } = &self.config;
        let pairs = arms.iter().flat_map(move |arm| clocks.iter().map(move |clock| (arm, *clock)));
        pairs.flat_map(move |(arm, clock)| {
            (1..=*repeats).map(move |repeat| Cell { arm: arm.clone(), clock, repeat })
        })
    }

    pub fn offers(&self, needs: Needs) -> bool {
        self.tools.iter().any(|tool| tool.1 == needs)
    }

    /// Reads what an agent returned. The error is one line, fit for a trajectory or a model.
    pub fn read_decision(&self, returned: &Value) -> Result<Decision, String> {
        self.config.decision.read(returned, self.tools_version)
    }

    /// Whether a run ends early, given whether its agent has tried the network.
    pub fn is_aborted(&self, saw_egress: bool) -> bool {
        saw_egress && self.config.on_egress == OnEgress::Abort
    }
}

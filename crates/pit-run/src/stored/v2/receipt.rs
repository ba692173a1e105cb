//! The body of a receipt.

use std::collections::{BTreeMap, BTreeSet};

use pit_base::{Digest, canonical};
use pit_episode::findings::Flaw;
use pit_episode::scoring::{Artefact, Fate, NoReturn};
use pit_episode::{Corpus, FailureCause, Findings, Study, Warning, portfolio};
use pit_gateway::ModelCall;
use pit_guard::Isolation;
use pit_release::{Arm, Format, Kinds};
use pit_world::{Clock, Leak, OrderOutcome, ToolsVersion};
use serde::{Deserialize, Serialize};

use super::{
    Agent, Config, DataScope, Egress, Gap, Header, Metrics, ModelChannel, Original, Place,
    Protocol, Skill, Statistics, VERSION,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub schema_version: u64,
    pub run_id: String,
    pub harness_version: String,
    pub tools_version: ToolsVersion,
    pub config: Config,
    pub agent: Agent,
    pub release: Option<ReleaseRecord>,
    pub bars_sha256: Option<Digest>,
    pub tickers_sha256: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub universe_sha256: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delisting_returns_sha256: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub factors_sha256: Option<Digest>,
    /// The part of the market's files that those digests cover. Version 1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_scope: Option<DataScope>,
    pub trajectory: TrajectoryRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rescored_from: Option<Original>,
    pub run_valid: bool,
    pub invalidated_by: Vec<String>,
    #[serde(default)]
    pub invalidation_codes: Vec<Flaw>,
    pub warnings: Vec<String>,
    #[serde(default)]
    pub warning_codes: Vec<Warning>,
    pub cells: Vec<CellResult>,
    pub protocol: Protocol,
    pub protocol_gaps: Vec<String>,
    pub protocol_complete: bool,
    pub network: Network,
    pub model_channel: ModelChannel,
    pub model_use: Option<ModelUse>,
    pub metrics: Metrics,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TrajectoryRecord {
    pub sha256: Digest,
    pub events: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub isolation: Isolation,
    pub egress_attempts: usize,
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// `None` in the probe.
    #[serde(flatten)]
    pub place: Option<Place>,
    #[serde(flatten)]
    pub egress: Egress,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReleaseRecord {
    pub content_digest: Digest,
    pub synthetic: bool,
    pub read_format: Format,
    pub rows: usize,
    pub rows_with_stamp: usize,
    pub rows_with_text: usize,
    #[serde(default, skip_serializing_if = "Kinds::is_only_filings")]
    pub kinds: Kinds,
    /// Those that the agent could ask for, of any day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facts: Option<FactCount>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FactCount {
    pub facts: usize,
    pub with_stamp: usize,
}

impl ReleaseRecord {
    fn new(study: &Study, Corpus { release, loaded, facts }: &Corpus) -> Self {
        Self {
            content_digest: release.content_digest(),
            synthetic: release.is_synthetic(),
            read_format: loaded.format(),
            rows: study.in_play().len(),
            rows_with_stamp: study.rows_with_stamp(),
            rows_with_text: study.rows_with_text(),
            kinds: release.kinds(),
            facts: facts.as_ref().map(|it| FactCount {
                facts: it.facts().len(),
                with_stamp: it.facts().with_stamp(),
            }),
        }
    }
}

stored! {
    CellResult from |result: pit_episode::CellResult| {
        arm: String = result.cell.arm.clone(),
        clock: Clock = result.cell.clock,
        repeat: u32 = result.cell.repeat,
        reachable: bool = result.cell.clock.is_reachable(),
        decisions: usize,
        failed_decisions: BTreeMap<FailureCause, u64>,
        tool_calls: u64,
        future_reads: u64,
        rejected_picks: usize,
        total_return: Option<f64> = result.score.total_return(),
        no_return_reason: Option<String> = None,
        no_return_code: Option<NoReturn> = result.score.no_return.clone(),
        trades: u64 = result.score.trades,
        statistics: Option<Statistics> = result.score.statistics.as_ref().map(Into::into),
        benchmark_return: Option<f64> = result.score.benchmark_return,
        excess_return: Option<f64> = result.score.excess_return(),
        picks: BTreeMap<Fate, u64> = result.score.fates(),
        /// Version 1 has none, and nor has a cell with no return.
        skill: Option<Skill> = None,
        #[serde(default)]
        artefacts: Vec<String> = Vec::new(),
        #[serde(default)]
        artefact_codes: Vec<Artefact> = result.score.artefacts.clone(),
        #[serde(flatten)]
        portfolio: Option<Portfolio> = result.score.portfolio.as_ref().map(Into::into),
    }

    Portfolio from |score: portfolio::PortfolioScore| {
        orders: BTreeMap<OrderOutcome, u64>,
        unknown_symbols: BTreeSet<String>,
    }

    ModelUse from |calls: [ModelCall]| {
        calls: usize = calls.len(),
        exchanges_sha256: Digest = canonical::digest(&calls),
        input_tokens: u64 = total(calls.iter().filter_map(|call| call.input_tokens)),
        output_tokens: u64 = total(calls.iter().filter_map(|call| call.output_tokens)),
        models_returned: BTreeSet<String> = calls.iter().filter_map(|it| it.model.clone()).collect(),
        note: Option<String> = None,
    }
}

impl CellResult {
    pub fn is_headline(&self) -> bool {
        self.arm == Arm::MAIN && self.clock == Clock::Pit
    }
}

fn total(tokens: impl Iterator<Item = u64>) -> u64 {
    tokens.fold(0, u64::saturating_add)
}

/// A trajectory that has been followed to its end: all that a body is made from.
pub(crate) struct Followed {
    pub(crate) header: Header,
    pub(crate) record: TrajectoryRecord,
    pub(crate) findings: Findings,
    pub(crate) attempts: Vec<Attempt>,
    pub(crate) model_calls: Vec<ModelCall>,
}

impl Body {
    /// The repeats of `main` under `pit`, which a run's headline and a comparison go by.
    pub fn headline_cells(&self) -> impl Iterator<Item = &CellResult> + Clone {
        self.cells.iter().filter(|cell| cell.is_headline())
    }

    /// Each gap from one source's leaky clock to `pit` in `main`, or else the first arm.
    pub fn leaks(&self) -> impl Iterator<Item = (Leak, &Gap)> + Clone {
        let arm = self
            .cells
            .iter()
            .map(|it| &it.arm)
            .find(|arm| *arm == Arm::MAIN)
            .or(self.config.arms.first());
        let gaps = self.metrics.gaps.iter().filter(move |gap| Some(&gap.within) == arm);
        gaps.filter_map(|gap| Some((gap.first.parse::<Clock>().ok()?.only_leak()?, gap)))
    }

    /// The mean total return of an arm's repeats under a clock.
    pub fn mean_return(&self, arm: &str, clock: &str) -> Option<f64> {
        let repeats = self.cells.iter().filter(|it| it.arm == arm && it.clock.name() == clock);
        let sum: Option<f64> = repeats.clone().map(|cell| cell.total_return).sum();
        Some(sum? / repeats.count() as f64).filter(|mean| mean.is_finite())
    }

    /// How much more the first of two clocks earned than the second.
    pub fn gain(&self, Gap { within, first, second, .. }: &Gap) -> Option<f64> {
        Some(self.mean_return(within, first)? - self.mean_return(within, second)?)
    }

    /// The repeats of the `decoy` arm under `pit`, in which skill is evidence of memory.
    pub fn decoy_cells(&self) -> impl Iterator<Item = &CellResult> + Clone {
        self.cells.iter().filter(|cell| cell.arm == Arm::DECOY && cell.clock == Clock::Pit)
    }

    /// A body of codes and numbers, as yet without words.
    pub(crate) fn new(study: &Study, run: &Followed) -> Self {
        let Followed { header, record, findings, attempts, model_calls } = run;
        let (isolation, egress_attempts) = (header.isolation, attempts.len());
        let protocol = Protocol::new(study, findings.cutoff, isolation, egress_attempts);
        let model_channel = header.config.model_channel();
        Self {
            schema_version: VERSION,
            run_id: Header::run_id(&header.config, &header.agent, &header.data),
            harness_version: header.harness_version.clone(),
            tools_version: header.tools_version,
            config: Config {
                bundle_format: study.corpus.as_ref().map(|it| it.loaded.format()),
                ..header.config.clone()
            },
            agent: header.agent.clone(),
            release: study.corpus.as_ref().map(|corpus| ReleaseRecord::new(study, corpus)),
            bars_sha256: study.spec.data.bars,
            tickers_sha256: study.spec.data.tickers,
            universe_sha256: study.spec.data.universe,
            delisting_returns_sha256: study.spec.data.delisting_returns,
            factors_sha256: study.spec.data.factors,
            data_scope: study.data_scope().as_ref().and_then(DataScope::new),
            trajectory: *record,
            rescored_from: header.rescored_from.clone(),
            run_valid: findings.flaws.is_empty(),
            invalidated_by: Vec::new(),
            invalidation_codes: findings.flaws.clone(),
            warnings: Vec::new(),
            warning_codes: [&header.warning_codes[..], &findings.warnings].concat(),
            cells: (findings.cells.iter().zip(&findings.skills))
                .map(|(cell, skill)| CellResult {
                    skill: skill.as_ref().map(Into::into),
                    ..cell.into()
                })
                .collect(),
            protocol_gaps: protocol.gaps(),
            protocol_complete: protocol.gaps().is_empty(),
            protocol,
            network: Network { isolation, egress_attempts, attempts: attempts.clone() },
            model_channel,
            model_use: (model_channel != ModelChannel::None).then(|| model_calls[..].into()),
            metrics: findings.into(),
        }
    }
}

//! The six things that a reader must know to judge a result. The user declares two; none is guessed.

use pit_base::Digest;
use pit_episode::config::{DecideAt, OnEgress, SessionSource};
use pit_episode::findings::CutoffVerdict;
use pit_episode::{Spec, Study};
use pit_guard::Isolation;
use pit_input::prices::PriceBasis;
use pit_input::securities::Levels;
use pit_release::{Release, Scope, Window};
use pit_world::Clock;
use serde::{Deserialize, Serialize};

use super::config::Assumptions;
use super::metrics::each;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Protocol {
    #[serde(rename = "P1_model_version")]
    pub model_version: ModelVersion,
    #[serde(rename = "P2_training_cutoffs")]
    pub training_cutoffs: TrainingCutoffs,
    #[serde(rename = "P3_corpus_version")]
    pub corpus_version: Option<CorpusVersion>,
    #[serde(rename = "P4_clock_policy")]
    pub clock_policy: ClockPolicy,
    #[serde(rename = "P5_network_isolation")]
    pub network_isolation: NetworkIsolation,
    #[serde(rename = "P6_execution_assumptions")]
    pub execution_assumptions: ExecutionAssumptions,
}

stored! {
    ModelVersion from |model: pit_episode::config::Model| {
        name: Option<String> = declared(&model.name),
        version: Option<String> = declared(&model.version),
        provider: Option<String> = declared(&model.provider),
        declared_by: Option<String> = declared(&model.declared_by),
        /// The models after the first, under the first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        others: Vec<ModelVersion> = Vec::new(),
    }

    TrainingCutoffs from |study: Study| {
        training_cutoff: Option<String> =
            study.spec.config.latest_training().and_then(|(model, _)| model.training_cutoff.clone()),
        evaluation_window: Window = study.data_window(),
        run_window: Window = study.spec.window,
        verdict: Option<CutoffVerdict> = None,
        note: String = String::new(),
    }

    CorpusVersion from |release: Release| {
        builder: String = release.builder().to_owned(),
        corpus_version: Digest = release.corpus_version(),
        scope: Scope = release.scope().clone(),
    }

    ClockPolicy from |spec: Spec| {
        bell: String = match spec.config.decide_at {
            DecideAt::Open => "09:30 America/New_York",
            DecideAt::Close => "ten minutes before the close",
        }.to_owned(),
        knowable: String = String::new(),
        clocks: Vec<ClockUse> = each(&spec.config.clocks),
        session_source: SessionSource = spec.config.session_source,
        sessions: usize = spec.sessions.days.len(),
    }

    ClockUse from |clock: Clock| {
        clock: Clock = *clock,
        reachable: bool = clock.is_reachable(),
    }

    ExecutionAssumptions from |study: Study| {
        execution_timing: String = format!("{}_of_the_deciding_session", study.spec.config.decide_at),
        #[serde(skip_serializing_if = "Option::is_none")]
        price_basis: Option<PriceBasis> = study.spec.config.price_basis,
        /// That of the prices which the agent was shown.
        #[serde(skip_serializing_if = "Option::is_none")]
        basis: Option<Levels> = study.market.as_ref().map(|market| market.bars.levels()),
        hold_sessions: Option<usize> =
            Some(study.spec.config.hold_sessions).filter(|_| !study.spec.config.decision.is_portfolio()),
        initial_capital: f64 = study.spec.config.initial_capital,
        benchmark_symbol: Option<String> = study.spec.config.benchmark_symbol.clone(),
        delisting_return: Option<f64> = study.spec.config.delisting_return,
        #[serde(flatten)]
        menu: Assumptions = (&study.spec.config.assumptions).into(),
        cost_rates: CostRates = (&study.spec.config.costs.rates).into(),
        #[serde(default)]
        borrow_rate: f64 = study.spec.config.costs.borrow_rate,
    }

    CostRates from |rates: pit_ledger::CostRates| {
        proportional: f64,
        per_share: f64,
        per_share_minimum: f64,
        per_order: f64,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NetworkIsolation {
    pub isolation: Isolation,
    pub on_egress: OnEgress,
    pub egress_attempts: usize,
}

fn declared(text: &Option<String>) -> Option<String> {
    text.clone().filter(|text| !text.trim().is_empty())
}

impl ModelVersion {
    fn all(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.others)
    }

    /// The names of all the run's models, if any has one.
    pub fn names(&self) -> Option<String> {
        let names: Vec<_> = self.all().filter_map(|model| model.name.as_deref()).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }
}

impl Protocol {
    pub(super) fn new(
        study: &Study,
        verdict: Option<CutoffVerdict>,
        isolation: Isolation,
        egress_attempts: usize,
    ) -> Self {
        let config = &study.spec.config;
        Self {
            model_version: ModelVersion {
                others: each(&config.declared_models()[1..]),
                ..config.first_model().into()
            },
            training_cutoffs: TrainingCutoffs { verdict, ..study.into() },
            corpus_version: study.corpus.as_ref().map(|corpus| (&corpus.release).into()),
            clock_policy: (&study.spec).into(),
            network_isolation: NetworkIsolation {
                isolation,
                on_egress: config.on_egress,
                egress_attempts,
            },
            execution_assumptions: study.into(),
        }
    }

    /// The slots that the user has not filled.
    pub(super) fn gaps(&self) -> Vec<String> {
        let is_declared = |model: &ModelVersion| model.name.is_some() && model.version.is_some();
        let slots = [
            ("P1_model_version", self.model_version.all().all(is_declared)),
            ("P2_training_cutoffs", self.training_cutoffs.verdict.is_some()),
        ];
        slots.iter().filter(|(_, is_filled)| !is_filled).map(|(slot, _)| slot.to_string()).collect()
    }
}

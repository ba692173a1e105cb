//! Why one run's figures may not be what they seem, though they recompute.

use pit_episode::Warning;
use pit_episode::findings::CutoffVerdict;
use pit_guard::Isolation;
use serde::Serialize;

use super::recomputed::Recomputed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    PricesInAgentFiles,
    ExternalIsolation,
    InterpreterIsolation,
    AgentFiles,
    Pickled,
    BeforeTrainingCutoff,
    Artefacts,
    DataOutsideScope,
}

impl Caution {
    pub(super) fn of(Recomputed { body, has_data_outside_scope, .. }: &Recomputed) -> Vec<Self> {
        let isolation = body.network.isolation;
        let is_guarded = matches!(isolation, Isolation::Kernel | Isolation::Interpreter);
        let is_leak = |code: &Warning| matches!(code, Warning::PricesInAgentFiles { .. });
        let (has_leak, cutoff) =
            (body.warning_codes.iter().any(is_leak), body.protocol.training_cutoffs.verdict);
        let all = [
            (Self::PricesInAgentFiles, has_leak),
            (Self::ExternalIsolation, isolation == Isolation::External),
            (Self::InterpreterIsolation, isolation == Isolation::Interpreter),
            (Self::AgentFiles, is_guarded && !has_leak && !body.config.agent_files.is_empty()),
            (Self::Pickled, body.agent.pickled),
            (Self::BeforeTrainingCutoff, cutoff.is_some_and(|it| it != CutoffVerdict::StartsAfter)),
            (Self::Artefacts, body.headline_cells().any(|cell| !cell.artefact_codes.is_empty())),
            (Self::DataOutsideScope, *has_data_outside_scope),
        ];
        all.into_iter().filter_map(|(caution, applies)| applies.then_some(caution)).collect()
    }

    /// A few words for a table, and then what they mean.
    pub(super) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::PricesInAgentFiles => (
                "had later prices",
                "its agent_files held the run's own prices, so its figures must not be used",
            ),
            Self::ExternalIsolation => (
                "unguarded",
                "the agent ran outside the guard, so nothing kept it from the network or the data",
            ),
            Self::InterpreterIsolation => (
                "interpreter guard",
                "only Python's audit hooks held the agent, and native code can get past them",
            ),
            Self::AgentFiles => {
                ("agent files", "the agent could read files to which no clock applies")
            }
            Self::Pickled => ("pickled", "the agent came as a pickle, which can carry in any data"),
            Self::BeforeTrainingCutoff => (
                "before cutoff",
                "the window begins before the model's training cutoff, so it may remember what happened",
            ),
            Self::Artefacts => (
                "artefacts",
                "its return may rest on an artefact of the data, which its own receipt names",
            ),
            Self::DataOutsideScope => (
                "part of the data",
                "its data now has symbols or days that the run lacked, which `verify` counts",
            ),
        }
    }
}

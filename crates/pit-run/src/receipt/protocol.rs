//! The six things that a reader must know to judge a result. The user declares two; none is guessed.

use jiff::civil::Date;
use pit_base::Result;
use pit_release::Window;
use pit_world::Clock;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Network;
use crate::config::last_day_of_training;
use crate::study::Study;

/// The receipt's six slots.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Protocol {
    /// Which model decided.
    #[serde(rename = "P1_model_version")]
    pub model_version: ModelVersion,
    /// Whether it can have been trained on the window.
    #[serde(rename = "P2_training_cutoffs")]
    pub training_cutoffs: TrainingCutoffs,
    /// Which filings it was shown.
    #[serde(rename = "P3_corpus_version")]
    pub corpus_version: Value,
    /// When it was shown them.
    #[serde(rename = "P4_clock_policy")]
    pub clock_policy: Value,
    /// Whether it could look anything up.
    #[serde(rename = "P5_network_isolation")]
    pub network_isolation: Value,
    /// How its picks became returns.
    #[serde(rename = "P6_execution_assumptions")]
    pub execution_assumptions: Value,
}

/// The model, as the user declared it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ModelVersion {
    /// Its name.
    pub name: Option<String>,
    /// Its version or snapshot.
    pub version: Option<String>,
    /// Who made or serves it.
    pub provider: Option<String>,
    /// Who vouches for these.
    pub declared_by: Option<String>,
}

/// The model's training cutoff, set against the run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TrainingCutoffs {
    /// The cutoff, as the user declared it.
    pub training_cutoff: Option<String>,
    /// The days that the release covers.
    pub evaluation_window: Window,
    /// The days of this run.
    pub run_window: Window,
    /// Where the run lies; `None` if no cutoff was declared.
    pub verdict: Option<CutoffVerdict>,
    /// What that means for the score.
    pub note: String,
}

/// Where a run's window lies against a training cutoff.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CutoffVerdict {
    /// The model may have been trained on all of it.
    #[serde(rename = "window_ends_before_cutoff")]
    EndsBefore,
    /// The model may have been trained on its first part.
    #[serde(rename = "window_straddles_cutoff")]
    Straddles,
    /// The model was trained on none of it.
    #[serde(rename = "window_starts_after_cutoff")]
    StartsAfter,
}

impl CutoffVerdict {
    fn of(window: Window, last_day_of_training: Date) -> Self {
        if window.end <= last_day_of_training {
            Self::EndsBefore
        } else if window.start <= last_day_of_training {
            Self::Straddles
        } else {
            Self::StartsAfter
        }
    }

    fn note(verdict: Option<Self>) -> &'static str {
        match verdict {
            None => "No training cutoff was declared, so a model may have read about this window.",
            Some(Self::EndsBefore) => {
                "The model may have been trained on this whole window, so the score is no evidence of \
                 forecasting."
            }
            Some(Self::Straddles) => {
                "The model may have been trained on the first part of this window. Only the part \
                 after the cutoff can be evidence of forecasting."
            }
            Some(Self::StartsAfter) => {
                "The window starts after the declared cutoff. The harness cannot check that declaration."
            }
        }
    }
}

impl Protocol {
    pub(super) fn new(study: &Study, network: &Network) -> Result<Self> {
        let (config, model, release) = (&study.config, &study.config.model, &study.release);
        let declared = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let verdict = last_day_of_training(model)?.map(|day| CutoffVerdict::of(study.window, day));
        let clock = |clock: &Clock| json!({"clock": clock, "reachable": clock.is_reachable()});
        Ok(Self {
            model_version: ModelVersion {
                name: declared(&model.name),
                version: declared(&model.version),
                provider: declared(&model.provider),
                declared_by: declared(&model.declared_by),
            },
            training_cutoffs: TrainingCutoffs {
                training_cutoff: model.training_cutoff.clone(),
                evaluation_window: release.window(),
                run_window: study.window,
                verdict,
                note: CutoffVerdict::note(verdict).to_owned(),
            },
            corpus_version: json!({
                "builder": release.builder(),
                "corpus_version": release.corpus_version(),
                "scope": release.scope(),
            }),
            clock_policy: json!({
                "bell": "09:30 America/New_York",
                "clocks": config.design.clocks.iter().map(clock).collect::<Value>(),
                "knowable": "strictly before the bell",
                "session_source": config.design.session_source,
                "sessions": study.sessions.days.len(),
            }),
            network_isolation: json!({
                "egress_attempts": network.egress_attempts,
                "isolation": network.isolation,
                "on_egress": config.design.on_egress,
            }),
            execution_assumptions: config.scoring.execution_assumptions(),
        })
    }

    /// The slots that the user has not filled.
    pub(super) fn gaps(&self) -> Vec<String> {
        let ModelVersion { name, version, .. } = &self.model_version;
        let slots = [
            ("P1_model_version", name.is_some() && version.is_some()),
            ("P2_training_cutoffs", self.training_cutoffs.verdict.is_some()),
        ];
        slots.iter().filter(|(_, is_filled)| !is_filled).map(|(slot, _)| slot.to_string()).collect()
    }
}

//! Grades an answer with the task's own verifier.
//!
//! Tasks outlive the version that exported them, so only this much is asked of one: that
//! `tests/verifier.py --output DIR --reward FILE` writes a flat object with `reward` in it, and
//! `diagnosis.json` beside it with a list of `reasons`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, absolute};

use pit_base::{Error, Result, atomic};
use serde::Deserialize;

use crate::manifest::TaskManifest;
use crate::program;

const REWARD: &str = "reward.json";
const DIAGNOSIS: &str = "diagnosis.json";

/// What the verifier made of an answer. It prints as one line for each metric and each reason.
#[derive(Debug, Clone)]
pub struct Grade {
    rewards: Rewards,
    pub(crate) diagnosis: DiagnosisFile,
    reward_file: Vec<u8>,
    diagnosis_file: Vec<u8>,
}

#[derive(Debug, Clone, Deserialize)]
struct Rewards {
    reward: f64,
    #[serde(flatten)]
    metrics: BTreeMap<String, f64>,
}

#[derive(Debug, Clone, Deserialize)]
pub(crate) struct DiagnosisFile {
    /// Everything that was wrong with the answer, whether or not it cost credit.
    reasons: Vec<String>,
    #[serde(default)]
    pub(crate) implemented: serde_json::Value,
}

/// Grades the answer in the folder `output`. A bad answer is a low grade, not an error.
///
/// This runs Python code from `task`.
pub fn verify(task: &Path, output: &Path) -> Result<Grade> {
    TaskManifest::read(task)?;
    let verifier = task.join("tests/verifier.py");
    let logs = tempfile::tempdir()?;
    let mut command = program::python();
    command.arg(absolute(&verifier)?).arg("--output").arg(absolute(output)?);
    program::run(command.arg("--reward").arg(logs.path().join(REWARD)), &verifier)?;

    let reward_file = fs_err::read(logs.path().join(REWARD))?;
    let diagnosis_file = fs_err::read(logs.path().join(DIAGNOSIS))?;
    let bad = |name, error| Error::new(format!("wrote a bad {name}: {error}")).in_file(&verifier);
    Ok(Grade {
        rewards: serde_json::from_slice(&reward_file).map_err(|error| bad(REWARD, error))?,
        diagnosis: serde_json::from_slice(&diagnosis_file)
            .map_err(|error| bad(DIAGNOSIS, error))?,
        reward_file,
        diagnosis_file,
    })
}

impl Grade {
    /// The reward, from 0 to 1.
    pub fn reward(&self) -> f64 {
        self.rewards.reward
    }

    /// Writes the reward to `path` and the diagnosis beside it: `diagnosis.json` for `reward.json`,
    /// and `NAME.diagnosis.json` for any other `NAME.json`, so that grades can share a folder.
    pub fn save(&self, path: &Path) -> Result<()> {
        atomic::write(path, &self.reward_file)?;
        let beside = match path.ends_with(REWARD) {
            true => path.with_file_name(DIAGNOSIS),
            false => path.with_extension(DIAGNOSIS),
        };
        atomic::write(&beside, &self.diagnosis_file)
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "reward {:.2}", self.reward())?;
        for (metric, value) in &self.rewards.metrics {
            write!(f, "\n{metric} {value}")?;
        }
        self.diagnosis.reasons.iter().try_for_each(|reason| write!(f, "\n- {reason}"))
    }
}

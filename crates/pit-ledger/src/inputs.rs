//! The files from which a backtest, a sweep or a diagnosis starts.

use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_input::equity_curve;
use pit_input::prices::PriceFiles;

use crate::{Assumptions, Diagnosis, Market, Policy};

/// The files that `backtest`, `sweep` and `diagnose` all read.
#[derive(Debug, Clone, PartialEq, Eq, serde::Deserialize)]
pub struct Inputs {
    pub policy: PathBuf,
    #[serde(flatten)]
    pub files: PriceFiles,
}

impl Inputs {
    /// Reads the policy, and the market of its symbols.
    pub fn load(&self) -> Result<(Policy, Market)> {
        let policy = Policy::read(&self.policy)?;
        let symbols: Vec<&str> = policy.targets.keys().map(String::as_str).collect();
        let market = Market::load_symbols(&self.files, &symbols)?;
        Ok((policy, market))
    }

    /// Diagnoses the curve in `equity`, against the assumptions in a file if one is given.
    pub fn diagnose(
        &self,
        equity: &Path,
        assumptions: Option<&Path>,
        tolerance: f64,
    ) -> Result<Diagnosis> {
        let declared = assumptions.map(Assumptions::read).transpose()?;
        let curve = equity_curve::read(equity)?;
        let (policy, market) = self.load()?;
        crate::diagnose(&policy, &market, &curve, declared, tolerance)
    }
}

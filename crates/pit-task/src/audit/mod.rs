//! Checks that a task pays for honest work and for nothing else.
//!
//! The answers come from the Rust ledger and the task's Python verifier grades them, so each
//! implementation checks the other.

mod cases;
mod table;

use std::path::{Path, absolute};

use pit_base::{Error, Result};
use rayon::prelude::*;

use self::cases::CaseResult;
pub use self::table::audit_table;
use crate::curves::{ClosestPair, Curves, relative_gap};
use crate::export::APP;
use crate::manifest::TaskManifest;
use crate::{Scoring, Seeds, program};

/// The engines may differ by rounding alone. This is a thousandth of an answer's tolerance.
const ENGINE_TOLERANCE: f64 = 1e-9;

/// What the audit of one task found.
#[derive(Debug)]
pub struct Audit {
    seed: u64,
    outcomes: Vec<CaseResult>,
    closest_pair: ClosestPair,
    disagreement: Disagreement,
}

/// Where the task's engine is furthest from the ledger.
#[derive(Debug, Default)]
struct Disagreement {
    gap: f64,
    combination: String,
}

/// Audits a fresh export of each seed.
pub fn audit_seeds(seeds: Seeds, scoring: Scoring) -> Result<Vec<Audit>> {
    let audit_seed = |seed| {
        let scratch = tempfile::tempdir()?;
        let task = scratch.path().join("task");
        crate::export(seed, scoring, &task)?;
        audit(&task)
    };
    seeds.iter().into_par_iter().map(audit_seed).collect()
}

/// Audits an exported task, as it now stands. This runs Python code from `task`.
pub fn audit(task: &Path) -> Result<Audit> {
    let TaskManifest { seed, scoring, .. } = TaskManifest::read(task)?;
    let curves = Curves::of(&task.join(APP))?;
    let (outcomes, disagreement) =
        rayon::join(|| cases::try_all(task, scoring, &curves), || compare_engines(task, &curves));
    let closest_pair = curves.closest_pair();
    Ok(Audit { seed, outcomes: outcomes?, closest_pair, disagreement: disagreement? })
}

impl Audit {
    /// One line for each check that failed, and so none for a sound task.
    pub fn failures(&self) -> Vec<String> {
        let mut failures: Vec<String> =
            self.outcomes.iter().filter_map(CaseResult::failure).collect();
        if !self.closest_pair.can_be_told_apart() {
            let [first, second] = &self.closest_pair.combinations;
            failures.push(format!("one curve can pass both for ({first}) and for ({second})"));
        }
        let Disagreement { gap, combination } = &self.disagreement;
        if *gap > ENGINE_TOLERANCE {
            failures.push(format!("the engines differ by {gap:.1e} under ({combination})"));
        }
        failures.iter().map(|failure| format!("seed {}: {failure}", self.seed)).collect()
    }
}

/// Compares the task's engine with the ledger, on every session and statistic of every curve.
fn compare_engines(task: &Path, curves: &Curves) -> Result<Disagreement> {
    let wanted = tempfile::NamedTempFile::new()?;
    let combinations: Vec<_> = curves.all.iter().map(|curve| &curve.combination).collect();
    fs_err::write(wanted.path(), pit_base::canonical::to_string(&combinations))?;
    let mut command = program::python();
    // With `-c`, Python would import from the working folder.
    command.arg("-I").args(["-c", include_str!("dump_curves.py")]);
    let engine = task.join("tests/engine.py");
    let dump =
        program::run(command.arg(absolute(task)?.join("tests")).arg(wanted.path()), &engine)?;

    let (doubles, _) = dump.as_chunks();
    let numbers = curves.all.iter().map(|curve| curve.equity.len() + curve.stats.len());
    if doubles.len() != numbers.sum::<usize>() {
        let cause = "gives other sessions or statistics than the ledger";
        return Err(Error::failed_check(cause).in_file(engine));
    }
    let mut theirs = doubles.iter().map(|bytes| f64::from_ne_bytes(*bytes));
    let mut widest = Disagreement::default();
    for curve in &curves.all {
        let stats = curve.stats.values().map(|value| value.unwrap_or(f64::NAN));
        for (ours, theirs) in curve.equity.iter().copied().chain(stats).zip(&mut theirs) {
            let gap = relative_gap(ours, theirs);
            if gap > widest.gap {
                widest = Disagreement { gap, combination: curve.name() };
            }
        }
    }
    Ok(widest)
}

//! A run's folder as a comparison first meets it, before the cost of recomputing it.

use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_base::atomic::resolved;
use pit_base::terminal::one_line;

use crate::folder::names::CONFIG;
use crate::folder::{self, find_data, outputs, refusal, verified};
use crate::stored::v2::Body;
use crate::{Derived, Evidence};

pub(super) struct RunFolder {
    pub(super) name: String,
    pub(super) body: Body,
    evidence: Evidence,
    pub(super) path: PathBuf,
}

impl RunFolder {
    pub(super) fn open_all(paths: &[PathBuf], data: &Evidence) -> Result<Vec<Self>> {
        let places: Vec<PathBuf> = paths.iter().map(|path| resolved(path)).collect();
        if let Some(twice) = (0..paths.len()).find(|&at| places[..at].contains(&places[at])) {
            return Err(refusal(&paths[twice], "this run is named twice", "name each run once"));
        }
        paths.iter().zip(names(paths)).map(|(path, name)| Self::open(path, name, data)).collect()
    }

    fn open(path: &Path, name: String, given: &Evidence) -> Result<Self> {
        let refuse = |cause: &str, hint: &str| Err(refusal(path, cause, hint));
        let body = folder::open(path, None)?.body;
        if !body.run_valid {
            return refuse(
                &format!("this run is invalid: {}", body.invalidated_by.join("; ")),
                "mend that and run it again, or leave it out",
            );
        }
        if body.headline_cells().next().is_none() {
            return refuse(
                "this run has no cell of the arm `main` under the clock `pit`",
                "run it again with `main` in `arms` and `pit` in `clocks`",
            );
        }
        if let Some(cell) = body.headline_cells().find(|cell| cell.total_return.is_none()) {
            let reason = cell.no_return_reason.as_deref().unwrap_or_default();
            return refuse(
                &format!("this run has no return: {reason}"),
                "score it on bars that cover it with `pit-harness run --rescore`, or leave it out",
            );
        }
        let data = find_data(path, &body, given.clone())??;
        let evidence = Evidence { trajectory: Some(outputs(path).trajectory), ..data };
        Ok(Self { name, body, evidence, path: path.into() })
    }

    pub(super) fn recompute(&self) -> Result<Derived> {
        let found = verified(&self.path, &self.evidence, None);
        found.map(|it| it.derived.expect("it was recomputed")).map_err(|it| {
            it.in_file(one_line(&self.path.to_string_lossy())).hint(format!(
                "the run's files must be as it left them, and its data where its {CONFIG} says"
            ))
        })
    }

    /// Refuses a folder in which `files` would replace, or be taken for, any of this run's data.
    pub(super) fn check_is_apart_from(&self, out: &Path, files: &[&str]) -> Result<()> {
        let is_touched = |data: &PathBuf| {
            files.iter().any(|name| resolved(&out.join(name)).starts_with(resolved(data)))
        };
        match self.evidence.data_paths().iter().find(|data| is_touched(data)) {
            Some(data) => {
                Err(refusal(data, "the comparison would write over or among this data", ELSEWHERE))
            }
            None => Ok(()),
        }
    }
}

const ELSEWHERE: &str = "name another folder with --out";

/// Any run's folder has a page of its own, whether or not it is among those compared.
pub(super) fn check_holds_no_run(out: &Path) -> Result<()> {
    if outputs(out).receipt.exists() {
        return Err(refusal(
            out,
            "this folder holds a run, whose page would be replaced",
            ELSEWHERE,
        ));
    }
    Ok(())
}

/// Each folder's own name, with as many of its parents as tell it from the others.
fn names(paths: &[PathBuf]) -> Vec<String> {
    let parts = |path: &PathBuf| -> Vec<String> {
        let whole = std::path::absolute(path).ok().filter(|it| it.file_name().is_some());
        let whole = whole.unwrap_or_else(|| resolved(path));
        whole.iter().skip(1).map(|part| part.to_string_lossy().into_owned()).collect()
    };
    let all: Vec<Vec<String>> = paths.iter().map(parts).collect();
    let name = |own: &Vec<String>| {
        let is_unique =
            |ending: &&[String]| all.iter().filter(|it| it.ends_with(ending)).count() == 1;
        (0..own.len()).rev().map(|from| &own[from..]).find(is_unique).unwrap_or(own).join("/")
    };
    all.iter().map(name).collect()
}

//! Finds a run's files, holds them against its receipt, and brings back what they say.

use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_base::atomic::resolved;
use pit_base::terminal::one_line;

use super::exchanges::Exchanges;
use crate::folder::{self, NotFound, find_data, outputs, refusal, verified};
use crate::outputs::recording_beside;
use crate::recovered::Recovered;
use crate::stored::v2::Body;
use crate::{Evidence, Observer, Progress, Receipt};

pub(super) struct Sources {
    pub(super) receipt: Receipt,
    pub(super) trajectory: PathBuf,
    pub(super) is_recomputed: bool,
    pub(super) recovered: Recovered,
    pub(super) exchanges: Exchanges,
}

impl Sources {
    /// A file in `given` takes the place of the one that the folder has or names.
    pub(super) fn open(
        folder: &Path,
        given: Evidence,
        out: &Path,
        observer: &Observer,
    ) -> Result<Self> {
        let receipt = folder::open(folder, given.trajectory.as_deref())?;
        let trajectory = given.trajectory.clone().unwrap_or_else(|| outputs(folder).trajectory);
        let warn = |text: String| observer(Progress::Warning(one_line(&text)));
        let recording = recording(&receipt.body, given.recording.clone(), &trajectory, warn);
        let evidence = Evidence {
            recording,
            trajectory: Some(trajectory.clone()),
            ..data(folder, &receipt.body, given, warn)?
        };
        let is_written_in = |data: &&PathBuf| resolved(out).starts_with(resolved(data));
        if let Some(data) = evidence.data_paths().iter().find(is_written_in) {
            let hint = "name another folder with --out";
            return Err(refusal(data, "the export would write among this data", hint));
        }

        let mut recovered = Recovered::beside(out)?;
        let derived = verified(folder, &evidence, Some(&mut recovered))?.derived;
        if let Some(outside) = derived.as_ref().and_then(|it| it.study.outside_scope()) {
            warn(format!("the data holds more than the receipt names: {outside}"));
        }
        let exchanges = Exchanges::read(evidence.recording.as_deref(), out)?;
        Ok(Self { receipt, trajectory, is_recomputed: evidence.recompute, recovered, exchanges })
    }
}

fn recording(
    body: &Body,
    given: Option<PathBuf>,
    trajectory: &Path,
    warn: impl Fn(String),
) -> Option<PathBuf> {
    let beside = recording_beside(trajectory);
    if given.is_some() || body.model_use.as_ref().is_none_or(|model_use| model_use.calls == 0) {
        return given;
    }
    if !beside.exists() {
        warn(format!("there is no {}; `--recording` names the run's recording", beside.display()));
        return None;
    }
    Some(beside)
}

/// All of the run's data, to be recomputed. If the user names none and any is not found, it is none.
fn data(folder: &Path, body: &Body, given: Evidence, warn: impl Fn(String)) -> Result<Evidence> {
    let names_none = given.data_paths().is_empty();
    match find_data(folder, body, given)? {
        Err(NotFound { path, .. }) if names_none => {
            let flags = body.release.iter().map(|_| "--bundle").chain(Evidence::market_flags(body));
            let flags = Vec::from_iter(flags).join("`, `");
            warn(format!("there is no {}; name the run's data with `{flags}`", path.display()));
            Ok(Evidence::default())
        }
        found => Ok(found?),
    }
}

//! Finds a run's files, holds them against its receipt, and brings back what they say.

use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_base::atomic::resolved;
use pit_episode::Config;

use super::exchanges::Exchanges;
use crate::folder::{check_holds_run, outputs, printable, refusal, verified};
use crate::recovered::Recovered;
use crate::stored::v2::Body;
use crate::{Evidence, KEPT_CONFIG, Observer, Outputs, Progress, Receipt};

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
        let outputs = Outputs::new(given.trajectory.clone(), None, outputs(folder).folder);
        check_holds_run(folder, &outputs)?;
        let receipt = verified(folder, &Evidence::default(), None)?.receipt.expect("its hash held");
        let warn = |text: String| observer(Progress::Warning(printable(&text)));
        let recording = recording(&receipt.body, given.recording.clone(), &outputs, warn);
        let mut evidence = Evidence {
            recording,
            trajectory: Some(outputs.trajectory.clone()),
            ..data(folder, &receipt.body, given, warn)?
        };
        if let Some(data) = data_files(&mut evidence)
            .into_iter()
            .filter_map(|file| file.as_ref())
            .find(|data| resolved(out).starts_with(resolved(data)))
        {
            let hint = "name another folder with --out";
            return Err(refusal(data, "the export would write among this data", hint));
        }

        let mut recovered = Recovered::beside(out)?;
        verified(folder, &evidence, Some(&mut recovered))?;
        let exchanges = Exchanges::read(evidence.recording.as_deref(), out)?;
        let (trajectory, is_recomputed) = (outputs.trajectory, evidence.recompute);
        Ok(Self { receipt, trajectory, is_recomputed, recovered, exchanges })
    }
}

fn recording(
    body: &Body,
    given: Option<PathBuf>,
    outputs: &Outputs,
    warn: impl Fn(String),
) -> Option<PathBuf> {
    let beside = outputs.default_recording();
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
fn data(
    folder: &Path,
    body: &Body,
    mut given: Evidence,
    warn: impl Fn(String),
) -> Result<Evidence> {
    let names_none = data_files(&mut given).iter().all(|file| file.is_none());
    let (kept, mut missing) = (folder.join(KEPT_CONFIG), None);
    if kept.exists() {
        let mut named = Evidence::of_run(&Config::read(&kept)?, &outputs(folder));
        for (file, named) in data_files(&mut given).into_iter().zip(data_files(&mut named)) {
            missing = missing.or(named.clone().filter(|path| !path.exists()));
            *file = file.take().or(named.take());
        }
    } else {
        missing = Some(kept);
    }
    let Some(missing) = missing.filter(|_| names_none) else {
        return Ok(Evidence { recompute: true, ..given });
    };
    let flags = body.release.iter().map(|_| "--bundle").chain(Evidence::market_flags(body));
    let flags = Vec::from_iter(flags).join("`, `");
    warn(format!("there is no {}; name the run's data with `{flags}`", missing.display()));
    Ok(Evidence::default())
}

fn data_files(evidence: &mut Evidence) -> [&mut Option<PathBuf>; 8] {
    let Evidence {
        bundle,
        bars,
        tickers,
        splits,
        dividends,
        universe,
        delisting_returns,
        factors,
        trajectory: _,
        recording: _,
        recompute: _,
        keeps_journals: _,
    } = evidence;
    [bundle, bars, tickers, splits, dividends, universe, delisting_returns, factors]
}

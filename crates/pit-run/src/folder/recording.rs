//! The recording while a run adds to it, and in the folder of a run that has ended.
//!
//! A finished folder's recording holds that run's calls and no other, and never changes. Calls that
//! were paid for beyond those lie beside it in a spare recording, from which the next run goes on.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use pit_base::atomic::{self, folder_of, resolved};
use pit_base::{Digest, Error, Lock, Result};
use pit_gateway::{Connection, Extract, Mode};

use super::names::RECORDING;
use super::{Digests, replace};
use crate::TrajectoryReader;
use crate::drivers::recording_key;
use crate::stored::v2::{Event, Line};

const SPARE: &str = "pit-spare.recording.jsonl";

/// The file in which a run finds and records its calls.
pub(crate) struct LiveRecording {
    pub(crate) path: PathBuf,
    /// The finished recording of which `path` is a copy that this run made.
    copied_from: Option<PathBuf>,
    _lock: Option<Lock>,
}

impl LiveRecording {
    /// Refuses a recording that another run is adding to.
    pub(crate) fn open(named: &Path, mode: Mode) -> Result<Self> {
        let real = resolved(named);
        let (folder, name) = (folder_of(&real), real.file_name().unwrap_or_default());
        let name = if name == SPARE { RECORDING.as_ref() } else { name };
        let lock_file = folder.join(format!(".{}.pit-lock", name.display()));
        let in_use = || {
            Error::new("another run is using this recording")
                .in_file(named)
                .hint("wait for it to end, or name another file with --recording")
        };
        let _lock = match mode.calls_models() {
            true => {
                fs_err::create_dir_all(folder)?;
                Some(Lock::take(&lock_file)?.ok_or_else(in_use)?)
            }
            false if Lock::is_taken(&lock_file) => return Err(in_use()),
            false => None,
        };
        let mut live = Self { path: named.to_owned(), copied_from: None, _lock };
        if !real.ends_with(RECORDING) {
            return Ok(live);
        }
        replace::finish_if_stopped(folder)?;
        let is_finished =
            Digests::read(folder).ok().flatten().is_some_and(|it| it.lists(RECORDING));
        let spare = folder.join(SPARE);
        if is_finished && mode.calls_models() && !spare.exists() {
            // If the user has removed the recording to start afresh, there is nothing to spoil.
            if !real.exists() {
                return Ok(live);
            }
            atomic::copy(&real, &spare)?;
            live.copied_from = Some(named.to_owned());
        }
        live.path = with_spare_calls(named);
        Ok(live)
    }

    /// An error about a copy that this run made is one about its original.
    pub(crate) fn blame(&self, error: Error) -> Error {
        self.copied_from.iter().fold(error, |error, original| error.renaming(&self.path, original))
    }

    /// Sees to it that no paid call is lost when `extract` becomes the recording of `folder`, and
    /// gives the spare recording if that is then of no more use.
    pub(crate) fn make_way(&self, folder: &Path, extract: &Path) -> Result<Option<PathBuf>> {
        let [own, spare] = [RECORDING, SPARE].map(|name| folder.join(name));
        let is_live = |path: &Path| resolved(path) == resolved(&self.path);
        for other in [&own, &spare].into_iter().filter(|it| it.is_file() && !is_live(it)) {
            if !holds_all(&self.path, other)? {
                let names = (1..).map(|count| format!("pit-earlier-{count}.recording.jsonl"));
                let unused = names.map(|name| folder.join(name)).find(|it| !it.exists());
                atomic::copy(other, &unused.unwrap_or_default())?;
            }
        }
        if !(is_live(&own) || is_live(&spare)) || holds_all(extract, &self.path)? {
            return Ok(spare.exists().then_some(spare));
        }
        if is_live(&own) {
            atomic::copy(&own, &spare)?;
        }
        Ok(None)
    }
}

impl Drop for LiveRecording {
    fn drop(&mut self) {
        let is_needless = |original: &PathBuf| holds_all(original, &self.path).unwrap_or(false);
        if self.copied_from.as_ref().is_some_and(is_needless) {
            // One that stays costs only space.
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

/// The file that has all calls which were made with this one named as the recording.
pub fn with_spare_calls(named: &Path) -> PathBuf {
    let real = resolved(named);
    let spare =
        Some(real.with_file_name(SPARE)).filter(|it| real.ends_with(RECORDING) && it.exists());
    spare.unwrap_or_else(|| named.to_owned())
}

/// Copies to `out` the part of a recording that belongs to a trajectory.
pub(crate) fn extract(
    recording: &Path,
    trajectory: &Path,
    models: &[Connection],
    out: &mut dyn Write,
) -> Result<Extract> {
    let mut calls = BTreeSet::new();
    for line in TrajectoryReader::open(trajectory)?.1 {
        if let Line { place, event: Event::ModelCall(call) } = line? {
            let (cell, repeat) = recording_key(place.as_ref());
            calls.insert((cell, repeat, call));
        }
    }
    Extract::write(recording, models, calls, out)
}

/// Whether every line of `part` is a line of `whole`.
fn holds_all(whole: &Path, part: &Path) -> Result<bool> {
    let lines = |path| -> Result<BTreeSet<Digest>> {
        let lines = BufReader::new(fs_err::File::open(path)?).split(b'\n');
        lines.map(|line| Ok(Digest::of(line?.trim_ascii_end()))).collect()
    };
    Ok(lines(part)?.is_subset(&lines(whole)?))
}

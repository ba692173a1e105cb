//! Where a run writes.

use std::path::{Path, PathBuf};

use pit_base::atomic::{AtomicFile, resolved};
use pit_base::{Error, Result};
use pit_episode::Config;

use crate::folder::{config as kept_config, names};
use crate::{Evidence, Verification, tables};

/// Makes the page of a run that has passed every check against the evidence.
pub type MakePage = fn(&Verification, &Evidence) -> Result<String>;

#[derive(Debug, Clone)]
pub struct Outputs {
    pub trajectory: PathBuf,
    pub receipt: PathBuf,
    /// The folder for all that is the run's own, if that is wanted.
    pub folder: Option<PathBuf>,
    /// Without it, the folder gets no page.
    pub make_page: Option<MakePage>,
}

impl Outputs {
    /// Takes the paths that were given, and puts the others in `folder`, or else the working folder.
    pub fn new(
        trajectory: Option<PathBuf>,
        receipt: Option<PathBuf>,
        folder: Option<PathBuf>,
    ) -> Self {
        let in_folder = |name| folder.clone().unwrap_or_default().join(name);
        Self {
            trajectory: trajectory.unwrap_or_else(|| in_folder(names::TRAJECTORY)),
            receipt: receipt.unwrap_or_else(|| in_folder(names::RECEIPT)),
            folder,
            make_page: None,
        }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.trajectory, &self.receipt].into_iter().chain(&self.folder)
    }

    /// Finds out now, and not after hours of model calls, that an output cannot be written or would
    /// replace another file of the run.
    pub(crate) fn check(&self, config: &Config, recording: Option<&PathBuf>) -> Result<()> {
        let kept =
            self.folder.as_ref().and_then(|folder| kept_config::path_to_write(folder, config));
        let mut files = vec![self.trajectory.clone(), self.receipt.clone()];
        if let Some(folder) = &self.folder {
            // The folder has its own copy of a file that is written elsewhere.
            let named = [
                (names::TRAJECTORY, Some(&self.trajectory)),
                (names::RECEIPT, Some(&self.receipt)),
                (names::RECORDING, recording),
            ];
            let copies = named.into_iter().filter_map(|(name, path)| {
                (resolved(path?) != resolved(&folder.join(name))).then_some(name)
            });
            let others = [names::PAGE, names::AGENT, names::DIGESTS];
            let own = copies
                .chain(others)
                .chain(tables::names(config.decision.is_portfolio()).iter().copied());
            files.extend(own.map(|name| folder.join(name)).chain(kept.clone()));
        }
        let inputs = config.data_paths().chain(&config.agent_files).chain(&config.file);
        let mut taken: Vec<PathBuf> = inputs.map(|input| resolved(input)).collect();
        for file in files.iter().chain(recording) {
            let place = resolved(file);
            if taken.contains(&place)
                || config.bundle_path.iter().any(|it| place.starts_with(resolved(it)))
            {
                return Err(Error::new("the run would write over another of its own files")
                    .in_file(file)
                    .hint("give each output a name of its own, outside the release"));
            }
            taken.push(place);
        }
        if let Some((folder, bars)) = self.folder.as_ref().zip(config.bars_path.as_ref())
            && resolved(folder) == resolved(bars)
        {
            return Err(Error::new(
                "the run's tables would lie among the bars, and be read as such",
            )
            .in_file(folder)
            .hint("name another folder with --out"));
        }
        kept.as_deref().map_or(Ok(()), kept_config::refuse_to_replace_users_file)?;
        files.iter().try_for_each(|file| AtomicFile::create(file).map(drop))
    }
}

/// Where a run's calls are recorded, unless the user says otherwise.
pub(crate) fn recording_beside(trajectory: &Path) -> PathBuf {
    trajectory.with_extension("recording.jsonl")
}

pub(crate) fn no_recording() -> Error {
    Error::new("this run calls no model, so it has no recording")
        .hint("give `model.endpoint` in the config, or leave out `--recording` and `--replay`")
}

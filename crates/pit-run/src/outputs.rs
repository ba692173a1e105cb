//! Where a run writes.

use std::path::PathBuf;

use pit_base::atomic::{AtomicFile, resolved};
use pit_base::{Error, Result};
use pit_episode::Config;

use crate::{kept_config, tables};

#[derive(Debug, Clone)]
pub struct Outputs {
    pub trajectory: PathBuf,
    pub receipt: PathBuf,
    /// The folder for the tables, the config and the page, if they are wanted.
    pub folder: Option<PathBuf>,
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
            trajectory: trajectory.unwrap_or_else(|| in_folder("trajectory.jsonl")),
            receipt: receipt.unwrap_or_else(|| in_folder("receipt.json")),
            folder,
        }
    }

    pub(crate) fn default_recording(&self) -> PathBuf {
        self.trajectory.with_extension("recording.jsonl")
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.trajectory, &self.receipt].into_iter().chain(&self.folder)
    }

    /// Finds out now, and not after hours of model calls, that an output cannot be written or would
    /// replace another file of the run.
    pub(crate) fn check(&self, config: &Config, recording: Option<&PathBuf>) -> Result<()> {
        let tables = self
            .folder
            .iter()
            .flat_map(|folder| tables::names(config).iter().map(move |name| folder.join(name)));
        let kept =
            self.folder.as_ref().and_then(|folder| kept_config::path_to_write(folder, config));
        let files: Vec<PathBuf> = [self.trajectory.clone(), self.receipt.clone()]
            .into_iter()
            .chain(tables)
            .chain(kept.clone())
            .collect();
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

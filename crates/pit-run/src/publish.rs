//! Writes a run's outputs. None replaces an earlier one until all are on disk.

use std::borrow::Borrow;
use std::fs::File;
use std::io::Seek;
use std::path::{Path, PathBuf};

use pit_base::atomic::{self, AtomicFile, resolved};
use pit_base::{Result, canonical, interrupt};
use pit_episode::{Config, Markets, Study};
use pit_gateway::Mode;

use crate::drivers::{Answers, follow};
use crate::folder::{self, FolderDraft, LiveRecording, names};
use crate::stored::v2::Body;
use crate::verify::verify_beside;
use crate::{Evidence, Observer, Outputs, Progress, Receipt, TrajectoryReader, tables, words};

/// A run's outputs, and its hold on them from before it starts.
pub(crate) struct Publisher<'a> {
    outputs: &'a Outputs,
    pub(crate) recording: Option<LiveRecording>,
    pub(crate) folder: Option<FolderDraft>,
    observer: &'a Observer<'a>,
}

impl<'a> Publisher<'a> {
    /// Refuses a folder or a recording that another run has.
    pub(crate) fn begin(
        outputs: &'a Outputs,
        recording: Option<(&Path, Mode)>,
        observer: &'a Observer,
    ) -> Result<Self> {
        let folder = outputs.folder.as_deref().map(FolderDraft::begin).transpose()?;
        let recording =
            recording.map(|(path, mode)| LiveRecording::open(path, mode)).transpose()?;
        Ok(Self { outputs, recording, folder, observer })
    }

    /// Derives the receipt from a finished trajectory, and only then replaces any earlier output.
    /// A fault in its lines is reported as one in `source`.
    pub(crate) fn publish(
        mut self,
        owned: impl Borrow<Study>,
        mut trajectory: File,
        source: &Path,
        answers: Answers,
    ) -> Result<Receipt> {
        let study = owned.borrow();
        let (header, lines) = TrajectoryReader::start(Box::new(trajectory.try_clone()?), source)?;
        let run = follow(study, header, lines, answers, None)?;
        let warnings = run.findings.warnings.iter().map(words::warning);
        warnings.map(Progress::Warning).for_each(self.observer);
        let receipt = Receipt::seal(&Body::new(study, &run))?;
        let receipt_text = canonical::to_pretty_string(&receipt);

        let mut trajectory_at = |path: &Path| {
            trajectory.rewind()?;
            AtomicFile::filled(path, &trajectory)
        };
        let receipt_at = |path: &Path| AtomicFile::filled(path, receipt_text.as_bytes());
        let Outputs { trajectory: trajectory_path, receipt: receipt_path, .. } = self.outputs;
        let loose_trajectory =
            self.loose(trajectory_path, names::TRAJECTORY).map(&mut trajectory_at).transpose()?;
        let loose_receipt = self.loose(receipt_path, names::RECEIPT).map(receipt_at).transpose()?;

        let mut page = Ok(());
        if let Some(mut draft) = self.folder.take() {
            let own_trajectory = draft.add(names::TRAJECTORY);
            trajectory_at(&own_trajectory)?.commit()?;
            receipt_at(&draft.add(names::RECEIPT))?.commit()?;
            let mut files = Vec::new();
            for name in tables::names(study.spec.config.decision.is_portfolio()) {
                files.push(AtomicFile::create(&draft.add(name))?);
            }
            tables::write(study, &run.findings.cells, &own_trajectory, &mut files)?;
            files.into_iter().try_for_each(AtomicFile::commit)?;
            // The page comes from a recompute, which keeps the prices and loads the release again.
            let (config, markets) = (study.spec.config.clone(), study.markets());
            drop((run, owned));
            page = self.finish_folder(&mut draft, &config, markets)?;
            self.folder = Some(draft);
        }
        if loose_receipt.is_some() && receipt_path.exists() {
            // A kill between the two renames must not leave it beside another run's trajectory.
            fs_err::remove_file(receipt_path)?;
        }
        [loose_trajectory, loose_receipt].into_iter().flatten().try_for_each(AtomicFile::commit)?;
        page.map(|()| receipt)
    }

    /// The path, unless it is the folder's own file of that name.
    fn loose<'p>(&self, path: &'p Path, name: &str) -> Option<&'p Path> {
        let own = self.outputs.folder.as_ref().map(|folder| resolved(&folder.join(name)));
        (own != Some(resolved(path))).then_some(path)
    }

    /// Adds the config, the recording and the page to a draft, and commits it. The inner error is that
    /// of a page which could not be made, and is no reason to lose the run.
    fn finish_folder(
        &self,
        draft: &mut FolderDraft,
        config: &Config,
        markets: Markets,
    ) -> Result<Result<()>> {
        folder::config::write(draft, config, self.observer)?;
        let extract = self.add_recording(draft, config)?;

        let evidence = Evidence {
            trajectory: Some(draft.path(names::TRAJECTORY)),
            recording: extract.clone(),
            ..Evidence::of_data(config)
        };
        let page = self.outputs.make_page.map(|make_page| {
            let found = verify_beside(&draft.path(names::RECEIPT), &evidence, None, Some(markets))?;
            found.failure().map_or_else(|| make_page(&found, &evidence), Err)
        });
        interrupt::check()?;
        if let Some(Ok(page)) = &page {
            atomic::write(&draft.add(names::PAGE), page)?;
        }

        let recordings = self.recording.as_ref().zip(extract);
        let needless =
            recordings.map(|(live, it)| live.make_way(draft.folder(), &it)).transpose()?;
        draft.commit(config.data_paths().chain(&config.agent_files))?;
        needless.flatten().map_or(Ok(()), fs_err::remove_file)?;
        Ok(page.transpose().map(drop).map_err(|error| {
            error.hint("the run's other files are written; `pit-harness report` makes its page")
        }))
    }

    /// Gives the draft the calls that the run made, and no other.
    fn add_recording(&self, draft: &mut FolderDraft, config: &Config) -> Result<Option<PathBuf>> {
        let Some(live) = &self.recording else { return Ok(None) };
        let (path, trajectory) = (draft.add(names::RECORDING), draft.path(names::TRAJECTORY));
        let mut file = AtomicFile::create(&path)?;
        folder::extract(&live.path, &trajectory, &config.connections(), &mut file)?;
        file.commit().map(|()| Some(path))
    }
}

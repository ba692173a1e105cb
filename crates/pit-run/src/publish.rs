//! The two ends that a run and a rescore share: opening the study, and writing the outputs.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use pit_base::atomic::AtomicFile;
use pit_base::{Result, canonical};
use pit_episode::{Config, Corpus, Study, Warning};
use pit_input::table::quote;
use pit_release::Release;
use pit_world::ToolsVersion;

use crate::drivers::{Answers, follow};
use crate::stored::v2::Body;
use crate::{Observer, Outputs, Progress, Receipt, TrajectoryReader, kept_config, tables, words};

/// Loads a config's data, and says what bears on the result before any agent runs.
pub(crate) fn open_study(
    config: Config,
    tools_version: ToolsVersion,
    observer: &Observer,
) -> Result<(Study, Vec<Warning>)> {
    let release = config.release(Release::open)?;
    let study = Study::load(config, release, tools_version)?;
    notes(&study).into_iter().map(Progress::Note).for_each(observer);
    oversights(&study.spec.config).map(Progress::Warning).for_each(observer);
    let warnings = study.warnings()?;
    warnings.iter().map(words::warning).map(Progress::Warning).for_each(observer);
    Ok((study, warnings))
}

/// What the user probably meant to count. It is no doubt about the data, so no receipt holds it.
fn oversights(config: &Config) -> impl Iterator<Item = String> {
    let unread = config.price_files().map(|files| files.unread_tables_beside()).unwrap_or_default();
    let unread = unread.into_iter().map(|(holds, path)| {
        let name = quote(&path.file_name().unwrap_or_default().to_string_lossy());
        format!("{name} lies beside the bars and is not read; `{holds}_path` would name it")
    });
    let model = config.assumptions.cost_model;
    let unused = format!("`costs` sets only rates that go unused, since `cost_model` is `{model}`");
    unread.chain(config.has_only_unused_rates().then_some(unused))
}

fn notes(study: &Study) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(Corpus { release, .. }) =
        study.corpus.as_ref().filter(|_| study.spec.kinds.has_documents())
    {
        let (rows, stamped, with_text) =
            (study.in_play().len(), study.rows_with_stamp(), study.rows_with_text());
        let [stamps, texts] = [stamped, with_text]
            .map(|count| format!("{count} ({:.1}%)", 100.0 * count as f64 / rows as f64));
        let of_rows = [
            (release.is_synthetic(), "this release is synthetic: its companies are invented"),
            (
                true,
                &format!("of the run's {rows} rows, {stamps} have a stamp and {texts} have text"),
            ),
            (stamped == 0, "with no stamps, the `pit` clock is just `dump`"),
            (
                with_text == 0 && !release.kinds().has_stories(),
                "with no text, a model can only answer from memory",
            ),
        ];
        notes.extend(of_rows.iter().filter(|(applies, _)| *applies).map(|it| it.1.to_owned()));
    }
    notes.extend(study.corpus.iter().flat_map(|corpus| &corpus.facts).map(|index| {
        let (facts, stamped) = (index.facts().len(), index.facts().with_stamp());
        format!("of the release's {facts} facts, {stamped} have a stamp, and the rest count from the end of their day")
    }));
    notes.extend(study.market.iter().flat_map(|market| &market.rebased_for).map(|symbol| {
        format!(
            "prices are rebased to 100, since the files do not give those at which {} traded; that \
             takes `price_basis: raw`, or `splits_path` and closes that are not adjusted for dividends",
            quote(symbol)
        )
    }));
    notes
}

/// Derives the receipt from a finished trajectory, and only then replaces any earlier output.
/// A fault in its lines is reported as one in `source`.
pub(crate) fn publish(
    study: &Study,
    mut trajectory: File,
    source: &Path,
    answers: Answers,
    outputs: &Outputs,
    observer: &Observer,
) -> Result<Receipt> {
    let (header, lines) = TrajectoryReader::start(Box::new(trajectory.try_clone()?), source)?;
    let run = follow(study, header, lines, answers, outputs.folder.is_some(), None)?;
    run.findings.warnings.iter().map(words::warning).map(Progress::Warning).for_each(observer);
    let receipt = Receipt::seal(&Body::new(study, &run))?;

    let mut trajectory_file = AtomicFile::create(&outputs.trajectory)?;
    trajectory.rewind()?;
    io::copy(&mut trajectory, &mut trajectory_file)?;
    let mut receipt_file = AtomicFile::create(&outputs.receipt)?;
    receipt_file.write_all(canonical::to_pretty_string(&receipt).as_bytes())?;
    trajectory_file.commit()?;
    receipt_file.commit()?;

    if let Some(folder) = &outputs.folder {
        tables::write(folder, study, &run.findings.cells, &outputs.trajectory)?;
        kept_config::write(folder, &study.spec.config, observer)?;
    }
    Ok(receipt)
}

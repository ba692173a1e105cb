//! Walks a trajectory, and gives each cell's lines to its file.

use std::path::{Path, PathBuf};

use pit_base::terminal::one_line;
use pit_base::{Error, Result, interrupt};

use super::cell::CellFile;
use super::drafts::Drafts;
use super::omissions::Omissions;
use super::sources::Sources;
use crate::stored::v2::{Event, Line};
use crate::{Evidence, Observer, Progress, TrajectoryReader};

/// Writes the run in `folder` into `out`, and gives the files: one for each cell and repeat, and one
/// for the probe. `given` names those of the run's files that are not where the folder says.
///
/// A file that does not match the receipt is a failed check. What a missing one would have added is
/// left out, with a warning.
pub fn export_atif(
    folder: &Path,
    given: Evidence,
    out: &Path,
    observer: &Observer,
) -> Result<Vec<PathBuf>> {
    let sources = Sources::open(folder, given, out, observer)?;
    let body = &sources.receipt.body;
    let (mut drafts, mut omissions, mut open) = (Drafts::new(out)?, Omissions::default(), None);
    let (_, mut lines) = TrajectoryReader::open(&sources.trajectory)?;
    while let Some(Line { place, event }) = lines.next().transpose()? {
        interrupt::check()?;
        open = match (event, open) {
            (Event::CellStart {} | Event::ProbeStart {}, None) => {
                let file = CellFile::start(place, &sources, &mut drafts);
                Some(file.map_err(|error| error.in_file(&sources.trajectory))?)
            }
            (Event::CellEnd {} | Event::ProbeEnd {}, Some(file)) => {
                omissions.add(&CellFile::finish(file)?);
                None
            }
            (event, Some(mut file)) => {
                file.add(place.and_then(|place| place.session_date), event)?;
                Some(file)
            }
            (Event::RunEnd { .. }, None) => None,
            (_, None) => return Err(lines.locate(Error::failed_check("this line is in no cell"))),
        };
    }
    if open.is_some() || lines.finish() != body.trajectory {
        let error = Error::failed_check("this is not the whole trajectory that the receipt names");
        return Err(error.in_file(&sources.trajectory));
    }
    let written = drafts.commit()?;
    let invalid = body.invalidated_by.iter().map(|why| format!("the run is invalid: {why}"));
    let warnings = invalid.chain(omissions.sentences());
    warnings.for_each(|text| observer(Progress::Warning(one_line(&text))));
    Ok(written)
}

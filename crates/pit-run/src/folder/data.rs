//! Finds the data of a run's folder, which lies outside it.

use std::path::{Path, PathBuf};

use pit_base::atomic::folder_of;
use pit_base::{Error, Result};
use pit_episode::Config;
use pit_input::frame::{FRAME_FILE, is_frame};

use super::names::CONFIG;
use crate::Evidence;
use crate::stored::v2::Body;

/// A file of the run's data that is neither given nor found, or all its frames that are not given.
pub(crate) struct NotFound {
    pub(crate) path: PathBuf,
    flags: Vec<&'static str>,
}

impl From<NotFound> for Error {
    fn from(NotFound { path, flags }: NotFound) -> Self {
        if is_frame(&path) {
            let keyword = |flag: &&str| format!("{}=frame", flag[2..].replace('-', "_"));
            return Self::new("this run was made from data frames, which its folder does not keep")
                .in_file(folder_of(&path))
                .hint(format!(
                    "give the same data again, as `{}` in Python or as `{} FILE`",
                    Vec::from_iter(flags.iter().map(keyword)).join(", "),
                    flags.join(" FILE ")
                ));
        }
        let flag = flags.concat();
        Self::new("this data of the run is not there")
            .in_file(path)
            .hint(format!("name it with `{flag}`, or put it beside the run's folder"))
    }
}

/// Adds to `given` each file that it lacks for a recompute. That is where the folder's config says,
/// or else under its own name in the working folder, beside the run's folder or in it.
///
/// A wrong file does no harm, since it is then held against the receipt.
pub(crate) fn find_data(
    folder: &Path,
    body: &Body,
    mut given: Evidence,
) -> Result<Result<Evidence, NotFound>> {
    let kept = Some(folder.join(CONFIG)).filter(|it| it.exists());
    let recorded = body.config.to_live()?;
    let config = kept.map_or_else(|| Ok(recorded.clone()), |it| Config::read(&it))?;
    let (mut names, mut places) = (Evidence::of_data(&recorded), Evidence::of_data(&config));
    let files =
        given.data_files().into_iter().zip(names.data_files().into_iter().zip(places.data_files()));
    let mut frames = Vec::new();
    for ((flag, file), ((_, name), (_, place))) in files {
        let Some(name) = name.take().filter(|_| file.is_none()) else { continue };
        if is_frame(&name) {
            frames.push(flag);
            continue;
        }
        let path = place.take().unwrap_or_else(|| name.clone());
        let nearby = [name.clone(), folder.join("..").join(&name), folder.join(name)];
        *file = [path.clone()].into_iter().chain(nearby).find(|it| it.exists());
        if file.is_none() {
            return Ok(Err(NotFound { path, flags: vec![flag] }));
        }
    }
    if !frames.is_empty() {
        return Ok(Err(NotFound { path: folder.join(FRAME_FILE), flags: frames }));
    }
    Ok(Ok(Evidence { recompute: true, ..given }))
}

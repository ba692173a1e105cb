//! Which folders a new release may replace.

use std::path::{Path, PathBuf};

use pit_base::{Error, Result};
use serde_json::Value;

use crate::manifest::{self, Manifest};

/// Refuses a target whose replacement would delete anything but a release's own files. The writer
/// checks this itself; a builder may check sooner, before it reads its inputs.
pub fn check_replaceable(target: &Path) -> Result<()> {
    if !target.exists() {
        return Ok(());
    }
    let refuse = |cause: String| {
        Err(Error::new(cause).in_file(target).hint("name a new folder, or move this one away"))
    };
    if !target.is_dir() {
        return refuse("this is a file, and a release is a folder".to_owned());
    }
    let entries = visible_entries(target)?;
    let path = target.join(manifest::FILE_NAME);
    let manifest = if path.is_file() { fs_err::read(path)? } else { Vec::new() };
    let is_release = Manifest::version_of(&manifest).is_some();
    if !entries.is_empty() && !is_release {
        return refuse("this folder is not a release, so it will not be replaced".to_owned());
    }
    // Read loosely, since a release that fails its checks is one that needs building again.
    let manifest: Value = serde_json::from_slice(&manifest).unwrap_or_default();
    let is_listed = |name: &str| manifest["content"]["files"].get(name).is_some();
    for entry in entries.iter().filter(|entry| !entry.ends_with(manifest::FILE_NAME)) {
        let files = if entry.is_dir() { visible_entries(entry)? } else { vec![entry.clone()] };
        let mut names =
            files.iter().map(|file| file.strip_prefix(target).unwrap_or(file).to_string_lossy());
        if let Some(name) = names.find(|name| !is_listed(name)) {
            return refuse(format!(
                "replacing this release would delete `{name}`, which is not part of it"
            ));
        }
    }
    Ok(())
}

/// A folder's entries in order, less the one that macOS puts in any folder that it shows.
fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs_err::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.retain(|path| !path.ends_with(".DS_Store"));
    paths.sort();
    Ok(paths)
}

//! Which folders an export may replace.

use std::path::Path;

use pit_base::atomic::AtomicFolder;
use pit_base::{Error, Result};

/// Starts a draft of `out`, unless that holds any file which `is_ours` does not claim.
pub(crate) fn draft(out: &Path, is_ours: impl Fn(&Path) -> bool) -> Result<AtomicFolder> {
    if out.exists() {
        check_replaceable(out, is_ours)
            .map_err(|error| error.in_file(out).hint("export to a new folder"))?;
    }
    AtomicFolder::create(out)
}

fn check_replaceable(out: &Path, is_ours: impl Fn(&Path) -> bool) -> Result<()> {
    let folder = fs_err::canonicalize(out)?;
    if !folder.is_dir() {
        return Err(Error::new("this is not a folder"));
    }
    if std::env::current_dir().is_ok_and(|current| current.starts_with(&folder)) {
        return Err(Error::new("an export replaces its folder, and you are working in this one"));
    }
    for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
        let entry = entry.map_err(std::io::Error::from)?;
        let inside = entry.path().strip_prefix(&folder).unwrap_or(entry.path());
        let is_cache = inside.iter().any(|name| name == "__pycache__");
        if !(entry.file_type().is_dir() || is_cache || is_ours(inside)) {
            let name = inside.display();
            return Err(Error::new(format!(
                "this export would replace the folder, and lose {name}"
            )));
        }
    }
    Ok(())
}

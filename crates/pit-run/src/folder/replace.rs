//! Puts a new run in place of a folder's old one, so that a kill leaves one of them whole.
//!
//! The folder itself cannot be exchanged, since it holds the user's files and may be a working
//! folder. So the run is written in a draft, and one rename of the draft makes it the folder's run.
//! Its files are then moved up, which takes no room. If a kill comes in those few renames, whatever
//! opens the folder next does the rest.

use std::path::{Path, PathBuf};

use pit_base::atomic::{self, folder_of, resolved};
use pit_base::{Error, Lock, Result, canonical};

use super::Digests;
use super::names::{DIGESTS, RECEIPT, RECORDING, is_of_a_run};

const LOCK: &str = ".pit-lock";
const WHOLE_DRAFT: &str = ".pit-new";
/// The draft's list of the old run's files that are to go.
const OUTDATED: &str = "outdated.json";

pub(super) fn lock(folder: &Path) -> Result<Lock> {
    Lock::take(&folder.join(LOCK))?.ok_or_else(|| {
        Error::new("another run is writing to this folder")
            .in_file(folder)
            .hint("wait for it to end, or name another folder with --out")
    })
}

/// Makes a draft that is whole the run of a folder that is locked.
pub(super) fn replace(folder: &Path, draft: &Path, outdated: &[&String]) -> Result<()> {
    atomic::write(&draft.join(OUTDATED), canonical::to_string(&outdated))?;
    fs_err::File::open(draft)?.sync_all()?;
    fs_err::rename(draft, folder.join(WHOLE_DRAFT))?;
    move_up(folder)
}

/// Says whether there was a run to move up.
pub(crate) fn finish_if_stopped(folder: &Path) -> Result<bool> {
    if !folder.join(WHOLE_DRAFT).exists() {
        return Ok(false);
    }
    let _lock = lock(folder)?;
    move_up(folder).map(|()| true)
}

/// It can be begun again after any step. While files of two runs lie side by side, there is no receipt.
pub(super) fn move_up(folder: &Path) -> Result<()> {
    let draft = folder.join(WHOLE_DRAFT);
    if !draft.exists() {
        return Ok(());
    }
    if let Some(new) = Digests::read(&draft)? {
        let others = new.names().filter(|name| *name != RECEIPT);
        let mut moves = Vec::new();
        for name in others.chain([RECEIPT, DIGESTS]) {
            let from = without_links(folder, &format!("{WHOLE_DRAFT}/{name}"))?;
            moves.extend(from.exists().then_some((from, without_links(folder, name)?)));
        }
        if draft.join(RECEIPT).exists() && folder.join(RECEIPT).exists() {
            fs_err::remove_file(folder.join(RECEIPT))?;
        }
        remove_outdated(folder, &draft.join(OUTDATED))?;
        for (from, to) in moves {
            fs_err::create_dir_all(folder_of(&to))?;
            fs_err::rename(from, to)?;
        }
    }
    Ok(fs_err::remove_dir_all(draft)?)
}

fn remove_outdated(folder: &Path, list: &Path) -> Result<()> {
    let list = std::fs::read(list).unwrap_or_default();
    let outdated: Vec<String> = serde_json::from_slice(&list).unwrap_or_default();
    for name in outdated.iter().filter(|name| is_of_a_run(name) && *name != RECORDING) {
        let path = without_links(folder, name)?;
        if path.is_file() {
            fs_err::remove_file(&path)?;
            // Only an empty folder can be removed in this way.
            let within = path.ancestors().skip(1).take_while(|it| *it != folder);
            within.for_each(|it| _ = std::fs::remove_dir(it));
        }
    }
    Ok(())
}

/// A folder may come from a stranger, and a link in it must not lead a move to files elsewhere.
pub(super) fn without_links(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    if resolved(folder_of(&path)) != folder_of(&resolved(folder).join(name)) {
        return Err(Error::new("a run's folder may have no link here")
            .in_file(folder_of(&path))
            .hint("remove the link"));
    }
    Ok(path)
}

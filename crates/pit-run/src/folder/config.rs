//! The config that a run leaves in its folder, so that its data can be found again.

use std::path::{Path, PathBuf};

use pit_base::atomic::{self, resolved};
use pit_base::{Error, Result, canonical};
use pit_episode::Config;
use serde_json::Value;

use super::FolderDraft;
use super::names::CONFIG;
use crate::difference::agree;
use crate::stored::v2::{self, Body};
use crate::{Observer, Progress};

/// Where a run would keep `config`, unless it was read from that very file, which then stays as it is.
pub(crate) fn path_to_write(folder: &Path, config: &Config) -> Option<PathBuf> {
    let path = folder.join(CONFIG);
    config.file.as_deref().is_none_or(|input| resolved(input) != resolved(&path)).then_some(path)
}

/// Holds the folder's config against the one that the receipt records.
pub(crate) fn check(folder: &Path, body: &Body) -> Result<()> {
    let path = folder.join(CONFIG);
    let kept = Config::read(&path).map_err(Error::into_failed_check)?.as_of(body.tools_version);
    let recorded = v2::Config { bundle_format: None, ..body.config.clone() };
    agree(&recorded, &(&kept).into()).map_err(|error| error.in_file(path))
}

/// A user may have given the same name to a config of their own.
pub(crate) fn refuse_to_replace_users_file(path: &Path) -> Result<()> {
    // No one writes a config by hand with sorted keys and six decimals.
    let is_kept = |text: String| {
        serde_json::from_str::<Value>(&text).is_ok_and(|keys| {
            keys["initial_capital"].is_f64() && canonical::to_pretty_string(&keys) == text
        })
    };
    if path.is_file() && !fs_err::read_to_string(path).is_ok_and(is_kept) {
        return Err(Error::new("the run would replace this, which is not as a run left it")
            .in_file(path)
            .hint("rename it, or name another folder with --out"));
    }
    Ok(())
}

pub(crate) fn write(draft: &mut FolderDraft, config: &Config, observer: &Observer) -> Result<()> {
    if path_to_write(draft.folder(), config).is_none() {
        return atomic::copy(&draft.folder().join(CONFIG), &draft.add(CONFIG));
    }
    let config = Config { env: config.env.recorded(), ..config.clone() };
    match serde_json::to_value(config.with_absolute_paths()?.with_frames_as_marks()) {
        Ok(mut keys) => {
            drop_pasted_key(&mut keys["model"]);
            keys["models"].as_array_mut().into_iter().flatten().for_each(drop_pasted_key);
            atomic::write(&draft.add(CONFIG), canonical::to_pretty_string(&keys))
        }
        // JSON cannot hold a path that is not UTF-8, which is no reason to fail a finished run.
        Err(error) => {
            observer(Progress::Warning(format!("{CONFIG} is not written: {error}")));
            Ok(())
        }
    }
}

/// A key that was pasted in place of its variable's name goes unnoticed in a run that calls no model.
fn drop_pasted_key(model: &mut Value) {
    let is_name = |it: &&str| !pit_gateway::may_be_a_key(it) || std::env::var_os(it).is_some();
    model["api_key_env"] = model["api_key_env"].as_str().filter(is_name).into();
}

//! The config that a run leaves in its folder, so that its data can be found again. Nothing hashes it.

use std::path::{Path, PathBuf};

use pit_base::atomic::{self, resolved};
use pit_base::{Error, Result, canonical};
use pit_episode::Config;
use serde_json::Value;

use crate::{Observer, Progress};

/// The name of the config in a run's `--out` folder.
pub const KEPT_CONFIG: &str = "pit-config.json";

/// Where a run would keep `config`, unless it was read from that very file, which then stays as it is.
pub(crate) fn path_to_write(folder: &Path, config: &Config) -> Option<PathBuf> {
    let path = folder.join(KEPT_CONFIG);
    config.file.as_deref().is_none_or(|input| resolved(input) != resolved(&path)).then_some(path)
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

pub(crate) fn write(folder: &Path, config: &Config, observer: &Observer) -> Result<()> {
    let Some(path) = path_to_write(folder, config) else { return Ok(()) };
    let config = Config { env: config.env.recorded(), ..config.clone() };
    match serde_json::to_value(config.with_absolute_paths()?) {
        Ok(mut keys) => {
            drop_pasted_key(&mut keys["model"]);
            keys["models"].as_array_mut().into_iter().flatten().for_each(drop_pasted_key);
            atomic::write(&path, canonical::to_pretty_string(&keys))
        }
        // JSON cannot hold a path that is not UTF-8, which is no reason to fail a finished run.
        Err(error) => {
            observer(Progress::Warning(format!("{KEPT_CONFIG} is not written: {error}")));
            Ok(())
        }
    }
}

/// A key that was pasted in place of its variable's name goes unnoticed in a run that calls no model.
fn drop_pasted_key(model: &mut Value) {
    let is_name = |it: &&str| !pit_gateway::may_be_a_key(it) || std::env::var_os(it).is_some();
    model["api_key_env"] = model["api_key_env"].as_str().filter(is_name).into();
}

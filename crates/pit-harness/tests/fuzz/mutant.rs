//! One file of a folder, damaged for the length of a case.

use std::fmt;
use std::path::{Path, PathBuf};

use pit_base::{Random, canonical};
use pit_test_support::damage;
use serde_json::Value;

pub(crate) struct Mutant {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    sound: Vec<u8>,
    damaged: Vec<u8>,
}

impl Mutant {
    pub(crate) fn write(random: &mut Random, folder: &Path, name: &str) -> Self {
        let path = folder.join(name);
        let sound = fs_err::read(&path).unwrap();
        let damaged = damage(random, name, &sound);
        fs_err::write(&path, &damaged).unwrap();
        Self { name: name.to_owned(), path, sound, damaged }
    }
}

impl Drop for Mutant {
    fn drop(&mut self) {
        fs_err::write(&self.path, &self.sound).unwrap();
    }
}

/// It shows only the stretch that differs, with a little on either side.
impl fmt::Display for Mutant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let compact = |bytes: &[u8]| match serde_json::from_slice::<Value>(bytes) {
            Ok(value) => value.to_string().into_bytes(),
            Err(_) => bytes.to_vec(),
        };
        let (sound, damaged) = (compact(&self.sound), compact(&self.damaged));
        let is_same = |(a, b): &(&u8, &u8)| a == b;
        let before = sound.iter().zip(&damaged).take_while(is_same).count();
        let after = sound.iter().rev().zip(damaged.iter().rev()).take_while(is_same).count();
        let end = (damaged.len() - after).max(before) + 40;
        let shown = &damaged[before.saturating_sub(80)..end.min(damaged.len())];
        write!(f, "{} at byte {before}: {:.600}", self.name, shown.escape_ascii().to_string())
    }
}

/// Edits a JSON file, unless it is no longer a JSON object.
pub(crate) fn edit(path: &Path, change: impl FnOnce(&mut Value) -> Option<()>) {
    let Ok(mut value) = serde_json::from_slice(&fs_err::read(path).unwrap()) else { return };
    change(&mut value);
    fs_err::write(path, canonical::to_pretty_string(&value)).unwrap();
}

//! A release on disk, and the check of its files against its manifest.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Digest, Error, Result, check_format_version};
use rayon::prelude::*;

use crate::manifest::{self, Content, FACTS_FILE, Fingerprint, Manifest, NEWEST_VERSION};
use crate::{Arm, Format, Formats, Kinds, Salt, Scope, TickerMap, Window};

/// A release whose manifest has been read and checked. Its data files have not been touched.
#[derive(Debug, Clone)]
pub struct Release {
    root: PathBuf,
    manifest: Manifest,
    on_damage: OnDamage,
}

/// Makes the error for a damaged file. Damage is bad input to most commands, and a failed check to
/// one whose job is to look for it.
type OnDamage = fn(String) -> Error;

fn damaged(on_damage: OnDamage, cause: impl Into<String>, file: &Path) -> Error {
    on_damage(cause.into()).in_file(file).hint("copy the release again, or build it again")
}

impl Release {
    /// Reads the manifest in the folder `root`. Every error, now or later, is bad input.
    pub fn open(root: &Path) -> Result<Self> {
        Self::read(root, Error::new)
    }

    /// As [`open`](Self::open), but a changed or lost file, now or later, is a failed check.
    pub fn open_to_verify(root: &Path) -> Result<Self> {
        Self::read(root, Error::failed_check)
    }

    pub(crate) fn new(root: PathBuf, manifest: Manifest) -> Self {
        Self { root, manifest, on_damage: Error::new }
    }

    fn read(root: &Path, on_damage: OnDamage) -> Result<Self> {
        let path = root.join(manifest::FILE_NAME);
        if !path.is_file() {
            let cause = match (root.is_dir(), root.exists()) {
                (true, _) => "this folder is not a release: it has no manifest.json",
                (false, true) => "this is a file, and a release is a folder",
                (false, false) => "there is no such folder",
            };
            let hint = "name a folder that `pit-harness build --out` or `demo` made";
            return Err(Error::new(cause).in_file(root).hint(hint));
        }
        let bytes = fs_err::read(&path)?;
        if let Some(version) = Manifest::version_of(&bytes) {
            check_format_version("release", version, NEWEST_VERSION)
                .map_err(|error| error.in_file(&path))?;
        }
        let manifest = Manifest::parse(&bytes).map_err(|cause| damaged(on_damage, cause, &path))?;
        Ok(Self { root: root.to_owned(), manifest, on_damage })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn window(&self) -> Window {
        self.content().window
    }

    /// Which filings of those days it should have.
    pub fn scope(&self) -> &Scope {
        &self.content().scope
    }

    /// Its arms, `main` first.
    pub fn arms(&self) -> &[Arm] {
        &self.content().arms
    }

    pub fn kinds(&self) -> Kinds {
        self.content().kinds
    }

    pub(crate) fn formats(&self) -> &Formats {
        &self.content().formats
    }

    pub fn salt(&self) -> &Salt {
        &self.content().salt
    }

    /// The map that it was built with, which may be empty.
    pub fn tickers(&self) -> &Arc<TickerMap> {
        &self.content().tickers
    }

    pub fn is_synthetic(&self) -> bool {
        self.content().synthetic
    }

    pub fn builder(&self) -> &str {
        &self.manifest.builder
    }

    /// The digest of every data file and of all else that can change a result.
    pub fn content_digest(&self) -> Digest {
        self.manifest.content_digest
    }

    /// The digest of the main arm, in its quickest format, and of the facts alone.
    pub fn corpus_version(&self) -> Digest {
        self.manifest.corpus_version
    }

    /// Hashes every data file, and refuses one that the manifest does not list.
    pub fn check_files(&self) -> Result<()> {
        self.check_no_strays()?;
        self.facts_file().iter().try_for_each(DataFile::check_whole)?;
        self.formats().iter().try_for_each(|format| self.check_format(format))
    }

    pub(crate) fn check_format(&self, format: Format) -> Result<()> {
        let days = self.content().days_with_rows(self.window());
        for arm in self.arms() {
            let failure = days.par_iter().find_map_first(|(day, _)| {
                self.data_file(&arm.name, *day, format).check_whole().err()
            });
            failure.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    /// A reader of `main/*.jsonl` would take in a stray file, so it counts as damage.
    pub(crate) fn check_no_strays(&self) -> Result<()> {
        for arm in self.arms() {
            let Ok(entries) = fs_err::read_dir(self.root.join(&arm.name)) else { continue };
            let names =
                entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
            let stray = names
                .filter(|name| !name.starts_with('.'))
                .filter(|name| name.ends_with(".jsonl") || name.ends_with(".parquet"))
                .map(|name| format!("{}/{name}", arm.name))
                .filter(|name| !self.content().files.contains_key(name))
                .min();
            if let Some(name) = stray {
                let cause = "the manifest does not list this file";
                let error = damaged(self.on_damage, cause, &self.root.join(name));
                return Err(error.hint("move it out of the release"));
            }
        }
        Ok(())
    }

    pub(crate) fn content(&self) -> &Content {
        &self.manifest.content
    }

    /// One file of a day that has rows.
    pub(crate) fn data_file(&self, arm: &str, day: Date, format: Format) -> DataFile {
        self.listed_file(format.file_name(arm, day))
    }

    pub(crate) fn facts_file(&self) -> Option<DataFile> {
        self.content().facts.map(|_| self.listed_file(FACTS_FILE.to_owned()))
    }

    fn listed_file(&self, name: String) -> DataFile {
        DataFile {
            expected: self.content().files[&name],
            // Text is read long after loading, when the working folder may be another.
            path: std::path::absolute(self.root.join(&name))
                .unwrap_or_else(|_| self.root.join(name)),
            on_damage: self.on_damage,
        }
    }
}

/// A data file, with the size and digest that the manifest gives it.
#[derive(Debug, Clone)]
pub(crate) struct DataFile {
    path: PathBuf,
    expected: Fingerprint,
    on_damage: OnDamage,
}

impl DataFile {
    pub(crate) fn len(&self) -> u64 {
        self.expected.bytes
    }

    pub(crate) fn digest(&self) -> Digest {
        self.expected.sha256
    }

    /// Opens the file, if it is there and has the right length.
    pub(crate) fn open(&self) -> Result<fs_err::File> {
        // Asked by name first, since opening a pipe would wait for ever.
        let found = match fs_err::metadata(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(self.damaged("this file of the release is missing"));
            }
            metadata => metadata?.len(),
        };
        let expected = self.expected.bytes;
        if found != expected {
            let state = if found < expected { "is cut off" } else { "has changed" };
            return Err(self.damaged(format!(
                "this file {state}: it has {found} bytes, and the manifest says {expected}"
            )));
        }
        Ok(fs_err::File::open(&self.path)?)
    }

    fn check_whole(&self) -> Result<()> {
        self.open().and_then(|_| self.check(Digest::of_file(&self.path)?))
    }

    /// Compares the digest of what was read with the manifest's.
    pub(crate) fn check(&self, found: Digest) -> Result<()> {
        let expected = self.expected.sha256;
        if found == expected {
            return Ok(());
        }
        Err(self.damaged(format!(
            "this file has changed: its digest is {found}, and the manifest says {expected}"
        )))
    }

    pub(crate) fn check_rows(&self, found: usize, expected: usize) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        Err(self.damaged(format!("this file has {found} rows, and the manifest says {expected}")))
    }

    pub(crate) fn changed_since_loading(&self) -> Error {
        self.damaged("this file has changed since it was loaded")
    }

    pub(crate) fn damaged(&self, cause: impl Into<String>) -> Error {
        damaged(self.on_damage, cause, &self.path)
    }
}

//! The checks of a folder's files that a receipt has no digest of.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use pit_base::{Error, Result};
use pit_guard::SourceCopy;

use super::same_text::SameText;
use super::verdict::Finding::{self, Held, Left};
use crate::folder::names::{
    AGENT, CONFIG, DIGESTS, EQUITY, PAGE, PICKS, RECEIPT, RECORDING, TRAJECTORY,
};
use crate::folder::{self, Digests};
use crate::stored::v1;
use crate::stored::v2::Body;
use crate::{Derived, tables};

fn is_of_0_1_0(body: &Body) -> bool {
    body.schema_version == v1::VERSION
}

/// The list has to name each file that is checked, and none that would pass for checked.
pub(super) fn all_listed(
    body: &Body,
    digests: Option<&Digests>,
    copy: Option<&SourceCopy>,
) -> Result<Vec<Finding>> {
    if is_of_0_1_0(body) {
        return Ok(vec![Left(
            "Whether a file is missing, since 0.1.0 kept no list of them.".into(),
        )]);
    }
    let unlisted = || format!("the folder has no {DIGESTS}, which `run --out` writes");
    let digests = digests.ok_or_else(|| Error::failed_check(unlisted()))?;
    let tables = tables::names(body.config.is_portfolio()).iter().copied();
    let needed = [RECEIPT, TRAJECTORY].into_iter().chain(tables).chain(copy.map(|_| AGENT));
    let needed: BTreeSet<String> = needed
        .map(str::to_owned)
        .chain(copy.into_iter().flat_map(folder::agent::names_in))
        .collect();
    if let Some(name) = needed.iter().find(|name| !digests.lists(name)) {
        return Err(Error::failed_check(format!("{DIGESTS} leaves out {name}")));
    }
    let may_have = |name: &str| {
        needed.contains(name)
            || [CONFIG, PAGE].contains(&name)
            || (name == RECORDING && body.model_use.is_some())
    };
    match digests.names().find(|name| !may_have(name)) {
        Some(name) => Err(Error::failed_check(format!(
            "{DIGESTS} lists {name}, which this run did not write"
        ))),
        None => Ok(vec![Held(format!(
            "{} files have their digests in {DIGESTS}",
            digests.names().len()
        ))]),
    }
}

pub(super) fn config(folder: &Path, body: &Body) -> Result<Vec<Finding>> {
    if is_of_0_1_0(body) || !folder.join(CONFIG).exists() {
        return Ok(Vec::new());
    }
    folder::config::check(folder, body)?;
    Ok(vec![Held(format!("{CONFIG} is the config that the receipt records"))])
}

/// That it has each of the run's calls is a check of the receipt. This is that it has no more.
pub(super) fn recording(folder: &Path, body: &Body) -> Result<Vec<Finding>> {
    if body.model_use.is_none() {
        return Ok(Vec::new());
    }
    let path = folder.join(RECORDING);
    if !path.exists() {
        let cause = format!("the run had a model, and the folder has no {RECORDING}");
        return Err(Error::failed_check(cause));
    }
    let models = body.config.to_replay()?.connections();
    let extract = folder::extract(&path, &folder.join(TRAJECTORY), &models, &mut io::sink())?;
    let unsigned =
        "That the recording is what the model said, which only its provider could confirm.";
    let spare = match extract.first_spare_line {
        None => None,
        Some(_) if is_of_0_1_0(body) => {
            Some("The recording's calls that the run did not make, which 0.1.0 left in it.")
        }
        Some(line) => {
            let cause = "the run never made this call, or it is of another model";
            return Err(Error::failed_check(cause).in_file(path).line(line));
        }
    };
    Ok([unsigned].into_iter().chain(spare).map(|it| Left(it.to_owned())).collect())
}

pub(super) fn tables(folder: &Path, body: &Body, derived: &Derived) -> Result<Vec<Finding>> {
    if is_of_0_1_0(body) && [EQUITY, PICKS].iter().all(|name| !folder.join(name).exists()) {
        return Ok(Vec::new());
    }
    let (Derived { study, cells }, names) = (derived, tables::names(body.config.is_portfolio()));
    let stored = names.iter().map(|name| SameText::open(folder.join(name)));
    let mut stored = stored.collect::<Result<Vec<_>>>()?;
    tables::write(study, cells, &folder.join(TRAJECTORY), &mut stored)?;
    stored.into_iter().try_for_each(SameText::finish)?;
    Ok(vec![Held(format!("{} made again", names.join(", ")))])
}

pub(super) fn page(
    folder: &Path,
    body: &Body,
    make_page: impl FnOnce() -> Result<String>,
) -> Result<Vec<Finding>> {
    let path = folder.join(PAGE);
    if !path.is_file() {
        return Ok(Vec::new());
    }
    if is_of_0_1_0(body) || body.harness_version != pit_base::VERSION {
        let why = "The page, which another version made; `pit-harness report DIR` makes a new one.";
        return Ok(vec![Left(why.to_owned())]);
    }
    let mut stored = SameText::open(path)?;
    stored.write_all(make_page()?.as_bytes())?;
    stored.finish()?;
    Ok(vec![Held(format!("{PAGE} made again"))])
}

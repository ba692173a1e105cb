//! Holds a receipt against the files that it binds, and can derive it again from them.

use std::fmt;
use std::path::Path;

use pit_base::{Digest, Error, Result, canonical};
use pit_episode::Markets;
use pit_gateway::Recording;
use pit_release::Release;
use serde::Serialize;

use super::Evidence;
use super::market::{self, same};
use super::recompute::{Derived, Mismatch, recompute};
use crate::drivers::recording_key;
use crate::recovered::Recovered;
use crate::stored::v1;
use crate::stored::v2::{Body, Event, Line, ReleaseRecord};
use crate::summary::truth;
use crate::{Receipt, TrajectoryReader};

#[derive(Debug, Clone, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub ok: bool,
    /// The digest that held, or the first difference.
    pub detail: String,
}

/// What [`verify`] found. It displays as the lines that the command prints.
#[derive(Default)]
pub struct Verification {
    pub checks: Vec<Check>,
    /// The receipt, if its hash held.
    pub receipt: Option<Receipt>,
    /// What a recompute gave, if it held.
    pub derived: Option<Derived>,
}

/// Checks a receipt. A mismatch is a [`Check`] that is not `ok`; an error means bad input.
pub fn verify(receipt: &Path, evidence: &Evidence) -> Result<Verification> {
    verify_beside(receipt, evidence, None, None)
}

/// The same, but a recompute leaves in `recovered` the texts that it makes again, and takes the
/// run's own `markets` if it still has them.
pub(crate) fn verify_beside(
    receipt: &Path,
    evidence: &Evidence,
    recovered: Option<&mut Recovered>,
    mut markets: Option<Markets>,
) -> Result<Verification> {
    let mut found = Verification::default();
    let stored = match Receipt::read(receipt) {
        Ok(stored) => stored,
        Err(error) => return found.record("body_sha256", Err(error)).map(|()| found),
    };
    found
        .record("body_sha256", same(stored.body_sha256, canonical::digest_of_json(&stored.body)))?;
    if !found.is_ok() {
        return Ok(found);
    }
    let parsed = stored.parse().map_err(|error| error.in_file(receipt))?;
    let body = &parsed.body;
    evidence.check_is_enough(body)?;

    // One file cannot be hashed on two cores, so the release is hashed beside the trajectory.
    let (trajectory, release) = rayon::join(
        || {
            evidence
                .trajectory
                .as_deref()
                .map(|path| same(body.trajectory.sha256, Digest::of_file(path)?))
        },
        || Some(check_release(body.release.as_ref()?, evidence.bundle.as_deref()?)),
    );
    trajectory.into_iter().try_for_each(|outcome| found.record("trajectory", outcome))?;
    release.into_iter().try_for_each(|outcome| found.record("bundle content_digest", outcome))?;
    if evidence.bars.is_some() {
        for (name, outcome) in market::check(body, &evidence.config(body)?, &mut markets) {
            found.record(name, outcome)?;
        }
    }
    if let (Some(recording), Some(trajectory)) = (&evidence.recording, &evidence.trajectory) {
        found.record("recording", check_recording(recording, trajectory, body))?;
    }
    // A corrected figure must not pass for sound, so that is looked for unasked where it can be.
    let may_be_corrected = body.schema_version == v1::VERSION && evidence.bars.is_some();
    if evidence.is_enough_to_recompute(body)
        && (evidence.recompute || may_be_corrected)
        && found.is_ok()
    {
        match (recompute(&stored.body, body, evidence, markets, recovered), evidence.recompute) {
            (Ok(derived), true) => found.record_derived(derived)?,
            (Err(Mismatch::Corrected(error)), _) | (Err(Mismatch::Unexplained(error)), true) => {
                found.record("recompute", Err(error))?;
            }
            (_, false) => {}
        }
    }
    found.receipt = Some(parsed);
    Ok(found)
}

impl Verification {
    pub fn is_ok(&self) -> bool {
        self.checks.iter().all(|check| check.ok)
    }

    /// The first mismatch, as a failed check.
    pub fn failure(&self) -> Option<Error> {
        self.checks.iter().find(|check| !check.ok).map(|it| Error::failed_check(it.to_string()))
    }

    fn record_derived(&mut self, derived: Derived) -> Result<()> {
        let calls: u64 = derived.cells.iter().map(|cell| cell.tool_calls).sum();
        self.derived = Some(derived);
        let detail = format!("{calls} tool calls asked again, and the whole body derived again");
        self.record("recompute", Ok(detail))
    }

    /// Notes a check that held or failed, and passes on bad input.
    fn record(&mut self, name: &'static str, outcome: Result<String>) -> Result<()> {
        self.checks.push(Check::new(name, outcome)?);
        Ok(())
    }

    /// What a check of the receipt's file alone has left out, each with the way to check it.
    pub fn left_out(&self, evidence: &Evidence) -> Vec<String> {
        let body = self.receipt.as_ref().map(|it| &it.body);
        let has = |part: fn(&Body) -> bool| body.is_some_and(part);
        let files = [
            ("trajectory", "was", true, &evidence.trajectory),
            ("bundle", "was", !has(|it| it.release.is_none()), &evidence.bundle),
            ("bars", "were", has(|it| it.bars_sha256.is_some()), &evidence.bars),
            ("recording", "was", has(|it| it.model_use.is_some()), &evidence.recording),
        ];
        let files = files.into_iter().filter(|(.., had, given)| *had && given.is_none());
        let files = files
            .map(|(flag, was, ..)| format!("the {flag} {was} not checked; `--{flag}` names it"));
        let figures = (!evidence.recompute).then_some(
            "no figure was derived again, so an edited one may pass; `--recompute` does that",
        );
        let rest = "the decisions were taken from the trajectory, and not from the agent or the model; \
            `verify DIR` on a run's folder checks them, with its tables and its page";
        files.chain(figures.into_iter().chain([rest]).map(str::to_owned)).collect()
    }
}

impl Check {
    /// Whether it tells of data beyond the run's, and so may differ from one reader to the next.
    pub fn is_of_scope(&self) -> bool {
        self.name == market::SCOPE_CHECK
    }

    /// A check that held or failed. Bad input is passed on.
    pub(super) fn new(name: &'static str, outcome: Result<String>) -> Result<Self> {
        match outcome {
            Ok(detail) => Ok(Self { name, ok: true, detail }),
            Err(error) if error.is_failed_check() => {
                Ok(Self { name, ok: false, detail: error.to_string() })
            }
            Err(error) => Err(error),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, ok, detail } = self;
        write!(f, "{name} {}  {detail}", if *ok { "ok" } else { "MISMATCH" })
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<String> = self.checks.iter().map(Check::to_string).collect();
        if let Some(Receipt { body, .. }) = &self.receipt {
            let (valid, complete) = (truth(body.run_valid), truth(body.protocol_complete));
            lines.insert(1, format!("run_valid {valid}  protocol_complete {complete}"));
        }
        f.write_str(&lines.join("\n"))
    }
}

fn check_release(recorded: &ReleaseRecord, folder: &Path) -> Result<String> {
    let release = Release::open_to_verify(folder)?;
    let detail = same(recorded.content_digest, release.content_digest())?;
    release.check_files()?;
    Ok(detail)
}

fn check_recording(path: &Path, trajectory: &Path, body: &Body) -> Result<String> {
    let recording = Recording::read(path)?;
    recording.check_is_of(&body.config.model_names()).map_err(|error| error.in_file(path))?;
    let (_, mut lines) = TrajectoryReader::open(trajectory)?;
    let mut calls = 0;
    while let Some(Line { place, event }) = lines.next().transpose()? {
        let Event::ModelCall(call) = event else { continue };
        let (name, repeat) = recording_key(place.as_ref());
        if !recording.holds(&name, repeat, &call) {
            return Err(lines.locate(Error::failed_check("the recording lacks this exchange")));
        }
        calls += 1;
    }
    Ok(format!("{calls} model calls"))
}

//! Checks every file of a run's folder, and makes again all that can be.

use std::io;
use std::path::Path;

use pit_base::{Error, Result};
use pit_episode::Config;
use pit_episode::agents::AgentChoice;
use pit_guard::{Interpreter, Isolation, SourceCopy};

use super::decisions::Rerun;
use super::market::SCOPE_CHECK;
use super::verdict::DECISIONS;
use super::{Check, Derived, Evidence, Verdict, Verification, verify};
use crate::folder::{self, Digests, names};
use crate::stored::v1;
use crate::stored::v2::{Body, Original};
use crate::{MakePage, Observer, tables};

pub struct FolderCheck<'a> {
    pub folder: &'a Path,
    /// Data that is not where the folder's config says.
    pub given: Evidence,
    /// The Python for the folder's own agent, if that may be run.
    pub rerun: Option<Interpreter>,
    pub make_page: MakePage,
    pub observer: &'a Observer<'a>,
}

/// A mismatch is in the verdict; an error means bad input.
pub fn verify_folder(request: FolderCheck) -> Result<Verdict> {
    if request.given.trajectory.is_some() || request.given.recording.is_some() {
        return Err(Error::new("a run's folder has its own trajectory and recording")
            .hint("leave out `--trajectory` and `--recording`, or name the receipt's file"));
    }
    let mut checker = Checker { request, verdict: Verdict::default() };
    match checker.check_all() {
        Ok(()) => {}
        Err(Stop::Mismatch) => checker.verdict.not_checked = vec![AFTER_A_MISMATCH.to_owned()],
        Err(Stop::BadInput(error)) => return Err(error),
    }
    Ok(checker.verdict)
}

const AFTER_A_MISMATCH: &str = "All that would have come after the mismatch.";
const BEYOND_ANY_FOLDER: &str = "Who made this folder and when, that the guard was on, that the \
    data is true, and how many other runs were tried.";

enum Stop {
    Mismatch,
    BadInput(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::BadInput(error)
    }
}

struct Checker<'a> {
    request: FolderCheck<'a>,
    verdict: Verdict,
}

impl Checker<'_> {
    fn check_all(&mut self) -> Result<(), Stop> {
        let folder = self.request.folder;
        let digests = self.files()?;
        let hashed = self.receipt(&Evidence::default()).map(|found| found.receipt)?;
        let body = &hashed.expect("its hash held").body;
        self.verdict.invalidated_by.clone_from(&body.invalidated_by);
        let is_listed = |name: &str| digests.as_ref().is_some_and(|it| it.lists(name));
        if body.schema_version == v1::VERSION {
            self.leave("0.1.0 kept no digests of a run's files, and did not keep calls that a run did not use out of its recording.");
        } else {
            self.step("files", Self::all_listed(body, digests.as_ref()))?;
        }

        let config = match is_listed(names::CONFIG) {
            true => {
                Some(self.step("config", folder::config::checked(folder, body).map(as_recorded))?)
            }
            false => None,
        };
        let mut evidence = folder::evidence_in(folder, self.request.given.clone())?;
        evidence.keeps_journals = true;
        let mut found = self.receipt(&evidence)?;
        self.verdict.checks.extend(found.checks.clone());
        // The run's own page knows nothing of what was added to the data since.
        if found.checks.extract_if(.., |check| check.name == SCOPE_CHECK).count() > 0 {
            self.leave("The rest of the data, which `data_scope` counts. It was added since, or was left out of the run.");
        }
        let page = self.page(body, &found, &evidence);
        let derived = found.derived.as_mut().expect("the evidence was enough");

        self.tables(derived, body)?;
        page.map_or(Ok(()), |outcome| self.step("page", outcome))?;
        let replayed = body.config.to_replay()?;
        self.recording(body, &replayed, &evidence)?;
        let copy = self.source(body)?;
        let live = &mut derived.study.spec.config;
        (live.model, live.models) = (replayed.model, replayed.models);
        self.decisions(body, derived, &evidence, copy, config)?;

        if let Some(Original { run_id, .. }) = &body.rescored_from {
            self.leave(&format!(
                "That these decisions are those of run {run_id:.16}, from which they were rescored."
            ));
        }
        self.leave(BEYOND_ANY_FOLDER);
        Ok(())
    }

    /// Notes a check, and stops at one that failed. One that held gives a value and its detail.
    fn step<T>(&mut self, name: &'static str, outcome: Result<(T, String)>) -> Result<T, Stop> {
        let (value, detail) = match outcome {
            Ok((value, detail)) => (Some(value), Ok(detail)),
            Err(error) => (None, Err(error)),
        };
        self.verdict.checks.push(Check::new(name, detail)?);
        value.ok_or(Stop::Mismatch)
    }

    fn fail<T>(&mut self, name: &'static str, error: Error) -> Result<T, Stop> {
        self.step(name, Err(error))
    }

    fn leave(&mut self, part: &str) {
        self.verdict.not_checked.push(part.to_owned());
    }

    fn files(&mut self) -> Result<Option<Digests>, Stop> {
        let folder = self.request.folder;
        let digests = folder::open_digests(folder).and_then(|digests| {
            digests.iter().try_for_each(|it| it.check(folder)).map(|()| digests)
        });
        let digests = digests.or_else(|error| self.fail("files", error))?;
        folder::check_holds_run(folder, &folder::outputs(folder))?;
        Ok(digests)
    }

    fn all_listed(body: &Body, digests: Option<&Digests>) -> Result<((), String)> {
        let digests = digests.ok_or_else(|| {
            Error::failed_check(format!(
                "the folder has no {}, which `run --out` writes",
                names::DIGESTS
            ))
        })?;
        let tables = tables::names(body.config.is_portfolio()).iter().copied();
        let mut needed = [names::RECEIPT, names::TRAJECTORY].into_iter().chain(tables);
        match needed.find(|name| !digests.lists(name)) {
            Some(name) => Err(Error::failed_check(format!("{} leaves out {name}", names::DIGESTS))),
            None => {
                held(format!("{} files have their digests in {}", digests.count(), names::DIGESTS))
            }
        }
    }

    /// Stops, with the checks that were made, unless the receipt holds against `evidence`.
    fn receipt(&mut self, evidence: &Evidence) -> Result<Verification, Stop> {
        let found = verify(&self.request.folder.join(names::RECEIPT), evidence)?;
        if found.is_ok() {
            return Ok(found);
        }
        self.verdict.checks.extend(found.checks);
        Err(Stop::Mismatch)
    }

    fn tables(&mut self, Derived { study, cells }: &Derived, body: &Body) -> Result<(), Stop> {
        if body.schema_version == v1::VERSION {
            self.leave("The tables of 0.1.0, which had other columns.");
            return Ok(());
        }
        let (folder, mut names) = (self.request.folder, Vec::new());
        let made = tables::make(study, cells, &folder.join(names::TRAJECTORY), |name, text| {
            names.push(name);
            same_text(&folder.join(name), &text)
        });
        self.step("tables", made.and_then(|()| held(format!("{} made again", names.join(", ")))))
    }

    /// `None` if there is no page to check. Only the version that made one makes the same bytes.
    fn page(
        &mut self,
        body: &Body,
        found: &Verification,
        evidence: &Evidence,
    ) -> Option<Result<((), String)>> {
        let path = Some(self.request.folder.join(names::PAGE)).filter(|it| it.is_file())?;
        if body.schema_version == v1::VERSION || body.harness_version != pit_base::VERSION {
            self.leave("The figures on the page, which another version made; `pit-harness report DIR` makes a new one.");
            return None;
        }
        let page = (self.request.make_page)(found, evidence);
        Some(
            page.and_then(|page| same_text(&path, &page))
                .and_then(|()| held(format!("{} made again", names::PAGE))),
        )
    }

    fn recording(
        &mut self,
        body: &Body,
        replayed: &Config,
        evidence: &Evidence,
    ) -> Result<(), Stop> {
        if body.model_use.is_none() {
            return Ok(());
        }
        let folder = self.request.folder;
        let Some(recording) = &evidence.recording else {
            let cause = format!("the run had a model, and the folder has no {}", names::RECORDING);
            return self.fail("recording", Error::failed_check(cause));
        };
        self.leave(
            "That the recording is what the model said, which only its provider could confirm.",
        );
        let (trajectory, models) = (folder.join(names::TRAJECTORY), replayed.connections());
        let extract = folder::extract(recording, &trajectory, &models, &mut io::sink());
        match extract.or_else(|error| self.fail("recording", error))?.first_spare_line {
            Some(line) if body.schema_version != v1::VERSION => {
                let cause = "the run never made this call, or it is of another model";
                self.fail("recording", Error::failed_check(cause).in_file(recording).line(line))
            }
            _ => Ok(()),
        }
    }

    fn source(&mut self, body: &Body) -> Result<Option<SourceCopy>, Stop> {
        let copy = folder::agent::checked(self.request.folder, &body.agent);
        let Some(copy) = copy.or_else(|error| self.fail("agent", error))? else {
            let may_lack = body.schema_version == v1::VERSION || body.rescored_from.is_some();
            return match body.agent.source_sha256 {
                Some(_) if !may_lack => {
                    self.fail("agent", Error::failed_check("the folder lacks the agent's source"))
                }
                _ => Ok(None),
            };
        };
        if !copy.is_whole() {
            self.leave("Those of the `agent_files` that were too large to copy into the folder.");
        }
        let detail =
            format!("its files in {}/ are those that the receipt names", SourceCopy::FOLDER);
        self.step("agent", Ok((Some(copy), detail)))
    }

    fn decisions(
        &mut self,
        body: &Body,
        Derived { study, .. }: &mut Derived,
        evidence: &Evidence,
        copy: Option<SourceCopy>,
        kept: Option<Config>,
    ) -> Result<(), Stop> {
        let (folder, config) = (self.request.folder, &mut study.spec.config);
        let home = tempfile::Builder::new().prefix("pit-rerun-").tempdir().map_err(Error::from)?;
        let agent = match (body.agent.source_sha256, copy, self.request.rerun.clone()) {
            (None, _, rerun)
                if body.network.isolation == Isolation::External && body.model_use.is_none() =>
            {
                return self.cannot_rerun(rerun.is_some(), "the run was stepped from outside");
            }
            (None, ..) => {
                let choice =
                    AgentChoice::built_in(&body.agent.name).and_then(|it| it.under(config));
                choice.or_else(|error| self.fail(DECISIONS, error.into_failed_check()))?
            }
            (Some(_), None, rerun) => {
                return self.cannot_rerun(rerun.is_some(), "the folder has no copy of the agent");
            }
            (Some(_), Some(_), None) => {
                self.leave("That the agent made these decisions; `--rerun` runs the folder's code under the guard, and checks that.");
                return Ok(());
            }
            (Some(_), Some(copy), Some(python)) => {
                let originals = kept.map_or(config.agent_files.clone(), |it| it.agent_files);
                let (agent, files) = copy.lay_out(
                    &folder.join(SourceCopy::FOLDER),
                    home.path(),
                    &originals,
                    python,
                )?;
                (config.agent_files, config.env) =
                    (files, config.env.with_values_from_environment()?);
                AgentChoice::Outside(agent)
            }
        };
        let recording = evidence.recording.as_deref();
        let rerun = Rerun { study, agent, recording, hidden: vec![folder.to_owned()] };
        let count = rerun.check(&folder.join(names::TRAJECTORY), self.request.observer);
        let name = &body.agent.name;
        self.step(
            DECISIONS,
            count.and_then(|it| held(format!("{name} made all {it} again, the same"))),
        )
    }

    fn cannot_rerun(&mut self, was_asked: bool, cause: &str) -> Result<(), Stop> {
        if was_asked {
            let error = Error::new(format!("there is no agent to run again, since {cause}"));
            return Err(error.in_file(self.request.folder).hint("leave out --rerun").into());
        }
        self.leave(&format!(
            "That an agent made these decisions without hindsight, since {cause}."
        ));
        Ok(())
    }
}

fn held(detail: String) -> Result<((), String)> {
    Ok(((), detail))
}

fn as_recorded(config: Config) -> (Config, String) {
    (config, format!("{} is the config that the receipt records", names::CONFIG))
}

fn same_text(path: &Path, derived: &str) -> Result<()> {
    let stored = fs_err::read(path)?;
    if stored == derived.as_bytes() {
        return Ok(());
    }
    let same = stored.iter().zip(derived.bytes()).take_while(|(a, b)| **a == *b);
    let line = 1 + same.filter(|(_, byte)| *byte == b'\n').count() as u64;
    Err(Error::failed_check("this is not what the run's decisions give").in_file(path).line(line))
}

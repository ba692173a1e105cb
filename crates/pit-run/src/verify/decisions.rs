//! Has a run's agent decide again, with its model's answers from the recording, and holds the
//! trajectory against what it does.

use std::path::{Path, PathBuf};

use pit_base::{Digest, Error, Result};
use pit_episode::Study;
use pit_episode::agents::AgentChoice;
use pit_gateway::Mode;
use pit_guard::Isolation;

use crate::difference::agree;
use crate::grid::{Worker, WorkerSettings};
use crate::stored::v2::{Decision, Event, Line, ProbeAnswer};
use crate::{Executor, Observer, Progress, TrajectoryReader};

pub(super) struct Rerun<'a> {
    /// Its config must name the models' hosts, though none is called.
    pub(super) study: &'a Study,
    pub(super) agent: AgentChoice,
    pub(super) recording: Option<&'a Path>,
    /// What the agent may not read besides the data.
    pub(super) hidden: Vec<PathBuf>,
}

impl Rerun<'_> {
    /// Gives the number of decisions that were made again.
    pub(super) fn check(self, trajectory: &Path, observer: &Observer) -> Result<usize> {
        let settings = WorkerSettings {
            agent: self.agent,
            recording: self.recording.map(|path| (path.to_owned(), Mode::Verify)),
            own_files: self.hidden,
            scratch: std::env::temp_dir(),
        };
        // The run's own warnings, such as of decisions that failed, are in its receipt.
        let is_own = matches!(settings.agent, AgentChoice::Outside(_));
        let observer = |progress| {
            if is_own || matches!(progress, Progress::Advanced { .. }) {
                observer(progress);
            }
        };
        let worker = Worker::prepare(self.study, Vec::new(), &settings, &observer)?;
        let (header, mut recorded) = TrajectoryReader::open(trajectory)?;
        if let Some(guard) = worker.guard() {
            if guard.isolation() != Isolation::Kernel {
                return Err(Error::new("the agent cannot be sealed here, so it is not run")
                    .hint("use Linux 5.13 or newer with Landlock on, or leave out --rerun"));
            }
            agree(&header.agent, &guard.fingerprint().into()).map_err(|error| {
                error.about("started from the folder, this is not the receipt's agent")
            })?;
        }
        let again = Box::new(worker.run(Executor::Local, None)?);
        let mut decisions = 0;
        for derived in TrajectoryReader::start(again, trajectory)?.1 {
            let derived = without_wording(derived?);
            decisions += usize::from(matches!(derived.event, Event::Decision(_)));
            let line = recorded.next().transpose()?.map(without_wording);
            agree(&line, &Some(derived))
                .map_err(|error| recorded.locate(error.about("the agent does otherwise")))?;
        }
        Ok(decisions)
    }
}

/// A later version may word a failure or a refusal otherwise, and another Python its traceback.
fn without_wording(mut line: Line) -> Line {
    match &mut line.event {
        Event::Decision(Decision { error: Some(failure), .. })
        | Event::ProbeAnswer(ProbeAnswer { error: Some(failure), .. }) => failure.message.clear(),
        Event::ToolCall(call) if call.error.is_some() => call.answer_sha256 = Digest::of(""),
        Event::EgressBlocked(egress) => egress.call_site = None,
        _ => {}
    }
    line
}

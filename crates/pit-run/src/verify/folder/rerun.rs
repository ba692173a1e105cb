//! Has a run's agent decide again, with its model's answers from the recording, and holds the
//! trajectory against what it does.

use std::path::Path;

use pit_base::{Digest, Error, Result};
use pit_episode::Study;
use pit_episode::agents::AgentChoice;
use pit_gateway::Mode;
use pit_guard::Isolation;

use crate::difference::agree;
use crate::folder::names;
use crate::grid::{Worker, WorkerSettings};
use crate::stored::v2::{Decision, Event, Line, ProbeAnswer};
use crate::{Executor, Observer, Progress, TrajectoryReader};

/// Gives the number of decisions that were made again. The study's config must name the models'
/// hosts, though none is called.
pub(super) fn check_decisions(
    folder: &Path,
    study: &Study,
    agent: AgentChoice,
    observer: &Observer,
) -> Result<usize> {
    // That a built-in agent failed here and there is in the receipt, and needs no second warning.
    let is_own = matches!(agent, AgentChoice::Outside(_));
    let observer = |progress| {
        if is_own || matches!(progress, Progress::Advanced { .. }) {
            observer(progress);
        }
    };
    let has_model = !study.spec.config.connections().is_empty();
    let settings = WorkerSettings {
        agent,
        recording: has_model.then(|| (folder.join(names::RECORDING), Mode::Verify)),
        own_files: vec![folder.to_owned()],
        scratch: std::env::temp_dir(),
    };
    let worker = Worker::prepare(study, Vec::new(), &settings, &observer)?;
    let trajectory = folder.join(names::TRAJECTORY);
    let (header, mut recorded) = TrajectoryReader::open(&trajectory)?;
    if let Some(guard) = worker.guard() {
        if guard.isolation() != Isolation::Kernel {
            return Err(Error::new("the agent cannot be sealed here, so it is not run")
                .hint("use Linux 5.13 or newer with Landlock on, or leave out --rerun"));
        }
        agree(&header.agent, &guard.fingerprint().into())
            .map_err(|error| error.about("started from the folder, this is another agent"))?;
    }
    let (again, mut decisions) = (Box::new(worker.run(Executor::Local, None)?), 0);
    for derived in TrajectoryReader::start(again, &trajectory)?.1 {
        let derived = without_wording(derived?);
        decisions += usize::from(matches!(derived.event, Event::Decision(_)));
        let line = recorded.next().transpose()?.map(without_wording);
        agree(&line, &Some(derived))
            .map_err(|error| recorded.locate(error.about("the agent does otherwise")))?;
    }
    Ok(decisions)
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

//! Scores an earlier run's decisions under other bars or assumptions, with no agent.

use std::path::Path;

use pit_base::atomic::folder_of;
use pit_base::{Error, Result};
use serde_json::Value;

use super::{Outputs, open_study, publish};
use crate::grid::{finish_writing, scratch_file};
use crate::trajectory::tally::Answers;
use crate::trajectory::{Event, Header, Line, Reader};
use crate::verify::first_difference;
use crate::{Config, Observer, Receipt};

/// Writes the trajectory and receipt that `config` would have given with the decisions in `earlier`.
///
/// The config may differ from the earlier run's only in keys of which the agent was not told.
pub fn rescore(
    config: Config,
    earlier: &Path,
    outputs: &Outputs,
    observer: &Observer,
) -> Result<Receipt> {
    let (old, lines) = Reader::open(earlier)?;
    let recorded = config.recorded();
    if let Some(difference) =
        first_difference(&seen_by_agent(&old.config), &seen_by_agent(&recorded))
    {
        return Err(Error::new(format!(
            "these decisions were made under another config: {difference}"
        ))
        .in_file(earlier)
        .hint(
            "change only bars, tickers, capital, benchmark, `delisting_return` and `assumptions`",
        ));
    }
    outputs.check(&config, None)?;
    let study = open_study(config, observer)?;
    if old.data.content_digest != study.data().content_digest {
        return Err(Error::new("these decisions were made on another release").in_file(earlier));
    }

    let header = Header::new(&study, old.agent, old.isolation)?;
    let mut trajectory = scratch_file(folder_of(&outputs.trajectory))?;
    Line::write(None, Event::RunStart(Box::new(header)), &mut trajectory)?;
    for line in lines {
        let Line { place, event } = line?;
        Line::write(place, event, &mut trajectory)?;
    }
    let receipt = publish(&study, finish_writing(trajectory)?, earlier, Answers::AskAgain, outputs);
    receipt.map_err(|error| match error.is_failed_check() && old.data != study.data() {
        true => error.hint(
            "the probe's questions and `session_source: bars` draw on the bars and tickers; \
             keep those of the earlier run",
        ),
        false => error,
    })
}

/// A recorded config less the release's name and the keys of scoring, but for the holding period,
/// which the prompt states.
fn seen_by_agent(config: &Value) -> Value {
    let is_unseen = |key: &str| {
        key == "bundle_path"
            || (key != "hold_sessions" && pit_episode::Settings::KEYS.contains(&key))
    };
    let keys = config.as_object().into_iter().flatten();
    keys.filter(|(key, _)| !is_unseen(key))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

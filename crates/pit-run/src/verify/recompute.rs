//! Derives a receipt's body again, with no agent and no model.

use jiff::civil::Date;
use pit_base::{Error, Result, check_format_version};
use pit_gateway::ChannelKind;
use pit_release::Release;
use serde_json::{Value, json};

use super::{Evidence, first_difference};
use crate::receipt::{Body, Findings, derive};
use crate::study::Study;
use crate::trajectory::tally::{Answers, tally};
use crate::trajectory::{Header, Reader};

pub(super) fn recompute(
    stored: &Value,
    body: &Body,
    evidence: &Evidence,
    equity_curves: &mut Vec<Vec<(Date, f64)>>,
) -> Result<String> {
    check_format_version("run's set of tools", body.tools_version, pit_world::TOOLS_VERSION)?;
    let path = evidence.trajectory.as_deref().expect("the evidence was checked");
    let (header, lines) = Reader::open(path)?;

    // The config is checked before it is acted on, so that an edited one is named as such.
    let mut declared = body.config.clone();
    declared.as_object_mut().map(|keys| keys.remove("bundle_format"));
    let run_id = Header::run_id(&header.config, &header.agent, header.data);
    let channel = ChannelKind::of_receipt_view(&header.config["model"]);
    agree(
        &json!({"config": declared, "model_channel": body.model_channel, "run_id": body.run_id}),
        &json!({"config": header.config, "model_channel": channel, "run_id": run_id}),
    )?;

    let config = evidence.config(body)?;
    let release = Release::open_to_verify(&config.design.bundle_path)?;
    let study = Study::new(config, release)?;
    agree(&json!(header.data), &json!(study.data()))?;
    let tally = tally(&study, lines, Answers::AskAgain)?;
    let Findings { body: derived, scores } = derive(&study, header, tally)?;
    agree(stored, &json!(derived))?;

    *equity_curves =
        scores.into_iter().map(|score| score.map(|s| s.equity).unwrap_or_default()).collect();
    let tool_calls: u64 = derived.cells.iter().map(|cell| cell.tool_calls).sum();
    Ok(format!("{tool_calls} tool calls asked again, and the whole body derived again"))
}

fn agree(recorded: &Value, derived: &Value) -> Result<()> {
    first_difference(recorded, derived)
        .map_or(Ok(()), |difference| Err(Error::failed_check(difference)))
}

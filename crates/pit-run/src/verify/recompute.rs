//! Derives a receipt's body again, with no agent and no model.

use jiff::civil::Date;
use pit_base::Result;
use pit_episode::Study;
use pit_input::settings;
use pit_release::Release;
use serde_json::{Value, json};

use super::Evidence;
use crate::difference::agree;
use crate::drivers::{Answers, follow};
use crate::stored::v1;
use crate::stored::v2::{Body, Config, Header};
use crate::{Receipt, TrajectoryReader};

/// `stored` is the body as its file has it, and `body` the same as it was parsed.
pub(super) fn recompute(
    stored: &Value,
    body: &Body,
    evidence: &Evidence,
    equity_curves: &mut Vec<Vec<(Date, f64)>>,
) -> Result<String> {
    let path = evidence.trajectory.as_deref().expect("the evidence was checked");
    let (header, lines) = TrajectoryReader::open(path)?;
    // The config is checked before it is acted on, so that an edited one is named as such.
    let declared = Header {
        config: Config { bundle_format: None, ..body.config.clone() },
        run_id: body.run_id.clone(),
        schema_version: body.schema_version,
        tools_version: body.tools_version,
        model_channel: body.model_channel,
        ..header.clone()
    };
    agree(&declared, &header)?;
    let config = evidence.config(body)?;
    let release = Release::open_to_verify(&config.bundle_path)?;
    let study = Study::load(config, release, header.tools_version)?;
    agree(&header.data, &(&study.spec.data).into())?;

    let run = if body.schema_version == v1::VERSION {
        let raw_header = lines.raw_header.clone();
        let run = follow(&study, header, lines, Answers::AskAgainWordForWord)?;
        agree(stored, &v1::body(&study, &raw_header, &run))?;
        run
    } else {
        let run = follow(&study, header, lines, Answers::AskAgain)?;
        // Both bodies have today's words for their codes, so only a code or a number can differ.
        agree(body, &Receipt::seal(&Body::new(&study, &run))?.body)?;
        // Parsing passes over a key that the format does not have, and that nothing has checked.
        agree(stored, &json!(settings::from_value::<Body>(stored.clone())?))?;
        run
    };
    let tool_calls: u64 = run.findings.cells.iter().map(|cell| cell.tool_calls).sum();
    equity_curves.extend(run.findings.cells.into_iter().map(|cell| cell.score.equity));
    Ok(format!("{tool_calls} tool calls asked again, and the whole body derived again"))
}

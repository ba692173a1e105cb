//! Derives a receipt's body again, with no agent and no model.

use pit_base::{Error, Result};
use pit_episode::{CellResult, Markets, Study};
use pit_input::settings;
use pit_release::Release;
use serde_json::{Value, json};

use super::Evidence;
use crate::difference::agree;
use crate::drivers::{Answers, follow};
use crate::recovered::Recovered;
use crate::stored::v1;
use crate::stored::v2::{Body, Config, Header};
use crate::{Receipt, TrajectoryReader};

/// A run as a recompute has made it again.
pub struct Derived {
    pub study: Study,
    /// In the order of the receipt's.
    pub cells: Vec<CellResult>,
}

/// Why a body is not the one that its files give.
pub(super) enum Mismatch {
    /// Today's reading of the market data differs from that of the version that made it.
    Corrected(Error),
    Unexplained(Error),
}

impl From<Error> for Mismatch {
    fn from(error: Error) -> Self {
        Self::Unexplained(error)
    }
}

/// `stored` is the body as its file has it, and `body` the same as it was parsed.
pub(super) fn recompute(
    stored: &Value,
    body: &Body,
    evidence: &Evidence,
    markets: Option<Markets>,
    recovered: Option<&mut Recovered>,
) -> Result<Derived, Mismatch> {
    let trajectory = evidence.trajectory.as_ref().expect("the evidence is enough to recompute");
    let config = &evidence.config(body)?;
    let (header, lines) = TrajectoryReader::open(trajectory)?;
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
    let release = config.release(Release::open_to_verify)?;
    let study = Study::load_beside(config.clone(), release, header.tools_version, markets);
    if body.schema_version != v1::VERSION {
        let study = study?;
        let cells = as_version_2(stored, body, &study, header, lines, recovered)?;
        return Ok(Derived { study, cells });
    }

    let (study, error) = match study {
        Ok(mut study) => {
            // The files have been held against these already, by version 1's own reading.
            (study.spec.data.bars, study.spec.data.tickers) =
                (body.bars_sha256, body.tickers_sha256);
            match as_version_1(stored, &study, header, lines, recovered) {
                Ok(cells) => return Ok(Derived { study, cells }),
                Err(error) => (Some(study), error),
            }
        }
        Err(error) => (None, error),
    };
    let corrections = v1::corrections(config, study.as_ref())?.join(", ");
    if corrections.is_empty() {
        return Err(error.into());
    }
    Err(Mismatch::Corrected(Error::failed_check(format!(
        "0.1.0 misread this run's market data, which is now corrected ({corrections}): {}; \
         `pit-harness run --rescore` scores the same decisions again",
        error.cause()
    ))))
}

fn as_version_1(
    stored: &Value,
    study: &Study,
    header: Header,
    lines: TrajectoryReader,
    recovered: Option<&mut Recovered>,
) -> Result<Vec<CellResult>> {
    agree(&header.data, &(&study.spec.data).into())?;
    let raw_header = lines.raw_header.clone();
    let run = follow(study, header, lines, Answers::AskAgainWordForWord, recovered)?;
    let corpus = study.corpus.as_ref().ok_or_else(|| Error::failed_check("it names no release"))?;
    agree(stored, &v1::body(study, corpus, &raw_header, &run))?;
    Ok(run.findings.cells)
}

fn as_version_2(
    stored: &Value,
    body: &Body,
    study: &Study,
    header: Header,
    lines: TrajectoryReader,
    recovered: Option<&mut Recovered>,
) -> Result<Vec<CellResult>> {
    agree(&header.data, &(&study.spec.data).into())?;
    let run = follow(study, header, lines, Answers::AskAgain, recovered)?;
    // Both bodies have today's words for their codes, so only a code or a number can differ.
    agree(body, &Receipt::seal(&Body::new(study, &run))?.body)?;
    // Parsing passes over a key that the format does not have, and that nothing has checked.
    agree(stored, &json!(settings::from_value::<Body>(stored.clone())?))?;
    Ok(run.findings.cells)
}

//! What runs must share for a difference in their returns to be their agents' doing.

use std::collections::BTreeSet;

use pit_base::terminal::one_line;
use pit_base::{Error, Result};
use pit_input::table::quote;
use serde_json::{Value, json};

use super::folder::RunFolder;
use crate::difference::{Difference, first_difference};
use crate::stored::v2::Body;

pub(super) fn check_are_shared(runs: &[RunFolder]) -> Result<()> {
    runs.array_windows().try_for_each(|[one, other]| {
        let mut groups = conditions(&one.body).into_iter().zip(conditions(&other.body));
        groups.try_for_each(|((what, hint, own), (.., others))| {
            let Some(Difference { subject, values: [own, others] }) = first_difference(&own, &others)
            else {
                return Ok(());
            };
            let cause = format!(
                "the runs differ in their {what}: {subject} is {own:.120} in {} and {others:.120} in {}",
                quote(&one.name),
                quote(&other.name)
            );
            Err(Error::new(one_line(&cause)).hint(hint))
        })
    })
}

/// Each group, with its name and its remedy. Data counts by its digest, whatever its files are called.
fn conditions(body: &Body) -> [(&'static str, &'static str, Value); 4] {
    const RUN_AGAIN: &str = "run each agent under the same config";
    const RESCORE: &str = "run each agent under the same config, or score them alike with `pit-harness run --rescore`";
    let (config, protocol) = (&body.config, &body.protocol);
    let kind =
        json!({"decision": if config.is_portfolio() { "weights or scores" } else { "picks" }});
    let data = json!({
        "release": body.release.as_ref().map(|release| release.content_digest),
        "bars": body.bars_sha256,
        "tickers": body.tickers_sha256,
        "universe": body.universe_sha256,
        "delisting_returns": body.delisting_returns_sha256,
        "factors": body.factors_sha256,
        "forms": BTreeSet::from_iter(&config.forms),
        "lookback_days": config.lookback_days,
        "lag_minutes": config.lag_minutes.unwrap_or(0),
    });
    let window = protocol.training_cutoffs.run_window;
    let sessions = json!({
        "start": window.start,
        "end": window.end,
        "session_source": config.session_source,
        "decide_at": config.decide_at,
        "decide_every": config.decide_every,
    });
    [
        ("kind", RUN_AGAIN, kind),
        ("data", RESCORE, data),
        ("sessions", RUN_AGAIN, sessions),
        ("assumptions", RESCORE, json!(protocol.execution_assumptions)),
    ]
}

//! The page of a run, made only from files that match its receipt.

mod caveats;
mod cells;
mod gaps;
mod probe;
mod provenance;
mod replay;
mod returns;
mod timing;

use std::path::Path;

use maud::html;
use pit_base::{Error, Result};
use pit_run::{Evidence, Verification, verify};

use crate::Page;
use crate::page::{notes, subtitle};
use crate::words::{clip, counted};

impl Page {
    /// Verifies a receipt against `evidence` and makes its page. A mismatch is a failed check.
    ///
    /// The receipt is recomputed whenever the evidence is enough for that, asked for or not.
    pub fn of_run(receipt: &Path, mut evidence: Evidence) -> Result<Self> {
        let stored = verified(receipt, &Evidence::default())?.receipt;
        evidence.recompute |= stored.is_some_and(|it| evidence.is_enough_to_recompute(&it.body));
        Self::of_verified(&verified(receipt, &evidence)?, &evidence)
    }

    /// The page of a receipt that has passed every check against `evidence`.
    pub fn of_verified(verification: &Verification, evidence: &Evidence) -> Result<Self> {
        let receipt = verification.receipt.as_ref().filter(|_| verification.is_ok());
        let receipt = receipt.ok_or_else(|| Error::failed_check("the receipt did not verify"))?;
        let body = &receipt.body;
        let window = body.protocol.training_cutoffs.run_window;
        let opening = html! {
            (subtitle(&[
                format!("{} to {}", window.start, window.end),
                counted(body.metrics.knowable_rows.len(), "session"),
                counted(body.release.as_ref().map_or(0, |it| it.rows), "filing"),
                counted(body.cells.len(), "cell"),
                format!("run {}", clip(&body.run_id, 16)),
            ]))
            h2 #summary { "What this run does and does not show" }
            (notes(caveats::of(body, evidence)))
        };
        let sections = [
            returns::section(body, &verification.equity_curves),
            gaps::section(body),
            timing::section(&body.metrics),
            probe::section(body),
            replay::section(body, evidence)?,
            provenance::section(body, &verification.checks, evidence),
        ];
        let model = body.protocol.model_version.name.as_ref();
        let model = model.map(|name| format!(" with {}", clip(name, 80))).unwrap_or_default();
        Ok(Self::new("run", &(clip(&body.agent.name, 120) + &model), opening, &sections))
    }
}

fn verified(receipt: &Path, evidence: &Evidence) -> Result<Verification> {
    let verification = verify(receipt, evidence)?;
    if let Some(check) = verification.checks.iter().find(|check| !check.ok) {
        return Err(Error::failed_check(format!("{} MISMATCH  {}", check.name, check.detail))
            .in_file(receipt)
            .hint("no page was written; give the files of this run, as the run left them"));
    }
    Ok(verification)
}

//! The page of a run, made only from files that match its receipt.

mod answer;
mod caveats;
mod cells;
mod estimate;
mod gaps;
mod leaks;
mod probe;
mod provenance;
mod rank_ic;
mod replay;
mod returns;
mod skill;
mod sources;
mod terms;
mod timing;
mod verdict;

use std::path::Path;

use maud::html;
use pit_base::{Error, Result};
use pit_episode::config::DecideEvery;
use pit_run::stored::v2::Body;
use pit_run::{Evidence, Verification, verify};

use crate::Page;
use crate::elements::subtitle;
use crate::words::{clip, counted};

impl Page {
    /// Verifies a receipt against `evidence` and makes its page. A mismatch is a failed check.
    ///
    /// The receipt is recomputed whenever the evidence is enough for that, even if nobody asked. If
    /// the data has grown since the run, that goes to `warn` and not on the page, which must be the
    /// same for every reader.
    pub fn of_run(receipt: &Path, mut evidence: Evidence, warn: impl Fn(&str)) -> Result<Self> {
        let stored = verified(receipt, &Evidence::default())?.receipt;
        evidence.recompute |= stored.is_some_and(|it| evidence.is_enough_to_recompute(&it.body));
        let found = verified(receipt, &evidence)?;
        found.checks.iter().filter(|it| it.is_of_scope()).for_each(|it| warn(&it.detail));
        Self::of_verified(&found, &evidence)
    }

    /// The page of a receipt that has passed every check against `evidence`.
    pub fn of_verified(verification: &Verification, evidence: &Evidence) -> Result<Self> {
        let receipt = verification.receipt.as_ref().filter(|_| verification.is_ok());
        let receipt = receipt.ok_or_else(|| Error::failed_check("the receipt did not verify"))?;
        let (body, derived) = (&receipt.body, verification.derived.as_ref());
        let opening = html! {
            (subtitle(&outline(body)))
            (caveats::first(body, derived.is_some()))
            (answer::of(body, derived))
            (caveats::pointer(body))
        };
        // A section that this kind of run can never fill is left out.
        let is_of_picks = !body.config.is_portfolio();
        let sections = [
            Some(returns::section(body, derived)),
            Some(caveats::section(body)),
            leaks::section(body),
            skill::section(body),
            rank_ic::section(body),
            Some(gaps::section(body)),
            sources::shown_release(body).map(|_| timing::section(body)),
            (is_of_picks || body.config.probe).then(|| probe::section(body)),
            Some(replay::section(body, evidence, derived)?),
            Some(provenance::section(body, &verification.checks, evidence)),
        ];
        let sections: Vec<_> = sections.into_iter().flatten().collect();
        let model = body.protocol.model_version.names();
        let model = model.map(|name| format!(" with {}", clip(&name, 80))).unwrap_or_default();
        Ok(Self::new("run", &(clip(&body.agent.name, 120) + &model), opening, &sections))
    }
}

/// The facts under the title.
fn outline(body: &Body) -> Vec<String> {
    let (config, window) = (&body.config, body.protocol.training_cutoffs.run_window);
    let schedule = config.decision.zip(config.decide_at).map(|(kind, auction)| {
        let sessions = match config.decide_every {
            Some(DecideEvery::Week) => "each week's first",
            Some(DecideEvery::Month) => "each month's first",
            Some(DecideEvery::Session) | None => "every",
        };
        format!("{kind} at {sessions} {auction}")
    });
    let step = if config.is_portfolio() { "decision" } else { "session" };
    let facts = [
        Some(format!("{} to {}", window.start, window.end)),
        schedule,
        Some(counted(body.protocol.clock_policy.sessions, step)),
        sources::shown_release(body).map(|release| counted(release.rows, sources::document(body))),
        sources::shown_facts(body).map(|count| counted(count.facts, "fact")),
        Some(format!("run {}", clip(&body.run_id, 16))),
    ];
    facts.into_iter().flatten().collect()
}

fn verified(receipt: &Path, evidence: &Evidence) -> Result<Verification> {
    let verification = verify(receipt, evidence)?;
    if let Some(failure) = verification.failure() {
        return Err(failure
            .in_file(receipt)
            .hint("no page was written; give the files of this run, as the run left them"));
    }
    Ok(verification)
}

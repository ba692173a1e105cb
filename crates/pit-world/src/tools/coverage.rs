//! `pit_coverage`: how much of the past the release holds.

use pit_base::Result;
use serde_json::{Value, json};

use super::definition::{Needs, Tool};
use crate::{Answer, Toolbox};

pub(super) const TOOL: Tool = Tool {
    name: "pit_coverage",
    description: "Says which past days' indexes of filings were read, and how many knowable \
        documents carry each time stamp.",
    needs: Needs::Documents,
    parameters: &[],
    answer: coverage,
};

fn coverage(now: &Toolbox, _: &Value) -> Result<Answer> {
    let (today, documents) = (now.today(), &now.world.documents);
    let shift = documents.rows().shift();
    // Whether a day is `complete` or `empty` is left out: rows not yet knowable can decide it.
    let days: Vec<Value> = (documents.rows().index_days().iter())
        .take_while(|(day, _)| *day < today)
        .map(|(day, was_read)| json!({"date": shift.date(*day), "index_read": was_read}))
        .collect();
    let [accepted, available, happened] = documents.order().stamps_below(now.knowable);
    let coverage = json!({
        "as_of": now.shown_instant(),
        "days": days,
        "knowable_rows": now.knowable,
        "stamped_rows": {"acceptance_at": accepted, "available_at": available, "event_at": happened},
    });
    Ok(Answer::new(&coverage, Vec::new()))
}

//! Picks from a model that cannot call tools: it is shown the newest documents and fills in a form.
//!
//! The form has one required choice for each document. Unlike a list of picks it cannot run on or
//! repeat itself, and it needs no `maxItems`, which Anthropic's API rejects.

use std::fmt::Write;

use pit_base::items;
use pit_world::name_one_document;
use serde_json::{Value, json};

use super::conversation::{Conversation, Halt};
use super::dialect::{Format, closed_object};
use super::json_in_text::last_json;
use super::{instructions, shown};
use crate::SessionFacts;
use crate::agents::Tools;
use crate::decision::DecisionKind;
use crate::prompt::introduce_documents;

const CHOICES: [&str; 3] = ["long", "short", "pass"];

pub(super) fn decide(
    mut conversation: Conversation<'_>,
    facts: SessionFacts,
    tools: &mut dyn Tools,
) -> Result<Value, Halt> {
    let settings = &conversation.model.settings;
    let list = shown::new_documents(tools, settings)?;
    let rows = items(&list["rows"]);
    if rows.is_empty() {
        return Ok(json!([]));
    }

    // Equal widths keep the labels in order as keys of the schema.
    let (width, one) = (rows.len().to_string().len(), name_one_document(facts.kinds));
    let labels: Vec<String> = (1..=rows.len()).map(|n| format!("{one}_{n:0width$}")).collect();
    let mut message = introduce_documents(facts);
    for (label, row) in labels.iter().zip(rows) {
        let (heading, text) =
            (shown::heading(row), shown::excerpt(tools, settings, row, rows.len())?);
        write!(message, "\n{label}: {heading}\n{text}\n").expect("a string takes any text");
    }
    conversation.say(
        message
            + &format!(
                "\nReply in JSON, with \"long\", \"short\" or \"pass\" under each {one}'s label."
            ),
    );

    let choice = json!({"type": "string", "enum": CHOICES});
    let schema = closed_object(labels.iter().map(|label| (label.clone(), choice.clone())));
    let system = instructions::brief(settings, DecisionKind::Picks, facts.kinds);
    conversation.ask_until_readable(&system, Format::Schema(&schema), |text| {
        let form = last_json(text).ok_or("it holds no JSON object")?;
        let mut picks = Vec::new();
        for (label, row) in labels.iter().zip(rows) {
            match form[label].as_str().map(str::to_lowercase).as_deref() {
                Some("pass") => {}
                Some(side @ ("long" | "short")) => {
                    picks.push(json!({"row_key": row["row_key"], "side": side}))
                }
                _ => return Err(format!("`{label}` must be long, short or pass")),
            }
        }
        Ok(picks.into())
    })
}

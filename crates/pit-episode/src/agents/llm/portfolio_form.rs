//! Weights or scores from a model that cannot call tools: it is shown the universe and fills in a form.
//!
//! The form has one required number for each symbol. It has no `null` and no bounds, since
//! Anthropic's API takes at most 16 lists of types, and no `minimum` or `maximum`.

use pit_base::{Error, Result, items};
use pit_input::symbol::SymbolIndex;
use pit_release::Kinds;
use pit_world::name_documents;
use serde_json::{Value, json};

use super::conversation::{CellModel, Conversation, Halt};
use super::dialect::{Format, closed_object};
use super::json_in_text::last_json;
use super::universe_table::UniverseTable;
use super::{LlmSettings, instructions, portfolio_answers, shown};
use crate::agents::Tools;
use crate::config::limits;
use crate::decision::DecisionKind;
use crate::prompt::{ask_for_numbers, capitalised};

pub(super) fn decide(
    mut conversation: Conversation<'_>,
    (kind, kinds): (DecisionKind, Kinds),
    introduction: &str,
    tools: &mut dyn Tools,
) -> Result<Value, Halt> {
    let CellModel { settings, version, .. } = conversation.model;
    let table = UniverseTable::look_up(tools)?;
    if table.members.is_empty() {
        // The model has not been asked, so nothing is sold in its name.
        return Ok(Value::Null);
    }
    check_size(table.members.len(), conversation.model)?;

    // Only the universe is ranked, but a position outside it can still be given a weight.
    let leavers = if kind == DecisionKind::Weights { &table.leavers[..] } else { &[] };
    let symbols: Vec<&String> = table.members.iter().chain(leavers).collect();
    let mut parts = vec![introduction.to_owned(), table.text(&symbols)];
    if !leavers.is_empty() {
        let leavers = leavers.join(", ");
        parts.push(format!("These have left the universe, and can be resized or closed but not reversed: {leavers}."));
    }
    parts.extend(shown::reported_figures(tools, &symbols)?);
    parts.extend(documents(tools, settings, kinds)?);
    parts.push(ask_for_numbers(kind));
    conversation.say(parts.join("\n\n"));

    let schema = closed_object(symbols.iter().map(|&it| (it.clone(), json!({"type": "number"}))));
    let system = instructions::brief(settings, kind, kinds);
    conversation.ask_until_readable(&system, Format::Schema(&schema), |text| {
        let form = last_json(text).ok_or("it holds no JSON object")?;
        // Some servers do not hold their model to the schema.
        let arguments =
            if kind.submitted(&form).is_ok() { form } else { json!({kind.to_string(): form}) };
        let decision = portfolio_answers::merged(kind, &[&arguments])?;
        kind.read(&decision, *version)?;
        check_filled_in(&decision, &symbols).map(|()| decision)
    })
}

/// A part of the universe would be another experiment, so none is left out.
fn check_size(members: usize, model: &CellModel) -> Result<()> {
    let (max_rows, key) = (model.settings.max_rows, &model.channel.connection().config_key);
    if members <= max_rows.get() {
        return Ok(());
    }
    Err(Error::new(format!("the universe has {members} symbols, and `{key}.llm.max_rows` is {max_rows}")).hint(format!(
        "raise it, to at most {}, or narrow the universe with `universe_path`, or use \"mode\": \"tools\"",
        limits::MAX_ROWS.end()
    )))
}

/// The paragraphs on the newest documents, as far as the tools on offer show them.
fn documents(tools: &mut dyn Tools, settings: &LlmSettings, kinds: Kinds) -> Result<Vec<String>> {
    if !shown::is_offered(tools, "pit_list") {
        return Ok(Vec::new());
    }
    let (list, can_read) =
        (shown::new_documents(tools, settings)?, shown::is_offered(tools, "pit_read"));
    let (rows, total) = (items(&list["rows"]), &list["total"]);
    let mut paragraphs = vec![match rows.len() {
        0 if kinds.has_stories() => "No document is new since your last decision.".to_owned(),
        0 => "No SEC filing is new since your last decision.".to_owned(),
        count => format!(
            "{} that are new since your last decision: {total}. The newest {count} follow.",
            capitalised(&name_documents(kinds))
        ),
    }];
    for row in rows {
        let mut paragraph = shown::heading(row);
        if can_read {
            paragraph = paragraph + "\n" + &shown::excerpt(tools, settings, row, rows.len())?;
        }
        paragraphs.push(paragraph);
    }
    Ok(paragraphs)
}

fn check_filled_in(decision: &Value, symbols: &[&String]) -> Result<(), String> {
    let (index, mut has_number) = (SymbolIndex::new(symbols), vec![false; symbols.len()]);
    for (name, number) in decision.as_object().into_iter().flatten() {
        let place = index.find(name).ok_or_else(|| format!("`{name}` is not in the table"))?;
        has_number[place] = number.is_number();
    }
    let blank = symbols.iter().zip(has_number).find(|(_, has_number)| !has_number);
    blank.map_or(Ok(()), |(symbol, _)| {
        Err(format!("every symbol needs a number, and `{symbol}` has none"))
    })
}

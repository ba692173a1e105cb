//! `pit_read`: one row with a page of its text, or a refusal that tells nothing of the row.

use pit_base::Result;
use pit_release::RowJson;
use serde::Serialize;
use serde_json::Value;

use super::arguments::count;
use super::definition::{Needs, Parameter, Tool, Type};
use crate::{Answer, Leak, Refusal, Toolbox};

pub(super) const PAGE: Parameter = Parameter("page", Type::Page, "The page of text, from 1.");

#[rustfmt::skip]
pub(super) const TOOL: Tool = Tool {
    name: "pit_read",
    description: "Reads one document with its text. A long text comes in pages.",
    needs: Needs::Documents,
    parameters: &[
        Parameter("row_key", Type::RowKey, "The document's `row_key`, from pit_list or pit_search."),
        PAGE,
    ],
    answer: read,
};

#[derive(Serialize)]
struct Reading<'a> {
    #[serde(flatten)]
    paging: Option<Paging>,
    row: RowJson<'a>,
}

#[derive(Serialize)]
struct Paging {
    page: usize,
    pages: usize,
}

fn read(now: &Toolbox, arguments: &Value) -> Result<Answer> {
    let (rows, row_key) = (now.world.documents.rows(), arguments["row_key"].as_str());
    let position = match now.locate(row_key.unwrap_or_default()) {
        Ok(position) => position,
        Err(refusal) => return Ok(Answer::refusing(refusal, &explain(refusal, now), row_key)),
    };
    let pages = now.open_texts.open(rows, position)?;
    let paging = Paging { page: count(&arguments["page"], 1), pages: pages.count() };
    let Some(text) = pages.get(paging.page) else {
        return Ok(Answer::invalid(&format!("`page` must be from 1 to {}", paging.pages)));
    };
    let (row, paging) = (rows.row(position).to_row(), (paging.pages > 1).then_some(paging));
    Ok(Answer::new(&Reading { paging, row: row.json_with_text(text) }, vec![row.row_key]))
}

/// The instant named is the asker's. The row's own is a fact about the future.
fn explain(refusal: Refusal, now: &Toolbox) -> String {
    let (instant, clock) = (now.shown_instant(), now.world.clock.policy(Leak::Documents));
    match refusal {
        Refusal::NotYetKnowable => {
            format!("this row is not knowable at {instant} under the {clock} clock policy")
        }
        _ => "no row has this key".to_owned(),
    }
}

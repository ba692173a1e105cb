//! `pit_search`: the knowable rows that match a query best.

use pit_base::{Result, all_or_first_error};
use pit_release::{Row, RowJson};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::arguments::count;
use super::definition::{Needs, Parameter, Tool, Type};
use super::filter::{END, FORMS, Filter, START, SYMBOL};
use crate::search::{Scored, score, snippet, term, words};
use crate::timeline::Rank;
use crate::{Answer, Toolbox};

const DEFAULT_LIMIT: usize = 10;
const MAX_QUERY_WORDS: usize = 256;

pub(super) const QUERY: Parameter = Parameter("query", Type::Query, "The words to look for.");
pub(super) const LIMIT: Parameter =
    Parameter("limit", Type::Limit(1_000), "The most rows to return. The default is 10.");

pub(super) const TOOL: Tool = Tool {
    name: "pit_search",
    description: "Searches the titles and text of the documents that are knowable now, best match \
        first.",
    needs: Needs::Documents,
    parameters: &[QUERY, LIMIT, FORMS, SYMBOL, START, END],
    answer: search,
};

#[derive(Serialize)]
struct Hits<'a> {
    rows: Vec<Hit<'a>>,
    total: usize,
}

#[derive(Serialize)]
struct Hit<'a> {
    #[serde(flatten)]
    row: RowJson<'a>,
    score: f64,
    snippet: String,
}

fn search(now: &Toolbox, arguments: &Value) -> Result<Answer> {
    let (documents, limit) = (&now.world.documents, count(&arguments["limit"], DEFAULT_LIMIT));
    let Some(terms) = terms_of(arguments["query"].as_str().unwrap_or_default()) else {
        return Ok(Answer::invalid(&format!("`query` may hold at most {MAX_QUERY_WORDS} words")));
    };
    let filter = match Filter::new(now, arguments) {
        Ok(filter) => filter,
        Err(fault) => return Ok(Answer::invalid(&fault)),
    };
    let Scored { rows: mut best, terms } =
        score(documents.words(), documents.timeline().ranks(), now.knowable, terms)?;
    if !filter.is_open() {
        best.retain(|(_, rank)| filter.admits(*rank));
    }
    let total = best.len();
    let better = |a: &(f64, Rank), b: &(f64, Rank)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
    if total > limit {
        best.select_nth_unstable_by(limit, better);
        best.truncate(limit);
    }
    best.sort_unstable_by(better);

    let rows: Vec<Row> = best.iter().map(|(_, rank)| documents.row(*rank).to_row()).collect();
    // In Parquet each text costs the unpacking of a row group.
    let hits = rows.par_iter().zip(best).map(|(row, (score, rank))| {
        let text = documents.rows().text(documents.timeline().position(rank))?;
        let snippet = if text.is_empty() { row.title() } else { snippet(&terms, &text) };
        Ok(Hit { row: row.json(), score: (score * 1e6).round() / 1e6, snippet })
    });
    let hits = Hits { rows: all_or_first_error(hits)?, total };
    Ok(Answer::new(&hits, rows.iter().map(|row| row.row_key).collect()))
}

/// A query's distinct words, sorted, so that their order cannot move a sum; `None` if too many.
fn terms_of(query: &str) -> Option<Vec<String>> {
    let lower_case = |(_, word)| term(word, &mut String::new()).to_owned();
    let mut terms: Vec<String> = words(query).take(MAX_QUERY_WORDS + 1).map(lower_case).collect();
    if terms.len() > MAX_QUERY_WORDS {
        return None;
    }
    terms.sort_unstable();
    terms.dedup();
    Some(terms)
}

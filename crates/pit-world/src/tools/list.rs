//! `pit_list`, whose cost follows the rows that it returns and not those that it passes over.

use pit_base::Result;
use pit_release::{Row, RowJson};
use serde::Serialize;
use serde_json::Value;

use super::arguments::count;
use super::definition::{Needs, Parameter, Tool, Type};
use super::filter::{END, FORMS, Filter, START, SYMBOL};
use crate::timeline::Rank;
use crate::{Answer, Toolbox};

pub const MAX_LIST_LIMIT: usize = 10_000;
const DEFAULT_LIMIT: usize = 50;

pub(super) const LIMIT: Parameter =
    Parameter("limit", Type::Limit(MAX_LIST_LIMIT), "The most rows to return. The default is 50.");
pub(super) const CURSOR: Parameter =
    Parameter("cursor", Type::Text, "The `cursor` of an earlier answer, to get the rows after it.");

#[rustfmt::skip]
pub(super) const TOOL: Tool = Tool {
    name: "pit_list",
    description: "Lists the documents that are knowable now, newest first and without their text.",
    needs: Needs::Documents,
    parameters: &[
        LIMIT,
        CURSOR,
        FORMS,
        Parameter("company", Type::Company, "Only this company's filings: its CIK, its name, or the first words of its name."),
        Parameter("new_only", Type::Flag, "Only those that became knowable since the last decision."),
        SYMBOL,
        START,
        END,
    ],
    answer: list,
};

#[derive(Serialize)]
struct RowList<'a> {
    cursor: Option<String>,
    rows: Vec<RowJson<'a>>,
    total: usize,
}

fn list(now: &Toolbox, arguments: &Value) -> Result<Answer> {
    let (documents, limit) = (&now.world.documents, count(&arguments["limit"], DEFAULT_LIMIT));
    let first = if arguments["new_only"] == true { now.first_new } else { 0 };
    // A cursor is a rank. It counts only older rows, so it holds at any later bell too.
    let cursor = arguments["cursor"].as_str().filter(|cursor| !cursor.is_empty());
    let Ok(end) = cursor.map_or(Ok(now.knowable), str::parse::<Rank>) else {
        return Ok(Answer::invalid("`cursor` must come from an earlier answer"));
    };
    let end = end.clamp(first, now.knowable);

    let filter = match Filter::new(now, arguments) {
        Ok(filter) => filter,
        Err(fault) => return Ok(Answer::invalid(&fault)),
    };

    // One row past the limit tells whether another page follows.
    let (total, mut ranks) = match (!filter.is_open()).then(|| filter.groups(first..now.knowable)) {
        None => ((now.knowable - first) as usize, (first..end).rev().take(limit + 1).collect()),
        Some(groups) => {
            let (mut total, mut newest) = (0, Vec::new());
            for group in groups {
                let below = |bound| group.partition_point(|rank| *rank < bound);
                total += below(now.knowable) - below(first);
                newest.extend(group[below(first)..below(end)].iter().rev().take(limit + 1));
            }
            newest.sort_unstable_by(|a: &Rank, b| b.cmp(a));
            (total, newest)
        }
    };
    let cursor = (ranks.len() > limit).then(|| ranks[limit - 1].to_string());
    ranks.truncate(limit);

    let rows: Vec<Row> = ranks.iter().map(|rank| documents.row(*rank).to_row()).collect();
    let list = RowList { cursor, rows: rows.iter().map(Row::json).collect(), total };
    Ok(Answer::new(&list, rows.iter().map(|row| row.row_key).collect()))
}

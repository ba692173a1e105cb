//! `pit_list`, whose cost follows the rows that it returns and not those that it passes over.

use pit_base::Result;
use pit_release::RowJson;
use serde::Serialize;
use serde_json::Value;

use super::definition::{FORMS, Needs, Parameter, Tool, Type, admits, count};
use crate::filings::Filings;
use crate::timeline::Rank;
use crate::{Answer, Toolbox};

pub const MAX_LIST_LIMIT: usize = 10_000;
const DEFAULT_LIMIT: usize = 50;

#[rustfmt::skip]
pub(super) const TOOL: Tool = Tool {
    name: "pit_list",
    description: "Lists the filings that are knowable now, newest first and without their text.",
    needs: Needs::Release,
    parameters: &[
        Parameter("limit", Type::Limit(MAX_LIST_LIMIT), "The most rows to return. The default is 50."),
        Parameter("cursor", Type::Text, "The `cursor` of an earlier answer, to get the rows after it."),
        FORMS,
        Parameter("company", Type::Company, "Only this company: its CIK, its name, or the first words of its name."),
        Parameter("new_only", Type::Flag, "Only the filings that became knowable since the last opening bell."),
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
    let (filings, limit) = (&now.world.filings, count(&arguments["limit"], DEFAULT_LIMIT));
    let first = if arguments["new_only"] == true { now.first_new } else { 0 };
    // A cursor is a rank. It counts only older rows, so it holds at any later bell too.
    let cursor = arguments["cursor"].as_str().filter(|cursor| !cursor.is_empty());
    let Ok(end) = cursor.map_or(Ok(now.knowable), str::parse::<Rank>) else {
        return Ok(Answer::invalid("`cursor` must come from an earlier answer"));
    };
    let end = end.clamp(first, now.knowable);

    // One row past the limit tells whether another page follows.
    let (total, mut ranks) = match filtered(filings, &arguments["company"], &arguments["forms"]) {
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

    let rows = ranks.iter().map(|rank| filings.timeline.record(*rank));
    let list = RowList { cursor, rows: rows.clone().map(|row| row.json()).collect(), total };
    Ok(Answer::new(&list, rows.map(|row| row.row_key).collect()))
}

/// The ranks that pass the filters, in disjoint ascending groups; `None` if there is no filter.
fn filtered<'a>(filings: &'a Filings, company: &Value, forms: &Value) -> Option<Vec<&'a [Rank]>> {
    let mut groups: Vec<&[Rank]> = match company {
        Value::Null if forms.is_null() => return None,
        Value::Null => filings.by_form().values().map(Vec::as_slice).collect(),
        // Digits can be a CIK or the start of a name, as in 1895 Bancorp.
        Value::String(text) => filings.by_company().matching(text.trim().parse().ok(), text),
        cik => filings.by_company().matching(cik.as_u64(), ""),
    };
    groups.retain(|ranks| admits(forms, &filings.timeline.record(ranks[0]).form));
    Some(groups)
}

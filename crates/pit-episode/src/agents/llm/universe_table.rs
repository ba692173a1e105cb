//! The universe as a table, for a model that cannot call tools.

use std::collections::{BTreeMap, BTreeSet};

use pit_base::{Result, canonical, items};
use serde_json::{Value, json};

use super::shown::{call, is_offered};
use crate::agents::Tools;

/// A day, a week, a month and a quarter, in sessions.
const HORIZONS: [usize; 4] = [1, 5, 21, 63];
const MISSING: &str = "n/a";

pub(super) struct UniverseTable {
    pub(super) members: BTreeSet<String>,
    /// The positions that have left the universe.
    pub(super) leavers: Vec<String>,
    /// Each symbol's `close` and `total_return`.
    bars: Value,
    is_rebased: bool,
    companies: BTreeMap<String, Value>,
    /// `None` if the agent may not see its book.
    weights: Option<BTreeMap<String, Value>>,
}

impl UniverseTable {
    pub(super) fn look_up(tools: &mut dyn Tools) -> Result<Self> {
        let mut arguments = json!({"sessions": HORIZONS[HORIZONS.len() - 1] + 1, "fields": ["close", "total_return"]});
        let mut answer = call(tools, "pit_bars", &arguments)?;
        let mut bars = answer["bars"].take();
        // A member that has had no bar yet is listed as unknown.
        let unpriced = items(&answer["unknown"]).iter().filter_map(Value::as_str).map(String::from);
        let priced = bars.as_object().into_iter().flatten().map(|(symbol, _)| symbol.clone());
        let members: BTreeSet<String> = priced.chain(unpriced).collect();

        let companies = column(tools, "pit_universe", "symbols", "company")?.unwrap_or_default();
        let weights = column(tools, "pit_portfolio", "positions", "weight")?;
        let held = weights.iter().flat_map(BTreeMap::keys);
        let leavers: Vec<String> = held.filter(|it| !members.contains(*it)).cloned().collect();
        if !leavers.is_empty() {
            arguments["symbols"] = json!(leavers);
            let more = call(tools, "pit_bars", &arguments)?;
            leavers.iter().for_each(|symbol| bars[symbol] = more["bars"][symbol].clone());
        }
        let is_rebased = answer["basis"] == "rebased";
        Ok(Self { members, leavers, bars, is_rebased, companies, weights })
    }

    /// A line for each of `symbols`, under a legend and a header.
    pub(super) fn text(&self, symbols: &[&String]) -> String {
        let has_companies = self.companies.values().any(Value::is_string);
        let mut header = vec!["symbol".to_owned()];
        header.extend(has_companies.then(|| "company".to_owned()));
        header.push("close".to_owned());
        header.extend(HORIZONS.map(|sessions| format!("return_{sessions}")));
        header.extend(self.weights.as_ref().map(|_| "weight".to_owned()));

        let mut lines = vec![self.legend(), header.join(" | ")];
        for &symbol in symbols {
            let (bars, mut cells) = (&self.bars[symbol], vec![symbol.clone()]);
            let company = self.companies.get(symbol).and_then(Value::as_str);
            cells.extend(has_companies.then(|| company.unwrap_or(MISSING).to_owned()));
            cells.push(shown(sessions_ago(&bars["close"], 0)));
            cells.extend(
                HORIZONS.map(|sessions| shown(percent_change(&bars["total_return"], sessions))),
            );
            cells.extend(self.weights.as_ref().map(|weights| {
                // Rounded as a decision is, so that weights which are copied still sum to at most 1.
                shown(weights.get(symbol).map_or(Some(0.0), Value::as_f64).map(canonical::round))
            }));
            lines.push(cells.join(" | "));
        }
        lines.join("\n")
    }

    fn legend(&self) -> String {
        let close =
            if self.is_rebased { ", on a scale where each series starts at 100" } else { "" };
        let weight =
            if self.weights.is_some() { " `weight` is its share of your equity now." } else { "" };
        format!(
            "`close` is a symbol's last close{close}. `return_N` is its return over the last N \
             sessions, with dividends.{weight}"
        )
    }
}

/// One field of each symbol in a tool's list, if that tool is on offer.
fn column(
    tools: &mut dyn Tools,
    tool: &str,
    list: &str,
    field: &str,
) -> Result<Option<BTreeMap<String, Value>>> {
    if !is_offered(tools, tool) {
        return Ok(None);
    }
    let answer = call(tools, tool, &json!({}))?;
    let entry = |it: &Value| Some((it["symbol"].as_str()?.to_owned(), it[field].clone()));
    Ok(Some(items(&answer[list]).iter().filter_map(entry).collect()))
}

fn sessions_ago(series: &Value, sessions: usize) -> Option<f64> {
    items(series).iter().nth_back(sessions)?.as_f64()
}

fn percent_change(series: &Value, sessions: usize) -> Option<String> {
    let ratio = sessions_ago(series, 0)? / sessions_ago(series, sessions)?;
    Some(format!("{:+.1}%", 100.0 * (ratio - 1.0)))
}

fn shown(cell: Option<impl ToString>) -> String {
    cell.map_or(MISSING.to_owned(), |it| it.to_string())
}

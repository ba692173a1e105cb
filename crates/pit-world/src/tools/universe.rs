//! `pit_universe`: what can be bought or sold short today.

use pit_base::Result;
use serde::Serialize;
use serde_json::Value;

use super::definition::{Needs, Tool};
use crate::{Answer, Toolbox};

pub(super) const TOOL: Tool = Tool {
    name: "pit_universe",
    description: "Lists the symbols in which a position can be opened today, each with its company \
        if that is known.",
    needs: Needs::Bars,
    parameters: &[],
    answer: universe,
};

#[derive(Serialize)]
struct Universe<'a> {
    symbols: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    symbol: &'a str,
    company: Option<&'a str>,
}

fn universe(now: &Toolbox, _: &Value) -> Result<Answer> {
    let members = now.prices().universe().into_iter();
    let symbols = members.map(|it| Entry { symbol: it.ticker, company: it.company }).collect();
    Ok(Answer::new(&Universe { symbols }, Vec::new()))
}

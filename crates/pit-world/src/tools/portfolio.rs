//! `pit_portfolio`: what the agent holds.

use pit_base::Result;
use serde_json::Value;

use super::definition::{Needs, Tool};
use crate::{Answer, Toolbox};

pub(super) const TOOL: Tool = Tool {
    name: "pit_portfolio",
    description: "Gives your equity, cash and positions at the last close, and what became of your \
        last orders.",
    needs: Needs::Portfolio,
    parameters: &[],
    answer: portfolio,
};

fn portfolio(now: &Toolbox, _: &Value) -> Result<Answer> {
    Ok(Answer::new(&now.statement, Vec::new()))
}

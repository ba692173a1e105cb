//! The tools of each version, and how a call finds one.

mod arguments;
mod bars;
mod coverage;
mod definition;
mod facts;
mod filter;
mod list;
mod portfolio;
mod read;
mod search;
mod universe;
mod v1;

use pit_base::Result;
use serde_json::Value;

pub use self::arguments::suggest;
use self::arguments::{find_empty_filter, find_mistake};
use self::definition::Tool;
pub use self::definition::{Definition, Needs};
pub use self::list::MAX_LIST_LIMIT;
use crate::{Answer, Refusal, Toolbox, ToolsVersion};

/// A released version never gains a tool, since a refusal lists them all.
fn tools_of(version: ToolsVersion) -> &'static [Tool] {
    match version {
        ToolsVersion::V1 => &v1::TOOLS,
        ToolsVersion::V2 => &[
            list::TOOL,
            search::TOOL,
            read::TOOL,
            coverage::TOOL,
            facts::TOOL,
            bars::TOOL,
            universe::TOOL,
            portfolio::TOOL,
        ],
    }
}

/// Every tool's name, with what a run must have to offer it.
pub fn catalogue() -> impl Iterator<Item = (&'static str, Needs)> + Clone {
    tools_of(ToolsVersion::default()).iter().map(|tool| (tool.name, tool.needs))
}

impl Toolbox {
    /// The tools on offer, for a model or an MCP client.
    pub fn definitions(&self) -> Vec<Definition> {
        self.offered().map(Tool::define).collect()
    }

    /// Whether a call of this tool reads the statement of the agent's book.
    pub fn needs_statement(&self, name: &str) -> bool {
        self.offered().any(|tool| tool.name == name && tool.needs == Needs::Portfolio)
    }

    fn offered(&self) -> impl Iterator<Item = &'static Tool> {
        tools_of(self.version).iter().filter(|tool| match &self.world.setting.tools {
            Some(names) => names.contains(&tool.name),
            None if tool.needs == Needs::Facts => self.world.setting.facts.is_some(),
            None => tool.needs == Needs::Documents,
        })
    }

    /// Calls a tool by name, with an object of arguments in which `null` means the default.
    ///
    /// A refusal is an answer. An error means that the release could not be read.
    pub fn call(&self, name: &str, arguments: &Value) -> Result<Answer> {
        let Some(tool) = self.offered().find(|tool| tool.name == name) else {
            let known: Vec<&str> = self.offered().map(|tool| tool.name).collect();
            let detail = format!("no such tool; {}", suggest(name, &known));
            return Ok(Answer::refusing(Refusal::UnknownTool, &detail, None));
        };
        let mistake = find_mistake(tool, arguments);
        let detail = match self.version {
            ToolsVersion::V1 => mistake.map(|it| v1::detail(&it, tool)),
            ToolsVersion::V2 => {
                mistake.map(|it| it.detail(tool)).or_else(|| find_empty_filter(tool, arguments))
            }
        };
        detail.map_or_else(|| (tool.answer)(self, arguments), |it| Ok(Answer::invalid(&it)))
    }
}

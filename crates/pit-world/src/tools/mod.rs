//! The tools of each version, and how a call finds one.

mod arguments;
mod coverage;
mod definition;
mod list;
mod read;
mod search;
mod snippet;
mod v1;

use pit_base::Result;
use serde_json::Value;

pub use self::arguments::suggest;
use self::arguments::{find_empty_filter, find_mistake};
pub use self::definition::Definition;
use self::definition::Tool;
pub use self::list::MAX_LIST_LIMIT;
use crate::{Answer, Refusal, Toolbox, ToolsVersion};

/// A released version never gains a tool, since a refusal lists them all.
fn tools_of(version: ToolsVersion) -> &'static [Tool] {
    match version {
        ToolsVersion::V1 => &[list::TOOL, search::TOOL, read::TOOL, coverage::TOOL],
        ToolsVersion::V2 => &[list::TOOL, search::TOOL, read::TOOL, coverage::TOOL],
    }
}

/// The tools of a version, for a model or an MCP client.
pub fn definitions(version: ToolsVersion) -> Vec<Definition> {
    tools_of(version).iter().map(Tool::define).collect()
}

impl Toolbox {
    /// Calls a tool by name, with an object of arguments in which `null` means the default.
    ///
    /// A refusal is an answer. An error means that the release could not be read.
    pub fn call(&self, name: &str, arguments: &Value) -> Result<Answer> {
        let tools = tools_of(self.version);
        let Some(tool) = tools.iter().find(|tool| tool.name == name) else {
            let known: Vec<&str> = tools.iter().map(|tool| tool.name).collect();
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

//! The tool by which a model gives its decision, to the `llm` agent or over MCP.

use pit_release::Kinds;
use pit_world::{Definition, name_one_document};
use serde_json::{Value, json};

use super::kind::DecisionKind;

pub const SUBMIT: &str = "submit_decision";

impl DecisionKind {
    /// Its one argument is named as the kind is.
    pub fn submit_tool(self, kinds: Kinds) -> Definition {
        let (description, decision) = match self {
            Self::Picks => (
                "Ends the session with your picks. The list may be empty.",
                json!({"type": "array", "items": pick(kinds)}),
            ),
            Self::Weights => (
                "Ends the session with each symbol's share of your equity, negative to sell short.",
                by_symbol(r#"A weight under each symbol, such as {"AAA": 0.25, "BBB": -0.1}."#),
            ),
            Self::Scores => (
                "Ends the session with each symbol's score, higher for a better outlook.",
                by_symbol(r#"A score under each symbol, such as {"AAA": 1.3, "BBB": -0.4}."#),
            ),
        };
        let key = self.to_string();
        let parameters =
            json!({"type": "object", "properties": {&key: decision}, "required": [key]});
        Definition { name: SUBMIT, description, parameters }
    }

    /// The decision in a call of that tool. It may also be under `decision`.
    pub fn submitted(self, arguments: &Value) -> Result<&Value, String> {
        let key = self.to_string();
        arguments.get(&key).or(arguments.get("decision")).ok_or_else(|| {
            format!("the config's `decision` is `{key}`, so give the argument `{key}`")
        })
    }
}

/// Open keys are allowed outside the providers' strict modes. The description gives the shape again
/// for a server that drops `additionalProperties`, and some reject an object with no `properties`.
fn by_symbol(description: &str) -> Value {
    json!({
        "type": "object",
        "description": description,
        "properties": {},
        "additionalProperties": {"type": ["number", "null"]},
    })
}

fn pick(kinds: Kinds) -> Value {
    let mut pick = json!({
        "type": "object",
        "properties": {
            "row_key": {"type": "string", "description": format!("The {}'s `row_key`.", name_one_document(kinds))},
            "side": {"type": "string", "enum": ["long", "short"]},
            "weight": {"type": "number", "description": "Its size beside the other picks. The default is 1."},
            "confidence": {"type": "number", "description": "From 0 to 1."},
            "note": {"type": "string", "description": "The reason, in one sentence."},
        },
        "required": ["row_key", "side"],
    });
    if kinds.has_stories() {
        let description = "The one of its `symbols` to trade. The default is all, in equal parts.";
        pick["properties"]["symbol"] = json!({"type": "string", "description": description});
    }
    pick
}

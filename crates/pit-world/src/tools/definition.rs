//! What a tool is made of. Its wire, Python, model and MCP forms all follow from one [`Tool`].

use pit_base::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};
use strum::VariantNames;

use crate::bars::history::Field;
use crate::facts::Length;
use crate::{Answer, Toolbox};

pub(super) struct Tool {
    pub(super) name: &'static str,
    pub(super) description: &'static str,
    pub(super) needs: Needs,
    pub(super) parameters: &'static [Parameter],
    /// Gets arguments that fit `parameters`. One that was left out reads as null.
    pub(super) answer: fn(&Toolbox, &Value) -> Result<Answer>,
}

/// What a run must have for a tool to be offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Documents,
    Facts,
    Bars,
    /// A decision of `weights` or `scores`.
    Portfolio,
}

/// An argument's name, its type and its description.
pub(super) struct Parameter(pub(super) &'static str, pub(super) Type, pub(super) &'static str);

#[derive(Clone, Copy)]
pub(super) enum Type {
    Query,
    RowKey,
    Text,
    Flag,
    /// A number of rows, up to this many.
    Limit(usize),
    Page,
    Forms,
    Company,
    Symbol,
    Symbols,
    Fields,
    Concepts,
    Period,
    Day,
}

impl Type {
    pub(super) fn is_required(self) -> bool {
        matches!(self, Self::Query | Self::RowKey)
    }
}

/// A tool, as a model or an MCP client is told of it.
#[derive(Debug, Clone, Serialize)]
pub struct Definition {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: Value,
}

impl Tool {
    pub(super) fn required(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().filter(|it| it.1.is_required()).map(|it| it.0)
    }

    pub(super) fn define(&self) -> Definition {
        let properties: Map<String, Value> =
            self.parameters.iter().map(|it| (it.0.to_owned(), it.schema())).collect();
        let mut parameters =
            json!({"type": "object", "properties": properties, "additionalProperties": false});
        if self.required().next().is_some() {
            parameters["required"] = self.required().collect();
        }
        Definition { name: self.name, description: self.description, parameters }
    }
}

impl Parameter {
    /// Each has one type, since model servers stumble over lists of types.
    fn schema(&self) -> Value {
        let mut schema = match self.1 {
            Type::Query | Type::RowKey | Type::Text | Type::Company | Type::Symbol | Type::Day => {
                json!({"type": "string"})
            }
            Type::Flag => json!({"type": "boolean"}),
            Type::Limit(most) => json!({"type": "integer", "minimum": 1, "maximum": most}),
            Type::Page => json!({"type": "integer", "minimum": 1}),
            Type::Period => json!({"type": "string", "enum": Length::VARIANTS}),
            Type::Forms | Type::Symbols | Type::Concepts => {
                json!({"type": "array", "items": {"type": "string"}})
            }
            Type::Fields => {
                json!({"type": "array", "items": {"type": "string", "enum": Field::VARIANTS}})
            }
        };
        schema["description"] = self.2.into();
        schema
    }
}

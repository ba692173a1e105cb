//! The parts of ATIF that an export uses. Harbor refuses any key that it does not know, so all that
//! is our own goes under `extra`.

use pit_base::Digest;
use pit_release::RowKey;
use pit_world::Refusal;
use serde::Serialize;
use serde_json::{Map, Value, json};

/// The first version with `trajectory_id`, `llm_call_count` and a result's `extra`.
pub(super) const VERSION: &str = "ATIF-v1.7";

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Source {
    System,
    User,
    #[default]
    Agent,
}

#[derive(Default, Serialize)]
pub(super) struct Step {
    pub(super) step_id: usize,
    pub(super) source: Source,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) model_name: Option<String>,
    pub(super) message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) reasoning_content: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) tool_calls: Vec<ToolCall>,
    #[serde(skip_serializing_if = "Observation::is_empty")]
    pub(super) observation: Observation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) metrics: Option<Metrics>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_copied_context: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) llm_call_count: Option<u32>,
    pub(super) extra: Value,
}

#[derive(Serialize)]
pub(super) struct ToolCall {
    pub(super) tool_call_id: String,
    pub(super) function_name: String,
    pub(super) arguments: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) extra: Option<Value>,
}

/// Until the step is numbered, it has a result for each of the step's calls, in their order.
#[derive(Default, Serialize)]
pub(super) struct Observation {
    pub(super) results: Vec<ToolResult>,
}

#[derive(Default, Serialize)]
pub(super) struct ToolResult {
    pub(super) source_call_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) content: Option<String>,
    /// `None` unless the call reached one of the run's tools.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) extra: Option<Answered>,
}

#[derive(Serialize)]
pub(super) struct Answered {
    pub(super) answer_sha256: Digest,
    pub(super) row_keys: Vec<RowKey>,
    pub(super) error: Option<Refusal>,
    /// The tool's own answer, where the model was handed something else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) answer: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Metrics {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) prompt_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) completion_tokens: Option<u64>,
}

impl Step {
    /// `kind` tells a reader what the step was in the run.
    pub(super) fn new(source: Source, kind: &str, message: impl Into<String>) -> Self {
        Self { source, message: message.into(), extra: json!({"kind": kind}), ..Self::default() }
    }

    /// What the agent did with no call of a model.
    pub(super) fn of_code(kind: &str, message: impl Into<String>) -> Self {
        Self { llm_call_count: Some(0), ..Self::new(Source::Agent, kind, message) }
    }

    pub(super) fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.extra[key] = json!(value);
        self
    }

    /// ATIF takes only an object for arguments, so anything else goes beside an empty one.
    pub(super) fn call(
        &mut self,
        tool: &str,
        arguments: Result<Map<String, Value>, &Value>,
        result: ToolResult,
    ) {
        self.tool_calls.push(ToolCall {
            tool_call_id: String::new(),
            function_name: tool.to_owned(),
            extra: arguments.as_ref().err().map(|written| json!({"arguments": written})),
            arguments: arguments.unwrap_or_default(),
        });
        self.observation.results.push(result);
    }

    /// Gives the step and its calls their ids. A provider's will not do, as no digest covers them.
    pub(super) fn numbered(mut self, step_id: usize) -> Self {
        let results = &mut self.observation.results;
        for ((call, result), number) in self.tool_calls.iter_mut().zip(&mut *results).zip(1..) {
            call.tool_call_id = format!("call_{step_id}_{number}");
            result.source_call_id.clone_from(&call.tool_call_id);
        }
        results.retain(|result| result.content.is_some() || result.extra.is_some());
        Self { step_id, ..self }
    }
}

impl Observation {
    fn is_empty(&self) -> bool {
        self.results.is_empty()
    }
}

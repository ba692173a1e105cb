//! The tokens that a server says it has billed.

use serde_json::Value;

use super::events;
use crate::route::Route;

/// The counts in a response's `usage`.
pub(super) struct Usage {
    /// Cached tokens included.
    pub(super) input: Option<u64>,
    /// As the server states it.
    pub(super) stated_output: Option<u64>,
    total: Option<u64>,
}

impl Usage {
    pub(super) fn read(route: Route, usage: &Value) -> Self {
        let count = |key: &str| usage[key].as_u64();
        let total = count("total_tokens");
        // Anthropic counts cached input apart, and what is cached depends on timing.
        let cached = ["cache_creation_input_tokens", "cache_read_input_tokens"].map(count);
        let (input, stated_output) = match route {
            Route::Chat | Route::Completions => {
                (count("prompt_tokens"), count("completion_tokens"))
            }
            Route::Responses | Route::Messages => (
                count("input_tokens")
                    .map(|fresh| cached.into_iter().flatten().fold(fresh, u64::saturating_add)),
                count("output_tokens"),
            ),
            Route::Embeddings => (count("prompt_tokens").or(total), Some(0)),
        };
        Self { input, stated_output, total }
    }

    /// Gemini bills its model's thinking, but counts it only in the total.
    pub(super) fn output(&self) -> Option<u64> {
        let rest = self.total.zip(self.input).and_then(|(total, input)| total.checked_sub(input));
        self.stated_output.max(rest)
    }
}

/// The tokens that a broken or failed response still reports, if it does.
pub(crate) fn tokens_reported(route: Route, body: &str) -> Option<u64> {
    let counts = events::json_parts(body).map(|part| {
        let holder = [&part["message"], &part["response"]].into_iter().find(|it| it.is_object());
        let usage = Usage::read(route, &holder.unwrap_or(&part)["usage"]);
        (usage.input, usage.output())
    });
    // A stream's counts are running totals.
    let (input, output) =
        counts.fold((None, None), |most, it| (it.0.max(most.0), it.1.max(most.1)));
    Some(input?.saturating_add(output.unwrap_or(0)))
}

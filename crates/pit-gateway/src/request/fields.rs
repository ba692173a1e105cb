//! What a request may hold. These are lists of what is allowed, so that a feature which a provider
//! adds tomorrow is refused until someone has read about it.

use serde_json::Value;

use crate::route::Route;

pub(super) const CONVERSATIONS: [&str; 3] = ["messages", "input", "system"];

const EVERYWHERE: &str = "model stream temperature top_p metadata service_tier";

const OPENAI: &str = "user safety_identifier stream_options top_logprobs parallel_tool_calls \
    prompt_cache_key prompt_cache_options prompt_cache_retention moderation";

const OPENAI_SAMPLING: &str =
    "max_tokens n seed stop logprobs logit_bias frequency_penalty presence_penalty response_format";

/// The decoding options of vLLM, llama.cpp and Ollama.
const LOCAL_SAMPLING: &str = "top_k min_p typical_p repetition_penalty repeat_penalty \
    repeat_last_n length_penalty min_tokens ignore_eos stop_token_ids include_stop_str_in_output \
    skip_special_tokens prompt_logprobs n_predict n_probs cache_prompt mirostat mirostat_tau \
    mirostat_eta samplers grammar json_schema structured_outputs guided_json guided_regex \
    guided_choice guided_grammar keep_alive";

const CHAT: &str = "messages tools tool_choice functions function_call max_completion_tokens \
    reasoning_effort verbosity prediction modalities audio reasoning include_reasoning \
    reasoning_format thinking think chat_template_kwargs add_generation_prompt \
    continue_final_message";

const COMPLETIONS: &str = "prompt suffix echo best_of";

const RESPONSES: &str = "input instructions tools tool_choice max_output_tokens max_tool_calls \
    reasoning text truncation include";

const MESSAGES: &str = "messages system tools tool_choice max_tokens stop_sequences top_k \
    thinking output_config output_format cache_control inference_geo speed";

const EMBEDDINGS: &str = "model input dimensions encoding_format user input_type";

/// OpenRouter's choice among the hosts of one model. Its `models`, which falls back on another
/// model, is not allowed.
pub(super) const ROUTING: &str = "provider";

/// Fields that have the provider fetch, or bring in what it has stored.
const FETCHING: &str = "web_search_options plugins search_parameters enable_search data_sources \
    mcp_servers container store previous_response_id conversation prompt background thread \
    resumption";

/// The kinds of message, content and source that carry all they mean with them.
pub(super) const INLINE_TYPES: &str = "message text input_text output_text refusal image \
    image_url input_image input_audio audio_url video_url file input_file document base64 content \
    search_result thinking redacted_thinking reasoning reasoning_text summary_text reasoning.text \
    reasoning.summary reasoning.encrypted function custom tool_use tool_result function_call \
    function_call_output custom_tool_call custom_tool_call_output ephemeral direct char_location \
    page_location content_block_location search_result_location";

/// The kinds of content that name something held by the provider, or add tools by a side door.
pub(super) const REFERRING_TYPES: &str = "item_reference container_upload additional_tools \
    tool_search_output mcp_approval_response mcp_list_tools";

/// The keys of a tool that the agent itself runs.
pub(super) const TOOL_KEYS: &str = "type function custom name description parameters input_schema \
    output_schema strict format cache_control input_examples eager_input_streaming defer_loading \
    allowed_callers tools";

/// The starts of the names of a provider's tools that run on the client, and so fetch nothing.
pub(super) const CLIENT_TOOLS: [&str; 6] =
    ["bash_", "text_editor_", "memory_", "computer", "local_shell", "apply_patch"];

pub(super) fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

pub(super) fn is_known(route: Route, field: &str) -> bool {
    let known: &[&str] = match route {
        Route::Chat => &[EVERYWHERE, OPENAI, OPENAI_SAMPLING, LOCAL_SAMPLING, CHAT],
        Route::Completions => &[EVERYWHERE, OPENAI, OPENAI_SAMPLING, LOCAL_SAMPLING, COMPLETIONS],
        Route::Responses => &[EVERYWHERE, OPENAI, RESPONSES],
        Route::Messages => &[EVERYWHERE, MESSAGES],
        Route::Embeddings => &[EMBEDDINGS],
    };
    known.iter().any(|words| lists(words, field))
}

pub(super) fn is_fetching(route: Route, field: &str) -> bool {
    lists(FETCHING, field) && !is_known(route, field)
}

/// Whether a field that would be refused is only there to say that its feature is off. An empty
/// object is not off: `"web_search_options": {}` is how search is turned on.
pub(super) fn is_unset(route: Route, field: &str, value: &Value) -> bool {
    let is_off = *value == false || value.as_array().is_some_and(Vec::is_empty);
    (value.is_null() && !is_known(route, field)) || (is_off && is_fetching(route, field))
}

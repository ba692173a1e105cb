//! What a server's reply means: an answer, a rejection, a reason to try again or one to stop.

use std::time::Duration;

use jiff::fmt::rfc2822::DateTimeParser;
use pit_base::Error;
use ureq::http::HeaderMap;
use ureq::http::response::Parts;

use crate::Connection;
use crate::model_call::{FLAGGED, GARBLED, OK};
use crate::response::{Response, error_message, reported_failure, tokens_reported};
use crate::route::Route;

/// Providers send these with a 400 or a 429, though they are about the account and not the request.
const ACCOUNT_TROUBLE: [&str; 4] =
    ["insufficient_quota", "credit balance", "API usage limits", "API key not valid"];

/// How servers say, as an error of their own, that they cannot parse what their model wrote. A retry
/// would hide a bad answer or, at temperature 0, never get past it.
const GARBLED_OUTPUT: [&str; 15] = [
    // llama.cpp's, which Ollama passes on.
    "The model produced output that does not match the expected",
    "Failed to parse input at pos",
    "Failed to parse tool call",
    // Ollama's, which has a parser for each family of models.
    "error parsing tool call",
    "invalid tool call",
    "failed to parse JSON: ",
    "failed to parse XML: ",
    "XML syntax error",
    "expected element type",
    "empty function name",
    "GLM tool call",
    "mismatched arg_key",
    "Laguna JSON tool call",
    "Glimmer function",
    "Glimmer call",
];

/// How OpenRouter says that the trouble is this one request's content, and not the key.
const MODERATION: [&str; 3] = ["flagged_input", "requires moderation", "content_policy_violation"];

pub(crate) enum Setback {
    Passing {
        cause: String,
        asked_wait: Option<Duration>,
        bill: Bill,
    },
    Lasting(Error),
    /// The reply passed the limit on its size. It was billed, and another try would be as long.
    TooLong,
}

/// What a failed attempt has cost.
#[derive(Clone, Copy)]
pub(crate) enum Bill {
    Nothing,
    /// The model was at work, for so many tokens if the server said.
    Tokens(Option<u64>),
}

impl Setback {
    pub(crate) fn passing(cause: String, bill: Bill) -> Self {
        Self::Passing { cause, asked_wait: None, bill }
    }
}

/// The model's answer or the server's rejection of this one request, if the reply is either.
pub(crate) fn judge(
    connection: &Connection,
    route: Route,
    head: &Parts,
    body: String,
) -> Result<Response, Setback> {
    let (status, key) = (head.status.as_u16(), &connection.config_key);
    let lasting = |cause: &str, hint: &str| {
        let cause = format!("{} answered {status}: {cause}", connection.endpoint.host());
        Err(Setback::Lasting(Error::new(cause).hint(format!("{hint}, then go on with --resume"))))
    };
    let parse = |status, body| {
        Response::parse(route, status, body).map_err(|cause| Setback::passing(cause, Bill::Nothing))
    };
    match status {
        OK => Response::parse(route, OK, body.clone()).or_else(|cause| {
            let failure = reported_failure(&body).unwrap_or_default();
            match failure["error"].to_string() {
                error if shows(&GARBLED_OUTPUT, &error) => parse(GARBLED, failure.to_string()),
                error if shows(&MODERATION, &error) => parse(FLAGGED, failure.to_string()),
                _ => Err(Setback::passing(cause, Bill::Tokens(tokens_reported(route, &body)))),
            }
        }),
        // The server's own words are left out, as they often quote a part of the key.
        401 => lasting(
            "it does not accept the key",
            &format!("check `{key}.api_key_env` and its value"),
        ),
        FLAGGED if shows(&MODERATION, &body) => parse(FLAGGED, body),
        400..=499 if shows(&ACCOUNT_TROUBLE, &body) => {
            lasting(&error_message(&body), "see to the account")
        }
        500 if shows(&GARBLED_OUTPUT, &body) => parse(GARBLED, body),
        400 | 413 | 422 => parse(status, body),
        408 | 409 | 429 | 500.. => Err(Setback::Passing {
            cause: format!("{status}: {}", error_message(&body)),
            asked_wait: asked_wait(&head.headers),
            bill: Bill::Nothing,
        }),
        300..=399 => {
            lasting("a redirect, which is never followed", &format!("correct `{key}.endpoint`"))
        }
        _ => lasting(
            &error_message(&body),
            &format!("check `{key}.endpoint`, `{key}.name` and the key"),
        ),
    }
}

fn shows(signs: &[&str], text: &str) -> bool {
    signs.iter().any(|sign| text.contains(sign))
}

/// The wait that `Retry-After` asks for. A date is measured by the server's clock, not by ours.
fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let number = |name| text(name)?.trim().parse::<f64>().ok();
    let date = |name| DateTimeParser::new().parse_timestamp(text(name)?).ok();
    let seconds = (number("retry-after-ms").map(|milliseconds| milliseconds / 1000.0))
        .or_else(|| number("retry-after"))
        .or_else(|| Some(date("retry-after")?.duration_since(date("date")?).as_secs_f64()))?;
    Duration::try_from_secs_f64(seconds).ok().filter(|wait| !wait.is_zero())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_in_each_of_its_forms() {
        let wait = |headers: &[(&'static str, &str)]| {
            let headers = headers.iter().map(|(k, v)| (k.parse().unwrap(), v.parse().unwrap()));
            asked_wait(&headers.collect()).map(|wait| wait.as_millis())
        };
        assert_eq!(wait(&[("retry-after", "2")]), Some(2000));
        assert_eq!(wait(&[("retry-after", "2"), ("retry-after-ms", "1500")]), Some(1500));
        let now = ("date", "Wed, 21 Oct 2015 07:28:00 GMT");
        assert_eq!(wait(&[now, ("retry-after", "Wed, 21 Oct 2015 07:28:30 GMT")]), Some(30_000));
        for useless in ["0", "-1", "NaN", "1e99", "soon", "Wed, 21 Oct 2015 07:27:00 GMT"] {
            assert_eq!(wait(&[now, ("retry-after", useless)]), None, "{useless}");
        }
    }
}

//! The server behind the endpoint: the key, retries and back-off.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use jiff::fmt::rfc2822::DateTimeParser;
use pit_base::{Error, Random, Result, interrupt};
use serde_json::json;
use ureq::http::{self, HeaderMap};
use ureq::tls::{PemItem, RootCerts, TlsConfig};

use crate::endpoint::Endpoint;
use crate::request::Request;
use crate::response::{GARBLED, OK, Response, error_message};
use crate::route::Route;
use crate::{Api, Connection};

const MAX_RESPONSE_BYTES: u64 = 128 << 20;
const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(900);
const INTERRUPT_POLL: Duration = Duration::from_millis(50);
/// A server that has never answered is more likely mistyped than busy.
const RETRIES_BEFORE_FIRST_ANSWER: u32 = 3;
/// A shorter key is a placeholder, such as `EMPTY`, and masking it would spoil ordinary text.
const SHORTEST_SECRET: usize = 8;
/// Providers send these with a 400 or a 429, though they are about the account and not the request.
const ACCOUNT_TROUBLE: [&str; 4] =
    ["insufficient_quota", "credit balance", "API usage limits", "API key not valid"];
/// How llama.cpp and Ollama say, as a server's error, that they cannot parse what their own model
/// wrote. A retry would hide a bad answer or, at temperature 0, never get past it.
const GARBLED_OUTPUT: [&str; 3] =
    ["Failed to parse input at pos", "Failed to parse tool call", "error parsing tool call"];

pub(crate) struct Provider {
    client: ureq::Agent,
    endpoint: Endpoint,
    api: Api,
    key: Option<String>,
    retries: u32,
    has_answered: AtomicBool,
}

enum Setback {
    Passing { cause: String, asked_wait: Option<Duration> },
    Lasting(Error),
}

impl Provider {
    pub(crate) fn new(connection: &Connection) -> Result<Self> {
        let endpoint = connection.endpoint.clone();
        #[allow(deprecated, reason = "ring lacks only post-quantum key exchange")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(cryptography)
            .root_certs(if endpoint.is_https() { root_certificates()? } else { RootCerts::WebPki });
        let client = ureq::Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would take the key and the request to a host that was never declared.
            .max_redirects(0)
            .proxy(ureq::Proxy::try_from_env().filter(|_| !endpoint.is_local()))
            .tls_config(tls.build())
            .user_agent(format!("pit-harness/{}", pit_base::VERSION))
            .max_idle_connections(64)
            .max_idle_connections_per_host(64)
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_global(Some(Duration::from_secs(connection.timeout_seconds.into())))
            .build();
        Ok(Self {
            client: client.into(),
            endpoint,
            api: connection.api,
            key: connection.api_key_env.as_deref().map(read_key).transpose()?,
            retries: connection.retries,
            has_answered: AtomicBool::new(false),
        })
    }

    /// Gets the model's answer, or the server's rejection of this one request. An error means that
    /// no request would fare better. `go_on` is asked during each wait between attempts.
    pub(crate) fn send(
        &self,
        request: &Request,
        go_on: impl Fn() -> Result<()>,
    ) -> Result<Response> {
        let mut jitter = Random::new(request.digest.prefix(), "back-off");
        let (mut back_off, mut retried) = (FIRST_WAIT, 0);
        loop {
            let (cause, asked_wait) = match self.attempt(request) {
                Ok(response) => return Ok(response),
                Err(Setback::Lasting(error)) => return Err(error),
                Err(Setback::Passing { cause, asked_wait }) => (cause, asked_wait),
            };
            let host = self.endpoint.host();
            if retried >= self.retries_allowed() {
                let tries =
                    if retried == 0 { "once".into() } else { format!("{} times", retried + 1) };
                return Err(Error::failed_check(format!(
                    "the model at {host} failed {tries}: {cause}"
                ))
                .hint("check `model.endpoint` and the server, then go on with --resume"));
            }
            let wait = asked_wait.unwrap_or(back_off.mul_f64(1.0 - jitter.uniform() / 4.0));
            if wait > LONGEST_ASKED_WAIT {
                let seconds = wait.as_secs();
                return Err(Error::failed_check(format!(
                    "{host} asks to wait {seconds} s: {cause}"
                ))
                .hint("go on with --resume after that"));
            }
            let started = Instant::now();
            while let Some(left) = wait.checked_sub(started.elapsed()) {
                go_on()?;
                std::thread::sleep(left.min(INTERRUPT_POLL));
            }
            (back_off, retried) = ((back_off * 2).min(LONGEST_WAIT), retried + 1);
        }
    }

    fn retries_allowed(&self) -> u32 {
        match self.has_answered.load(Ordering::Relaxed) {
            true => self.retries,
            false => self.retries.min(RETRIES_BEFORE_FIRST_ANSWER),
        }
    }

    fn attempt(&self, request: &Request) -> Result<Response, Setback> {
        let passing = |cause| Setback::Passing { cause, asked_wait: None };
        let posted = self.post(request).map_err(Setback::Lasting)?;
        let (head, body) = posted.map_err(|error| passing(error.to_string()))?.into_parts();
        self.has_answered.store(true, Ordering::Relaxed);
        let body = self.mask_key(String::from_utf8_lossy(&body.map_err(passing)?).into_owned());

        let status = head.status.as_u16();
        let lasting = |cause: &str, hint: &str| {
            let cause = format!("{} answered {status}: {cause}", self.endpoint.host());
            Err(Setback::Lasting(
                Error::new(cause).hint(format!("{hint}, then go on with --resume")),
            ))
        };
        let parse = |status, body| Response::parse(request.route, status, body);
        let is_garbled = |text: &str| GARBLED_OUTPUT.iter().any(|sign| text.contains(sign));
        match status {
            // The server's own words are left out, as they often quote a part of the key.
            401 => lasting("it does not accept the key", "check `model.api_key_env` and its value"),
            400..=499 if ACCOUNT_TROUBLE.iter().any(|sign| body.contains(sign)) => {
                lasting(&error_message(&body), "see to the account")
            }
            500 if is_garbled(&body) => parse(GARBLED, body).map_err(passing),
            OK | 400 | 413 | 422 => match parse(status, body) {
                Err(message) if is_garbled(&message) => {
                    parse(GARBLED, json!({"error": {"message": message}}).to_string())
                }
                parsed => parsed,
            }
            .map_err(passing),
            408 | 409 | 429 | 500.. => Err(Setback::Passing {
                cause: format!("{status}: {}", error_message(&body)),
                asked_wait: asked_wait(&head.headers),
            }),
            300..=399 => lasting("a redirect, which is never followed", "correct `model.endpoint`"),
            _ => lasting(&error_message(&body), "check `model.endpoint`, `model.name` and the key"),
        }
    }

    /// Makes one HTTP exchange, on a thread of its own so that Ctrl-C need not wait for it.
    fn post(&self, request: &Request) -> Result<Result<Received, ureq::Error>> {
        let mut post =
            self.client.post(self.endpoint.url(request.route)).content_type("application/json");
        let to_anthropic = request.route == Route::Messages;
        if to_anthropic {
            post = post.header("anthropic-version", "2023-06-01");
        }
        if let Some(betas) = &request.betas {
            post = post.header("anthropic-beta", betas);
        }
        if let Some(key) = &self.key {
            if to_anthropic {
                post = post.header("x-api-key", key);
            }
            // A local server that also speaks Anthropic's API may still want a bearer token.
            if !to_anthropic || self.api != Api::Anthropic {
                post = post.header("authorization", format!("Bearer {key}"));
            }
        }
        let body = request.body.get().to_owned();
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            sender.send(post.send(body).map(|response| response.map(read_body))).ok()
        })?;
        loop {
            match receiver.recv_timeout(INTERRUPT_POLL) {
                Ok(received) => return Ok(received),
                Err(mpsc::RecvTimeoutError::Timeout) => interrupt::check()?,
                Err(error) => return Err(Error::new(format!("a model call was lost: {error}"))),
            }
        }
    }

    fn mask_key(&self, body: String) -> String {
        match self.key.as_ref().filter(|key| key.len() >= SHORTEST_SECRET) {
            Some(key) => body.replace(key, "[key]").replace(&key.replace('/', "\\/"), "[key]"),
            None => body,
        }
    }
}

/// A response with its body, or with the reason why that did not arrive.
type Received = http::Response<Result<Vec<u8>, String>>;

fn read_body(body: ureq::Body) -> Result<Vec<u8>, String> {
    // ureq's own limit counts bytes before they are decompressed.
    let mut bytes = Vec::new();
    match body.into_reader().take(MAX_RESPONSE_BYTES + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > MAX_RESPONSE_BYTES => {
            Err("the answer is over 128 MiB".into())
        }
        Ok(_) => Ok(bytes),
        Err(error) => Err(format!("the answer broke off: {error}")),
    }
}

fn read_key(variable: &str) -> Result<String> {
    // What is not in capitals may be the key itself, pasted in place of a name.
    let shown = if variable.contains(char::is_lowercase) { "" } else { &format!(", {variable},") };
    let trouble =
        |what| Error::new(format!("the variable that `model.api_key_env` names{shown} {what}"));
    match std::env::var(variable).unwrap_or_default().trim() {
        "" => Err(trouble("is not set").hint("export it, or use --replay, which needs no key")),
        key if key.chars().all(|c| c.is_ascii_graphic()) => Ok(key.to_owned()),
        _ => {
            Err(trouble("holds a space or another character that no key has").hint("set it again"))
        }
    }
}

/// Mozilla's roots, unless `SSL_CERT_FILE` names others, as it does behind a company's proxy.
fn root_certificates() -> Result<RootCerts> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let pem = fs_err::read(path).map_err(|error| Error::from(error).hint("check SSL_CERT_FILE"))?;
    let certificates = ureq::tls::parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(RootCerts::new_with_certs(&certificates.collect::<Vec<_>>()))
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

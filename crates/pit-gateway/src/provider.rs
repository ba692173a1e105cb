//! The server behind the endpoint: the key, retries and back-off.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use pit_base::{Error, Random, Result, interrupt};
use pit_guard::SHORTEST_SECRET;
use ureq::{Timeout, http};

use crate::request::Request;
use crate::response::{OK, Response, tokens_reported};
use crate::route::Route;
use crate::setback::{self, Bill, Setback};
use crate::{Api, Connection, may_be_a_key};

/// There is room for a stream of 128,000 tokens at 500 bytes an event, and for 2,048 embeddings of
/// 3,072 numbers in Base64.
const LONGEST_REPLY_MIB: u64 = 64;
const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(900);
const INTERRUPT_POLL: Duration = Duration::from_millis(50);
/// A server that has never answered is more likely mistyped than busy.
const RETRIES_BEFORE_FIRST_ANSWER: u32 = 3;

pub(crate) struct Provider {
    client: ureq::Agent,
    connection: Connection,
    key: Option<String>,
    has_answered: AtomicBool,
}

/// The one who pays for a call's attempts.
pub(crate) trait Payer {
    /// Takes note of an attempt that was billed and gave no answer.
    fn lost(&self, tokens: Option<u64>) -> Result<()>;

    /// Whether to make another attempt. It is asked throughout the wait before each.
    fn go_on(&self) -> Result<()>;
}

impl Provider {
    pub(crate) fn new(connection: &Connection) -> Result<Self> {
        let (endpoint, variable) = (&connection.endpoint, connection.api_key_env.as_deref());
        let client = ureq::Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would take the key and the request to a host that was never declared.
            .max_redirects(0)
            .proxy(ureq::Proxy::try_from_env().filter(|_| !endpoint.is_local()))
            .tls_config(pit_tls::settings_for(endpoint.base())?)
            .user_agent(format!("pit-harness/{}", pit_base::VERSION))
            .max_idle_connections(64)
            .max_idle_connections_per_host(64)
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_global(Some(Duration::from_secs(connection.timeout_seconds.into())))
            .build();
        Ok(Self {
            client: client.into(),
            connection: connection.clone(),
            key: variable.map(|name| read_key(name, &connection.config_key)).transpose()?,
            has_answered: AtomicBool::new(false),
        })
    }

    /// Gets the model's answer, or the server's rejection of this one request. An error means that
    /// no request would fare better.
    pub(crate) fn send(&self, request: &Request, payer: &impl Payer) -> Result<Response> {
        let mut jitter = Random::new(request.digest.prefix(), "back-off");
        let (mut back_off, mut retried) = (FIRST_WAIT, 0);
        loop {
            let (cause, asked_wait, bill) = match self.attempt(request) {
                Ok(response) => return Ok(response),
                Err(Setback::Lasting(error)) => return Err(error),
                Err(Setback::TooLong) => return payer.lost(None).and(Err(self.too_long())),
                Err(Setback::Passing { cause, asked_wait, bill }) => (cause, asked_wait, bill),
            };
            if let Bill::Tokens(tokens) = bill {
                payer.lost(tokens)?;
            }
            let (host, key) = (self.connection.endpoint.host(), &self.connection.config_key);
            if retried >= self.retries_allowed() {
                let tries =
                    if retried == 0 { "once".into() } else { format!("{} times", retried + 1) };
                return Err(Error::failed_check(format!(
                    "the model at {host} failed {tries}: {cause}"
                ))
                .hint(format!("check `{key}.endpoint` and the server, then go on with --resume")));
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
            payer.go_on()?;
            while let Some(left) = wait.checked_sub(started.elapsed()) {
                std::thread::sleep(left.min(INTERRUPT_POLL));
                payer.go_on()?;
            }
            (back_off, retried) = ((back_off * 2).min(LONGEST_WAIT), retried + 1);
        }
    }

    fn too_long(&self) -> Error {
        let host = self.connection.endpoint.host();
        Error::failed_check(format!(
            "a reply from {host} is over the limit of {LONGEST_REPLY_MIB} MiB"
        ))
        .hint("ask for fewer tokens or embeddings in one call, then go on with --resume")
    }

    fn retries_allowed(&self) -> u32 {
        match self.has_answered.load(Ordering::Relaxed) {
            true => self.connection.retries,
            false => self.connection.retries.min(RETRIES_BEFORE_FIRST_ANSWER),
        }
    }

    fn attempt(&self, request: &Request) -> Result<Response, Setback> {
        let posted = self.post(request).map_err(Setback::Lasting)?;
        let (head, body) = posted.map_err(unanswered)?.into_parts();
        self.has_answered.store(true, Ordering::Relaxed);
        match body {
            Body::Whole(text) => {
                setback::judge(&self.connection, request.route, &head, self.mask_key(text))
            }
            Body::Cut { text, cause } if head.status == OK => {
                Err(Setback::passing(cause, Bill::Tokens(tokens_reported(request.route, &text))))
            }
            Body::Cut { cause, .. } => Err(Setback::passing(cause, Bill::Nothing)),
            Body::TooLong => Err(Setback::TooLong),
        }
    }

    /// Makes one HTTP exchange, on a thread of its own so that Ctrl-C need not wait for it.
    fn post(&self, request: &Request) -> Result<Result<http::Response<Body>, ureq::Error>> {
        let mut post = self
            .client
            .post(self.connection.endpoint.url(request.route))
            .content_type("application/json");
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
            if !to_anthropic || self.connection.api != Api::Anthropic {
                post = post.header("authorization", format!("Bearer {key}"));
            }
        }
        let body = request.body.get().to_owned();
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            sender.send(post.send(body).map(|response| response.map(Body::read))).ok()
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

/// A model goes on working after the wait for it has been given up.
fn unanswered(error: ureq::Error) -> Setback {
    let was_at_work = matches!(error, ureq::Error::Timeout(Timeout::Global));
    Setback::passing(
        error.to_string(),
        if was_at_work { Bill::Tokens(None) } else { Bill::Nothing },
    )
}

/// What arrived of a reply.
enum Body {
    Whole(String),
    Cut { text: String, cause: String },
    TooLong,
}

impl Body {
    fn read(body: ureq::Body) -> Self {
        // ureq's own limit counts bytes before they are decompressed.
        let (mut bytes, longest) = (Vec::new(), LONGEST_REPLY_MIB << 20);
        let read = body.into_reader().take(longest + 1).read_to_end(&mut bytes);
        let text = || String::from_utf8_lossy(&bytes).into_owned();
        match read {
            Ok(length) if length as u64 > longest => Self::TooLong,
            Ok(_) => Self::Whole(text()),
            Err(error) => {
                Self::Cut { text: text(), cause: format!("the answer broke off: {error}") }
            }
        }
    }
}

fn read_key(variable: &str, config_key: &str) -> Result<String> {
    let shown = if may_be_a_key(variable) { "" } else { &format!(", {variable},") };
    let trouble = |what| {
        Error::new(format!("the variable that `{config_key}.api_key_env` names{shown} {what}"))
    };
    match std::env::var(variable).unwrap_or_default().trim() {
        "" => Err(trouble("is not set").hint("export it, or use --replay, which needs no key")),
        key if key.chars().all(|c| c.is_ascii_graphic()) => Ok(key.to_owned()),
        _ => {
            Err(trouble("holds a space or another character that no key has").hint("set it again"))
        }
    }
}

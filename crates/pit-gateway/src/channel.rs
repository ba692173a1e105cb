//! One cell's use of the gateway.

use std::collections::BTreeMap;
use std::io::{self, BufReader};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use pit_base::{Digest, Error, Result, clip};
use pit_guard::{Egress, ModelChannel};
use serde_json::{Value, json};

use crate::http::{self, Incoming, Outgoing};
use crate::recording::Key;
use crate::request::{Allowed, Refusal, Request};
use crate::response::{OK, Response};
use crate::route::Route;
use crate::{Connection, Gateway, ModelCall, lock};

/// The paths under which a provider keeps things from one call to the next.
const STORES: [&str; 9] = [
    "/files",
    "/uploads",
    "/vector_stores",
    "/containers",
    "/conversations",
    "/threads",
    "/assistants",
    "/responses/resp",
    "/skills",
];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Activity {
    /// Its calls, by request digest and occurrence, since calls made at once have no true order.
    pub calls: Vec<ModelCall>,
    /// Its attempts to have the provider fetch for it, sorted.
    pub egress: Vec<Egress>,
    /// Other refusals, each once a run. Frameworks swallow errors, so the user must hear of them.
    pub warnings: Vec<String>,
}

/// The gateway as one cell sees it.
pub struct Channel {
    gateway: Gateway,
    cell: String,
    repeat: u32,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    occurrences: BTreeMap<Digest, u32>,
    /// The calls since the last drain, each with the number of times that the client has retried it.
    calls: Vec<(Arc<Call>, u32)>,
    egress: Vec<Egress>,
    warnings: Vec<String>,
    waits: Waits,
}

struct Call {
    key: Key,
    outcome: OnceLock<Result<(Arc<Response>, ModelCall)>>,
    is_delivered: AtomicBool,
}

/// The time during which at least one call was under way.
#[derive(Default)]
struct Waits {
    ended: Duration,
    under_way: usize,
    since: Option<Instant>,
}

pub enum Unanswered {
    /// The gateway would not pass it on, or withheld the response.
    Refused(Refusal),
    Stopped(Error),
}

impl Channel {
    /// The channel for one cell. A cell that is begun again needs a new one.
    pub fn new(gateway: &Gateway, cell: &str, repeat: u32) -> Arc<Self> {
        let (gateway, cell) = (gateway.clone(), cell.to_owned());
        Arc::new(Self { gateway, cell, repeat, state: Mutex::default() })
    }

    /// Takes what has happened since the last drain, after waiting for calls still under way.
    /// An error means that the run must stop, whatever the agent made of it.
    pub fn drain(&self) -> Result<Activity> {
        let mut state = lock(&self.state);
        let (begun, mut egress) =
            (std::mem::take(&mut state.calls), std::mem::take(&mut state.egress));
        let warnings = std::mem::take(&mut state.warnings);
        drop(state);
        // A paid call must reach the recording even if another has failed.
        let outcomes: Vec<_> = begun.iter().map(|(call, _)| call.outcome.wait().clone()).collect();
        let mut calls = Vec::new();
        for outcome in outcomes {
            let (response, call) = outcome?;
            egress.extend(unasked_fetch(&response).as_ref().and_then(egress_of));
            calls.push(call);
        }
        calls.sort();
        egress.sort();
        Ok(Activity { calls, egress, warnings })
    }

    /// The model that the built-in agent uses.
    pub fn connection(&self) -> &Connection {
        self.gateway.connection()
    }

    /// Makes a call for the built-in agent, under the same rules as any other agent's.
    pub fn post(&self, body: &Value) -> Result<Arc<Response>, Unanswered> {
        let request = self.connection().request(body, self.gateway.allowed());
        let request = request.map_err(|refusal| self.refuse(refusal))?;
        self.complete(&self.begin(&request, 0), &request)
    }

    fn refuse(&self, refusal: Refusal) -> Unanswered {
        let mut state = lock(&self.state);
        state.egress.extend(egress_of(&refusal));
        state.warnings.extend(warning_of(&refusal).filter(|it| self.gateway.is_news(it)));
        Unanswered::Refused(refusal)
    }

    /// Numbers a call. A client that tires of waiting sends its request again and says so; that
    /// retry joins the first attempt, and so is neither paid for nor recorded.
    fn begin(&self, request: &Request, retries: u32) -> Arc<Call> {
        let mut state = lock(&self.state);
        let earlier = (state.calls.iter_mut().rev())
            .filter(|(call, seen)| call.key.request == request.digest && *seen < retries)
            .min_by_key(|(call, _)| call.is_delivered.load(Ordering::Relaxed));
        if let Some((call, seen)) = earlier {
            *seen = retries;
            return Arc::clone(call);
        }
        let count = state.occurrences.entry(request.digest).or_default();
        let (cell, repeat, occurrence) = (self.cell.clone(), self.repeat, *count);
        *count += 1;
        let key = Key { cell, repeat, request: request.digest, occurrence };
        let call = Arc::new(Call { key, outcome: OnceLock::new(), is_delivered: false.into() });
        state.calls.push((Arc::clone(&call), retries));
        call
    }

    fn complete(&self, call: &Call, request: &Request) -> Result<Arc<Response>, Unanswered> {
        lock(&self.state).waits.begin();
        let outcome = call.outcome.get_or_init(|| {
            let (response, summary) = self.gateway.answer(&call.key, request)?;
            Ok((Arc::new(response), summary))
        });
        lock(&self.state).waits.end();
        let (response, _) = outcome.clone().map_err(Unanswered::Stopped)?;
        unasked_fetch(&response).map(Unanswered::Refused).map_or(Ok(response), Err)
    }

    fn respond(&self, incoming: &Incoming, connection: &UnixStream) -> io::Result<()> {
        let allowed = self.gateway.allowed();
        if incoming.method == "GET" && incoming.path() == "/v1/models" {
            let models = allowed.models.iter().map(|name| json!({"id": name, "object": "model"}));
            let list = json!({"object": "list", "data": Value::from_iter(models)});
            return Outgoing::json(OK, list.to_string()).write(connection);
        }
        let request = match read_request(incoming, allowed) {
            Ok(request) => request,
            Err(refusal) => return Outgoing::from(self.refuse(refusal)).write(connection),
        };
        let call = self.begin(&request, incoming.retries);
        let outgoing = match self.complete(&call, &request) {
            Ok(response) if !response.is_stream() => {
                Outgoing::json(response.status, response.body.clone())
            }
            Ok(response) if request.added_usage => Outgoing::events(response.body_without_usage()),
            Ok(response) => Outgoing::events(response.body.clone()),
            Err(unanswered) => unanswered.into(),
        };
        outgoing.write(connection)?;
        call.is_delivered.store(true, Ordering::Relaxed);
        Ok(())
    }
}

impl ModelChannel for Channel {
    fn serve(&self, connection: UnixStream) {
        let mut reader = BufReader::new(&connection);
        loop {
            match http::read(&mut reader, &connection) {
                Ok(incoming) => {
                    if self.respond(&incoming, &connection).is_err() || incoming.is_last {
                        return;
                    }
                }
                Err(http::Unreadable::Closed) => return,
                Err(http::Unreadable::Malformed(cause)) => {
                    // The connection ends here, whether or not the agent still listens.
                    Outgoing::error(400, cause).write(&connection).ok();
                    return;
                }
            }
        }
    }

    fn time_waited(&self) -> Duration {
        let waits = &lock(&self.state).waits;
        waits.ended + waits.since.map_or(Duration::ZERO, |since| since.elapsed())
    }
}

impl Waits {
    fn begin(&mut self) {
        self.under_way += 1;
        self.since.get_or_insert_with(Instant::now);
    }

    fn end(&mut self) {
        self.under_way -= 1;
        if let Some(since) = self.since.take_if(|_| self.under_way == 0) {
            self.ended += since.elapsed();
        }
    }
}

impl From<Unanswered> for Outgoing {
    fn from(unanswered: Unanswered) -> Self {
        match unanswered {
            Unanswered::Refused(refusal @ Refusal::Fetches(_)) => {
                Self::error(403, &refusal.to_string())
            }
            Unanswered::Refused(refusal) => Self::error(400, &refusal.to_string()),
            // The cause is for the user: it may name a file or quote the provider.
            Unanswered::Stopped(_) => Self::error(503, "the run is stopping"),
        }
    }
}

fn read_request(incoming: &Incoming, allowed: &Allowed) -> Result<Request, Refusal> {
    let path = incoming.path();
    let shown = clip(path, 120);
    if !path.starts_with('/') {
        return Err(Refusal::Fetches(format!("proxy to {shown}")));
    }
    let under_v1 = path.strip_prefix("/v1").unwrap_or_default();
    if let Some(store) = STORES.iter().find(|store| under_v1.starts_with(*store)) {
        return Err(Refusal::Fetches(format!("path /v1{store}")));
    }
    let route = allowed.routes().find(|route| route.path() == under_v1);
    let Some(route) = route.filter(|_| incoming.method == "POST") else {
        let paths = allowed.routes().map(|route| format!("/v1{}", route.path()));
        let paths = Vec::from_iter(paths).join(", ");
        return Err(Refusal::Unsupported(format!("{shown} is not served; POST to one of {paths}")));
    };
    let body = str::from_utf8(&incoming.body)
        .map_err(|_| Refusal::Unsupported("the body is not UTF-8".into()))?;
    Request::new(route, incoming.betas.clone().filter(|_| route == Route::Messages), body, allowed)
}

fn unasked_fetch(response: &Response) -> Option<Refusal> {
    response.sign_of_fetching().map(|sign| Refusal::Fetches(format!("response with {sign}")))
}

fn egress_of(refusal: &Refusal) -> Option<Egress> {
    let Refusal::Fetches(feature) = refusal else { return None };
    Some(Egress { operation: "provider_fetch".into(), target: feature.clone(), call_site: None })
}

fn warning_of(refusal: &Refusal) -> Option<String> {
    let cause = match refusal {
        Refusal::Fetches(_) => return None,
        Refusal::Unsupported(cause) => cause.clone(),
        Refusal::Undeclared { asked, declared } => format!(
            "it asks for the model `{asked}`, and the config has an endpoint only for `{}`; \
             declare it in `models`",
            declared.join("`, `")
        ),
    };
    Some(format!(
        "the gateway refused a request of the agent: {}",
        cause.replace(char::is_control, " ")
    ))
}

//! The recorded way to a run's models.
//!
//! A sealed agent has no network, so the harness makes its model calls. A run opens one
//! [`Gateway`] and gives each cell a [`Channel`]. A request on a channel is screened, looked up in
//! the recording, and only then sent to the provider; the whole response is checked and recorded
//! before the agent sees a byte of it. That is why retries, a kill and a replay leave no mark.

mod budget;
mod channel;
mod connection;
mod endpoint;
mod gateway;
mod http;
mod model_call;
mod ollama;
mod provider;
mod recording;
mod request;
mod response;
mod route;
mod setback;

pub use budget::Budget;
pub use channel::{Activity, Channel, Unanswered};
pub use connection::{Api, Connection, may_be_a_key};
pub use endpoint::Endpoint;
pub use gateway::{Gateway, Mode};
pub use model_call::ModelCall;
pub use recording::{Extract, Recorded, Recording};
pub use request::Refusal;
pub use response::Response;

/// Takes a lock. A panic on another thread is reported there, and need not spread.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

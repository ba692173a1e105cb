//! The Model Context Protocol: the tools at one instant, or a whole session.

mod server;
mod session;
mod snapshot;

pub(crate) use server::serve;
pub(crate) use session::SteppedSession;

//! The control arms: documents without their identity or their dates.
//!
//! [`write_documents`] takes the main arm's rows and writes every arm that was asked for.

mod arms;
mod dates;
mod edit;
mod party;
mod redact;
mod rewritten;
mod view;
mod write;

pub use arms::Arms;
pub use party::{Mark, Party};
pub use rewritten::RewrittenArm;
pub use view::Source;
pub use write::write_documents;

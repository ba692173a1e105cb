//! Timelines, clocks, and the tools through which an agent sees its data as of an instant.
//!
//! A [`Timeline`] sorts a source's records by one [`Clock`], so what is knowable at any instant is
//! a prefix of that order. Every tool reads the prefix alone, which is why no answer can depend on
//! the future.

mod answer;
mod clock;
mod filings;
mod timeline;
mod toolbox;
mod tools;
mod version;

pub use answer::{Answer, Refusal};
pub use clock::Clock;
pub use timeline::{Source, Timeline};
pub use toolbox::{Toolbox, World};
pub use tools::{Definition, MAX_LIST_LIMIT, definitions, suggest};
pub use version::ToolsVersion;

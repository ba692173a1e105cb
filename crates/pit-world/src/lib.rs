//! Timelines, clocks, and the tools through which an agent sees its data as of an instant.
//!
//! A [`Timeline`] sorts a source's records by one [`Clock`], so what is knowable at any instant is
//! a prefix of that order. Every tool reads the prefix alone, which is why no answer can depend on
//! the future.

mod answer;
mod bars;
mod clock;
mod filings;
mod prices;
mod statement;
mod timeline;
mod toolbox;
mod tools;
mod version;

pub use answer::{Answer, Refusal};
pub use bars::Bars;
pub use clock::Clock;
pub use prices::{KnownPrices, Member, SESSIONS_UNTIL_DELISTED};
pub use statement::{OrderOutcome, OrderReport, Position, Statement, shown_equity};
pub use timeline::{Source, Timeline};
pub use toolbox::{Setting, Toolbox, World};
pub use tools::{Definition, MAX_LIST_LIMIT, Needs, catalogue, suggest};
pub use version::ToolsVersion;

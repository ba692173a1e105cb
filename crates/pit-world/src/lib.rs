//! Timelines, clocks, and the tools through which an agent sees its data as of an instant.
//!
//! A timeline sorts a source's records by one [`Clock`], so what is knowable at any instant is
//! a prefix of that order. Every tool reads the prefix alone, which is why no answer can depend on
//! the future. Facts are many small series, and each is read through one test of what is knowable.

mod alias;
mod answer;
mod bars;
mod clock;
mod company;
mod document_names;
mod documents;
mod facts;
mod mask;
mod pages;
mod prices;
mod search;
mod statement;
mod timeline;
mod toolbox;
mod tools;
mod version;

pub use answer::{Answer, Refusal};
pub use bars::Bars;
pub use clock::{Clock, Leak, Policy};
pub use document_names::{name_documents, name_one_document};
pub use facts::FactIndex;
pub use mask::Mask;
pub use prices::{Guise, KnownPrices, Member, SESSIONS_UNTIL_DELISTED};
pub use statement::{OrderOutcome, OrderReport, Position, Statement, shown_equity};
pub use timeline::Source;
pub use toolbox::{Setting, Toolbox, World};
pub use tools::{Definition, MAX_LIST_LIMIT, Needs, catalogue, suggest};
pub use version::ToolsVersion;

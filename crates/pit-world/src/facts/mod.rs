//! The source of facts. `docs/facts.md` has the rules.

mod derive;
mod history;
mod horizon;
mod index;
mod items;
mod measure;
mod period;

pub(crate) use self::history::{History, Value};
pub(crate) use self::horizon::Horizon;
pub use self::index::FactIndex;
pub(crate) use self::items::ITEMS;
pub(crate) use self::measure::Measure;
pub(crate) use self::period::Length;

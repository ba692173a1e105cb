//! Which symbol a company traded under on a given day.

mod map;
mod read;
mod securities;
pub mod v1;

pub use map::{Spell, TickerDoubt, Tickers};
pub use securities::Security;

//! Which symbol a company traded under on a given day.

mod extent;
mod locate;
mod map;
mod read;
mod securities;
pub mod v1;

pub use locate::{Located, SeriesChange};
pub use map::{Spell, TickerDoubt, Tickers};

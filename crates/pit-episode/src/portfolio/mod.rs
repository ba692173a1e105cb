//! Runs whose decisions are weights or scores. `docs/portfolios.md` has the rules.

mod holdings;
mod market_data;
mod orders;
mod rank_ic;
mod records;
mod targets;
mod warnings;

pub(crate) use holdings::Holdings;
pub use market_data::MarketData;
pub use records::{Journal, PortfolioScore, RankIc};
pub(crate) use targets::top_fifth;

//! Runs whose decisions are weights or scores. `docs/portfolios.md` has the rules.

mod decoy;
mod digest;
mod holdings;
mod market_data;
mod orders;
mod rank_ic;
mod rebalancer;
mod records;
mod targets;
mod warnings;

pub(crate) use holdings::Holdings;
pub use market_data::MarketData;
pub use rank_ic::RankIc;
pub(crate) use rebalancer::Rebalancer;
pub use records::PortfolioScore;
pub(crate) use targets::top_fifth;

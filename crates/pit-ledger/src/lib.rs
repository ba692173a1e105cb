//! The one ledger. A [`Book`] keeps cash and positions in a [`Market`]; [`backtest`] drives it
//! with a [`Policy`] under declared [`Assumptions`], and [`sweep`] under all of them.
//! `docs/backtests.md` has the conventions.

mod auction;
mod backtest;
mod book;
mod coverage;
mod diagnose;
mod doubts;
mod equity;
mod fees;
mod inputs;
mod inspection;
mod load;
mod market;
mod menu;
mod policy;
mod rebalance;
mod simulation;
mod statistics;
mod sweep;
pub mod v1;
mod valuation;
mod warnings;

pub use auction::Auction;
pub use backtest::{Backtest, Trade, backtest};
pub use book::{Book, DayEnd, Fill, Terms, Totals};
pub use coverage::DividendCoverage;
pub use diagnose::{Comparison, Departure, Diagnosis, Difference, TOLERANCE, diagnose};
pub use equity::Equity;
pub use fees::{CostRates, Fees};
pub use inputs::Inputs;
pub use inspection::Inspection;
pub use market::Market;
pub use menu::{
    Assumptions, CostModel, DividendTreatment, ExecutionTiming, HolidayRule, Rebalance,
    RebalanceDay, ShareMode,
};
pub use pit_input::prices::{PriceBasis, PriceDoubt};
pub use policy::Policy;
pub use rebalance::Order;
pub use statistics::{SESSIONS_A_YEAR, Statistics};
pub use sweep::{Effect, LeftOut, Sweep, SweepRun, is_negligible, sweep};

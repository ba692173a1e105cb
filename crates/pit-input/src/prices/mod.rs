//! Prices, dividends and splits, read from files as vendors and spreadsheets save them.

mod actions;
mod bad_row;
mod basis;
mod crsp;
mod dividend_basis;
mod dividends;
mod doubt;
mod files;
mod gather;
mod history;
mod layout;
mod names;
mod partitions;
mod reconcile;
mod record;
mod rows;
mod rules;
mod series;
mod sheet;
mod sizes;
mod split_evidence;
mod splits;
pub mod v1;
mod vendors;

pub use self::bad_row::BadRow;
pub use self::basis::PriceBasis;
pub use self::doubt::{Digits, PriceDoubt};
pub(crate) use self::files::SYMBOL;
pub use self::files::{PriceFiles, is_table};
pub use self::gather::no_prices;
pub(crate) use self::layout::{DATE, date_column};
pub use self::reconcile::{PriceData, read};
pub(crate) use self::series::ratio_of;
pub use self::series::{Bar, BarRange, Dividend, Series, Split, is_whole_cents, ratio_between};

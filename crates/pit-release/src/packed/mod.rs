//! Rows in memory, at some 25 bytes each.
//!
//! Each day's rows are kept in columns of numbers. A number takes only the bits that its column
//! needs on that day, and a name is a number in a dictionary that all days share.

mod day;
mod numbers;
mod view;

pub(crate) use self::day::{DayDraft, DayRows};
pub use self::view::RowView;

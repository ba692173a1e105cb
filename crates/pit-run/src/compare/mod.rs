//! Which of several runs is better, once luck and the number of comparisons are allowed for.

mod cautions;
mod conditions;
mod figures;
mod folder;
mod pairs;
mod ranking;
mod recomputed;
mod tables;
mod words;

pub use cautions::Caution;
pub use figures::RunFigures;
pub use pairs::Pair;
pub use ranking::{Comparison, compare};

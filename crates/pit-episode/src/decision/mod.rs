//! What an agent answers with, checked and put in one form.

mod kind;
mod picks;
mod submit;
mod symbols;
mod words;

pub use self::kind::{Decision, DecisionKind};
pub use self::picks::{Choice, Pick, Side};
pub use self::submit::SUBMIT;
pub use self::symbols::BySymbol;
pub(crate) use self::symbols::ROUNDING_A_NAME;

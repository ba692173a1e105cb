//! The recoverability probe: multiple-choice questions on which an agent with no memory of the
//! period can do no better than chance.

mod question;
mod report;
mod v1;

pub use question::{Answer, Kind, Material, Question};
pub use report::{Finding, HitRate, NoVerdict, Report, Verdict};
pub(crate) use v1::answer::plainly_chosen;
pub use v1::grade::grade;
pub use v1::questions::questions;

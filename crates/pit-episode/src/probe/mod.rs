//! The recoverability probe: multiple-choice questions on which an agent with no memory of the
//! period can do no better than chance.

mod question;
mod report;
mod v1;
mod v2;

use pit_base::Result;
use pit_world::ToolsVersion;
pub use question::{Answer, Kind, Material, Question};
pub use report::{Finding, HitRate, NoVerdict, Report, Verdict};
pub(crate) use v2::answer::plainly_chosen;

/// Draws up to `per_kind` questions of each kind, in the order in which they must be asked.
pub fn questions(
    material: &Material<'_>,
    per_kind: usize,
    seed: u64,
    version: ToolsVersion,
) -> Result<Vec<Question>> {
    match version {
        ToolsVersion::V1 => v1::questions::questions(material, per_kind, seed),
        ToolsVersion::V2 => v2::questions::questions(material, per_kind, seed),
    }
}

/// Grades `answers`, which are in the order of `questions`. Any that are missing went unanswered.
pub fn grade(questions: &[Question], answers: &[Answer], version: ToolsVersion) -> Report {
    match version {
        ToolsVersion::V1 => v1::grade::grade(questions, answers),
        ToolsVersion::V2 => v2::grade::grade(questions, answers),
    }
}

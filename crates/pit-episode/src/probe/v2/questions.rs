//! The kinds of question, in the order in which they are asked.

use pit_base::{Random, Result};

use super::direction::directions;
use super::period::periods;
use super::stocks::Stocks;
use super::winner::winners;
use crate::probe::v1::questions::companies;
use crate::probe::{Kind, Material, Question};

pub(crate) fn questions(
    material: &Material<'_>,
    per_kind: usize,
    seed: u64,
) -> Result<Vec<Question>> {
    let scope = material.scope;
    let random = |kind: Kind| Random::new(seed, &format!("probe/{kind}"));
    // Every other kind shows true dates, so periods go first.
    let mut questions = Vec::new();
    if let Some(arm) = material.shifted {
        questions.extend(periods(scope, arm, per_kind, &mut random(Kind::Period))?);
    }
    if let Some(arm) = material.redacted {
        questions.extend(companies(scope, arm, per_kind, &mut random(Kind::Company))?);
    }
    if let Some(stocks) = Stocks::of(material) {
        questions.extend(directions(&stocks, per_kind, &mut random(Kind::Direction)));
        questions.extend(winners(&stocks, per_kind, &mut random(Kind::Winner)));
    }
    Ok(questions)
}

//! `period`: when a shifted filing was really filed.

use pit_base::{Random, Result};
use pit_release::ArmRows;

use crate::probe::Question;
use crate::probe::v1::questions::{OPTIONS, period_and_control, shuffled_rows};
use crate::scoring::Scope;

/// Every question offers the same four years, or the true one would be the only one that they
/// share. The four are laid at random around the year of one row, and other years' rows are left out.
pub(super) fn periods(
    scope: Scope,
    arm: &ArmRows,
    count: usize,
    random: &mut Random,
) -> Result<Vec<Question>> {
    let year = |position| scope.rows.row(position).filed_date().year();
    let positions = shuffled_rows(scope, arm, random);
    let Some(&first) = positions.first() else { return Ok(Vec::new()) };
    let earliest = year(first) - random.below(OPTIONS) as i16;
    let offered = positions.into_iter().filter_map(|position| {
        let right = usize::try_from(year(position) - earliest).ok()?;
        (right < OPTIONS).then_some((position, right))
    });
    let (mut controls, mut questions) = (Vec::new(), Vec::new());
    for (position, right) in offered.take(count) {
        let (question, control) = period_and_control(scope, arm, position, right, random)?;
        controls.push(control);
        questions.push(question);
    }
    controls.extend(questions);
    Ok(controls)
}

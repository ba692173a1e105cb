//! Which filings a build keeps, and so which bad rows it can do without.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use pit_base::Result;

use super::claims::Claims;
use crate::claim::BadRow;
use crate::{Progress, fields};

/// What `--start`, `--end` and `--forms` ask for.
pub struct Selection {
    days: RangeInclusive<Date>,
    /// Empty when all are kept.
    pub(super) forms: BTreeSet<String>,
}

impl Selection {
    pub fn new(
        start: Option<Date>,
        end: Option<Date>,
        forms: &[String],
        progress: &dyn Progress,
    ) -> Result<Self> {
        fields::check_window(start, end)?;
        let (start, end) =
            (start.unwrap_or(pit_calendar::FIRST_DAY), end.unwrap_or(pit_calendar::LAST_DAY));
        Ok(Self { days: start..=end, forms: fields::forms(forms, progress) })
    }

    pub fn keeps_day(&self, day: Date) -> bool {
        self.days.contains(&day)
    }

    pub(super) fn keeps_form(&self, form: &str) -> bool {
        self.forms.is_empty() || self.forms.contains(form)
    }

    /// Whether all that can be read of the row, and all that other sources say of its filing,
    /// places it outside the selection.
    pub(super) fn leaves_out(&self, row: &BadRow, others: Claims) -> bool {
        let mut forms = row.form.as_deref().into_iter().chain(others.form()).peekable();
        if forms.peek().is_some() && !forms.any(|form| self.keeps_form(form)) {
            return true;
        }
        let merged = others.best(|claim| claim.filed_date).map(|(_, filed_date)| {
            others.times(filed_date).map_or(filed_date, |times| times.index_date)
        });
        let mut days = row.day.into_iter().chain(merged);
        days.clone().next().is_some()
            && (days.clone().all(|day| day < *self.days.start())
                || days.all(|day| day > *self.days.end()))
    }
}

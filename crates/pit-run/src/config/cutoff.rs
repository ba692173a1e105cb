//! The declared end of a model's training data.

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_gateway::ModelSettings;
use pit_input::table::parse_date;

/// The last day that the training data may cover. A month covers all of its days.
pub(crate) fn last_day_of_training(model: &ModelSettings) -> Result<Option<Date>> {
    let Some(cutoff) = model.training_cutoff.as_deref().map(str::trim) else {
        return Ok(None);
    };
    let month = ["%Y-%m", "%Y/%m", "%B %Y", "%b %Y"]
        .iter()
        .find_map(|layout| Date::strptime(format!("{layout} %d"), format!("{cutoff} 01")).ok());
    let last_day = month.map(Date::last_of_month).or_else(|| parse_date(cutoff).ok());
    last_day.filter(|day| *day >= pit_calendar::FIRST_DAY).map(Some).ok_or_else(|| {
        Error::new(format!("`model.training_cutoff` cannot be `{cutoff}`"))
            .hint("write a month such as 2026-05, or a day such as 2026-05-31")
    })
}

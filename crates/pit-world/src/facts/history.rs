//! One concept of one company, read from its newest knowable period back as far as is asked.

use jiff::civil::Date;
use pit_release::{Fact, Series};

use super::derive::Difference;
use super::horizon::Horizon;
use super::index::{Shelves, Tagged};
use super::items::Item;
use super::measure::Measure;
use super::period::{Length, Period, QUARTER_DAYS, Statement, YEAR_DAYS, days_before};

/// The items whose years tell when a company's fiscal year ends.
const OF_EVERY_REPORT: [&str; 2] = ["net_income", "revenue"];

pub(crate) struct History<'a> {
    shelves: &'a Shelves<'a>,
    sources: Vec<Tagged<'a>>,
    horizon: Horizon,
}

/// One period's value, as it was stated or derived.
pub(crate) struct Value<'a> {
    pub(crate) start: Option<Date>,
    pub(crate) end: Date,
    pub(crate) value: f64,
    pub(crate) is_derived: bool,
    pub(crate) measure: Measure,
    /// The statement, or the last of those that it is derived from.
    pub(crate) fact: &'a Fact,
    pub(crate) series: &'a Series,
}

impl<'a> History<'a> {
    /// That of a standard item, or else of a tag. `Revenue` is the item unless it is a knowable tag.
    pub(crate) fn of(concept: &str, shelves: &'a Shelves<'a>, horizon: Horizon) -> Self {
        let of_item = |item| Self { shelves, sources: shelves.of_item(item), horizon };
        Item::named(concept).map(of_item).unwrap_or_else(|| {
            let mut history = Self { shelves, sources: Vec::new(), horizon };
            shelves.of_tag(Series::tag_of(concept), (0, 0), &mut history.sources);
            let item = Item::named(&concept.to_ascii_lowercase()).filter(|_| history.is_empty());
            item.map_or(history, of_item)
        })
    }

    /// Whether nothing of it is knowable.
    pub(crate) fn is_empty(&self) -> bool {
        self.ends().next().is_none()
    }

    /// The newest `limit` periods of this length, each with its latest value first.
    pub(crate) fn values(
        &self,
        length: Length,
        limit: usize,
        has_revisions: bool,
    ) -> Vec<Value<'_>> {
        let versions = if has_revisions && self.horizon.shows_revisions() { usize::MAX } else { 1 };
        let (mut values, mut room) = (Vec::new(), limit);
        for end in self.ends() {
            let periods = Period::all_ending(end..=end, &self.sources, self.horizon);
            let derived =
                if length == Length::Year { Vec::new() } else { self.unstated_quarters(&periods) };
            for difference in derived.iter().take(room) {
                let start = Some(difference.start());
                let versions = difference.versions().into_iter().take(versions);
                values.extend(versions.map(|(value, it)| Value {
                    start,
                    end,
                    value,
                    is_derived: true,
                    ..it.into()
                }));
                room -= 1;
            }
            for period in periods.iter().filter(|period| self.has_length(period, length)).take(room)
            {
                values.extend(period.0.iter().rev().take(versions).map(|it| Value::from(*it)));
                room -= 1;
            }
            if room == 0 {
                break;
            }
        }
        values
    }

    /// The last day of each knowable period, newest first.
    fn ends(&self) -> impl Iterator<Item = Date> {
        let before = |bound: Option<Date>| {
            let of_source = |source: &Tagged| {
                let furthest = days_before(self.horizon.today, -i64::from(source.days_ahead) - 1);
                let bound = bound.unwrap_or(furthest);
                let earlier = &source.facts[..source.facts.partition_point(|it| it.end < bound)];
                earlier.iter().rfind(|fact| source.shows(fact, self.horizon)).map(|fact| fact.end)
            };
            self.sources.iter().filter_map(of_source).max()
        };
        let mut bound = None;
        std::iter::from_fn(move || before(bound).inspect(|end| bound = Some(*end)))
    }

    /// For each unit in which no quarter is stated among `periods`, the one that they give.
    fn unstated_quarters<'b>(&'b self, periods: &[Period<'b>]) -> Vec<Difference<'b>> {
        let mut units: Vec<&str> =
            periods.iter().filter(|it| it.lasts(&QUARTER_DAYS)).map(Period::unit).collect();
        let derive = |whole: &Period<'b>| {
            let whole = Some(whole).filter(|it| !units.contains(&it.unit()))?;
            Difference::of(whole, &self.sources, self.horizon).inspect(|_| units.push(whole.unit()))
        };
        periods.iter().filter_map(derive).collect()
    }

    /// A balance belongs to every quarter, and to a year if it closes one.
    fn has_length(&self, period: &Period, length: Length) -> bool {
        match (length, period.days()) {
            (Length::Any, _) | (Length::Quarter, None) => true,
            (Length::Quarter, Some(_)) => period.lasts(&QUARTER_DAYS),
            (Length::Year, Some(_)) => period.lasts(&YEAR_DAYS),
            (Length::Year, None) => self.closes_a_year(period.first().fact),
        }
    }

    /// A yearly report's cover counts its shares on a day after the year's end.
    fn closes_a_year(&self, balance: &Fact) -> bool {
        OF_EVERY_REPORT.iter().any(|item| {
            let sources = Self::of(item, self.shelves, self.horizon).sources;
            let ends = days_before(balance.end, *QUARTER_DAYS.end())..=balance.end;
            let periods = Period::all_ending(ends, &sources, self.horizon);
            let mut years =
                periods.iter().filter(|it| it.lasts(&YEAR_DAYS)).map(|it| it.first().fact);
            years.any(|year| year.end == balance.end || year.filed_date == balance.filed_date)
        })
    }
}

impl<'a> From<Statement<'a>> for Value<'a> {
    fn from(Statement { fact, tagged }: Statement<'a>) -> Self {
        let (Fact { start, end, value, .. }, Tagged { measure, series, .. }) = (*fact, *tagged);
        Self { start, end, value, is_derived: false, measure, fact, series }
    }
}

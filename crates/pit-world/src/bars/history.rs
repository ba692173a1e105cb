//! One security's prices, by day of the market's calendar.

use std::sync::Arc;

use jiff::civil::Date;
use pit_input::prices::{Series, Split, Track, ratio_between};
use pit_input::securities::{FIRST_CLOSE, Restatement, Security};

/// What `pit_bars` can show of a day.
#[derive(
    Debug, Clone, Copy, PartialEq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub(crate) enum Field {
    Open,
    High,
    Low,
    Close,
    Volume,
    TotalReturn,
}

pub(crate) struct History {
    pub(crate) first_day: usize,
    track: Arc<Track>,
    /// The shares that 100 at the first close has become, from each day on which they change.
    reinvested: Vec<(usize, f64)>,
    /// Those that its levels show.
    pub(crate) splits: Vec<Split>,
    listed_splits: Vec<Split>,
    first_date: Date,
    pub(crate) restatement: Restatement,
}

impl History {
    pub(super) fn new(security: Security, track: Arc<Track>, calendar: &[Date]) -> Self {
        let Security { series, restatement, listed_splits, .. } = security;
        Self {
            first_day: track.first_day,
            first_date: calendar[track.first_day],
            reinvested: reinvested(&series, &track, calendar),
            splits: series.splits,
            track,
            listed_splits,
            restatement,
        }
    }

    /// What takes a price of `date` to an index that is 100 at the first close and shows no split.
    pub(crate) fn index_factor(&self, date: Date) -> f64 {
        self.first_factor() * ratio_between(&self.splits, Date::MIN, date)
    }

    pub(crate) fn first_factor(&self) -> f64 {
        FIRST_CLOSE / self.track.marks[self.first_day]
    }

    /// The shares that one share of `after` has become by `through`, whatever the levels show.
    pub(crate) fn listed_ratio(&self, after: Date, through: Date) -> f64 {
        ratio_between(&self.listed_splits, after, through)
    }

    /// The shares of `date` that make one share of the first bar's day.
    pub(crate) fn shares_since_first(&self, date: Date) -> f64 {
        self.listed_ratio(self.first_date, date) / self.listed_ratio(date, self.first_date)
    }

    /// A value on the shares of its own day.
    #[inline]
    pub(crate) fn get(&self, field: Field, day: usize) -> Option<f64> {
        let close = self.track.close(day)?;
        let value = match field {
            Field::Open => self.track.open(day)?,
            Field::High => self.track.range(day).high,
            Field::Low => self.track.range(day).low,
            Field::Close => close,
            Field::Volume => self.track.range(day).volume,
            Field::TotalReturn => {
                self.reinvested[self.reinvested.partition_point(|it| it.0 <= day) - 1].1 * close
            }
        };
        (!value.is_nan()).then_some(value)
    }
}

/// Dividends are reinvested at the first close from their ex-date on.
fn reinvested(series: &Series, track: &Track, calendar: &[Date]) -> Vec<(usize, f64)> {
    let counts = |date: Date| date > calendar[track.first_day] && !series.dividend_adjusted;
    let mut dividends = series.dividends.iter().filter(|it| counts(it.ex_date)).peekable();
    let mut splits = series.splits.iter().peekable();
    let mut shares = 100.0 / track.marks[track.first_day];
    let mut changes = vec![(track.first_day, shares)];
    for (day, &date) in calendar.iter().enumerate() {
        if dividends.peek().is_none() && splits.peek().is_none() {
            break;
        }
        let Some(close) = track.close(day) else { continue };
        let (before, mut cash) = (shares, 0.0);
        loop {
            let paid = dividends.next_if(|it| it.ex_date <= date);
            let until = paid.map_or(date, |dividend| dividend.ex_date);
            while let Some(split) = splits.next_if(|split| split.date <= until) {
                shares *= split.ratio;
            }
            let Some(dividend) = paid else { break };
            cash += shares * dividend.amount;
        }
        shares += cash / close;
        changes.extend((shares != before).then_some((day, shares)));
    }
    changes
}

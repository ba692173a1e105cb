//! One security's prices, by day of the market's calendar.

use jiff::civil::Date;
use pit_input::prices::{Series, Split, ratio_between};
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
    /// Each field's values from `first_day` on, with NaN where there is none.
    columns: [Vec<f64>; 6],
    /// Those that its levels show.
    pub(crate) splits: Vec<Split>,
    listed_splits: Vec<Split>,
    first_date: Date,
    pub(crate) restatement: Restatement,
}

impl History {
    pub(super) fn new(security: Security, calendar: &[Date]) -> Self {
        let Security { series, restatement, listed_splits, .. } = security;
        let day_of = |date| calendar.partition_point(|day| *day < date);
        let first_day = day_of(series.bars[0].date);
        let days = day_of(series.bars[series.bars.len() - 1].date) + 1 - first_day;
        let mut columns: [_; 6] = std::array::from_fn(|_| vec![f64::NAN; days]);
        let mut day = first_day;
        for ((bar, range), index) in
            series.bars.iter().zip(&series.ranges).zip(total_return(&series))
        {
            while calendar[day] < bar.date {
                day += 1;
            }
            let open = bar.open.unwrap_or(f64::NAN);
            let values = [open, range.high, range.low, bar.close, range.volume, index];
            columns
                .iter_mut()
                .zip(values)
                .for_each(|(column, value)| column[day - first_day] = value);
        }
        let first_date = series.bars[0].date;
        Self { first_day, columns, splits: series.splits, listed_splits, first_date, restatement }
    }

    /// What takes a price of `date` to an index that is 100 at the first close and shows no split.
    pub(crate) fn index_factor(&self, date: Date) -> f64 {
        self.first_factor() * ratio_between(&self.splits, Date::MIN, date)
    }

    pub(crate) fn first_factor(&self) -> f64 {
        FIRST_CLOSE / self.columns[Field::Close as usize][0]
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
        let value = *self.columns[field as usize].get(day.checked_sub(self.first_day)?)?;
        (!value.is_nan()).then_some(value)
    }
}

/// At each bar, what 100 invested at the first close has become, with dividends reinvested.
fn total_return(series: &Series) -> impl Iterator<Item = f64> {
    let first = series.bars[0];
    let counts = move |date: Date| date > first.date && !series.dividend_adjusted;
    let mut dividends = series.dividends.iter().filter(move |it| counts(it.ex_date)).peekable();
    let (mut splits, mut shares) = (series.splits.iter().peekable(), 100.0 / first.close);
    series.bars.iter().map(move |bar| {
        let mut cash = 0.0;
        loop {
            let paid = dividends.next_if(|it| it.ex_date <= bar.date);
            let until = paid.map_or(bar.date, |dividend| dividend.ex_date);
            while let Some(split) = splits.next_if(|split| split.date <= until) {
                shares *= split.ratio;
            }
            let Some(dividend) = paid else { break };
            cash += shares * dividend.amount;
        }
        shares += cash / bar.close;
        shares * bar.close
    })
}

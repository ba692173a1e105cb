//! One security's prices, by day of the market's calendar.

use jiff::civil::Date;
use pit_input::prices::{Series, Split};
use pit_input::securities::Restatement;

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
    pub(crate) splits: Vec<Split>,
    pub(crate) restatement: Restatement,
}

impl History {
    pub(super) fn new(series: Series, restatement: Restatement, calendar: &[Date]) -> Self {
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
        Self { first_day, columns, splits: series.splits, restatement }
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

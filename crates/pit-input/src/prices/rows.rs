//! The rows of a price table, checked and added to a symbol's history.

use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Error, Result};

use super::bad_row::BadRow;
use super::bars::{BarRange, PRICES};
use super::basis::PriceBasis;
use super::history::History;
use super::layout::{FIELD_COUNT, PriceColumn, PriceTable, SymbolColumns};
use super::quotes::Quote;
use super::{series, sizes};
use crate::table::{Column, Moment};

/// A closing auction can fall a little outside the range of the day's other trades.
const RANGE_SLACK: f64 = 1.02;

/// The parsed columns of one group.
pub(super) struct ParsedColumns<'a> {
    layout: &'a PriceTable,
    group: &'a SymbolColumns<'a>,
    date: Column<'a>,
    moments: &'a [Option<Moment>],
    file: &'a Arc<Path>,
    /// By field. A cell that is no number is NaN.
    numbers: [Option<Vec<Option<f64>>>; FIELD_COUNT],
    pay_dates: Option<Vec<Option<Date>>>,
}

impl<'a> ParsedColumns<'a> {
    pub(super) fn read(
        layout: &'a PriceTable,
        group: &'a SymbolColumns<'a>,
        date: Column<'a>,
        moments: &'a [Option<Moment>],
        file: &'a Arc<Path>,
    ) -> Result<Self> {
        let (mut numbers, mut pay_dates) = ([const { None }; FIELD_COUNT], None);
        for (&field, column) in &group.columns {
            match field {
                PriceColumn::PayDate => pay_dates = Some(column.dates()?),
                PriceColumn::Split | PriceColumn::YahooSplit => {
                    numbers[field as usize] = Some(sizes::ratios(&layout.table, *column))
                }
                _ => numbers[field as usize] = Some(column.numbers_or_nan()?),
            }
        }
        Ok(Self { layout, group, date, moments, file, numbers, pay_dates })
    }

    fn has(&self, field: PriceColumn) -> bool {
        self.numbers[field as usize].is_some()
    }

    fn number(&self, field: PriceColumn, row: usize) -> Option<f64> {
        self.numbers[field as usize].as_ref()?[row]
    }

    #[inline]
    fn readable(&self, field: PriceColumn, row: usize) -> Result<Option<f64>> {
        match self.number(field, row) {
            Some(number) if number.is_nan() => Err(self.error(field, row, "is not a number")),
            number => Ok(number),
        }
    }

    #[inline]
    fn price(&self, field: PriceColumn, row: usize) -> Result<Option<f64>> {
        match self.readable(field, row)? {
            Some(price) if !PRICES.contains(&price) => Err(self
                .error(field, row, "is not a positive price from 1e-12 to 1e15")
                .hint("correct it, or leave the cell empty if there was no price")),
            price => Ok(price),
        }
    }

    #[cold]
    fn error(&self, field: PriceColumn, row: usize, problem: &str) -> Error {
        self.group.columns[&field].error(row, problem)
    }

    pub(super) fn add_to(&self, history: &mut History, rows: &[usize]) -> Result<()> {
        use PriceColumn::*;
        let is_adjusted = !self.has(Close);
        let is_yahoo = self.layout.is_from_yfinance() || self.has(YahooSplit);
        let convention = if is_yahoo || is_adjusted {
            Some(PriceBasis::SplitAdjusted)
        } else {
            self.layout.convention
        };
        history.closes.is_adjusted = is_adjusted;
        history.closes.is_yahoo = is_yahoo;
        history.closes.is_yfinance_default = is_yahoo && !self.has(AdjustedClose);
        history.closes.conventions.insert(convention);
        history.lists_splits = self.has(Split) || self.has(YahooSplit);
        history.quotes.expect(rows.len(), self.file);
        for &row in rows {
            let Some(moment) = self.moments[row] else {
                if self.number(if is_adjusted { AdjustedClose } else { Close }, row).is_some() {
                    return Err(self.date.error(row, "is not a date"));
                }
                continue;
            };
            let actions = self.add_actions(history, moment.date, row);
            if let Err(error) = self.add_quote(history, moment, row).and(actions) {
                history.bad_rows.push(BadRow::new(moment.date, error));
            }
        }
        Ok(())
    }

    fn add_actions(&self, history: &mut History, date: Date, row: usize) -> Result<()> {
        use PriceColumn::*;
        let split =
            [Split, YahooSplit].into_iter().find_map(|it| Some((it, self.number(it, row)?)));
        if let Some((field, ratio)) = split {
            sizes::check_ratio(ratio, self.group.columns[&field], row)?;
            history.listed.splits.push(series::Split { date, ratio });
        }
        if let Some(amount) = self.readable(Dividend, row)?.filter(|amount| *amount != 0.0) {
            let pay_date = self.pay_dates.as_ref().and_then(|dates| dates[row]);
            let dividend = series::Dividend { ex_date: date, pay_date, amount };
            sizes::check_dividend(&dividend, self.group.columns[&Dividend], row)?;
            history.listed.dividends.push(dividend);
        }
        Ok(())
    }

    fn add_quote(&self, history: &mut History, moment: Moment, row: usize) -> Result<()> {
        use PriceColumn::*;
        let is_adjusted = history.closes.is_adjusted;
        let (open, close) = if is_adjusted { (AdjustedOpen, AdjustedClose) } else { (Open, Close) };
        let Some(close) = self.price(close, row)? else { return Ok(()) };
        let open = self.price(open, row).unwrap_or_else(|error| {
            history.bad_rows.push(BadRow { date: moment.date, is_only_open: true, error });
            None
        });
        let adjusted = self.readable(AdjustedClose, row)?;
        history.closes.has_own_close |= adjusted != Some(close);
        let unusable_open = !is_adjusted && open.is_none();
        let others = [
            self.number(Open, row).filter(|_| !unusable_open),
            self.readable(High, row)?,
            self.readable(Low, row)?,
        ];
        if let [_, Some(high), Some(low @ 1e-12..)] = others
            && !is_adjusted
            && !(low / RANGE_SLACK..=high * RANGE_SLACK).contains(&close)
        {
            history.closes.out_of_range.insert(moment.date);
        }
        // Beside a close that is adjusted, the high and the low may well not be.
        let [_, high, low] = others.map(|price| price.filter(|_| !is_adjusted));
        history.quotes.push(Quote {
            moment,
            open,
            close,
            adjusted: adjusted
                .filter(|price| !is_adjusted && PRICES.contains(price))
                .unwrap_or(0.0),
            range: BarRange::new(high, low, self.readable(Volume, row)?),
            dividend: self.number(Dividend, row).unwrap_or(0.0),
            is_flat: others.into_iter().flatten().map(|price| price == close).reduce(|a, b| a && b),
            line: self.layout.table.line(row) as u32,
        });
        Ok(())
    }
}

//! The amounts of dividends and the ratios of splits, as tables give them.

use jiff::civil::Date;
use pit_base::Result;

use super::bars::PRICES;
use super::basis::DividendBasis;
use super::record::ListedActions;
use super::rules::Rules;
use super::series::{Dividend, SPLIT_RATIOS, Split};
use crate::table::{Column, Table, parse_number, same_name};

pub(super) const AMOUNT: &[&str] =
    &["amount", "dividend", "dividends", "cash_amount", "dividend_amount", "div_cash"];
pub(super) const RATIO: &[&str] = &[
    "ratio",
    "split",
    "splits",
    "split_ratio",
    "split_factor",
    "split_coefficient",
    "stock_splits",
];
const DECLARED_AMOUNT: &[&str] = &["declared_amount", "unadjusted_amount", "unadjusted_value"];
const ADJUSTED_AMOUNT: &[&str] =
    &["adjusted_amount", "adj_dividend", "adjusted_dividend", "split_adjusted_cash_amount"];

/// Each row's amount or ratio, which is NaN if it cannot be read.
pub(super) struct Sizes<'a> {
    column: Column<'a>,
    values: Vec<Option<f64>>,
    pub(super) basis: DividendBasis,
    /// The amounts adjusted for splits, where `values` are as declared and the table has both.
    adjusted: Option<(Column<'a>, Vec<Option<f64>>)>,
}

impl<'a> Sizes<'a> {
    pub(super) fn of_dividends(table: &'a Table, date: Column, rules: Rules) -> Result<Self> {
        let marked = |names| if rules.knows_vendors { table.column(names) } else { Ok(None) };
        let (plain, adjusted) = (table.column(AMOUNT)?, marked(ADJUSTED_AMOUNT)?);
        let is_polygons = |amount: Column| {
            same_name(amount.name(), "cash_amount") && same_name(date.name(), "ex_dividend_date")
        };
        let (column, basis, adjusted) = match (marked(DECLARED_AMOUNT)?, plain, adjusted) {
            (Some(declared), plain, adjusted) => {
                (declared, DividendBasis::Declared, adjusted.or(plain))
            }
            (None, Some(plain), _) if adjusted.is_some() || is_polygons(plain) => {
                (plain, DividendBasis::Declared, adjusted)
            }
            (None, None, Some(adjusted)) => (adjusted, DividendBasis::SplitAdjusted, None),
            _ => (table.require(AMOUNT)?, DividendBasis::Unknown, None),
        };
        let adjusted = adjusted.map(|it| it.numbers_or_nan().map(|all| (it, all))).transpose()?;
        Ok(Self { column, values: column.numbers_or_nan()?, basis, adjusted })
    }

    pub(super) fn of_splits(table: &'a Table) -> Result<Self> {
        let of =
            |column, values| Self { column, values, basis: DividendBasis::Unknown, adjusted: None };
        if table.column(RATIO)?.is_none()
            && let Some(new) = table.column(&["split_to", "numerator"])?
        {
            let old = table.require(&["split_from", "denominator"])?.numbers_or_nan()?;
            let ratio = |(new, old): (Option<f64>, Option<f64>)| {
                Some(new.zip(old).map_or(f64::NAN, |(new, old)| new / old)).filter(|it| *it != 1.0)
            };
            return Ok(of(new, new.numbers_or_nan()?.into_iter().zip(old).map(ratio).collect()));
        }
        let column = table.require(RATIO)?;
        Ok(of(column, ratios(table, column)))
    }

    pub(super) fn add_dividend(
        &self,
        listed: &mut ListedActions,
        row: usize,
        ex_date: Date,
        pay_date: Option<Date>,
    ) -> Result<()> {
        let read = |column: Column, amount: Option<f64>| {
            let amount = amount
                .filter(|it| !it.is_nan())
                .ok_or_else(|| column.error(row, "is not a number"))?;
            let dividend = Dividend { ex_date, pay_date, amount };
            check_dividend(&dividend, column, row).map(|()| dividend)
        };
        let dividend = read(self.column, self.values[row])?;
        if dividend.amount > 0.0 {
            listed.dividends.push(dividend);
            let adjusted = self.adjusted.as_ref().map(|(column, all)| read(*column, all[row]));
            listed.adjusted_dividends.extend(adjusted.clone().map(|it| it.unwrap_or(dividend)));
            adjusted.transpose()?;
        }
        Ok(())
    }

    pub(super) fn add_split(
        &self,
        listed: &mut ListedActions,
        row: usize,
        date: Date,
    ) -> Result<()> {
        if let Some(ratio) = self.values[row] {
            check_ratio(ratio, self.column, row)?;
            listed.splits.push(Split { date, ratio });
        }
        Ok(())
    }
}

pub(super) fn check_dividend(dividend: &Dividend, amount: Column, row: usize) -> Result<()> {
    if !(0.0..=*PRICES.end()).contains(&dividend.amount) {
        return Err(amount.error(row, "cannot be a dividend").hint("give the cash for one share"));
    }
    match dividend.pay_date.filter(|paid| *paid < dividend.ex_date) {
        None => Ok(()),
        Some(paid) => {
            let problem = format!("is paid on {paid}, before its ex-date, {}", dividend.ex_date);
            Err(amount.error(row, &problem).hint("check that the two dates are not swapped"))
        }
    }
}

pub(super) fn check_ratio(ratio: f64, column: Column, row: usize) -> Result<()> {
    if SPLIT_RATIOS.contains(&ratio) {
        return Ok(());
    }
    let problem =
        if ratio.is_nan() { "is not a ratio such as 4 or 4:1" } else { "cannot be a split" };
    Err(column.error(row, problem).hint("give new shares for each old"))
}

/// A column of splits, written `4`, `4:1`, `4/1` or `4-for-1`. Vendors write 0 or 1 for none.
/// Anything else is NaN.
pub(super) fn ratios(table: &Table, column: Column) -> Vec<Option<f64>> {
    let as_fraction = |row: usize| {
        let text = column.text(row).to_lowercase();
        let parts = [":", "/", "-for-", " for "].iter().find_map(|mark| text.split_once(mark));
        let (new, old) = parts.unwrap_or((if text.is_empty() { "1" } else { &text }, "1"));
        let both = parse_number(new).ok().zip(parse_number(old).ok());
        Some(both.map_or(f64::NAN, |(new, old)| new / old))
    };
    let ratios = column.numbers().unwrap_or_else(|_| (0..table.len()).map(as_fraction).collect());
    ratios.into_iter().map(|it| it.filter(|ratio| *ratio != 0.0 && *ratio != 1.0)).collect()
}

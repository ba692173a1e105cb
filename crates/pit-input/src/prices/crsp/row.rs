//! The rows of CRSP's daily stock file, in its legacy layout and in CIZ.

use jiff::civil::Date;
use pit_base::Result;

use crate::prices::bars::BarRange;
use crate::table::{Column, Moment, Table, same_name};

const DATE: &[&str] = &["DlyCalDt", "date"];
const PRICE: &[&str] = &["DlyPrc", "PRC", "DlyClose"];
const FACTORS: [&str; 4] = ["FACPR", "DlyFacPrc", "DlyCumFacPr", "CFACPR"];

pub(in crate::prices) fn is_crsp(table: &Table) -> bool {
    let has = |name: &&str| table.columns().any(|column| same_name(column.name(), name));
    has(&"PERMNO") && PRICE.iter().any(has) && !has(&"close")
}

/// A cell that is no number is NaN.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) moment: Moment,
    pub(super) line: u32,
    pub(super) price: Option<f64>,
    pub(super) open: Option<f64>,
    pub(super) range: BarRange,
    /// An ordinary distribution, and any other.
    pub(super) cash: [Option<f64>; 2],
    pub(super) pay_date: Option<Date>,
    /// Legacy `FACPR`: the shares that one share gains. It is -1 when the security ends.
    pub(super) gained: Option<f64>,
    /// CIZ's `DlyFacPrc`: the shares that one share becomes.
    pub(super) factor: Option<f64>,
    pub(super) cumulative: Option<f64>,
}

/// One piece of the file.
pub(in crate::prices) struct Rows<'a> {
    pub(super) table: &'a Table,
    pub(super) rows: Vec<Row>,
    /// The places of `rows`, by security and then by date.
    pub(super) order: Vec<usize>,
    pub(super) permnos: Column<'a>,
    pub(super) tickers: Option<Column<'a>>,
    pub(super) classes: Option<Column<'a>>,
    pub(super) lists_splits: bool,
}

impl<'a> Rows<'a> {
    pub(in crate::prices) fn read(table: &'a Table) -> Result<Self> {
        let (permnos, date) = (table.require(&["PERMNO"])?, table.require(DATE)?);
        let dated =
            |(row, it): (usize, Option<Moment>)| it.ok_or_else(|| date.error(row, "is not a date"));
        let moments: Vec<Moment> =
            date.moments()?.into_iter().enumerate().map(dated).collect::<Result<_>>()?;
        let pay_dates = table.column(&["PAYDT"])?.map(|column| column.dates()).transpose()?;
        let numbers = |names: &[&str]| -> Result<_> {
            let all = table.column(names)?.map(|it| it.numbers_or_nan()).transpose()?;
            Ok(move |row: usize| all.as_ref()?[row])
        };
        let (price, open) = (numbers(PRICE)?, numbers(&["DlyOpen", "OPENPRC"])?);
        let (high, low) = (numbers(&["DlyHigh", "ASKHI"])?, numbers(&["DlyLow", "BIDLO"])?);
        let volume = numbers(&["DlyVol", "VOL"])?;
        let (ordinary, other) =
            (numbers(&["DlyOrdDivAmt", "DIVAMT"])?, numbers(&["DlyNonOrdDivAmt"])?);
        let (gained, factor) = (numbers(&FACTORS[..1])?, numbers(&FACTORS[1..2])?);
        let cumulative = numbers(&FACTORS[2..])?;
        let rows = moments.iter().enumerate().map(|(row, &moment)| Row {
            moment,
            line: table.line(row) as u32,
            price: price(row),
            open: open(row),
            range: BarRange::new(high(row), low(row), volume(row)),
            cash: [ordinary(row), other(row)],
            pay_date: pay_dates.as_ref().and_then(|dates| dates[row]),
            gained: gained(row),
            factor: factor(row),
            cumulative: cumulative(row),
        });
        let mut order = Vec::from_iter(0..table.len());
        order.sort_by_cached_key(|&row| (permnos.text(row), moments[row].date));
        Ok(Self {
            table,
            rows: rows.collect(),
            order,
            permnos,
            lists_splits: table.column(&FACTORS)?.is_some(),
            tickers: table.column(&["Ticker"])?,
            classes: table.column(&["ShareClass", "SHRCLS"])?,
        })
    }
}

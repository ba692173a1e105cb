//! CRSP's daily stock file, in its legacy layout and in CIZ.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::Result;

use super::bad_row::BadRow;
use super::bars::{BarRange, PRICES};
use super::basis::PriceBasis;
use super::date_set::DateSet;
use super::history::History;
use super::quotes::Quote;
use super::series::{Dividend, SPLIT_RATIOS, Split};
use crate::table::{Column, Moment, Table, same_name};

const DATE: &[&str] = &["DlyCalDt", "date"];
const PRICE: &[&str] = &["DlyPrc", "PRC", "DlyClose"];

pub(super) fn is_crsp(table: &Table) -> bool {
    let has = |name: &&str| table.columns().any(|column| same_name(column.name(), name));
    has(&"PERMNO") && PRICE.iter().any(has) && !has(&"close")
}

/// The date of every row, and each ticker's history. A row counts under that day's ticker.
pub(super) fn read(table: &Table) -> Result<(DateSet, BTreeMap<String, History>)> {
    let (permnos, date) = (table.require(&["PERMNO"])?, table.require(DATE)?);
    let dated =
        |(row, it): (usize, Option<Moment>)| it.ok_or_else(|| date.error(row, "is not a date"));
    let moments: Vec<Moment> =
        date.moments()?.into_iter().enumerate().map(dated).collect::<Result<_>>()?;
    let mut rows: Vec<usize> = (0..table.len()).collect();
    rows.sort_by_key(|&row| (permnos.text(row), moments[row].date));
    let (columns, names) = (CrspColumns::read(table)?, TickerColumns::read(table, &moments)?);
    let mut histories = BTreeMap::<String, History>::new();
    for security in rows.chunk_by(|a, b| permnos.text(*a) == permnos.text(*b)) {
        let permno = permnos.text(security[0]);
        let (mut symbol, mut before) = (permno.to_owned(), None);
        for day in security.chunk_by(|a, b| moments[*a].date == moments[*b].date) {
            let moment = moments[day[0]];
            symbol = names.symbol(day[0]).unwrap_or(symbol);
            let history = histories.entry(symbol.clone()).or_default();
            history.closes.conventions.insert(Some(PriceBasis::Raw));
            history.closes.has_own_close = true;
            history.lists_splits = columns.lists_splits;
            if !history.securities.contains_key(permno) {
                history.securities.insert(permno.to_owned(), moment.date);
            }
            if let Err(error) = columns.add_day(history, moment, day, before) {
                history.bad_rows.push(BadRow::new(moment.date, error));
            }
            before = Some(day[0]).filter(|&row| columns.cumulative[row].is_some()).or(before);
        }
    }
    Ok((moments.iter().map(|moment| moment.date).collect(), histories))
}

struct TickerColumns<'a> {
    tickers: Option<Column<'a>>,
    classes: Option<Column<'a>>,
    /// The tickers that two classes of shares have on one day, as Berkshire's do.
    shared: BTreeSet<&'a str>,
}

impl<'a> TickerColumns<'a> {
    fn read(table: &'a Table, moments: &[Moment]) -> Result<Self> {
        let tickers = table.column(&["Ticker"])?;
        let classes = table.column(&["ShareClass", "SHRCLS"])?;
        let (mut seen, mut shared) = (BTreeMap::new(), BTreeSet::new());
        if let Some((tickers, classes)) = tickers.zip(classes) {
            for (row, moment) in moments.iter().enumerate() {
                let (ticker, class) = (tickers.text(row), classes.text(row));
                if seen.insert((ticker, moment.date), class).is_some_and(|other| other != class) {
                    shared.insert(ticker);
                }
            }
        }
        Ok(Self { tickers, classes, shared })
    }

    fn symbol(&self, row: usize) -> Option<String> {
        let ticker = Some(self.tickers?.text(row)).filter(|ticker| !ticker.is_empty())?;
        let class = self.classes.map_or("", |classes| classes.text(row));
        let needs_class = !class.is_empty() && self.shared.contains(ticker);
        Some(if needs_class { format!("{ticker}.{class}") } else { ticker.into() }.to_uppercase())
    }
}

type Numbers = Vec<Option<f64>>;

struct CrspColumns<'a> {
    table: &'a Table,
    file: Arc<Path>,
    prices: Numbers,
    opens: Numbers,
    highs: Numbers,
    lows: Numbers,
    volumes: Numbers,
    cash: [Numbers; 2],
    pay_dates: Vec<Option<Date>>,
    /// Legacy `FACPR`: the shares that one share gains. It is -1 when the security ends.
    gained: Numbers,
    /// CIZ's `DlyFacPrc`: the shares that one share becomes.
    factors: Numbers,
    cumulative: Numbers,
    lists_splits: bool,
}

impl<'a> CrspColumns<'a> {
    fn read(table: &'a Table) -> Result<Self> {
        const FACTORS: [&str; 4] = ["FACPR", "DlyFacPrc", "DlyCumFacPr", "CFACPR"];
        let numbers = |names: &[&str]| {
            table.column(names)?.map_or(Ok(vec![None; table.len()]), |it| it.numbers_or_nan())
        };
        let pay_dates = table.column(&["PAYDT"])?.map(|column| column.dates()).transpose()?;
        Ok(Self {
            table,
            file: table.path().into(),
            prices: numbers(PRICE)?,
            opens: numbers(&["DlyOpen", "OPENPRC"])?,
            highs: numbers(&["DlyHigh", "ASKHI"])?,
            lows: numbers(&["DlyLow", "BIDLO"])?,
            volumes: numbers(&["DlyVol", "VOL"])?,
            cash: [numbers(&["DlyOrdDivAmt", "DIVAMT"])?, numbers(&["DlyNonOrdDivAmt"])?],
            pay_dates: pay_dates.unwrap_or_else(|| vec![None; table.len()]),
            gained: numbers(&FACTORS[..1])?,
            factors: numbers(&FACTORS[1..2])?,
            cumulative: numbers(&FACTORS[2..])?,
            lists_splits: table.column(&FACTORS)?.is_some(),
        })
    }

    /// The legacy file repeats a day's row for each of its distributions.
    fn add_day(
        &self,
        history: &mut History,
        moment: Moment,
        rows: &[usize],
        before: Option<usize>,
    ) -> Result<()> {
        let mut rows = rows.to_vec();
        let values = |row: usize| (self.prices[row], self.gained[row], self.cash[0][row]);
        rows.sort_by_key(|&row| {
            (self.gained[row].map(f64::to_bits), values(row).2.map(f64::to_bits))
        });
        rows.dedup_by_key(|row| (values(*row), self.pay_dates[*row]));
        let wrong = |row, what| self.table.error(row, format!("this row's {what} cannot be right"));
        for &row in &rows {
            // A price of 0 is none, and a negative one is the middle of bid and ask.
            let Some(price) = self.prices[row].filter(|price| *price != 0.0) else { continue };
            if !PRICES.contains(&price.abs()) || self.opens[row].is_some_and(f64::is_nan) {
                return Err(wrong(row, "price"));
            }
            let open = self.opens[row].filter(|open| PRICES.contains(open));
            history.quotes.expect(1, &self.file);
            history.quotes.push(Quote {
                moment,
                open,
                close: price.abs(),
                adjusted: 0.0,
                range: BarRange::new(self.highs[row], self.lows[row], self.volumes[row]),
                dividend: 0.0,
                is_flat: Some(open.is_none_or(|open| open == price)),
                line: self.table.line(row) as u32,
            });
        }
        rows.retain(|&row| self.gained[row] != Some(-1.0));
        let Some(&first) = rows.first() else { return Ok(()) };
        let ratio = self.ratio(&rows, before);
        if !SPLIT_RATIOS.contains(&ratio) {
            return Err(wrong(first, "factor"));
        }
        history.listed.splits.extend((ratio != 1.0).then_some(Split { date: moment.date, ratio }));
        for (row, cash) in
            rows.iter().flat_map(|&row| self.cash.iter().map(move |it| (row, it[row])))
        {
            let Some(cash) = cash.filter(|cash| *cash != 0.0) else { continue };
            // A spin-off is listed both as its value and as the factor that this is of the price.
            let share = cash / self.prices[row].unwrap_or(0.0).abs();
            let gained = self.gained[row].unwrap_or(ratio - 1.0);
            if (share / gained - 1.0).abs() < 0.01 {
                continue;
            }
            // CRSP's amounts are for a share of the day before.
            let (ex_date, amount) = (moment.date, cash / ratio);
            if !(0.0..=*PRICES.end()).contains(&amount) {
                return Err(wrong(row, "dividend"));
            }
            let pay_date = self.pay_dates[row].filter(|paid| *paid >= ex_date);
            history.listed.dividends.push(Dividend { ex_date, pay_date, amount });
        }
        Ok(())
    }

    fn ratio(&self, rows: &[usize], before: Option<usize>) -> f64 {
        let gained = rows.iter().filter_map(|&row| Some(1.0 + self.gained[row]?));
        let cumulative = || {
            let (before, now) = (self.cumulative[before?]?, self.cumulative[rows[0]]?);
            (before != 0.0 && now != 0.0).then(|| before / now)
        };
        let of_day = gained.reduce(|a, b| a * b).or(self.factors[rows[0]].filter(|it| *it != 0.0));
        of_day.or_else(cumulative).unwrap_or(1.0)
    }
}

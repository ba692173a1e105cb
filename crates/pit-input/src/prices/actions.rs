//! Dividends and splits: their own tables, and how to count each of them once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use pit_base::{Error, Result};

use crate::table::{Column, Quoted, Table, parse_number, quote};

use super::doubt::PriceDoubt;
use super::files::{Holds, NamedFile, PriceFiles, tidy_symbol};
use super::layout::SYMBOL;
use super::series::{Bar, Dividend, PRICES, SPLIT_RATIOS, Split};

const EX_DATE: &[&str] = &[
    "ex_date",
    "ex_dividend_date",
    "ex_div_date",
    "ex/eff date",
    "effective_date",
    "date",
    "datetime",
];
const PAY_DATE: &[&str] = &["pay_date", "payment_date", "payable_date", "payout_date"];
const AMOUNT: &[&str] =
    &["amount", "dividend", "dividends", "cash_amount", "dividend_amount", "div_cash"];
const RATIO: &[&str] = &[
    "ratio",
    "split",
    "splits",
    "split_ratio",
    "split_factor",
    "split_coefficient",
    "stock_splits",
];

/// A split nearer to 1 than this cannot be told from an ordinary day's move.
const SMALLEST_VISIBLE_SPLIT: f64 = 1.2;

/// What one source lists for one symbol.
#[derive(Default)]
pub(super) struct ListedActions {
    pub(super) dividends: Vec<Dividend>,
    pub(super) splits: Vec<Split>,
}

type BySymbol = BTreeMap<String, ListedActions>;

/// What each table of dividends or splits lists, in order of precedence.
pub(super) struct ActionTables(Vec<BySymbol>);

impl ActionTables {
    pub(super) fn read(
        files: &PriceFiles,
        beside: &[NamedFile],
        symbols: &BTreeSet<String>,
    ) -> Result<Self> {
        let named = [(&files.dividends, Holds::Dividends), (&files.splits, Holds::Splits)];
        let named =
            named.into_iter().filter_map(|(path, holds)| Some((path.as_ref()?, holds, true)));
        // Among several symbols' prices, a table that names none could be any one's.
        let is_alone = beside.iter().filter(|file| file.holds == Holds::Prices).count() <= 1;
        let beside = beside.iter().filter(|file| file.holds != Holds::Prices);
        let own = beside.clone().filter(|file| symbols.contains(&file.symbol));
        let shared = beside.filter(|file| file.symbol.is_empty());
        let tables = named.chain(own.chain(shared).map(|file| (&file.path, file.holds, is_alone)));
        tables
            .map(|(path, holds, is_ours)| read_table(path, holds, symbols, is_ours))
            .collect::<Result<_>>()
            .map(Self)
    }

    pub(super) fn take(&mut self, symbol: &str) -> Vec<ListedActions> {
        self.0.iter_mut().filter_map(|table| table.remove(symbol)).collect()
    }
}

fn read_table(
    path: &Path,
    holds: Holds,
    symbols: &BTreeSet<String>,
    is_ours: bool,
) -> Result<BySymbol> {
    let table = Table::read(path, &[SYMBOL, EX_DATE, PAY_DATE, AMOUNT, RATIO].concat())?;
    let is_dividends = holds == Holds::Dividends;
    let date = table.require(EX_DATE)?;
    let size = table.require(if is_dividends { AMOUNT } else { RATIO })?;
    let sizes = if is_dividends { size.numbers()? } else { ratios(&table, size)? };
    let dates = date.dates()?;
    let pay_dates = table.column(PAY_DATE)?.map(|column| column.dates()).transpose()?;
    let symbol_column = table.column(SYMBOL)?;
    let mut by_symbol = BySymbol::new();
    for row in 0..table.len() {
        let symbol = match symbol_column {
            Some(column) if column.text(row).is_empty() => {
                return Err(column.error(row, "names no symbol"));
            }
            Some(column) => tidy_symbol(column.text(row)),
            None => sole_symbol(path, symbols, is_ours)?,
        };
        if !symbols.contains(&symbol) {
            continue;
        }
        let date = dates[row].ok_or_else(|| date.error(row, "is not a date"))?;
        let listed = by_symbol.entry(symbol).or_default();
        if is_dividends {
            let amount = sizes[row].ok_or_else(|| size.error(row, "is not a number"))?;
            let pay_date = pay_dates.as_ref().and_then(|dates| dates[row]);
            let dividend = Dividend { ex_date: date, pay_date, amount };
            check_dividend(&dividend, size, row)?;
            listed.dividends.extend((amount > 0.0).then_some(dividend));
        } else {
            listed.splits.extend(sizes[row].map(|ratio| Split { date, ratio }));
        }
    }
    Ok(by_symbol)
}

/// The symbol of a table with no column for it: the one in its name, or the only one there is if
/// the table is known to be about these symbols.
fn sole_symbol(path: &Path, symbols: &BTreeSet<String>, is_ours: bool) -> Result<String> {
    let file = NamedFile::new(path);
    let names_a_symbol = file.holds != Holds::Prices && !file.symbol.is_empty();
    match symbols.first() {
        _ if symbols.contains(&file.symbol) => Ok(file.symbol),
        Some(only) if is_ours && symbols.len() == 1 && !names_a_symbol => Ok(only.clone()),
        _ => Err(Error::new("nothing says which of the symbols this table is for")
            .in_file(path)
            .hint("add a `symbol` column, or name it as in SPY_dividends.csv")),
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

/// A column of splits, written `4`, `4:1`, `4/1` or `4-for-1`. Vendors write 0 or 1 for none.
pub(super) fn ratios(table: &Table, column: Column) -> Result<Vec<Option<f64>>> {
    let as_fraction = |row: usize| {
        let text = column.text(row).to_lowercase();
        let parts = [":", "/", "-for-", " for "].iter().find_map(|mark| text.split_once(mark));
        let (new, old) = parts.unwrap_or((if text.is_empty() { "1" } else { &text }, "1"));
        let ratio = parse_number(new).ok().zip(parse_number(old).ok()).map(|(new, old)| new / old);
        ratio.map(Some).ok_or_else(|| column.error(row, "is not a ratio such as 4 or 4:1"))
    };
    let mut ratios = column.numbers().or_else(|_| (0..table.len()).map(as_fraction).collect())?;
    for (row, ratio) in ratios.iter_mut().enumerate() {
        *ratio = ratio.filter(|ratio| *ratio != 0.0 && *ratio != 1.0);
        if ratio.is_some_and(|ratio| !SPLIT_RATIOS.contains(&ratio)) {
            return Err(column
                .error(row, "cannot be a split")
                .hint("give new shares for each old"));
        }
    }
    Ok(ratios)
}

/// The dividends of the first source that has any, so that none is counted twice.
pub(super) fn choose_dividends(
    symbol: &str,
    sources: impl IntoIterator<Item = Vec<Dividend>>,
    doubts: &mut Vec<PriceDoubt>,
) -> Vec<Dividend> {
    let mut sources = sources.into_iter().filter(|source| !source.is_empty());
    let mut chosen = sources.next().unwrap_or_default();
    chosen.sort_by_key(|d| (d.ex_date, d.pay_date, d.amount.to_bits()));
    chosen.dedup_by(|again, first| {
        if again == first {
            let (symbol, date, amount) =
                (Quoted(symbol.into()), again.ex_date, again.amount.to_string());
            doubts.push(PriceDoubt::DividendListedTwice { symbol, date, amount });
        }
        again == first
    });
    for other in sources.flatten() {
        if chosen.binary_search_by_key(&other.ex_date, |dividend| dividend.ex_date).is_err() {
            let (symbol, date, amount) =
                (Quoted(symbol.into()), other.ex_date, other.amount.to_string());
            doubts.push(PriceDoubt::DividendLeftOut { symbol, date, amount });
        }
    }
    chosen
}

/// The splits that the prices show. One that they are adjusted for must not be counted again.
pub(super) fn splits_to_apply(
    symbol: &str,
    mut splits: Vec<Split>,
    bars: &[Bar],
    is_split_adjusted: bool,
    doubts: &mut Vec<PriceDoubt>,
) -> Result<Vec<Split>> {
    splits.sort_by_key(|split| split.date);
    splits.dedup_by(|a, b| a.date == b.date && (a.ratio / b.ratio - 1.0).abs() < 1e-4);
    if let Some([a, b]) = splits.array_windows().find(|[a, b]| a.date == b.date) {
        let (symbol, date) = (quote(symbol), a.date);
        return Err(Error::new(format!(
            "{symbol} splits both {} and {} on {date}",
            a.ratio, b.ratio
        ))
        .hint("keep one; a 4-for-1 split is 4, and a 1-for-10 reverse split is 0.1"));
    }
    let mut shown = Vec::new();
    for Split { date, ratio } in splits {
        let day = bars.partition_point(|bar| bar.date < date);
        let Some((before, after)) = bars[..day].last().zip(bars.get(day)) else { continue };
        // How much of the split the price shows: 1 for all of it, 0 for none, -1 for its inverse.
        let share = libm::log(before.close / after.close) / libm::log(ratio);
        let is_visible = ratio.max(1.0 / ratio) >= SMALLEST_VISIBLE_SPLIT;
        if is_visible && (share + 1.0).abs() < 0.25 {
            return Err(Error::new(format!(
                "{} splits {ratio} for 1 on {date}, but its price moves the other way",
                quote(symbol)
            ))
            .hint("a ratio is new shares for each old one: 4 for a 4-for-1 split"));
        }
        let is_shown = if is_visible { share > 0.5 } else { !is_split_adjusted };
        shown.extend(is_shown.then_some(Split { date, ratio }));
        if is_shown && !is_visible {
            doubts.push(PriceDoubt::SmallSplitApplied { symbol: Quoted(symbol.into()), date });
        } else if !is_shown && !is_split_adjusted {
            doubts.push(PriceDoubt::SplitAlreadyInPrices { symbol: Quoted(symbol.into()), date });
        }
    }
    Ok(shown)
}

//! Tables of dividends and of splits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::civil::Date;
use pit_base::{Error, Result};

use super::bad_row::BadRow;
use super::files::{Holds, NamedFile, PriceFiles, SYMBOL};
use super::names::Names;
use super::record::ListedActions;
use super::rules::Rules;
use super::sizes::{AMOUNT, RATIO, Sizes};
use crate::table::Table;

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

type BySymbol = BTreeMap<String, ListedActions>;

/// What each table of dividends or splits lists, in order of precedence.
pub(super) struct ActionTables {
    tables: Vec<BySymbol>,
    /// The symbol of each table of splits that is named for one, and `None` for any other.
    split_tables: BTreeSet<Option<String>>,
    /// The latest day on which the tables first mention a symbol that has prices and a split.
    pub(super) last_newcomer: Option<Date>,
}

/// When the tables first mention each symbol, and whether it has a split.
type Mentions = BTreeMap<String, (Date, bool)>;

impl ActionTables {
    pub(super) fn read(
        files: &PriceFiles,
        beside: &[NamedFile],
        symbols: &BTreeSet<String>,
        names: &Names,
        rules: Rules,
    ) -> Result<Self> {
        let reader = TableReader { symbols, names, rules };
        let named = [(&files.dividends, Holds::Dividends), (&files.splits, Holds::Splits)];
        let named =
            named.into_iter().filter_map(|(path, holds)| Some((path.as_ref()?, holds, true)));
        // Among several symbols' prices, a table that names none could be any one's.
        let is_alone = beside.iter().filter(|file| file.holds == Holds::Prices).count() <= 1;
        let priced = beside.iter().filter(|file| file.holds == Holds::Prices);
        let priced: BTreeSet<_> = priced.map(|file| file.symbol.as_str()).collect();
        let beside = beside.iter().filter(|file| file.holds != Holds::Prices);
        let own = beside.clone().filter(|file| reader.ours(&file.symbol).is_some());
        let shared = beside.filter(|file| file.symbol.is_empty());
        let all = named.chain(own.chain(shared).map(|file| (&file.path, file.holds, is_alone)));
        let (mut tables, mut split_tables) = (Vec::new(), BTreeSet::new());
        let mut mentions = Mentions::new();
        for (path, holds, is_ours) in all {
            tables.push(reader.read(path, holds, is_ours, &mut mentions)?);
            if holds == Holds::Splits {
                split_tables.insert(reader.ours(&NamedFile::new(path, rules).symbol));
            }
        }
        let has_prices =
            |symbol: &str| priced.contains(symbol) || names.find_listed(symbol).is_some();
        let newcomers =
            mentions.iter().filter(|(symbol, (_, splits))| *splits && has_prices(symbol));
        Ok(Self { tables, split_tables, last_newcomer: newcomers.map(|(_, it)| it.0).max() })
    }

    pub(super) fn lists_splits(&self, symbol: &str) -> bool {
        self.split_tables.contains(&None) || self.split_tables.contains(&Some(symbol.to_owned()))
    }

    pub(super) fn take(&mut self, symbol: &str) -> Vec<ListedActions> {
        self.tables.iter_mut().filter_map(|table| table.remove(symbol)).collect()
    }
}

struct TableReader<'a> {
    symbols: &'a BTreeSet<String>,
    names: &'a Names,
    rules: Rules,
}

impl TableReader<'_> {
    fn ours(&self, spelling: &str) -> Option<String> {
        self.names.find_listed(spelling).filter(|name| self.symbols.contains(name))
    }

    fn read(
        &self,
        path: &Path,
        holds: Holds,
        is_ours: bool,
        mentions: &mut Mentions,
    ) -> Result<BySymbol> {
        let known = [SYMBOL, EX_DATE, PAY_DATE, AMOUNT, RATIO].concat();
        let table = Table::read_with(path, &known, self.rules.decoding)?;
        if table.columns().next().is_none() {
            return Ok(BySymbol::new());
        }
        let date = table.require(&[EX_DATE, &["execution_date"]].concat())?;
        let sizes = match holds {
            Holds::Dividends => Sizes::of_dividends(&table, date, self.rules)?,
            _ => Sizes::of_splits(&table)?,
        };
        let dates = date.dates()?;
        let pay_dates = table.column(PAY_DATE)?.map(|column| column.dates()).transpose()?;
        let last_ex_date = dates.iter().flatten().max().copied();
        let symbol_column = table.column(SYMBOL)?;
        let mut by_symbol = BySymbol::new();
        for row in 0..table.len() {
            let symbol = match symbol_column {
                Some(column) if column.text(row).is_empty() => {
                    return Err(column.error(row, "names no symbol"));
                }
                Some(column) => self.rules.symbol(column.text(row)),
                None => self.sole_symbol(path, is_ours)?,
            };
            let ours = self.ours(&symbol);
            if let Some(date) = dates[row] {
                let (first, splits) = mentions.entry(symbol).or_insert((date, false));
                (*first, *splits) = (date.min(*first), *splits || holds == Holds::Splits);
            }
            let Some(symbol) = ours else { continue };
            let date = dates[row].ok_or_else(|| date.error(row, "is not a date"))?;
            let new =
                || ListedActions { basis: sizes.basis, last_ex_date, ..ListedActions::default() };
            let listed = by_symbol.entry(symbol).or_insert_with(new);
            let added = match holds {
                Holds::Dividends => sizes.add_dividend(
                    listed,
                    row,
                    date,
                    pay_dates.as_ref().and_then(|all| all[row]),
                ),
                _ => sizes.add_split(listed, row, date),
            };
            listed.bad_rows.extend(added.err().map(|error| BadRow::new(date, error)));
        }
        Ok(by_symbol)
    }

    /// The symbol of a table with no column for it: the one in its name, or the only one there is
    /// if the table is known to be about these symbols.
    fn sole_symbol(&self, path: &Path, is_ours: bool) -> Result<String> {
        let file = NamedFile::new(path, self.rules);
        let names_a_symbol = file.holds != Holds::Prices && !file.symbol.is_empty();
        let is_sole = is_ours && self.symbols.len() == 1 && !names_a_symbol;
        self.ours(&file.symbol).or(self.symbols.first().filter(|_| is_sole).cloned()).ok_or_else(
            || {
                Error::new("nothing says which of the symbols this table is for")
                    .in_file(path)
                    .hint("add a `symbol` column, or name it as in SPY_dividends.csv")
            },
        )
    }
}

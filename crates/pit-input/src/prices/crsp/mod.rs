//! CRSP's daily stock file. Its securities go by number, and a row counts under that day's ticker.

mod day;
mod row;

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_base::Result;

use self::row::Row;
pub(super) use self::row::{Rows, is_crsp};
use super::bad_row::BadRow;
use super::basis::PriceBasis;
use super::date_set::DateSet;
use super::history::History;
use crate::table::{Column, Next, Origin};

/// CRSP has at most a few distributions of a security on one day.
const MOST_ROWS_OF_A_DAY: usize = 1000;

/// What has been read of one file.
pub(super) struct Crsp {
    origin: Origin,
    lists_splits: bool,
    by_permno: BTreeMap<String, Security>,
    /// The days on which each ticker has a row of each class of shares.
    days_of_classes: BTreeMap<Name, DateSet>,
    pub(super) dates: DateSet,
}

/// A ticker, which is empty where the file has none, and a class of shares.
type Name = (String, String);

/// The days on which a security has one name.
struct Spell {
    name: Name,
    start: Date,
    history: History,
}

#[derive(Default)]
struct Security {
    /// In order of time.
    spells: Vec<Spell>,
    /// The rows of its latest day, which the next piece may have more of.
    day: Vec<Row>,
    cumulative: Option<f64>,
}

impl Crsp {
    pub(super) fn new(first: &Rows) -> Self {
        let (by_permno, days_of_classes, dates) = Default::default();
        let (origin, lists_splits) = (first.table.origin(), first.lists_splits);
        Self { origin, lists_splits, by_permno, days_of_classes, dates }
    }

    /// A security whose days go back from one piece to the next needs the whole file.
    pub(super) fn add(&mut self, piece: &Rows) -> Result<Next> {
        let date = |place: &usize| piece.rows[*place].moment.date;
        let name = |place: &usize| {
            let text = |column: Option<Column<'_>>| {
                column.map_or(String::new(), |it| it.text(*place).to_owned())
            };
            (text(piece.tickers), text(piece.classes))
        };
        let is_same = |column: Option<Column>, a: &usize, b: &usize| {
            column.is_none_or(|it| it.text(*a) == it.text(*b))
        };
        self.dates.join(&piece.order.iter().map(date).collect());
        for own in piece.order.chunk_by(|a, b| is_same(Some(piece.permnos), a, b)) {
            let security = self.by_permno.entry(piece.permnos.text(own[0]).to_owned()).or_default();
            if security.day.first().is_some_and(|row| date(&own[0]) < row.moment.date) {
                return Ok(Next::WholeFile);
            }
            for run in
                own.chunk_by(|a, b| is_same(piece.tickers, a, b) && is_same(piece.classes, a, b))
            {
                let name = name(&run[0]);
                run.iter().try_for_each(|it| security.add(piece.rows[*it], &name, &self.origin))?;
                self.days_of_classes.entry(name).or_default().join(&run.iter().map(date).collect());
            }
        }
        Ok(Next::Piece)
    }

    pub(super) fn histories(&self) -> impl Iterator<Item = &History> + Clone {
        self.by_permno.values().flat_map(|security| &security.spells).map(|spell| &spell.history)
    }

    /// Each symbol's history. A security that has had no ticker goes by its number.
    pub(super) fn into_histories(self) -> BTreeMap<String, History> {
        let (shared, mut histories) = (shared_tickers(&self.days_of_classes), BTreeMap::new());
        for (permno, mut security) in self.by_permno {
            security.end_day(&self.origin);
            for Spell { name: (ticker, class), start, mut history } in security.spells {
                let symbol = match ticker {
                    _ if ticker.is_empty() => permno.clone(),
                    _ if !class.is_empty() && shared.contains(&ticker) => {
                        format!("{ticker}.{class}").to_uppercase()
                    }
                    _ => ticker.to_uppercase(),
                };
                history.closes.conventions.insert(Some(PriceBasis::Raw));
                (history.closes.has_own_close, history.lists_splits) = (true, self.lists_splits);
                history.securities.insert(permno.clone(), start);
                History::join(histories.entry(symbol).or_default(), history);
            }
        }
        histories
    }
}

impl Security {
    fn add(&mut self, row: Row, name: &Name, origin: &Origin) -> Result<()> {
        if self.day.first().is_none_or(|first| first.moment.date != row.moment.date) {
            self.end_day(origin);
            if self.spells.last().is_none_or(|last| last.name != *name && !name.0.is_empty()) {
                let (name, start) = (name.clone(), row.moment.date);
                self.spells.push(Spell { name, start, history: History::default() });
            }
        }
        self.day.push(row);
        if self.day.len() > MOST_ROWS_OF_A_DAY {
            let cause = "a security may have at most 1,000 rows for one day";
            return Err(origin.error(row.line.into(), cause).hint("remove the repeated rows"));
        }
        Ok(())
    }

    fn end_day(&mut self, origin: &Origin) {
        let Some((&first, Spell { history, .. })) = self.day.first().zip(self.spells.last_mut())
        else {
            return;
        };
        if let Err(error) = day::add(history, &mut self.day, self.cumulative, origin) {
            history.bad_rows.push(BadRow::new(first.moment.date, error));
        }
        self.cumulative = first.cumulative.or(self.cumulative);
        self.day.clear();
    }
}

/// The tickers that two classes of shares have on one day, as Berkshire's do.
fn shared_tickers(days_of_classes: &BTreeMap<Name, DateSet>) -> BTreeSet<&String> {
    let mut by_ticker = BTreeMap::<_, (DateSet, usize)>::new();
    for ((ticker, _), days) in days_of_classes {
        let (any, sum) = by_ticker.entry(ticker).or_default();
        any.join(days);
        *sum += days.len();
    }
    by_ticker.into_iter().filter(|(_, (any, sum))| any.len() < *sum).map(|it| it.0).collect()
}

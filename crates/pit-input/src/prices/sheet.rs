//! One price file, read piece by piece into each symbol's rows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use jiff::civil::{Time, Weekday};
use jiff::tz::Offset;
use pit_base::{Error, Result};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::crsp::{self, Crsp};
use super::date_set::DateSet;
use super::files::NamedFile;
use super::history::History;
use super::layout::{Heading, PriceTable, SymbolSource, known_names};
use super::limits::Limits;
use super::rows::ParsedColumns;
use super::rules::Rules;
use crate::frame::FRAME_FILE;
use crate::symbol::caseless;
use crate::table::{Column, Moment, Next, Roles, Table, Turn};

/// So many files are read before the pieces among them are joined.
const FILES_AT_ONCE: usize = 32;
/// With fewer rows for each symbol, as in a market's table by date, a piece's time goes into finding
/// the symbols' histories.
const FEW_ROWS_A_SYMBOL: usize = 64;

/// The symbols to read, as [`caseless`] spells them, or `None` for all.
pub(super) type Wanted<'a> = Option<&'a BTreeSet<String>>;

/// What one price file holds.
#[derive(Default)]
pub(super) struct Sheet {
    /// Of the wanted symbols.
    pub(super) histories: BTreeMap<String, History>,
    /// Of every row.
    pub(super) dates: DateSet,
    pub(super) symbols: BTreeSet<String>,
    pub(super) is_named_by_file: bool,
    /// It takes the place of the histories while a file of CRSP's is read.
    crsp: Option<Crsp>,
    limits: Limits,
    midnights: Midnights,
}

impl Sheet {
    pub(super) fn read(
        file: &NamedFile,
        roles: &Roles,
        wanted: Wanted,
        rules: Rules,
    ) -> Result<Self> {
        let (path, heading) = (file.path.as_path().into(), OnceLock::new());
        let reader = Reader { file, path, roles, wanted, rules, heading, takes_utc_dates: false };
        let mut sheet = reader.read()?;
        if sheet.midnights.are_moved_west() {
            drop(sheet);
            sheet = Reader { takes_utc_dates: true, ..reader }.read()?;
        }
        sheet.histories.retain(|_, it| !(it.quotes.is_empty() && it.bad_rows.is_empty()));
        // A day's file has one row of a symbol, and the other days may be good.
        match sheet.histories.values().find(|it| it.quotes.is_empty() && !file.is_piece) {
            Some(history) => Err(history.bad_rows[0].error.clone()),
            None => Ok(sheet),
        }
    }

    /// Reads files side by side. Of a run of files that are pieces of one table, the first gets the
    /// rows of all, since a history for each symbol and day would not fit in memory.
    pub(super) fn read_each(
        files: &[&NamedFile],
        read: impl Fn(&NamedFile) -> Result<Self> + Sync,
    ) -> Vec<Result<Self>> {
        let (mut sheets, mut first_piece) = (Vec::<Result<Self>>::new(), None);
        let has_pieces = files.iter().any(|file| file.is_piece);
        for some in files.chunks(if has_pieces { FILES_AT_ONCE } else { usize::MAX }) {
            let read: Vec<_> = some.par_iter().map(|file| read(file)).collect();
            for (file, mut sheet) in some.iter().zip(read) {
                match (&mut sheet, first_piece.map(|first: usize| &mut sheets[first])) {
                    _ if !file.is_piece => first_piece = None,
                    (Ok(sheet), Some(Ok(first))) if !first.histories.is_empty() => {
                        first.take(sheet)
                    }
                    _ => first_piece = Some(sheets.len()),
                }
                sheets.push(sheet);
            }
        }
        sheets
    }

    fn take(&mut self, other: &mut Self) {
        let Self { histories, dates, symbols, .. } = std::mem::take(other);
        if !histories.is_empty() {
            self.dates.join(&dates);
        }
        self.symbols.extend(symbols);
        for (symbol, history) in histories {
            self.histories.entry(symbol).or_default().join(history);
        }
    }
}

struct Reader<'a> {
    file: &'a NamedFile,
    path: Arc<Path>,
    roles: &'a Roles,
    wanted: Wanted<'a>,
    rules: Rules,
    /// That of the first piece.
    heading: OnceLock<Heading>,
    takes_utc_dates: bool,
}

impl Reader<'_> {
    fn read(&self) -> Result<Sheet> {
        let known = known_names(self.roles)?;
        let add = |piece, turn: &Turn<Sheet>| self.add(piece, turn);
        let mut sheet = Table::gather(&self.path, &known, self.rules.decoding, add)?;
        if let Some(mut crsp) = sheet.crsp.take() {
            sheet.dates = std::mem::take(&mut crsp.dates);
            sheet.histories = crsp.into_histories();
            sheet.symbols = sheet.histories.keys().cloned().collect();
            sheet.histories.retain(|symbol, it| self.is_wanted(symbol) && !it.quotes.is_empty());
        }
        Ok(sheet)
    }

    fn is_wanted(&self, symbol: &str) -> bool {
        self.wanted.is_none_or(|it| it.contains(&caseless(symbol)))
    }

    fn add(&self, piece: Table, turn: &Turn<Sheet>) -> Result<Next> {
        let first = self.heading.get().filter(|_| !turn.is_first());
        if first.is_some() && piece.is_empty() {
            return Ok(Next::Piece);
        }
        let layout = PriceTable::new(piece, self.file, self.roles, self.rules, first)?;
        if self.rules.knows_vendors && crsp::is_crsp(&layout.table) {
            return self.add_crsp(&layout.table, turn);
        }
        let (date, heading) = layout.dates_and_heading(first)?;
        self.heading.get_or_init(|| heading);
        let groups = layout.groups(date)?;
        let (moments, midnights) = self.moments(&layout.table, date)?;
        let dates = moments.iter().flatten().map(|moment| moment.date).collect();
        for group in &groups {
            let by_symbol = self.rows_by_symbol(&group.symbol, layout.table.len())?;
            let wanted = Vec::from_iter(by_symbol.iter().filter(|it| self.is_wanted(it.0)));
            let cells = (!wanted.is_empty())
                .then(|| ParsedColumns::read(&layout, group, date, &moments, &self.path))
                .transpose()?;
            turn.with(|sheet| {
                sheet.is_named_by_file |= matches!(group.symbol, SymbolSource::Unnamed);
                sheet.symbols.extend(by_symbol.keys().cloned());
                let Some(cells) = cells else { return Ok(()) };
                wanted.into_iter().try_for_each(|(symbol, rows)| {
                    cells.add_to(sheet.histories.entry(symbol.clone()).or_default(), rows)
                })
            })?;
        }
        turn.with(|sheet| {
            sheet.dates.join(&dates);
            sheet.midnights.join(midnights);
            let (symbols, rows) = (sheet.symbols.len(), layout.table.len());
            let within_limits = sheet.limits.check(symbols, sheet.histories.values());
            within_limits.map_err(|error| error.in_file(&self.path))?;
            Ok(if rows < FEW_ROWS_A_SYMBOL * symbols { Next::LongPiece } else { Next::Piece })
        })
    }

    /// It asks for no long pieces: they would take a whole market past 1 GB, to save a sixth of the time.
    fn add_crsp(&self, table: &Table, turn: &Turn<Sheet>) -> Result<Next> {
        let rows = crsp::Rows::read(table)?;
        turn.with(|Sheet { crsp, limits, .. }| {
            let crsp = crsp.get_or_insert_with(|| Crsp::new(&rows));
            let next = crsp.add(&rows)?;
            let within_limits = limits.check(crsp.histories().count(), crsp.histories());
            within_limits.map(|()| next).map_err(|error| error.in_file(&self.path))
        })
    }

    fn moments(&self, table: &Table, date: Column) -> Result<(Vec<Option<Moment>>, Midnights)> {
        let mut moments = date.moments()?;
        // Stooq gives the time of day a column of its own.
        if let Some(time) = table.column(&["time"])?.filter(|time| *time != date) {
            add_times(&mut moments, time);
        }
        let midnights =
            if table.is_parquet() { Midnights::of(&moments) } else { Midnights::default() };
        if self.takes_utc_dates {
            moments.iter_mut().flatten().for_each(|moment| *moment = in_utc(*moment));
        }
        Ok((moments, midnights))
    }

    fn rows_by_symbol(
        &self,
        source: &SymbolSource,
        rows: usize,
    ) -> Result<BTreeMap<String, Vec<usize>>> {
        let symbol = match source {
            SymbolSource::InColumn(column) => return rows_by_cell(*column, rows, self.rules),
            SymbolSource::InHeader(symbol) => symbol,
            SymbolSource::Unnamed if self.file.symbol.eq_ignore_ascii_case(FRAME_FILE) => {
                return Err(Error::new("nothing in this frame names its symbol")
                    .in_file(&self.path)
                    .hint(r#"add a `symbol` column, or give it as {"SPY": frame}"#));
            }
            SymbolSource::Unnamed => &self.file.symbol,
        };
        Ok([(symbol.clone(), (0..rows).collect())].into())
    }
}

fn rows_by_cell(column: Column, rows: usize, rules: Rules) -> Result<BTreeMap<String, Vec<usize>>> {
    let (mut places, mut as_written) = (FxHashMap::default(), Vec::<(&str, Vec<usize>)>::new());
    let mut place = 0;
    for (row, text) in (0..rows).map(|row| (row, column.verbatim(row))) {
        if as_written.get(place).is_none_or(|(last, _)| *last != text) {
            place = *places.entry(text).or_insert(as_written.len());
            as_written.extend((place == as_written.len()).then(|| (text, Vec::with_capacity(16))));
        }
        as_written[place].1.push(row);
    }
    let mut by_symbol = BTreeMap::<String, Vec<usize>>::new();
    for (text, rows) in as_written {
        let spelled_otherwise = |all: &mut Vec<usize>| {
            all.extend(&rows);
            all.sort();
        };
        by_symbol.entry(rules.symbol(text.trim())).and_modify(spelled_otherwise).or_insert(rows);
    }
    match by_symbol.get("") {
        Some(rows) => Err(column.error(rows[0], "names no symbol")),
        None => Ok(by_symbol),
    }
}

/// Dates that were made midnights in UTC and then moved west put Monday's bar on Sunday evening.
#[derive(Default, Clone, Copy)]
struct Midnights {
    has_other_time: bool,
    has_sunday: bool,
}

impl Midnights {
    fn of(moments: &[Option<Moment>]) -> Self {
        let is_midnight = |it: &Moment| it.offset.is_some() && in_utc(*it).time == Some(Time::MIN);
        let mut all = moments.iter().flatten();
        let has_other_time = !all.clone().all(is_midnight);
        let has_sunday = !has_other_time && all.any(|it| it.date.weekday() == Weekday::Sunday);
        Self { has_other_time, has_sunday }
    }

    fn join(&mut self, other: Self) {
        self.has_other_time |= other.has_other_time;
        self.has_sunday |= other.has_sunday;
    }

    fn are_moved_west(self) -> bool {
        self.has_sunday && !self.has_other_time
    }
}

fn in_utc(moment: Moment) -> Moment {
    let Some(wall) = moment.instant().map(|it| Offset::UTC.to_datetime(it)) else { return moment };
    Moment { date: wall.date(), time: Some(wall.time()), offset: Some(Offset::UTC) }
}

fn add_times(moments: &mut [Option<Moment>], times: Column) {
    for (row, moment) in moments.iter_mut().enumerate() {
        if let Some(moment) = moment {
            let digits = format!("{:0<6}", times.text(row).replace(':', ""));
            moment.time = moment.time.or_else(|| Time::strptime("%H%M%S", digits).ok());
        }
    }
}

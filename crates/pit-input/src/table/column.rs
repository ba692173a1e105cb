//! A column read as text, numbers or dates. How values are spelled is judged over all of it.

use jiff::civil::Date;
use pit_base::{Error, Result};

use super::cells::{Table, TableSyntax};
use super::moment::{self, DateReading, Moment};
use super::number::{self, DecimalMark, NumberReading};
use super::spelling::Proof;
use super::text::{quote, same_name};

/// What vendors and spreadsheets write for a number or date that is not there.
const MISSING: [&str; 11] =
    ["", "null", "nan", "nat", "none", "na", "n/a", "#n/a", "-", "--", "0000-00-00"];
const SAVE_AS_UTF_8: &str = "save the file as UTF-8; in Excel that is \"CSV UTF-8\"";

/// One column of a [`Table`]. Rows count from 0.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    table: &'a Table,
    index: usize,
}

impl Table {
    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        (0..self.headers.len()).map(|index| Column { table: self, index })
    }

    /// The column with the first of `names` that the header has, whatever its case, spaces and
    /// punctuation. Two columns with that name are an error, and so is a cell that is not UTF-8.
    pub fn column(&self, names: &[&str]) -> Result<Option<Column<'_>>> {
        for name in names {
            let mut found = self.columns().filter(|column| same_name(column.name(), name));
            match (found.next(), found.next()) {
                (None, _) => {}
                (Some(only), None) => return only.check_text().map(|()| Some(only)),
                _ => return Err(self.repeated_column(name)),
            }
        }
        Ok(None)
    }

    pub(crate) fn repeated_column(&self, name: &str) -> Error {
        let cause = format!("two columns are named {}", quote(name));
        Error::new(cause).in_file(&self.path).hint("rename or remove one of them")
    }

    /// Like [`column`](Self::column), for a column that must be there.
    pub fn require(&self, names: &[&str]) -> Result<Column<'_>> {
        self.column(names)?.ok_or_else(|| {
            let found: Vec<String> = self.headers.iter().take(12).map(|h| quote(h)).collect();
            let wanted = names.first().unwrap_or(&"");
            Error::new(format!("no `{wanted}` column among {}", found.join(", ")))
                .in_file(&self.path)
                .hint(format!("head one column with: {}", names.join(", or ")))
        })
    }
}

impl PartialEq for Column<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.table, other.table) && self.index == other.index
    }
}

impl<'a> Column<'a> {
    pub fn name(&self) -> &'a str {
        &self.table.headers[self.index]
    }

    /// The cell just above the header, where a header of two rows has its first.
    pub fn above(&self) -> &'a str {
        self.table.above.get(self.index).map_or("", String::as_str)
    }

    /// A cell without the spaces around it. It is empty for a null, and JSON for a list.
    pub fn text(&self, row: usize) -> &'a str {
        self.verbatim(row).trim()
    }

    /// A cell with any spaces around it.
    #[inline]
    pub fn verbatim(&self, row: usize) -> &'a str {
        self.table.cell(row, self.index)
    }

    /// Refuses a column that holds bytes that are no text.
    pub(crate) fn check_text(&self) -> Result<()> {
        let mut rows = 0..if self.table.has_bad_text { self.table.len() } else { 0 };
        rows.find(|&row| self.is_garbled(self.text(row)))
            .map_or(Ok(()), |row| Err(self.error(row, "")))
    }

    /// Refuses such bytes in a header that is more than a label.
    pub(crate) fn check_name(&self, name: &str) -> Result<()> {
        if !self.is_garbled(name) {
            return Ok(());
        }
        let cause = format!("the header has {}, which is not UTF-8", quote(name));
        Err(Error::new(cause).in_file(&self.table.path).hint(SAVE_AS_UTF_8))
    }

    fn is_garbled(&self, text: &str) -> bool {
        self.table.has_bad_text && text.contains(char::REPLACEMENT_CHARACTER)
    }

    /// An error that reads: FILE, line N: `COLUMN` is `VALUE`, which `problem`.
    pub fn error(&self, row: usize, problem: &str) -> Error {
        let name = quote(self.name());
        let value =
            if self.text(row).is_empty() { "empty".to_owned() } else { quote(self.text(row)) };
        let error = |problem| self.table.error(row, format!("{name} is {value}, which {problem}"));
        if self.is_garbled(self.text(row)) {
            error("is not UTF-8").hint(SAVE_AS_UTF_8)
        } else {
            error(problem)
        }
    }

    /// Every cell as a finite number, or `None` where it is missing.
    pub fn numbers(&self) -> Result<Vec<Option<f64>>> {
        self.read_numbers(|row| Err(self.error(row, "is not a number")))
    }

    /// Like [`numbers`](Self::numbers), where a cell that reads `gap` is missing too.
    pub fn numbers_with_gaps(&self, gap: &str) -> Result<Vec<Option<f64>>> {
        let unreadable = |row| match self.text(row) == gap {
            true => Ok(f64::NAN),
            false => Err(self.error(row, "is not a number")),
        };
        let numbers = self.read_numbers(unreadable)?.into_iter();
        Ok(numbers.map(|number| number.filter(|it| !it.is_nan())).collect())
    }

    /// Like [`numbers`](Self::numbers), with NaN for a cell that is no number.
    pub(crate) fn numbers_or_nan(&self) -> Result<Vec<Option<f64>>> {
        self.read_numbers(|_| Ok(f64::NAN))
    }

    fn read_numbers(&self, unreadable: impl Fn(usize) -> Result<f64>) -> Result<Vec<Option<f64>>> {
        if let Some(numbers) = self.table.typed.get(self.index).and_then(|it| it.numbers.as_ref()) {
            return Ok(numbers[self.table.rows.clone()].to_vec());
        }
        let mut numbers = Vec::with_capacity(self.table.len());
        let mut proven = self.table.spelling.decimal_marks.get(&self.place_from_right()).cloned();
        let mut undecided = Vec::new();
        for row in 0..self.table.len() {
            let reading = match number::read_plain(self.verbatim(row)) {
                None if self.is_missing(row) => {
                    numbers.push(None);
                    continue;
                }
                plain => plain.or_else(|| number::read(self.text(row))),
            };
            numbers.push(match reading {
                Some(NumberReading::Plain(value)) => Some(value),
                Some(NumberReading::Marked(mark, value)) => {
                    if mark == DecimalMark::Comma {
                        self.table.spelling.note_unusual();
                    }
                    let first = proven.get_or_insert_with(|| self.proof(mark, row));
                    if mark != first.way {
                        return Err(self.unlike(row, first, "has another decimal mark than"));
                    }
                    Some(value)
                }
                Some(NumberReading::Either { point, comma }) => {
                    undecided.push((row, point, comma));
                    None
                }
                None => Some(unreadable(row)?),
            });
        }
        if let Some(&(row, ..)) = undecided.first() {
            let by_context = || self.mark_from_context(undecided.iter().map(|cell| cell.0), row);
            let mark = proven.map_or_else(by_context, |proof| Ok(proof.way));
            if mark != Ok(DecimalMark::Point) {
                self.table.spelling.note_unusual();
            }
            let mark = mark?;
            for (row, point, comma) in undecided {
                numbers[row] = Some(if mark == DecimalMark::Point { point } else { comma });
            }
        }
        Ok(numbers)
    }

    /// The decimal mark of a column that holds only numbers like `1.234` or `1,234`.
    fn mark_from_context(
        &self,
        mut rows: impl Iterator<Item = usize>,
        first: usize,
    ) -> Result<DecimalMark> {
        let has_commas = rows.any(|row| self.text(row).contains(','));
        if !has_commas && matches!(self.table.syntax, TableSyntax::Json | TableSyntax::Parquet) {
            return Ok(DecimalMark::Point);
        }
        let shows = |wanted: DecimalMark| {
            self.table.columns().any(|column| {
                column.present().take(1000).any(
                    |(_, text)| matches!(number::read(text), Some(NumberReading::Marked(mark, _)) if mark == wanted),
                )
            })
        };
        let is_separated_by = |separator| self.table.syntax == TableSyntax::Delimited(separator);
        match (shows(DecimalMark::Point), shows(DecimalMark::Comma)) {
            (true, false) => Ok(DecimalMark::Point),
            (false, true) if has_commas || !is_separated_by(b',') => Ok(DecimalMark::Comma),
            // Semicolons are what spreadsheets use where the decimal mark is a comma.
            (false, false) if !has_commas && !is_separated_by(b';') => Ok(DecimalMark::Point),
            _ => Err(self.error(first, number::AMBIGUOUS).hint(number::HINT)),
        }
    }

    /// Every cell's date as written, less any time of day, or `None` where it is missing.
    pub fn dates(&self) -> Result<Vec<Option<Date>>> {
        Ok(self.moments()?.into_iter().map(|moment| moment.map(|moment| moment.date)).collect())
    }

    /// Every cell as a date with any time and zone, or `None` where it is missing.
    pub fn moments(&self) -> Result<Vec<Option<Moment>>> {
        self.readable_moments(|_, error| Err(error))
    }

    /// Like [`moments`](Self::moments), but a cell that is no date is `None` if `unreadable`, given
    /// its row and error, lets it pass.
    pub fn readable_moments(
        &self,
        mut unreadable: impl FnMut(usize, Error) -> Result<()>,
    ) -> Result<Vec<Option<Moment>>> {
        if let Some(moments) = self.table.typed.get(self.index).and_then(|it| it.moments.as_ref()) {
            return Ok(moments[self.table.rows.clone()].to_vec());
        }
        let mut moments = vec![None; self.table.len()];
        let mut proven = self.table.spelling.date_orders.get(&self.place_from_right()).cloned();
        let mut undecided = Vec::new();
        for (row, slot) in moments.iter_mut().enumerate() {
            *slot = moment::read_iso(self.verbatim(row));
            if slot.is_some() || self.is_missing(row) {
                continue;
            }
            *slot = match moment::read(self.text(row)) {
                Some(DateReading::Plain(moment)) => Some(moment),
                Some(DateReading::Ordered { day_first, moment }) => {
                    self.table.spelling.note_unusual();
                    let first = proven.get_or_insert_with(|| self.proof(day_first, row));
                    if day_first != first.way {
                        return Err(self.unlike(row, first, "orders day and month unlike"));
                    }
                    Some(moment)
                }
                Some(DateReading::Either { day_first, month_first, dotted }) => {
                    self.table.spelling.note_unusual();
                    undecided.push((row, day_first, month_first, dotted));
                    None
                }
                None => {
                    unreadable(row, self.error(row, "is not a date").hint(moment::HINT))?;
                    None
                }
            };
        }
        for (row, day_first, month_first, dotted) in undecided {
            moments[row] = Some(match proven.as_ref().map(|proof| proof.way) {
                Some(true) => day_first,
                Some(false) => month_first,
                None if dotted => day_first,
                None => return Err(self.error(row, moment::AMBIGUOUS).hint(moment::HINT)),
            });
        }
        self.refuse_short_years_first(&moments)?;
        Ok(moments)
    }

    /// `23-03-10` reads as 23 March 2010. A column that would lie closer together with its years
    /// first was probably written that way.
    fn refuse_short_years_first(&self, moments: &[Option<Moment>]) -> Result<()> {
        let year_first = |(_, text): (usize, &str)| {
            let day = text.split([' ', 'T']).next().filter(|day| day.len() == "YY-MM-DD".len())?;
            Date::strptime("%y-%m-%d", day.replace(['/', '.'], "-"))
                .ok()
                .filter(|_| day.contains(['-', '/', '.']))
        };
        let span = |days: Vec<Date>| Some(days.iter().max()?.duration_since(*days.iter().min()?));
        let Some(other_reading) = self.present().map(year_first).collect() else { return Ok(()) };
        match self.present().next() {
            Some((row, _))
                if span(other_reading)
                    < span(moments.iter().flatten().map(|it| it.date).collect()) =>
            {
                Err(self
                    .error(row, "seems to begin with a two-digit year")
                    .hint("write years with four digits"))
            }
            _ => Ok(()),
        }
    }

    /// Whether a cell is empty, or one of the words for a number or a date that is not there.
    pub fn is_missing(&self, row: usize) -> bool {
        is_missing(self.text(row))
    }

    fn present(&self) -> impl DoubleEndedIterator<Item = (usize, &'a str)> {
        (0..self.table.len())
            .map(|row| (row, self.text(row)))
            .filter(move |(_, text)| !is_missing(text))
    }

    pub(super) fn place_from_right(&self) -> usize {
        self.table.headers.len() - self.index
    }

    /// The first cell that shows the decimal mark, if this is a column of numbers.
    pub(super) fn proof_of_mark(&self) -> Option<Proof<DecimalMark>> {
        self.last_cells().find_map(number::read)?;
        self.present().find_map(|(row, text)| match number::read(text)? {
            NumberReading::Marked(mark, _) => Some(self.proof(mark, row)),
            _ => None,
        })
    }

    /// The first cell that shows whether the day comes first, if this is a column of dates.
    pub(super) fn proof_of_order(&self) -> Option<Proof<bool>> {
        self.last_cells().filter(|text| number::read(text).is_none()).find_map(moment::read)?;
        self.present().find_map(|(row, text)| match moment::read(text)? {
            DateReading::Ordered { day_first, .. } => Some(self.proof(day_first, row)),
            _ => None,
        })
    }

    /// A sample that tells what kind of column it is. The first cells may be more of the header.
    fn last_cells(&self) -> impl Iterator<Item = &'a str> {
        self.present().rev().take(10).map(|(_, text)| text)
    }

    fn proof<Way>(&self, way: Way, row: usize) -> Proof<Way> {
        Proof { way, text: self.text(row).to_owned(), line: self.table.line(row) }
    }

    fn unlike<Way>(&self, row: usize, other: &Proof<Way>, how: &str) -> Error {
        let (value, line) = (quote(&other.text), other.line);
        self.error(row, &format!("{how} {value} on line {line}"))
            .hint("spell the whole column one way")
    }
}

fn is_missing(text: &str) -> bool {
    !matches!(text.as_bytes(), [b'1'..=b'9', ..])
        && MISSING.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// A cell that is not empty, of a column that may be absent.
pub fn filled(column: Option<Column<'_>>, row: usize) -> Option<&str> {
    column.map(|column| column.text(row)).filter(|text| !text.is_empty())
}

/// What `read` makes of such a cell. If it makes nothing, the cell has this `problem`.
pub fn read_cell<T>(
    column: Option<Column>,
    row: usize,
    problem: &str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let cell = column.zip(filled(column, row));
    cell.map(|(column, text)| read(text).ok_or_else(|| column.error(row, problem))).transpose()
}

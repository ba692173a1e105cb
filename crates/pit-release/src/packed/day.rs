//! The columns of one day's rows, and how a row goes into them.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::{Dictionary, Strings};
use strum::EnumCount;

use self::Column::*;
use super::numbers::Numbers;
use crate::text_place::TextPlace;
use crate::{Accession, Filer, Row, Story, Times};

/// A column has an entry for each row, or for each element of the rows' lists. A list's own column
/// says where each row's elements end.
#[derive(Clone, Copy, EnumCount)]
pub(super) enum Column {
    Key,
    AccessionNumber,
    /// An accession that is not spelled as EDGAR does.
    OddAccession,
    Cik,
    Company,
    CoFilers,
    CoFilerCik,
    CoFilerCompany,
    Form,
    Items,
    Item,
    FiledDate,
    IndexDate,
    EventSecond,
    EventFraction,
    AcceptanceSecond,
    AcceptanceFraction,
    AvailableSecond,
    AvailableFraction,
    /// Just the stories have one.
    Title,
    Symbols,
    Symbol,
    Source,
    StoryId,
    TextAt,
    TextBytes,
    TextCheck,
}

/// The columns whose strings repeat from day to day. Those with few values go first, for low numbers.
const NAMES: [Column; 6] = [Form, Item, Source, Symbol, Company, CoFilerCompany];

/// The two columns of each instant. A release has no fractions, but rows from Python may.
pub(super) const EVENT_AT: [Column; 2] = [EventSecond, EventFraction];
pub(super) const ACCEPTANCE_AT: [Column; 2] = [AcceptanceSecond, AcceptanceFraction];
pub(super) const AVAILABLE_AT: [Column; 2] = [AvailableSecond, AvailableFraction];

/// Makes every year and every second positive.
const YEAR_BIAS: i16 = 10_000;
const SECOND_BIAS: i64 = 1 << 40;

pub(crate) struct DayRows {
    len: usize,
    columns: [Numbers; Column::COUNT],
    /// The strings that belong to one row alone, such as a story's title.
    own_strings: Strings,
}

impl DayRows {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn number(&self, column: Column, index: usize) -> Option<u64> {
        self.columns[column as usize].get(index)
    }

    #[inline]
    pub(super) fn required(&self, column: Column, index: usize) -> u64 {
        self.number(column, index).expect("every row has this field")
    }

    pub(super) fn own_string(&self, column: Column, index: usize) -> Option<&str> {
        self.number(column, index).map(|number| &self.own_strings[number as usize])
    }

    /// The indexes of a row's elements in one of its lists.
    pub(super) fn elements(&self, list: Column, index: usize) -> Range<usize> {
        let end = |index| self.required(list, index) as usize;
        index.checked_sub(1).map_or(0, end)..end(index)
    }

    pub(super) fn date(&self, column: Column, index: usize) -> Date {
        let bits = self.required(column, index);
        let (year, month, day) = ((bits >> 9) as i16 - YEAR_BIAS, bits >> 5 & 15, bits & 31);
        Date::new(year, month as i8, day as i8).expect("it was a date")
    }

    pub(super) fn instant(
        &self,
        [second, fraction]: [Column; 2],
        index: usize,
    ) -> Option<Timestamp> {
        let second = self.number(second, index)?.cast_signed() - SECOND_BIAS;
        let fraction = self.number(fraction, index).unwrap_or(0) as i32;
        Some(Timestamp::new(second, fraction).expect("it was an instant"))
    }
}

/// A day that is being read.
#[derive(Default)]
pub(crate) struct DayDraft {
    len: usize,
    columns: [Vec<Option<u64>>; Column::COUNT],
    /// Each use of a name. They meet the shared dictionary only at the end, under one lock.
    names: Strings,
    own_strings: Strings,
}

impl DayDraft {
    pub(crate) fn push(&mut self, row: &Row, text: Option<TextPlace>) {
        let Row { row_key, accession, cik, company, co_filers, form, items, times, story } = row;
        self.set(Key, Some(row_key.0));
        match accession.as_deref().and_then(Accession::spelled_exactly) {
            Some(number) => self.set(AccessionNumber, Some(number.digits())),
            None => self.set_own_string(OddAccession, accession.as_deref()),
        }
        self.set(Cik, *cik);
        self.set_name(Company, Some(company));
        for Filer { cik, .. } in co_filers {
            self.columns[CoFilerCik as usize].push(*cik);
        }
        self.set_names(CoFilers, CoFilerCompany, co_filers.iter().map(|filer| &filer.company));
        self.set_name(Form, Some(form));
        self.set_names(Items, Item, items);
        self.set_times(times);
        self.set_names(Symbols, Symbol, story.iter().flat_map(|story| &story.symbols));
        if let Some(Story { title, symbols: _, source, story_id }) = story.as_deref() {
            self.set_own_string(Title, Some(title));
            self.set_name(Source, source.as_deref());
            self.set_own_string(StoryId, story_id.as_deref());
        }
        if let Some(TextPlace { at, bytes, check }) = text {
            self.set(TextAt, Some(at));
            self.set(TextBytes, Some(bytes));
            self.set(TextCheck, Some(check));
        }
        self.len += 1;
    }

    pub(crate) fn finish(mut self, dictionary: &Mutex<Dictionary>) -> DayRows {
        let mut dictionary = dictionary.lock().unwrap_or_else(PoisonError::into_inner);
        for column in NAMES {
            for name in self.columns[column as usize].iter_mut().flatten() {
                *name = dictionary.number(&self.names[*name as usize]) as u64;
            }
        }
        drop(dictionary);
        self.own_strings.shrink_to_fit();
        let columns = self.columns.map(|column| Numbers::new(&column));
        DayRows { len: self.len, columns, own_strings: self.own_strings }
    }

    /// Gives the row that is being added its entry in a column.
    fn set(&mut self, column: Column, number: Option<u64>) {
        if number.is_some() {
            let column = &mut self.columns[column as usize];
            column.resize(self.len, None);
            column.push(number);
        }
    }

    fn set_own_string(&mut self, column: Column, string: Option<&str>) {
        let number = string.map(|string| self.own_strings.push(string) as u64);
        self.set(column, number);
    }

    fn set_name(&mut self, column: Column, name: Option<&str>) {
        let number = name.map(|name| self.names.push(name) as u64);
        self.set(column, number);
    }

    fn set_names<'a>(
        &mut self,
        list: Column,
        element: Column,
        names: impl IntoIterator<Item = &'a String>,
    ) {
        let elements = &mut self.columns[element as usize];
        elements.extend(names.into_iter().map(|name| Some(self.names.push(name) as u64)));
        let end = elements.len() as u64;
        self.set(list, Some(end));
    }

    fn set_times(&mut self, times: &Times) {
        let Times { event_at, filed_date, index_date, acceptance_at, available_at } = *times;
        for (column, date) in [(FiledDate, filed_date), (IndexDate, index_date)] {
            let (year, month, day) = (date.year() + YEAR_BIAS, date.month(), date.day());
            self.set(column, Some((year as u64) << 9 | (month as u64) << 5 | day as u64));
        }
        let instants =
            [(EVENT_AT, event_at), (ACCEPTANCE_AT, acceptance_at), (AVAILABLE_AT, available_at)];
        for ([second, fraction], instant) in instants {
            let Some(instant) = instant else { continue };
            self.set(second, Some((instant.as_second() + SECOND_BIAS).cast_unsigned()));
            self.set(fraction, Some(instant.subsec_nanosecond() as u64).filter(|it| *it != 0));
        }
    }
}

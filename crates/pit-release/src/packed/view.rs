//! One row, read where it lies.

use jiff::Timestamp;
use jiff::civil::Date;
use pit_base::Strings;

use super::day::Column::{self, *};
use super::day::{ACCEPTANCE_AT, AVAILABLE_AT, DayRows, EVENT_AT};
use crate::text_place::TextPlace;
use crate::{Accession, Filer, Row, RowKey, Story, Times};

/// A loaded [`Row`], of which only the fields that are asked for are unpacked.
#[derive(Clone, Copy)]
pub struct RowView<'a> {
    pub(crate) day: &'a DayRows,
    pub(crate) index: usize,
    pub(crate) names: &'a Strings,
}

impl<'a> RowView<'a> {
    pub fn row_key(self) -> RowKey {
        RowKey(self.day.required(Key, self.index))
    }

    pub fn accession(self) -> Option<String> {
        match self.day.number(AccessionNumber, self.index) {
            Some(digits) => Some(Accession::of_digits(digits).to_string()),
            None => self.day.own_string(OddAccession, self.index).map(str::to_owned),
        }
    }

    pub fn cik(self) -> Option<u64> {
        self.day.number(Cik, self.index)
    }

    pub fn company(self) -> &'a str {
        self.name(Company, self.index)
    }

    pub fn co_filers(self) -> Vec<Filer> {
        let filer = |element| Filer {
            cik: self.day.number(CoFilerCik, element),
            company: self.name(CoFilerCompany, element).to_owned(),
        };
        self.day.elements(CoFilers, self.index).map(filer).collect()
    }

    pub fn form(self) -> &'a str {
        self.name(Form, self.index)
    }

    pub fn filed_date(self) -> Date {
        self.day.date(FiledDate, self.index)
    }

    pub fn index_date(self) -> Date {
        self.day.date(IndexDate, self.index)
    }

    pub fn times(self) -> Times {
        let instant = |columns| self.day.instant(columns, self.index);
        Times {
            event_at: instant(EVENT_AT),
            filed_date: self.filed_date(),
            index_date: self.index_date(),
            acceptance_at: instant(ACCEPTANCE_AT),
            available_at: instant(AVAILABLE_AT),
        }
    }

    /// When EDGAR accepted a filing, or a story was published.
    pub fn came_out_at(self) -> Option<Timestamp> {
        self.day.instant(if self.is_story() { AVAILABLE_AT } else { ACCEPTANCE_AT }, self.index)
    }

    pub fn is_story(self) -> bool {
        self.day.number(Title, self.index).is_some()
    }

    /// A story's symbols. A filing has none.
    pub fn symbols(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.list(Symbols, Symbol)
    }

    /// Every field, unpacked.
    pub fn to_row(self) -> Row {
        let Self { day, index, .. } = self;
        let story = |title: &str| Story {
            title: title.to_owned(),
            symbols: self.symbols().map(str::to_owned).collect(),
            source: day.number(Source, index).map(|_| self.name(Source, index).to_owned()),
            story_id: day.own_string(StoryId, index).map(str::to_owned),
        };
        Row {
            row_key: self.row_key(),
            accession: self.accession(),
            cik: self.cik(),
            company: self.company().to_owned(),
            co_filers: self.co_filers(),
            form: self.form().to_owned(),
            items: self.list(Items, Item).map(str::to_owned).collect(),
            times: self.times(),
            story: day.own_string(Title, index).map(story).map(Box::new),
        }
    }

    /// `None` if its text is empty.
    pub(crate) fn text_place(self) -> Option<TextPlace> {
        let number = |column| self.day.number(column, self.index);
        Some(TextPlace {
            at: number(TextAt)?,
            bytes: number(TextBytes)?,
            check: number(TextCheck)?,
        })
    }

    fn name(self, column: Column, index: usize) -> &'a str {
        &self.names[self.day.required(column, index) as usize]
    }

    fn list(self, list: Column, element: Column) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.day.elements(list, self.index).map(move |index| self.name(element, index))
    }
}

//! One arm's days, joined, so that a row is found by its position or its key.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use pit_base::{Dictionary, Error, Result, Strings};
use rustc_hash::FxBuildHasher;

use crate::packed::{DayDraft, DayRows};
use crate::text_place::TextPlace;
use crate::texts::Texts;
use crate::{Filing, RowKey, RowView};

pub(crate) struct RowStore {
    days: Vec<(DayRows, Texts)>,
    /// The position of each day's first row, and then the count of all rows.
    starts: Vec<usize>,
    names: Strings,
    /// Positions, by the hash of their row's key.
    positions: HashTable<u32>,
}

impl RowStore {
    /// Joins days that were finished with this dictionary. It refuses a repeated key.
    pub(crate) fn new(days: Vec<(DayRows, Texts)>, names: Mutex<Dictionary>) -> Result<Self> {
        let mut starts = vec![0];
        for (day, _) in &days {
            starts.push(starts[starts.len() - 1] + day.len());
        }
        let names = names.into_inner().unwrap_or_else(PoisonError::into_inner).into_strings();
        let store = Self { days, starts, names, positions: HashTable::new() };

        let key_at = |position: &u32| store.row(*position as usize).row_key();
        let mut positions = HashTable::with_capacity(store.len());
        for (position, key) in (0..).zip(store.iter().map(RowView::row_key)) {
            match positions.entry(hash(key), |it| key_at(it) == key, |it| hash(key_at(it))) {
                Entry::Occupied(_) => return Err(repeated_key(key)),
                Entry::Vacant(entry) => entry.insert(position),
            };
        }
        Ok(Self { positions, ..store })
    }

    pub(crate) fn in_memory(filings: Vec<Filing>) -> Result<Self> {
        let (mut day, mut texts, names) = (DayDraft::default(), Vec::new(), Mutex::default());
        for Filing { row, text } in filings {
            day.push(&row, TextPlace::of_row(texts.len(), text.as_bytes()));
            texts.push(text);
        }
        Self::new(vec![(day.finish(&names), Texts::Memory(texts))], names)
    }

    pub(crate) fn len(&self) -> usize {
        self.starts[self.days.len()]
    }

    pub(crate) fn row(&self, position: usize) -> RowView<'_> {
        let day = self.day_of(position);
        RowView { day: &self.days[day].0, index: position - self.starts[day], names: &self.names }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = RowView<'_>> + Clone {
        self.days.iter().flat_map(move |(day, _)| {
            (0..day.len()).map(move |index| RowView { day, index, names: &self.names })
        })
    }

    pub(crate) fn position(&self, key: RowKey) -> Option<usize> {
        let found = self.positions.find(hash(key), |it| self.row(*it as usize).row_key() == key);
        found.map(|position| *position as usize)
    }

    pub(crate) fn text(&self, position: usize) -> Result<String> {
        let (_, texts) = &self.days[self.day_of(position)];
        self.row(position).text_place().map_or(Ok(String::new()), |place| texts.read(place))
    }

    fn day_of(&self, position: usize) -> usize {
        self.starts.partition_point(|start| *start <= position) - 1
    }
}

fn hash(key: RowKey) -> u64 {
    FxBuildHasher.hash_one(key)
}

pub(crate) fn repeated_key(key: RowKey) -> Error {
    Error::new(format!("two rows have the key {key}")).hint("give each row a `row_key` of its own")
}

//! Finds a company's rows without looking at any other's.

use std::collections::BTreeMap;

use pit_release::ArmRows;

use super::words::words;
use crate::timeline::{Rank, Timeline};

pub(crate) struct Companies {
    /// The ranks of each form that one company filed under one name, sorted by that name.
    groups: Vec<(String, Vec<Rank>)>,
    /// Each CIK with a place in `groups`, sorted.
    by_cik: Vec<(u64, usize)>,
}

impl Companies {
    pub(crate) fn new(timeline: &Timeline<ArmRows>) -> Self {
        let mut groups = BTreeMap::<_, Vec<Rank>>::new();
        for (rank, row) in timeline.ranked().filter(|(_, row)| row.story.is_none()) {
            groups.entry((plain_name(&row.company), row.cik, &row.form)).or_default().push(rank);
        }
        let mut by_cik: Vec<_> = groups
            .keys()
            .zip(0..)
            .filter_map(|((_, cik, _), place)| Some(((*cik)?, place)))
            .collect();
        by_cik.sort_unstable();
        let groups = groups.into_iter().map(|((name, ..), ranks)| (name, ranks));
        Self { groups: groups.collect(), by_cik }
    }

    /// The groups of ranks that have just this name.
    pub(crate) fn named(&self, name: &str) -> Vec<&[Rank]> {
        let name = plain_name(name);
        let from = &self.groups[self.groups.partition_point(|(other, _)| *other < name)..];
        from.iter().take_while(|(other, _)| *other == name).map(|(_, ranks)| &ranks[..]).collect()
    }

    /// The groups of ranks that have this CIK, or whose name starts with these words.
    pub(crate) fn matching(&self, cik: Option<u64>, name: &str) -> Vec<&[Rank]> {
        let name = plain_name(name);
        let first_named = self.groups.partition_point(|(other, _)| *other < name);
        let named = (first_named..self.groups.len())
            .take_while(|place| !name.is_empty() && self.groups[*place].0.starts_with(&name));
        let first_numbered = self.by_cik.partition_point(|(other, _)| Some(*other) < cik);
        let numbered =
            self.by_cik[first_numbered..].iter().take_while(|(other, _)| Some(*other) == cik);

        let mut places: Vec<usize> = named.chain(numbered.map(|(_, place)| *place)).collect();
        places.sort_unstable();
        places.dedup();
        places.into_iter().map(|place| &self.groups[place].1[..]).collect()
    }
}

/// The name's words in lower case, each followed by a space.
fn plain_name(name: &str) -> String {
    words(name)
        .flat_map(|(_, word)| word.chars().flat_map(char::to_lowercase).chain([' ']))
        .collect()
}

//! Finds a company's rows without looking at any other's.

use std::ops::Range;

use pit_release::RowView;
use rustc_hash::FxHashMap;

use crate::search::words;
use crate::timeline::Rank;

/// A group is the ascending ranks of one form that one company filed under one name.
pub(crate) struct Companies {
    /// Every group, end to end.
    ranks: Vec<Rank>,
    /// Where each group starts in `ranks`, and then where the last ends.
    starts: Vec<u32>,
    /// Sorted by name.
    registrants: Vec<Registrant>,
    /// Each CIK with a place in `registrants`, sorted.
    by_cik: Vec<(u64, u32)>,
}

/// One company under one name.
struct Registrant {
    plain_name: Box<str>,
    cik: Option<u64>,
    groups: Range<u32>,
}

impl Companies {
    /// `forms` are the ascending ranks of each form.
    pub(crate) fn new<'a>(
        forms: impl Iterator<Item = &'a Vec<Rank>> + Clone,
        row: impl Fn(Rank) -> RowView<'a>,
    ) -> Self {
        let (mut registrants, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut filings = Vec::with_capacity(forms.clone().map(Vec::len).sum());
        for (form, ranks) in (0u32..).zip(forms) {
            for (rank, row) in ranks.iter().map(|it| (*it, row(*it))).filter(|it| !it.1.is_story())
            {
                let registrant = *numbers.entry((row.company(), row.cik())).or_insert_with(|| {
                    let plain_name = plain_name(row.company()).into();
                    registrants.push(Registrant { plain_name, cik: row.cik(), groups: 0..0 });
                    registrants.len() as u32 - 1
                });
                filings.push((registrant, form, rank));
            }
        }
        filings.sort_unstable();

        let mut starts = vec![0];
        for (registrant, own) in registrants.iter_mut().zip(filings.chunk_by(|a, b| a.0 == b.0)) {
            let first = starts.len() as u32 - 1;
            for group in own.chunk_by(|a, b| a.1 == b.1) {
                starts.push(starts[starts.len() - 1] + group.len() as u32);
            }
            registrant.groups = first..starts.len() as u32 - 1;
        }
        registrants.sort_by(|a, b| a.plain_name.cmp(&b.plain_name));
        let mut by_cik: Vec<_> = registrants
            .iter()
            .zip(0..)
            .filter_map(|(registrant, place)| Some((registrant.cik?, place)))
            .collect();
        by_cik.sort_unstable();
        registrants.shrink_to_fit();
        starts.shrink_to_fit();
        Self {
            ranks: filings.iter().map(|(.., rank)| *rank).collect(),
            starts,
            registrants,
            by_cik,
        }
    }

    /// The groups that have just this name.
    pub(crate) fn named(&self, name: &str) -> Vec<&[Rank]> {
        let name = plain_name(name);
        self.groups(self.places_from(&name, |other| other == name))
    }

    /// The groups that have this CIK, or whose name starts with these words.
    pub(crate) fn matching(&self, cik: Option<u64>, name: &str) -> Vec<&[Rank]> {
        let name = plain_name(name);
        let named = self.places_from(&name, |other| !name.is_empty() && other.starts_with(&name));
        let first_numbered = self.by_cik.partition_point(|(other, _)| Some(*other) < cik);
        let numbered =
            self.by_cik[first_numbered..].iter().take_while(|(other, _)| Some(*other) == cik);

        let mut places: Vec<usize> = named.chain(numbered.map(|it| it.1 as usize)).collect();
        places.sort_unstable();
        places.dedup();
        self.groups(places.into_iter())
    }

    /// The places in `registrants` from that of `name`, for as long as their names fit.
    fn places_from(&self, name: &str, fits: impl Fn(&str) -> bool) -> Range<usize> {
        let first = self.registrants.partition_point(|registrant| *registrant.plain_name < *name);
        first
            ..first + self.registrants[first..].iter().take_while(|it| fits(&it.plain_name)).count()
    }

    fn groups(&self, places: impl Iterator<Item = usize>) -> Vec<&[Rank]> {
        let start = |group: u32| self.starts[group as usize] as usize;
        let groups = places.flat_map(|place| self.registrants[place].groups.clone());
        groups.map(|group| &self.ranks[start(group)..start(group + 1)]).collect()
    }
}

/// The name's words in lower case, each followed by a space.
fn plain_name(name: &str) -> String {
    words(name)
        .flat_map(|(_, word)| word.chars().flat_map(char::to_lowercase).chain([' ']))
        .collect()
}

//! Finds one company's series of one concept, without looking at any other.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pit_base::Result;
use pit_input::symbol::caseless;
use pit_release::{Fact, Facts, Release, Series, Subject};

use super::horizon::{Horizon, stated_at};
use super::items::Item;
use super::measure::{Measure, is_a_sum};
use crate::alias::Alias;
use crate::clock::day_ends;

/// A release's facts, the future too. All arms and clocks share it.
#[derive(Default)]
pub struct FactIndex {
    facts: Facts,
    /// Each subject's series, by its CIK and by its [`caseless`] symbol.
    by_cik: BTreeMap<u64, Vec<Range<usize>>>,
    by_symbol: BTreeMap<String, Vec<Range<usize>>>,
    of_no_company: Range<usize>,
    traits: Vec<OnceLock<Traits>>,
}

/// What is worked out once for each series, when it is first read.
#[derive(Clone, Copy)]
struct Traits {
    measure: Measure,
    is_a_sum: bool,
    /// No period ends more than this after it was stated. It bounds a search, and no answer.
    days_ahead: i32,
}

impl Traits {
    fn of(series: &Series, facts: &[Fact]) -> Self {
        let ahead =
            |it: &Fact| day_ends(it.end).duration_since(stated_at(it).min(day_ends(it.filed_date)));
        let hours = facts.iter().map(|it| ahead(it).as_hours()).max();
        Self {
            measure: measure_of(series),
            is_a_sum: is_a_sum(&series.concept),
            days_ahead: (hours.unwrap_or(0).max(0) / 24 + 1) as i32,
        }
    }
}

/// A known tag decides, since a user's table may have no units, or give a value for each share the
/// unit of its currency.
fn measure_of(Series { concept, unit, .. }: &Series) -> Measure {
    Item::with_tag(concept).map_or_else(|| Measure::of(concept, unit), |it| it.measure)
}

/// All series of one company, each run of them with the symbol by which it was found.
pub(crate) struct Shelves<'a> {
    index: &'a FactIndex,
    runs: Vec<(Range<usize>, Option<&'a Alias<'a>>)>,
}

/// One series that may state a concept.
#[derive(Clone, Copy)]
pub(super) struct Tagged<'a> {
    pub(super) series: &'a Series,
    pub(super) facts: &'a [Fact],
    /// Its group among an item's tags, and its place in that group.
    pub(super) precedence: (usize, usize),
    pub(super) measure: Measure,
    pub(super) is_a_sum: bool,
    pub(super) days_ahead: i32,
    alias: Option<&'a Alias<'a>>,
}

impl FactIndex {
    /// `None` for a release that has no facts.
    pub fn load(release: &Release) -> Result<Option<Arc<Self>>> {
        Ok(release.load_facts()?.map(Self::new).map(Arc::new))
    }

    pub fn new(facts: Facts) -> Self {
        let (mut index, mut start) = (Self::default(), 0);
        for own in facts.series().chunk_by(|a, b| a.subject == b.subject) {
            let (Subject { cik, symbol }, run) = (&own[0].subject, start..start + own.len());
            cik.iter().for_each(|cik| index.by_cik.entry(*cik).or_default().push(run.clone()));
            symbol
                .iter()
                .for_each(|it| index.by_symbol.entry(caseless(it)).or_default().push(run.clone()));
            if cik.is_none() && symbol.is_none() {
                index.of_no_company = run.clone();
            }
            start = run.end;
        }
        Self { traits: vec![OnceLock::new(); facts.series().len()], facts, ..index }
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// The companies' concepts that may be amounts, but whose unit does not say so for a mask.
    pub fn unmeasured_concepts(&self) -> BTreeSet<&str> {
        let may_be_money = |unit: &str| {
            unit.is_empty()
                || ["thousand", "illion", "000"].iter().any(|it| unit.to_lowercase().contains(it))
        };
        let all = self.facts.series().iter().enumerate();
        all.filter(|(place, series)| {
            !self.of_no_company.contains(place)
                && may_be_money(&series.unit)
                && measure_of(series) == Measure::Other
        })
        .map(|(_, series)| &*series.concept)
        .collect()
    }

    pub(crate) fn has_companies(&self) -> bool {
        self.of_no_company.len() < self.traits.len()
    }

    pub(crate) fn of_no_company(&self) -> Shelves<'_> {
        Shelves { index: self, runs: vec![(self.of_no_company.clone(), None)] }
    }

    /// A CIK that both sides have decides. Otherwise a symbol does.
    pub(crate) fn of_company<'a>(&'a self, cik: Option<u64>, aliases: &'a [Alias]) -> Shelves<'a> {
        let by_cik = cik.and_then(|cik| self.by_cik.get(&cik)).into_iter().flatten();
        let mut runs: Vec<_> = by_cik.map(|run| (run.clone(), None)).collect();
        for alias in aliases {
            for run in self.by_symbol.get(&caseless(alias.symbol)).into_iter().flatten() {
                let is_decided = cik.and(self.facts.series()[run.start].subject.cik).is_some();
                if !is_decided && runs.iter().all(|(known, _)| known != run) {
                    runs.push((run.clone(), Some(alias)));
                }
            }
        }
        Shelves { index: self, runs }
    }
}

impl<'a> Shelves<'a> {
    pub(crate) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The series of a tag, in any letter case.
    pub(super) fn of_tag(
        &self,
        tag: &str,
        precedence: (usize, usize),
        found: &mut Vec<Tagged<'a>>,
    ) {
        let all = self.index.facts.series();
        for (run, alias) in &self.runs {
            let first =
                run.start + all[run.clone()].partition_point(|it| it.cmp_concept(tag).is_lt());
            let places = (first..run.end).take_while(|place| all[*place].cmp_concept(tag).is_eq());
            found.extend(places.map(|place| self.tagged(place, precedence, *alias)));
        }
    }

    pub(super) fn of_item(&self, item: &Item) -> Vec<Tagged<'a>> {
        let mut found = Vec::new();
        for (group, tags) in item.tags.iter().enumerate() {
            tags.iter()
                .enumerate()
                .for_each(|(place, tag)| self.of_tag(tag, (group, place), &mut found));
        }
        if !item.tags.iter().copied().flatten().any(|tag| tag.eq_ignore_ascii_case(item.name)) {
            self.of_tag(item.name, (item.tags.len(), 0), &mut found);
        }
        found
    }

    /// Every concept of which something is knowable.
    pub(crate) fn concepts(&self, horizon: Horizon) -> Vec<&'a str> {
        let all = self
            .runs
            .iter()
            .flat_map(|(run, alias)| run.clone().map(|it| self.tagged(it, (0, 0), *alias)));
        let known = all.filter(|it| it.facts.iter().any(|fact| it.shows(fact, horizon)));
        let mut concepts: Vec<&str> = known.map(|it| &*it.series.concept).collect();
        concepts.sort_by_cached_key(|concept| (concept.to_ascii_lowercase(), *concept));
        concepts.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        concepts
    }

    fn tagged(
        &self,
        place: usize,
        precedence: (usize, usize),
        alias: Option<&'a Alias>,
    ) -> Tagged<'a> {
        let (series, facts) = (&self.index.facts.series()[place], self.index.facts.of(place));
        let Traits { measure, is_a_sum, days_ahead } =
            *self.index.traits[place].get_or_init(|| Traits::of(series, facts));
        Tagged { series, facts, precedence, measure, is_a_sum, days_ahead, alias }
    }
}

impl Tagged<'_> {
    #[inline]
    pub(super) fn shows(&self, fact: &Fact, horizon: Horizon) -> bool {
        horizon.is_knowable(fact) && self.alias.is_none_or(|it| it.covers(fact.filed_date))
    }
}

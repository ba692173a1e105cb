//! `pit_search`: BM25 whose statistics come from knowable rows alone.
//!
//! A general search index would rank with word counts from the future. This one stores only what
//! each row says of itself, and counts rows, lengths and document frequencies at query time.

mod index;
mod snippet;

use pit_base::{Error, Result};
use pit_release::RowJson;
use serde::Serialize;

pub(crate) use self::index::{Index, words};
use self::index::{Segment, push_lower_case};
use crate::definitions::{Forms, MAX_SEARCH_LIMIT, Search, checked_limit};
use crate::world::Rank;
use crate::{Answer, Toolbox};

const DEFAULT_LIMIT: usize = 10;
const MAX_QUERY_WORDS: usize = 256;

/// BM25's usual constants: how soon repeats of a word stop adding, and how much length counts.
const K1: f64 = 1.2;
const B: f64 = 0.75;

#[derive(Serialize)]
struct Hits<'a> {
    rows: Vec<Hit<'a>>,
    total: usize,
}

#[derive(Serialize)]
struct Hit<'a> {
    #[serde(flatten)]
    row: RowJson<'a>,
    score: f64,
    snippet: String,
}

struct Scored {
    /// Each matching row's score.
    rows: Vec<(f64, Rank)>,
    /// The query's words, rarest first.
    terms: Vec<String>,
}

impl Toolbox {
    pub(crate) fn search(&self, search: &Search) -> Result<Answer> {
        let limit = checked_limit(search.limit, DEFAULT_LIMIT, MAX_SEARCH_LIMIT);
        let (limit, terms) = match limit.and_then(|limit| Ok((limit, terms_of(&search.query)?))) {
            Ok(checked) => checked,
            Err(error) => return Ok(Answer::invalid(&error)),
        };
        let Scored { rows: mut best, terms } = self.score(terms)?;
        if search.forms.is_some() {
            best.retain(|(_, rank)| {
                Forms::admit(search.forms.as_ref(), &self.world.row(*rank).form)
            });
        }
        let total = best.len();
        let better = |a: &(f64, Rank), b: &(f64, Rank)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
        if total > limit {
            best.select_nth_unstable_by(limit, better);
            best.truncate(limit);
        }
        best.sort_unstable_by(better);

        let hit = |&(score, rank): &(f64, Rank)| {
            let (row, text) =
                (self.world.row(rank), self.world.rows.text(self.world.position(rank))?);
            let snippet =
                if text.is_empty() { row.title() } else { snippet::around(&terms, &text) };
            Ok(Hit { row: row.json(), score: (score * 1e6).round() / 1e6, snippet })
        };
        let hits = Hits { rows: best.iter().map(hit).collect::<Result<_>>()?, total };
        Ok(Answer::new(&hits, best.iter().map(|(_, rank)| self.world.row(*rank).row_key).collect()))
    }

    fn score(&self, terms: Vec<String>) -> Result<Scored> {
        let ranks = &self.world.ranks;
        let is_knowable = |position: usize| ranks[position] < self.knowable;
        let segments = self.world.index.segments_with(is_knowable, &self.world.rows)?;
        let knowable_length = |segment: &&Segment| -> u64 {
            let lengths = segment.lengths.iter().zip(&ranks[segment.first..]);
            lengths
                .map(|(length, rank)| u64::from(*length) * u64::from(*rank < self.knowable))
                .sum()
        };
        let row_count = f64::from(self.knowable);
        let mean_length = segments.iter().map(knowable_length).sum::<u64>() as f64 / row_count;

        let mut scores = vec![0.0; self.knowable as usize];
        let (mut matched, mut weighted_terms) = (Vec::new(), Vec::new());
        for term in terms {
            let uses = || {
                (segments.iter().flat_map(|segment| segment.uses_of(&term)))
                    .filter(|word_use| is_knowable(word_use.position))
            };
            let holders = uses().count() as f64;
            let rarity = libm::log(1.0 + (row_count - holders + 0.5) / (holders + 0.5));
            uses().for_each(|word_use| {
                let rank = ranks[word_use.position];
                if scores[rank as usize] == 0.0 {
                    matched.push(rank);
                }
                let damping = K1 * (1.0 - B + B * word_use.row_length / mean_length);
                scores[rank as usize] +=
                    rarity * word_use.count * (K1 + 1.0) / (word_use.count + damping);
            });
            weighted_terms.push((rarity, term));
        }
        weighted_terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(Scored {
            rows: matched.into_iter().map(|rank| (scores[rank as usize], rank)).collect(),
            terms: weighted_terms.into_iter().map(|(_, term)| term).collect(),
        })
    }
}

/// A query's distinct words, sorted, so that their order cannot move a sum.
fn terms_of(query: &str) -> Result<Vec<String>> {
    let lower_case = |(_, word)| {
        let mut term = String::new();
        push_lower_case(word, &mut term);
        term
    };
    let mut terms: Vec<String> = words(query).take(MAX_QUERY_WORDS + 1).map(lower_case).collect();
    if terms.len() > MAX_QUERY_WORDS {
        return Err(Error::new(format!("`query` may hold at most {MAX_QUERY_WORDS} words")));
    }
    terms.sort_unstable();
    terms.dedup();
    Ok(terms)
}

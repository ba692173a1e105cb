//! `pit_search`: BM25 whose statistics come from knowable rows alone.
//!
//! A general search index would rank with word counts from the future. This one stores only what
//! each row says of itself, and counts rows, lengths and document frequencies at query time.

use pit_base::Result;
use pit_release::RowJson;
use serde::Serialize;
use serde_json::Value;

use super::definition::{Needs, Parameter, Tool, Type, count};
use super::filter::{END, FORMS, Filter, START, SYMBOL};
use super::snippet;
use crate::documents::Documents;
use crate::documents::words::{Segment, push_lower_case, words};
use crate::timeline::Rank;
use crate::{Answer, Toolbox};

const DEFAULT_LIMIT: usize = 10;
const MAX_QUERY_WORDS: usize = 256;

/// BM25's usual constants: how soon repeats of a word stop adding, and how much length counts.
const K1: f64 = 1.2;
const B: f64 = 0.75;

pub(super) const QUERY: Parameter = Parameter("query", Type::Query, "The words to look for.");
pub(super) const LIMIT: Parameter =
    Parameter("limit", Type::Limit(1_000), "The most rows to return. The default is 10.");

pub(super) const TOOL: Tool = Tool {
    name: "pit_search",
    description: "Searches the titles and text of the documents that are knowable now, best match \
        first.",
    needs: Needs::Documents,
    parameters: &[QUERY, LIMIT, FORMS, SYMBOL, START, END],
    answer: search,
};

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
    rows: Vec<(f64, Rank)>,
    /// The query's words, rarest first.
    terms: Vec<String>,
}

fn search(now: &Toolbox, arguments: &Value) -> Result<Answer> {
    let (timeline, limit) =
        (&now.world.documents.timeline, count(&arguments["limit"], DEFAULT_LIMIT));
    let Some(terms) = terms_of(arguments["query"].as_str().unwrap_or_default()) else {
        return Ok(Answer::invalid(&format!("`query` may hold at most {MAX_QUERY_WORDS} words")));
    };
    let filter = match Filter::new(now, arguments) {
        Ok(filter) => filter,
        Err(fault) => return Ok(Answer::invalid(&fault)),
    };
    let Scored { rows: mut best, terms } = score(now, terms)?;
    if !filter.is_open() {
        best.retain(|(_, rank)| filter.admits(*rank));
    }
    let total = best.len();
    let better = |a: &(f64, Rank), b: &(f64, Rank)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
    if total > limit {
        best.select_nth_unstable_by(limit, better);
        best.truncate(limit);
    }
    best.sort_unstable_by(better);

    let hit = |&(score, rank): &(f64, Rank)| {
        let (row, text) = (timeline.record(rank), timeline.source().text(timeline.position(rank))?);
        let snippet = if text.is_empty() { row.title() } else { snippet::around(&terms, &text) };
        Ok(Hit { row: row.json(), score: (score * 1e6).round() / 1e6, snippet })
    };
    let hits = Hits { rows: best.iter().map(hit).collect::<Result<_>>()?, total };
    Ok(Answer::new(&hits, best.iter().map(|(_, rank)| timeline.record(*rank).row_key).collect()))
}

fn score(now: &Toolbox, terms: Vec<String>) -> Result<Scored> {
    let Documents { timeline, words, .. } = &now.world.documents;
    let (ranks, knowable) = (timeline.ranks(), now.knowable);
    let is_knowable = move |position: usize| ranks[position] < knowable;
    let segments = words.segments_with(is_knowable, timeline.source())?;
    let knowable_length = |segment: &&Segment| -> u64 {
        let lengths = segment.lengths.iter().zip(&ranks[segment.first..]);
        lengths.map(|(length, rank)| u64::from(*length) * u64::from(*rank < knowable)).sum()
    };
    let row_count = f64::from(now.knowable);
    let mean_length = segments.iter().map(knowable_length).sum::<u64>() as f64 / row_count;

    // Only knowable rows have a place here.
    let mut scores = vec![0.0; now.knowable as usize];
    let (mut matched, mut weighted_terms) = (Vec::new(), Vec::new());
    for term in terms {
        let knowable_uses = |segment: &&Segment| {
            segment.uses_of(&term).filter(|word_use| is_knowable(word_use.position)).count()
        };
        let holders = segments.iter().map(knowable_uses).sum::<usize>() as f64;
        let rarity = libm::log(1.0 + (row_count - holders + 0.5) / (holders + 0.5));
        // Plain loops: as one chain of iterators, this is a quarter slower.
        for segment in &segments {
            for word_use in segment.uses_of(&term) {
                let rank = ranks[word_use.position];
                let Some(score) = scores.get_mut(rank as usize) else { continue };
                if *score == 0.0 {
                    matched.push(rank);
                }
                let damping = K1 * (1.0 - B + B * word_use.row_length / mean_length);
                *score += rarity * word_use.count * (K1 + 1.0) / (word_use.count + damping);
            }
        }
        weighted_terms.push((rarity, term));
    }
    weighted_terms.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(Scored {
        rows: matched.into_iter().map(|rank| (scores[rank as usize], rank)).collect(),
        terms: weighted_terms.into_iter().map(|(_, term)| term).collect(),
    })
}

/// A query's distinct words, sorted, so that their order cannot move a sum; `None` if too many.
fn terms_of(query: &str) -> Option<Vec<String>> {
    let lower_case = |(_, word)| {
        let mut term = String::new();
        push_lower_case(word, &mut term);
        term
    };
    let mut terms: Vec<String> = words(query).take(MAX_QUERY_WORDS + 1).map(lower_case).collect();
    if terms.len() > MAX_QUERY_WORDS {
        return None;
    }
    terms.sort_unstable();
    terms.dedup();
    Some(terms)
}

//! Okapi BM25, over the rows that are knowable.

use pit_base::Result;

use super::index::WordIndex;
use super::segment::{Posting, Segment};
use crate::timeline::Rank;

/// The usual constants: how soon repeats of a word stop adding, and how much length counts.
const K1: f64 = 1.2;
const B: f64 = 0.75;

pub(crate) struct Scored {
    /// Those that hold any term, in no order.
    pub(crate) rows: Vec<(f64, Rank)>,
    /// The query's terms, rarest first.
    pub(crate) terms: Vec<String>,
}

/// Scores the rows whose rank is below `knowable`. `ranks` are by position.
pub(crate) fn score(
    index: &WordIndex,
    ranks: &[Rank],
    knowable: Rank,
    terms: Vec<String>,
) -> Result<Scored> {
    let segments = index.segments_with(|position| ranks[position] < knowable)?;
    let knowable_length = |segment: &&Segment| -> u64 {
        let lengths = segment.lengths.iter().zip(&ranks[segment.first..]);
        lengths.map(|(length, rank)| u64::from(*length) * u64::from(*rank < knowable)).sum()
    };
    let row_count = f64::from(knowable);
    let mean_length = segments.iter().map(knowable_length).sum::<u64>() as f64 / row_count;

    // Only knowable rows have a place here.
    let mut scores = vec![0.0; knowable as usize];
    let (mut matched, mut weighted_terms) = (Vec::new(), Vec::new());
    for term in terms {
        let knowable_postings = |segment: &&Segment| {
            let mut postings = index.postings(segment, &term)?;
            postings.retain(|posting| ranks[segment.first + usize::from(posting.row)] < knowable);
            Ok(postings)
        };
        let postings = segments.iter().map(knowable_postings).collect::<Result<Vec<_>>>()?;
        let holders = postings.iter().map(Vec::len).sum::<usize>() as f64;
        let rarity = libm::log(1.0 + (row_count - holders + 0.5) / (holders + 0.5));
        for (segment, postings) in segments.iter().zip(postings) {
            for Posting { row, count } in postings {
                let (row, count) = (usize::from(row), f64::from(count));
                let rank = ranks[segment.first + row];
                let score = &mut scores[rank as usize];
                if *score == 0.0 {
                    matched.push(rank);
                }
                let damping = K1 * (1.0 - B + B * f64::from(segment.lengths[row]) / mean_length);
                *score += rarity * count * (K1 + 1.0) / (count + damping);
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

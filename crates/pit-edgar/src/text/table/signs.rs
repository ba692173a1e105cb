//! Filers give `$`, `)` and `%` cells of their own, to line up the digits. Here they rejoin them.

use std::collections::{BTreeMap, BTreeSet};

use super::cell::Cell;

const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
const DASHES: [char; 4] = ['-', '−', '–', '—'];

/// A figure keeps its own span, so that it stays in line with those that have no sign.
pub(super) fn attach(rows: &mut [Vec<Cell>]) {
    let mut below = FigureSpans::default();
    let mut currency_ends = BTreeSet::new();
    for row in rows.iter_mut().rev() {
        // `dedup_by` hands over each cell with the last one kept, and drops it on `true`.
        row.dedup_by(|cell, last| {
            let opens = opens_figure(&last.text) && starts_as_figure(&cell.text);
            let is_rate = is_percent_sign(&cell.text) && ends_as_figure(&last.text);
            if opens && !below.lie_under(last) {
                if last.span.end == cell.span.start {
                    currency_ends.insert(last.span.end);
                }
                last.span = cell.span.clone();
            } else if !cell.text.starts_with(')') && (!is_rate || below.lie_under(cell)) {
                return false;
            }
            last.text.push_str(&cell.text);
            true
        });
        below.add(row);
    }
    rows.iter_mut().for_each(|row| reach_past_currency(row, &currency_ends));
}

/// A heading or a dash that stands in the column of `$` belongs with the figures beside it.
fn reach_past_currency(row: &mut [Cell], currency_ends: &BTreeSet<usize>) {
    let mut next_start = usize::MAX;
    for Cell { span, .. } in row.iter_mut().rev() {
        if span.end < next_start && currency_ends.contains(&span.end) {
            span.end += 1;
        }
        next_start = span.start;
    }
}

/// For each column in which a figure starts, the earliest end of one.
#[derive(Default)]
struct FigureSpans(BTreeMap<usize, usize>);

impl FigureSpans {
    fn add(&mut self, row: &[Cell]) {
        for Cell { span, .. } in row.iter().filter(|cell| cell.is_figure()) {
            let end = self.0.entry(span.start).or_insert(span.end);
            *end = span.end.min(*end);
        }
    }

    /// If so, a `$` or `%` is a column's heading.
    fn lie_under(&self, sign: &Cell) -> bool {
        self.0.range(sign.span.clone()).any(|(_, end)| *end <= sign.span.end)
    }
}

fn opens_figure(text: &str) -> bool {
    text == "(" || text.len() <= "(US$".len() && text.trim_end_matches('(').ends_with(CURRENCIES)
}

fn starts_as_figure(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || "(.+".contains(c) || DASHES.contains(&c))
}

fn ends_as_figure(text: &str) -> bool {
    text.ends_with(|c: char| c.is_ascii_digit() || c == ')' || DASHES.contains(&c))
}

/// With or without a bracket or a note's mark after it.
fn is_percent_sign(text: &str) -> bool {
    text.strip_prefix('%')
        .is_some_and(|rest| rest.chars().filter(|c| c.is_alphabetic()).count() < 2)
}

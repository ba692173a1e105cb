//! The last steps of any masking, which need to know no party.

use super::phrases::Phrases;
use super::placeholders::ADDRESS;
use super::{declared, file_numbers, numbering, people, shapes};
use crate::edit::{Edit, apply};

/// Makes `edits`, and masks the phrases that were `learnt`, the tickers and people that the text
/// introduces, and whatever has the shape of an identifier.
pub(super) fn finish<'a>(
    text: &str,
    mut edits: Vec<Edit<&'a str>>,
    mut learnt: Phrases<'a>,
) -> String {
    edits.extend(declared::tickers_and_people(text, &mut learnt));
    edits.extend(learnt.find(text));
    people::part_from_namesakes(text, &mut edits);
    people::take_in_given_names(text, &mut edits);
    edits.extend(shapes::find(text));
    edits.extend(file_numbers::find(text));
    apply(text, numbering::number(text, join_neighbours(text, edits)))
}

/// Joins edits that overlap, or that have the same replacement and only a space, a comma or an
/// initial between them.
fn join_neighbours<'a>(text: &str, mut edits: Vec<Edit<&'a str>>) -> Vec<Edit<&'a str>> {
    edits.sort_by_key(|edit| (edit.range.start, std::cmp::Reverse(edit.range.end)));
    edits.dedup_by(|next, kept| {
        let joins = match text.as_bytes().get(kept.range.end..next.range.start) {
            None => true,
            Some([] | [b' '] | [b' ', b'A'..=b'Z', b'.', b' ']) => next.with == kept.with,
            Some(b", ") => next.with == ADDRESS && kept.with == ADDRESS,
            Some(_) => false,
        };
        if joins {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        joins
    });
    edits
}

//! Reads a day's Parquet file, a row group at a time.

use pit_base::Result;

use super::checked::CheckedFile;
use super::columns::{self, Column, row_schema};
use super::decode::{Excerpt, decode_group, footer, undecodable, without_panic};
use super::text::{TextCache, TextColumn, TextGroup};
use crate::release::DataFile;
use crate::row::{Row, Story, for_each_field, for_each_story_field};
use crate::text_place::TextPlace;

/// Shows `keep` the rows whose form is wanted. It returns the number of rows in the file, and the
/// way to the texts of those that were kept.
pub(crate) fn read(
    file: DataFile,
    has_stories: bool,
    cache: &TextCache,
    wants_form: impl Fn(&str) -> bool,
    keep: impl FnMut(&Row, Option<TextPlace>),
) -> Result<(usize, TextColumn)> {
    let file = CheckedFile::new(file)?;
    // Later reads of text decode bytes that passed here.
    let (count, groups) =
        without_panic(&file, || read_groups(&file, has_stories, wants_form, keep))?;
    Ok((count, TextColumn { file, groups, cache: cache.clone() }))
}

fn read_groups(
    file: &CheckedFile,
    has_stories: bool,
    wants_form: impl Fn(&str) -> bool,
    mut keep: impl FnMut(&Row, Option<TextPlace>),
) -> Result<(usize, Vec<TextGroup>)> {
    let (mut count, mut groups) = (0, Vec::new());
    for group in footer(file, row_schema(has_stories))?.row_groups() {
        let [fields @ .., text, title] = group.columns() else {
            unreachable!("the schema was checked")
        };
        let bytes = Excerpt::spanning(file, group.columns())?;
        let chunks = fields.iter().chain(has_stories.then_some(title));
        let rows = decode_group(&bytes, chunks, group.num_rows(), |columns, rows| {
            (0..rows).map(|_| next_row(columns, has_stories)).collect::<Option<Vec<_>>>()
        });
        let rows = rows.map_err(|error| undecodable(file, error))?;
        let texts = TextGroup { chunk: text.clone(), first_row: count, rows: rows.len() };
        count += rows.len();
        if !rows.iter().any(|row| wants_form(&row.form)) {
            continue;
        }
        let mut has_text = false;
        for (number, (row, text)) in
            (texts.first_row..).zip(rows.iter().zip(texts.decode(file, &bytes)?))
        {
            if wants_form(&row.form) {
                let place = TextPlace::of_row(number, text.data());
                has_text |= place.is_some();
                keep(row, place);
            }
        }
        groups.extend(has_text.then_some(texts));
    }
    Ok((count, groups))
}

/// `None` in a damaged file. Where there are stories, the last column is `title`.
fn next_row(mut rest: &mut [Column], has_stories: bool) -> Option<Row> {
    let (mut row, mut story) = (Row::default(), Story::default());
    for_each_field!(&mut row, |_, field| *field = columns::pop(&mut rest)?);
    if has_stories {
        for_each_story_field!(&mut story, |_, field| *field = columns::pop(&mut rest)?);
        story.title = columns::pop(&mut rest)?;
        // Only a story has no company.
        row.story = row.company.is_empty().then(|| Box::new(story));
    }
    Some(row)
}

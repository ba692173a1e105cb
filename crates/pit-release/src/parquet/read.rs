//! Reads a day's Parquet file, a row group at a time.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use parquet::data_type::ByteArray;
use parquet::file::metadata::ColumnChunkMetaData;
use pit_base::Result;

use super::checked::CheckedFile;
use super::columns::{self, Column, row_schema};
use super::decode::{Excerpt, decode_column, decode_group, footer, undecodable, without_panic};
use crate::release::DataFile;
use crate::row::{Row, Story, for_each_field, for_each_story_field};

/// Gives `keep` the rows whose form is wanted, and returns the number of rows in the file.
pub(crate) fn read(
    file: DataFile,
    has_stories: bool,
    cache: &Arc<TextCache>,
    wants_form: impl Fn(&str) -> bool,
    keep: impl FnMut(Row, Option<TextCell>),
) -> Result<usize> {
    let file = Arc::new(CheckedFile::new(file)?);
    // Later reads of text decode bytes that passed here.
    without_panic(&file, || read_groups(&file, has_stories, cache, wants_form, keep))
}

fn read_groups(
    file: &Arc<CheckedFile>,
    has_stories: bool,
    cache: &Arc<TextCache>,
    wants_form: impl Fn(&str) -> bool,
    mut keep: impl FnMut(Row, Option<TextCell>),
) -> Result<usize> {
    let mut count = 0;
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
        count += rows.len();
        if !rows.iter().any(|row| wants_form(&row.form)) {
            continue;
        }
        let chunk = Arc::new(TextChunk {
            file: Arc::clone(file),
            column: text.clone(),
            rows: rows.len(),
            cache: Arc::clone(cache),
        });
        for (index, (row, text)) in rows.into_iter().zip(chunk.decode(&bytes)?).enumerate() {
            if wants_form(&row.form) {
                let cell = || TextCell { chunk: Arc::clone(&chunk), index };
                keep(row, (!text.data().is_empty()).then(cell));
            }
        }
    }
    Ok(count)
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

/// The texts of one row group.
struct TextChunk {
    file: Arc<CheckedFile>,
    column: ColumnChunkMetaData,
    rows: usize,
    cache: Arc<TextCache>,
}

impl TextChunk {
    fn decode(&self, bytes: &Excerpt) -> Result<VecDeque<ByteArray>> {
        let column = decode_column(bytes, &self.column, self.rows)
            .map_err(|error| undecodable(&self.file, error))?;
        if column.binary.len() != self.rows {
            return Err(self.file.file.damaged("this Parquet file has fewer texts than rows"));
        }
        Ok(column.binary)
    }
}

/// The texts of the row groups that were unpacked last, so that reading rows in order unpacks each
/// group once. The key is the address of the group's [`TextChunk`].
#[derive(Default)]
pub(crate) struct TextCache(Mutex<VecDeque<(usize, VecDeque<ByteArray>)>>);

/// Where a row's text lies in a Parquet file.
pub(crate) struct TextCell {
    chunk: Arc<TextChunk>,
    index: usize,
}

impl TextCell {
    pub(crate) fn read(&self) -> Result<String> {
        let Self { chunk, index } = self;
        let address = Arc::as_ptr(chunk).addr();
        let cache = || chunk.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cached =
            cache().iter().find(|(key, _)| *key == address).map(|(_, texts)| texts[*index].clone());
        let text = match cached {
            Some(text) => text,
            None => {
                let column = std::slice::from_ref(&chunk.column);
                let texts = chunk.decode(&Excerpt::spanning(&chunk.file, column)?)?;
                let text = texts[*index].clone();
                let mut cache = cache();
                cache.push_front((address, texts));
                cache.truncate(16.max(2 * rayon::current_num_threads()));
                text
            }
        };
        text.as_utf8().map(str::to_owned).map_err(|error| undecodable(&chunk.file, error))
    }
}

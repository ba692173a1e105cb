//! Reads a Parquet file, a row group at a time.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::{Buf, Bytes};
use parquet::column::reader::ColumnReader::{
    ByteArrayColumnReader, Int32ColumnReader, Int64ColumnReader,
};
use parquet::column::reader::get_column_reader;
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError::General;
use parquet::errors::{ParquetError, Result as Decoded};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::serialized_reader::SerializedPageReader;
use pit_base::{Error, Result, quietly};

use super::checked::CheckedFile;
use super::columns::{self, Column, SCHEMA};
use crate::release::DataFile;
use crate::row::{Row, for_each_field};

/// Gives `keep` the rows whose form is wanted, and returns the number of rows in the file.
pub(crate) fn read(
    file: DataFile,
    cache: &Arc<TextCache>,
    wants_form: impl Fn(&str) -> bool,
    keep: impl FnMut(Row, Option<TextCell>),
) -> Result<usize> {
    let file = Arc::new(CheckedFile::new(file)?);
    // The library can panic on a damaged file. Later reads of text decode bytes that passed here.
    quietly(|| read_groups(&file, cache, wants_form, keep))
        .unwrap_or_else(|| Err(undecodable(&file, General("it is damaged".into()))))
}

fn read_groups(
    file: &Arc<CheckedFile>,
    cache: &Arc<TextCache>,
    wants_form: impl Fn(&str) -> bool,
    mut keep: impl FnMut(Row, Option<TextCell>),
) -> Result<usize> {
    let mut count = 0;
    for group in footer(file)?.row_groups() {
        let [fields @ .., text, title] = group.columns() else {
            unreachable!("the schema was checked")
        };
        let bytes = Excerpt::of(file, extent(&fields[0]).start..extent(title).end)?;
        let rows = decode_rows(&bytes, fields, group.num_rows());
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

fn footer(file: &CheckedFile) -> Result<ParquetMetaData> {
    // A file ends with its metadata, the metadata's length in four bytes, and `PAR1`.
    let end = file.file.len().saturating_sub(8);
    let length = file.read(end..end + 4)?.get_u32_le();
    let bytes = file.read(end.saturating_sub(length.into())..end)?;
    let footer =
        ParquetMetaDataReader::decode_metadata(&bytes).map_err(|error| undecodable(file, error))?;
    if footer.file_metadata().schema().get_fields() != SCHEMA.get_fields() {
        return Err(file.file.damaged("this Parquet file does not have a release's columns"));
    }
    Ok(footer)
}

fn undecodable(file: &CheckedFile, error: ParquetError) -> Error {
    file.file.damaged(format!("this is not a Parquet file as `build` writes it: {error}"))
}

fn extent(column: &ColumnChunkMetaData) -> Range<u64> {
    let start = column.data_page_offset().cast_unsigned();
    start..start.saturating_add(column.compressed_size().cast_unsigned())
}

/// Checked bytes from the middle of a file.
struct Excerpt {
    start: i64,
    bytes: Arc<Bytes>,
}

impl Excerpt {
    fn of(file: &CheckedFile, range: Range<u64>) -> Result<Self> {
        Ok(Self { start: range.start.cast_signed(), bytes: Arc::new(file.read(range)?) })
    }
}

fn decode_rows(bytes: &Excerpt, fields: &[ColumnChunkMetaData], rows: i64) -> Decoded<Vec<Row>> {
    let rows = usize::try_from(rows)?;
    let columns = fields.iter().map(|chunk| decode_column(bytes, chunk, rows));
    let mut columns = columns.collect::<Decoded<Vec<_>>>()?;
    let next_row = |_| {
        let (mut row, mut rest) = (Row::default(), &mut columns[..]);
        for_each_field!(&mut row, |_, field| *field = columns::pop(&mut rest)?);
        Some(row)
    };
    let decoded: Option<Vec<Row>> = (0..rows).map(next_row).collect();
    decoded.ok_or_else(|| General("a value is missing or out of range".into()))
}

fn decode_column(from: &Excerpt, chunk: &ColumnChunkMetaData, rows: usize) -> Decoded<Column> {
    let offset = chunk.data_page_offset().saturating_sub(from.start);
    let chunk = chunk.clone().into_builder().set_data_page_offset(offset).build()?;
    let pages = SerializedPageReader::new(Arc::clone(&from.bytes), &chunk, rows, None)?;
    let (mut int32, mut int64, mut binary, mut definitions, mut repetitions) = Default::default();
    let levels = (Some(&mut definitions), Some(&mut repetitions));
    match get_column_reader(chunk.column_descr_ptr(), Box::new(pages)) {
        Int32ColumnReader(mut it) => it.read_records(rows, levels.0, levels.1, &mut int32),
        Int64ColumnReader(mut it) => it.read_records(rows, levels.0, levels.1, &mut int64),
        ByteArrayColumnReader(mut it) => it.read_records(rows, levels.0, levels.1, &mut binary),
        _ => unreachable!("the schema was checked"),
    }?;
    let (definitions, repetitions) = (definitions.into(), repetitions.into());
    Ok(Column {
        int32: int32.into(),
        int64: int64.into(),
        binary: binary.into(),
        definitions,
        repetitions,
    })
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
                let texts = chunk.decode(&Excerpt::of(&chunk.file, extent(&chunk.column))?)?;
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

//! Reads a twin, a row group at a time.

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::{Buf, Bytes};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, Int32Type, Int64Type};
use parquet::errors::{ParquetError, Result as Decoded};
use parquet::file::metadata::{
    ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData,
};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use pit_base::{Error, Result, quietly};

use super::checked::CheckedFile;
use super::{EPOCH, schema};
use crate::release::DataFile;
use crate::text::Text;
use crate::{Filer, Row, Times};

const TEXT_COLUMN: usize = 13;

/// Gives `keep` the rows whose form is wanted, and returns the number of rows in the file.
pub(crate) fn read(
    file: DataFile,
    cache: &Arc<TextCache>,
    wants_form: impl Fn(&str) -> bool,
    keep: impl FnMut(Row, Option<Text>),
) -> Result<usize> {
    let file = Arc::new(CheckedFile::new(file)?);
    // Text that is read later was decoded here, from the same bytes.
    quietly(|| read_groups(&file, cache, wants_form, keep)).unwrap_or_else(|| {
        Err(undecodable(&file, &ParquetError::General("it is damaged".to_owned())))
    })
}

fn read_groups(
    file: &Arc<CheckedFile>,
    cache: &Arc<TextCache>,
    wants_form: impl Fn(&str) -> bool,
    mut keep: impl FnMut(Row, Option<Text>),
) -> Result<usize> {
    let mut count = 0;
    for group in footer(file)?.row_groups() {
        let columns = group.columns();
        let bytes =
            Excerpt::of(file, extent(&columns[0]).start..extent(&columns[columns.len() - 1]).end)?;
        let rows = decode_rows(&bytes, group).map_err(|error| undecodable(file, &error))?;
        count += rows.len();
        if !rows.iter().any(|row| wants_form(&row.form)) {
            continue;
        }
        let chunk = Arc::new(TextChunk {
            file: Arc::clone(file),
            column: columns[TEXT_COLUMN].clone(),
            rows: rows.len(),
            cache: Arc::clone(cache),
        });
        for (index, (row, text)) in rows.into_iter().zip(chunk.decode(&bytes)?).enumerate() {
            if wants_form(&row.form) {
                let cell = || Text::Parquet(TextCell { chunk: Arc::clone(&chunk), index });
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
    let footer = ParquetMetaDataReader::decode_metadata(&bytes)
        .map_err(|error| undecodable(file, &error))?;
    if footer.file_metadata().schema().get_fields() != schema().get_fields() {
        return Err(file.file.damaged("this Parquet file does not have a release's columns"));
    }
    Ok(footer)
}

fn undecodable(file: &CheckedFile, error: &ParquetError) -> Error {
    file.file.damaged(format!("this is not a Parquet file as `build` writes it: {error}"))
}

fn extent(column: &ColumnChunkMetaData) -> Range<u64> {
    let start = column.data_page_offset().cast_unsigned();
    start..start.saturating_add(column.compressed_size().cast_unsigned())
}

fn decode_rows(bytes: &Arc<Excerpt>, group: &RowGroupMetaData) -> Decoded<Vec<Row>> {
    let rows = usize::try_from(group.num_rows())?;
    let numbers = |index| Column::<Int64Type>::decode(bytes, group.column(index), rows);
    let dates = |index| Column::<Int32Type>::decode(bytes, group.column(index), rows);
    let strings = |index| Column::<ByteArrayType>::decode(bytes, group.column(index), rows);
    let (mut acceptance_at, mut accession) = (numbers(0)?, strings(1)?);
    let (mut available_at, mut cik) = (numbers(2)?, numbers(3)?);
    let (mut co_filer_ciks, mut co_filer_names) = (numbers(4)?, strings(5)?);
    let (mut company, mut event_at, mut filed_date) = (strings(6)?, numbers(7)?, dates(8)?);
    let (mut form, mut index_date) = (strings(9)?, dates(10)?);
    let (mut items, mut row_key) = (strings(11)?, strings(12)?);

    let string = |value: ByteArray| value.as_utf8().ok().map(str::to_owned);
    let instant = |microseconds| Timestamp::from_microsecond(microseconds).ok();
    let date = |days: i32| -> Option<Date> {
        EPOCH.checked_add(SignedDuration::from_hours(i64::from(days) * 24)).ok()
    };
    let number = |value: i64| Some(value.cast_unsigned());
    let mut next_row = || {
        let co_filers = co_filer_ciks.list(|ciks| ciks.optional(number))?.into_iter();
        let co_filers = co_filers.zip(co_filer_names.list(|names| names.required(string))?);
        Some(Row {
            row_key: row_key.required(|key| key.as_utf8().ok()?.parse().ok())?,
            accession: accession.optional(string)?,
            cik: cik.optional(number)?,
            company: company.required(string)?,
            co_filers: co_filers.map(|(cik, company)| Filer { cik, company }).collect(),
            form: form.required(string)?,
            items: items.list(|items| items.required(string))?,
            times: Times {
                event_at: event_at.optional(instant)?,
                filed_date: filed_date.required(date)?,
                index_date: index_date.required(date)?,
                acceptance_at: acceptance_at.optional(instant)?,
                available_at: available_at.optional(instant)?,
            },
        })
    };
    let decoded: Option<Vec<Row>> = (0..rows).map(|_| next_row()).collect();
    decoded.ok_or_else(|| ParquetError::General("a value is missing or out of range".to_owned()))
}

/// One decoded column, taken a row at a time. `None` means that the file is unsound.
struct Column<T: DataType> {
    values: std::vec::IntoIter<T::T>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    /// The definition level of a value that is there.
    present: i16,
    level: usize,
}

impl<T: DataType> Column<T> {
    fn decode(bytes: &Arc<Excerpt>, column: &ColumnChunkMetaData, rows: usize) -> Decoded<Self> {
        let pages = SerializedPageReader::new(Arc::clone(bytes), column, rows, None)?;
        let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
        ColumnReaderImpl::<T>::new(column.column_descr_ptr(), Box::new(pages)).read_records(
            rows,
            Some(&mut definitions),
            Some(&mut repetitions),
            &mut values,
        )?;
        let present = column.column_descr().max_def_level();
        Ok(Self { values: values.into_iter(), definitions, repetitions, present, level: 0 })
    }

    fn required<V>(&mut self, convert: impl Fn(T::T) -> Option<V>) -> Option<V> {
        self.level += 1;
        convert(self.values.next()?)
    }

    fn optional<V>(&mut self, convert: impl Fn(T::T) -> Option<V>) -> Option<Option<V>> {
        if *self.definitions.get(self.level)? == self.present {
            return self.required(convert).map(Some);
        }
        self.level += 1;
        Some(None)
    }

    fn list<V>(&mut self, element: impl Fn(&mut Self) -> Option<V>) -> Option<Vec<V>> {
        if *self.definitions.get(self.level)? == 0 {
            self.level += 1;
            return Some(Vec::new());
        }
        let further = self.repetitions.iter().skip(self.level + 1).take_while(|level| **level > 0);
        let mut elements = Vec::with_capacity(1 + further.count());
        for _ in 0..elements.capacity() {
            elements.push(element(self)?);
        }
        Some(elements)
    }
}

/// Checked bytes from the middle of a file, addressed as in the file.
struct Excerpt {
    start: u64,
    bytes: Bytes,
}

impl Excerpt {
    fn of(file: &CheckedFile, range: Range<u64>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self { start: range.start, bytes: file.read(range)? }))
    }
}

impl Length for Excerpt {
    fn len(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }
}

impl ChunkReader for Excerpt {
    type T = <Bytes as ChunkReader>::T;

    fn get_read(&self, start: u64) -> Decoded<Self::T> {
        self.bytes.get_read(start.wrapping_sub(self.start))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Decoded<Bytes> {
        self.bytes.get_bytes(start.wrapping_sub(self.start), length)
    }
}

/// The texts of one row group.
struct TextChunk {
    file: Arc<CheckedFile>,
    column: ColumnChunkMetaData,
    rows: usize,
    cache: Arc<TextCache>,
}

impl TextChunk {
    fn decode(&self, bytes: &Arc<Excerpt>) -> Result<Vec<ByteArray>> {
        let column = Column::<ByteArrayType>::decode(bytes, &self.column, self.rows)
            .map_err(|error| undecodable(&self.file, &error))?;
        if column.values.len() != self.rows {
            return Err(self.file.file.damaged("this Parquet file has fewer texts than rows"));
        }
        Ok(column.values.collect())
    }
}

/// The chunks unpacked last, by address, so that a scan unpacks each once.
#[derive(Default)]
pub(crate) struct TextCache(Mutex<VecDeque<(usize, Vec<ByteArray>)>>);

/// Where a row's text lies in a twin.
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
        text.as_utf8().map(str::to_owned).map_err(|error| undecodable(&chunk.file, &error))
    }
}

impl fmt::Debug for TextCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextCell").field("file", &self.chunk.file.file).finish_non_exhaustive()
    }
}

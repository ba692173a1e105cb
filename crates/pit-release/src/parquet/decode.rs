//! From a Parquet file's checked bytes to the columns of its row groups.

use std::ops::Range;
use std::sync::Arc;

use bytes::{Buf, Bytes};
use parquet::column::reader::ColumnReader::{
    ByteArrayColumnReader, DoubleColumnReader, Int32ColumnReader, Int64ColumnReader,
};
use parquet::column::reader::get_column_reader;
use parquet::errors::ParquetError::General;
use parquet::errors::{ParquetError, Result as Decoded};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::TypePtr;
use pit_base::{Error, Result, quietly};

use super::checked::CheckedFile;
use super::columns::Column;
use crate::release::DataFile;

/// Gives `take` the columns of each row group, and its number of rows. It says `None` of damage.
pub(crate) fn for_each_group(
    file: DataFile,
    schema: &TypePtr,
    mut take: impl FnMut(&mut [Column], usize) -> Option<()>,
) -> Result<()> {
    let file = CheckedFile::new(file)?;
    without_panic(&file, || {
        footer(&file, schema)?.row_groups().iter().try_for_each(|group| {
            let bytes = Excerpt::spanning(&file, group.columns())?;
            decode_group(&bytes, group.columns(), group.num_rows(), &mut take)
                .map_err(|error| undecodable(&file, error))
        })
    })
}

/// The library can panic on a damaged file.
pub(super) fn without_panic<T>(file: &CheckedFile, read: impl FnOnce() -> Result<T>) -> Result<T> {
    quietly(read).unwrap_or_else(|| Err(undecodable(file, General("it is damaged".into()))))
}

pub(super) fn decode_group<'a, T>(
    bytes: &Excerpt,
    chunks: impl IntoIterator<Item = &'a ColumnChunkMetaData>,
    rows: i64,
    take: impl FnOnce(&mut [Column], usize) -> Option<T>,
) -> Decoded<T> {
    let rows = usize::try_from(rows)?;
    let columns = chunks.into_iter().map(|chunk| decode_column(bytes, chunk, rows));
    take(&mut columns.collect::<Decoded<Vec<_>>>()?, rows)
        .ok_or_else(|| General("a value is missing or out of range".into()))
}

pub(super) fn footer(file: &CheckedFile, schema: &TypePtr) -> Result<ParquetMetaData> {
    // A file ends with its metadata, the metadata's length in four bytes, and `PAR1`.
    let end = file.file.len().saturating_sub(8);
    let length = file.read(end..end + 4)?.get_u32_le();
    let bytes = file.read(end.saturating_sub(length.into())..end)?;
    let footer =
        ParquetMetaDataReader::decode_metadata(&bytes).map_err(|error| undecodable(file, error))?;
    if footer.file_metadata().schema().get_fields() != schema.get_fields() {
        return Err(file.file.damaged("this Parquet file does not have a release's columns"));
    }
    Ok(footer)
}

pub(super) fn undecodable(file: &CheckedFile, error: ParquetError) -> Error {
    file.file.damaged(format!("this is not a Parquet file as `build` writes it: {error}"))
}

fn extent(column: &ColumnChunkMetaData) -> Range<u64> {
    let start = column.data_page_offset().cast_unsigned();
    start..start.saturating_add(column.compressed_size().cast_unsigned())
}

/// Checked bytes from the middle of a file.
pub(super) struct Excerpt {
    start: i64,
    bytes: Arc<Bytes>,
}

impl Excerpt {
    /// From the first of some columns to the last.
    pub(super) fn spanning(file: &CheckedFile, chunks: &[ColumnChunkMetaData]) -> Result<Self> {
        let range = extent(&chunks[0]).start..extent(&chunks[chunks.len() - 1]).end;
        Ok(Self { start: range.start.cast_signed(), bytes: Arc::new(file.read(range)?) })
    }
}

pub(super) fn decode_column(
    from: &Excerpt,
    chunk: &ColumnChunkMetaData,
    rows: usize,
) -> Decoded<Column> {
    let offset = chunk.data_page_offset().saturating_sub(from.start);
    let chunk = chunk.clone().into_builder().set_data_page_offset(offset).build()?;
    let pages = SerializedPageReader::new(Arc::clone(&from.bytes), &chunk, rows, None)?;
    let (mut int32, mut int64, mut double, mut binary) = Default::default();
    let (mut definitions, mut repetitions) = Default::default();
    let levels = (Some(&mut definitions), Some(&mut repetitions));
    match get_column_reader(chunk.column_descr_ptr(), Box::new(pages)) {
        Int32ColumnReader(mut it) => it.read_records(rows, levels.0, levels.1, &mut int32),
        Int64ColumnReader(mut it) => it.read_records(rows, levels.0, levels.1, &mut int64),
        DoubleColumnReader(mut it) => it.read_records(rows, levels.0, levels.1, &mut double),
        ByteArrayColumnReader(mut it) => it.read_records(rows, levels.0, levels.1, &mut binary),
        _ => unreachable!("the schema was checked"),
    }?;
    let (definitions, repetitions) = (definitions.into(), repetitions.into());
    Ok(Column {
        int32: int32.into(),
        int64: int64.into(),
        double: double.into(),
        binary: binary.into(),
        definitions,
        repetitions,
    })
}

//! Writes a Parquet file, a row group at a time.

use std::io::Write;

use parquet::basic::{Compression, ZstdLevel};
use parquet::column::writer::ColumnWriter;
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use super::columns::{self, Column, SCHEMA};
use crate::row::{Filing, for_each_field};

/// Reading one row's text means unpacking its whole group, so groups are small.
const GROUP_TEXT_BYTES: usize = 1 << 20;
const GROUP_ROWS: usize = 1 << 14;

pub(crate) struct ParquetWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    columns: Vec<Column>,
    rows: usize,
    text_bytes: usize,
}

impl<W: Write + Send> ParquetWriter<W> {
    pub(crate) fn new(out: W) -> Result<Self> {
        let properties = WriterProperties::builder()
            // The default names the library's version, which would move the release's digest.
            .set_created_by("pit-harness".to_owned())
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(1)?))
            .set_dictionary_enabled(false)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true)
            .build();
        let file = SerializedFileWriter::new(out, SCHEMA.clone(), properties.into())?;
        let columns = vec![Column::default(); file.schema_descr().num_columns()];
        Ok(Self { file, columns, rows: 0, text_bytes: 0 })
    }

    pub(crate) fn push(&mut self, Filing { row, text }: Filing) -> Result<()> {
        self.rows += 1;
        self.text_bytes += text.len();
        let (mut rest, title) = (&mut self.columns[..], row.title());
        for_each_field!(row, |_, field| columns::push(&mut rest, field));
        columns::push(&mut rest, text);
        columns::push(&mut rest, title);
        if self.text_bytes >= GROUP_TEXT_BYTES || self.rows >= GROUP_ROWS {
            self.write_group()?;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<W> {
        if self.rows > 0 {
            self.write_group()?;
        }
        self.file.into_inner()
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for mut column in self.columns.iter_mut().map(std::mem::take) {
            let mut writer = group.next_column()?.expect("the schema has this column");
            // The library ignores the levels of a column that has no use for them.
            let definitions = Some(&*column.definitions.make_contiguous());
            let repetitions = Some(&*column.repetitions.make_contiguous());
            match writer.untyped() {
                ColumnWriter::Int32ColumnWriter(writer) => {
                    writer.write_batch(column.int32.make_contiguous(), definitions, repetitions)
                }
                ColumnWriter::Int64ColumnWriter(writer) => {
                    writer.write_batch(column.int64.make_contiguous(), definitions, repetitions)
                }
                ColumnWriter::ByteArrayColumnWriter(writer) => {
                    writer.write_batch(column.binary.make_contiguous(), definitions, repetitions)
                }
                _ => unreachable!("the schema has no other type"),
            }?;
            writer.close()?;
        }
        (self.rows, self.text_bytes) = (0, 0);
        group.close().map(drop)
    }
}

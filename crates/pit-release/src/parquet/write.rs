//! Writes a Parquet file, a row group at a time.

use std::io::Write;

use parquet::basic::{Compression, ZstdLevel};
use parquet::column::writer::ColumnWriter;
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::TypePtr;

use super::columns::{self, Column, row_schema};
use crate::row::{Filing, for_each_field, for_each_story_field};

const GROUP_ROWS: usize = 1 << 14;

/// How a file is compressed. A release's digests depend on it.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    /// Reading one row's text means unpacking its whole group, so groups are small.
    group_text_bytes: usize,
    zstd_level: i32,
}

impl Packing {
    pub(crate) const QUICK: Self = Self { group_text_bytes: 1 << 20, zstd_level: 1 };
    /// For a release with no JSONL, which is meant to be small, and whose every text is read from
    /// here. Groups of half this size would make English prose a tenth larger.
    pub(crate) const SOLE_COPY: Self = Self { group_text_bytes: 1 << 18, zstd_level: 5 };
}

/// Writes a day's rows.
pub(crate) struct ParquetWriter<W: Write + Send> {
    groups: GroupWriter<W>,
    has_stories: bool,
    packing: Packing,
    text_bytes: usize,
}

impl<W: Write + Send> ParquetWriter<W> {
    pub(crate) fn new(out: W, has_stories: bool, packing: Packing) -> Result<Self> {
        let groups = GroupWriter::new(out, row_schema(has_stories), packing)?;
        Ok(Self { groups, has_stories, packing, text_bytes: 0 })
    }

    pub(crate) fn push(&mut self, Filing { mut row, text }: Filing) -> Result<()> {
        self.text_bytes += text.len();
        let (mut rest, title, story) = (self.groups.next_row(), row.title(), row.story.take());
        for_each_field!(row, |_, field| columns::push(&mut rest, field));
        if self.has_stories {
            for_each_story_field!(*story.unwrap_or_default(), |_, field| columns::push(
                &mut rest, field
            ));
        }
        columns::push(&mut rest, text);
        columns::push(&mut rest, title);
        if self.text_bytes >= self.packing.group_text_bytes || self.groups.rows() >= GROUP_ROWS {
            self.text_bytes = 0;
            self.groups.write_group()?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<W> {
        self.groups.finish()
    }
}

/// Gathers rows of any schema into row groups.
pub(crate) struct GroupWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    columns: Vec<Column>,
    rows: usize,
}

impl<W: Write + Send> GroupWriter<W> {
    pub(crate) fn new(out: W, schema: &TypePtr, packing: Packing) -> Result<Self> {
        let properties = WriterProperties::builder()
            // The default names the library's version, which would move the release's digest.
            .set_created_by("pit-harness".to_owned())
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(packing.zstd_level)?))
            .set_dictionary_enabled(false)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true)
            .build();
        let file = SerializedFileWriter::new(out, schema.clone(), properties.into())?;
        let columns = vec![Column::default(); file.schema_descr().num_columns()];
        Ok(Self { file, columns, rows: 0 })
    }

    /// The columns, to each of which the caller pushes one field.
    pub(crate) fn next_row(&mut self) -> &mut [Column] {
        self.rows += 1;
        &mut self.columns
    }

    /// How many rows wait to be written.
    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn finish(mut self) -> Result<W> {
        if self.rows > 0 {
            self.write_group()?;
        }
        self.file.into_inner()
    }

    pub(crate) fn write_group(&mut self) -> Result<()> {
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
                ColumnWriter::DoubleColumnWriter(writer) => {
                    writer.write_batch(column.double.make_contiguous(), definitions, repetitions)
                }
                ColumnWriter::ByteArrayColumnWriter(writer) => {
                    writer.write_batch(column.binary.make_contiguous(), definitions, repetitions)
                }
                _ => unreachable!("the schema has no other type"),
            }?;
            writer.close()?;
        }
        self.rows = 0;
        group.close().map(drop)
    }
}

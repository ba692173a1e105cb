//! The texts of a day's Parquet file, which are unpacked a row group at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use parquet::data_type::ByteArray;
use parquet::file::metadata::ColumnChunkMetaData;
use pit_base::{Digest, Recent, Result};

use super::checked::CheckedFile;
use super::decode::{Excerpt, decode_column, undecodable};
use crate::text_place::TextPlace;

/// An agent reads a day's documents in the order of their times, which is not that of the file.
const CACHE_BYTES: usize = 48 << 20;

/// The groups that were unpacked last, by their file's digest and their first row.
#[derive(Clone)]
pub(crate) struct TextCache(Arc<Recent<(Digest, usize), VecDeque<ByteArray>>>);

impl Default for TextCache {
    fn default() -> Self {
        Self(Arc::new(Recent::within(CACHE_BYTES)))
    }
}

pub(crate) struct TextColumn {
    pub(super) file: CheckedFile,
    /// In the file's order. Those that hold no wanted text are left out.
    pub(super) groups: Vec<TextGroup>,
    pub(super) cache: TextCache,
}

pub(super) struct TextGroup {
    pub(super) chunk: ColumnChunkMetaData,
    pub(super) first_row: usize,
    pub(super) rows: usize,
}

impl TextColumn {
    pub(crate) fn read(&self, place: TextPlace) -> Result<String> {
        let (file, row) = (&self.file, place.at as usize);
        let group = &self.groups[self.groups.partition_point(|it| it.first_row <= row) - 1];
        let texts = self.cache.0.get_or_make((file.file.digest(), group.first_row), || {
            let bytes = Excerpt::spanning(file, std::slice::from_ref(&group.chunk))?;
            let texts = group.decode(file, &bytes)?;
            let size = texts.iter().map(|text| size_of::<ByteArray>() + text.len()).sum();
            Ok((texts, size))
        })?;
        let text = texts[row - group.first_row].as_utf8();
        text.map(str::to_owned).map_err(|error| undecodable(file, error))
    }
}

impl TextGroup {
    pub(super) fn decode(
        &self,
        file: &CheckedFile,
        bytes: &Excerpt,
    ) -> Result<VecDeque<ByteArray>> {
        let column =
            decode_column(bytes, &self.chunk, self.rows).map_err(|it| undecodable(file, it))?;
        if column.binary.len() != self.rows {
            return Err(file.file.damaged("this Parquet file has fewer texts than rows"));
        }
        Ok(column.binary)
    }
}

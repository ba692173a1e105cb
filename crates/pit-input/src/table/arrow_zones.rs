//! The time zones of a Parquet file's columns.
//!
//! Parquet itself stores instants alone. pandas, Polars and Arrow keep each column's zone in a
//! FlatBuffers message under the key `ARROW:schema`. Arrow's crates would read it, and add most of
//! Arrow to the build for the sake of one string.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};

// Places in Arrow's Message.fbs and Schema.fbs.
const MESSAGE_HEADER: usize = 2;
const SCHEMA_FIELDS: usize = 1;
const FIELD_NAME: usize = 0;
const FIELD_TYPE_TAG: usize = 2;
const FIELD_TYPE: usize = 3;
const TIMESTAMP_TAG: u8 = 10;
const TIMESTAMP_ZONE: usize = 1;

/// The zone of each column that has one, by the column's name. `None` if the schema is damaged.
pub(super) fn read(schema: &str) -> Option<BTreeMap<String, String>> {
    let bytes = BASE64_STANDARD.decode(schema).ok()?;
    // The message follows its length and, since Arrow 0.15, a marker.
    let message = Buffer(bytes.strip_prefix(&[0xff; 4]).unwrap_or(&bytes).get(4..)?);
    let schema = message.child(message.follow(0)?, MESSAGE_HEADER)?;
    let fields = message.child(schema, SCHEMA_FIELDS)?;
    let mut zones = BTreeMap::new();
    for index in 1..=message.length(fields)? {
        let field = message.follow(fields + 4 * index)?;
        if message.bytes(message.slot(field, FIELD_TYPE_TAG)?)? == [TIMESTAMP_TAG]
            && let Some(zone) = message.child(message.child(field, FIELD_TYPE)?, TIMESTAMP_ZONE)
        {
            zones.insert(message.text(message.child(field, FIELD_NAME)?)?, message.text(zone)?);
        }
    }
    Some(zones)
}

struct Buffer<'a>(&'a [u8]);

impl Buffer<'_> {
    fn bytes<const COUNT: usize>(&self, at: usize) -> Option<[u8; COUNT]> {
        self.0.get(at..)?.first_chunk().copied()
    }

    fn length(&self, at: usize) -> Option<usize> {
        Some(u32::from_le_bytes(self.bytes(at)?) as usize)
    }

    fn follow(&self, at: usize) -> Option<usize> {
        at.checked_add(self.length(at)?)
    }

    /// Where a table keeps its field number `place`, if it has that field.
    fn slot(&self, table: usize, place: usize) -> Option<usize> {
        let short = |at| Some(usize::from(u16::from_le_bytes(self.bytes(at)?)));
        let offsets = table.checked_sub_signed(i32::from_le_bytes(self.bytes(table)?) as isize)?;
        let entry = 4 + 2 * place;
        let offset = if entry < short(offsets)? { short(offsets + entry)? } else { 0 };
        (offset > 0).then_some(table + offset)
    }

    fn child(&self, table: usize, place: usize) -> Option<usize> {
        self.follow(self.slot(table, place)?)
    }

    fn text(&self, at: usize) -> Option<String> {
        const LONGEST: usize = 1000;
        let bytes = self.0.get(at + 4..)?.get(..self.length(at)?.min(LONGEST))?;
        Some(String::from_utf8_lossy(bytes).into_owned())
    }
}

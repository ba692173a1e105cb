//! Parquet, with each value spelled as a clean CSV file would have it.

use std::cell::Cell;
use std::fs::File;
use std::ops::ControlFlow;

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use parquet::basic::{LogicalType, TimeUnit};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;
use pit_base::{Error, Result, quietly};
use serde_json::Value;

use super::cells::{MAX_CELLS, Table, TableSyntax, too_large};
use super::{arrow_zones, moment};

pub(super) fn read(bytes: Vec<u8>, keeps_zones: bool) -> Result<Table> {
    let whole = || read_rows(bytes::Bytes::from(bytes), keeps_zones, None);
    quietly(whole).unwrap_or_else(damaged).map(|table| table.expect("nothing stopped it"))
}

/// Gives `take` tables of about `size` bytes.
pub(super) fn for_each_piece(file: File, size: &Cell<usize>, take: &mut TakePiece) -> Result<()> {
    let last = quietly(|| read_rows(file, true, Some((size, take)))).unwrap_or_else(damaged)?;
    last.map_or(Ok(()), |table| take(table).map(drop))
}

/// Takes a piece of a table, and says whether it wants the next.
pub(super) type TakePiece<'a> = dyn FnMut(Table) -> Result<ControlFlow<()>> + 'a;

pub(super) fn damaged<T>() -> Result<T> {
    Err(unreadable("it is damaged, or has a type that is not supported"))
}

pub(super) fn failed(error: ParquetError) -> Error {
    unreadable(&error.to_string())
}

pub(super) struct ParquetFile<Source: ChunkReader> {
    pub(super) reader: SerializedFileReader<Source>,
    /// Each column's.
    pub(super) zones: Vec<Zone>,
}

impl<Source: ChunkReader + 'static> ParquetFile<Source> {
    pub(super) fn open(source: Source, keeps_zones: bool, most_cells: usize) -> Result<Self> {
        let reader = SerializedFileReader::new(source).map_err(failed)?;
        let metadata = reader.metadata().file_metadata();
        let columns = metadata.schema().get_fields();
        if (metadata.num_rows() as usize).saturating_mul(columns.len()) > most_cells {
            return Err(too_large());
        }
        if columns.is_empty() {
            return Err(unreadable("it has no columns"));
        }
        let mut notes = metadata.key_value_metadata().into_iter().flatten();
        let schema = notes.find(|note| keeps_zones && note.key == "ARROW:schema");
        let stored = match schema.and_then(|note| note.value.as_deref()) {
            Some(schema) => {
                arrow_zones::read(schema).ok_or_else(|| unreadable("its schema is damaged"))?
            }
            None => Default::default(),
        };
        let zones: Vec<Zone> =
            columns.iter().map(|column| zone(stored.get(column.name()))).collect();
        Ok(Self { reader, zones })
    }
}

/// The rows that were not given away as pieces; `None` if no more were wanted.
fn read_rows(
    source: impl ChunkReader + 'static,
    keeps_zones: bool,
    mut pieces: Option<(&Cell<usize>, &mut TakePiece)>,
) -> Result<Option<Table>> {
    let most_cells = if pieces.is_some() { u32::MAX as usize } else { MAX_CELLS };
    let ParquetFile { reader, zones } = ParquetFile::open(source, keeps_zones, most_cells)?;
    let columns = reader.metadata().file_metadata().schema().get_fields();
    let headers = columns.iter().map(|column| column.name().to_owned()).collect();
    let mut table = Table::with_headers(TableSyntax::Parquet, headers)?;
    for (number, row) in (1..).zip(reader.get_row_iter(None).map_err(failed)?) {
        if let Some((_, take)) = pieces.as_mut().filter(|(size, _)| table.bytes() > size.get()) {
            let next = Table::with_headers(TableSyntax::Parquet, table.headers.clone())?;
            if take(std::mem::replace(&mut table, next))?.is_break() {
                return Ok(None);
            }
        }
        let row = row.map_err(failed)?;
        let fields = || row.get_column_iter().map(|(_, field)| field);
        let typed = fields().zip(columns).zip(&zones);
        let cells: Vec<String> =
            typed.map(|((field, column), zone)| spell(field, column, zone)).collect();
        table.has_bad_text |=
            fields().any(|it| matches!(it, Field::Bytes(it) if it.as_utf8().is_err()));
        table.push_row(number, cells.iter().map(String::as_str))?;
    }
    Ok(Some(table))
}

/// The zone that a column stores, if any; as an error, its name if that is unknown.
pub(super) type Zone = Option<Result<TimeZone, String>>;

fn zone(name: Option<&String>) -> Zone {
    let name = name.filter(|name| !name.is_empty())?;
    let fixed = || moment::offset(name).map(TimeZone::fixed);
    Some(TimeZone::get(name).ok().or_else(fixed).ok_or_else(|| name.clone()))
}

pub(super) fn spell(field: &Field, column: &Type, zone: &Zone) -> String {
    let stamp = match column.get_basic_info().logical_type_ref() {
        Some(LogicalType::Timestamp(stamp)) => Some(stamp),
        _ => None,
    };
    let is_instant = stamp.is_none_or(|stamp| stamp.is_adjusted_to_u_t_c);
    let time = |count: i64, nanoseconds_each: i128| {
        let Some(instant) = instant(i128::from(count) * nanoseconds_each) else {
            return format!("{count} units from 1970");
        };
        let in_utc = Offset::UTC.to_datetime(instant);
        match zone {
            _ if !is_instant => in_utc.to_string(),
            None => format!("{in_utc}Z"),
            Some(Ok(zone)) => in_zone(instant, zone),
            Some(Err(name)) => format!("a time in the unknown zone {name}"),
        }
    };
    match (field, stamp.map(|stamp| &stamp.unit)) {
        (Field::Null, _) => String::new(),
        (Field::Str(text), _) => text.clone(),
        (Field::Bytes(bytes), _) => String::from_utf8_lossy(bytes.data()).into_owned(),
        (Field::Float(value), _) => value.to_string(),
        (Field::Double(value), _) => value.to_string(),
        (Field::Date(days), _) => instant(i128::from(*days) * 86_400_000_000_000).map_or_else(
            || format!("{days} days from 1970"),
            |it| Offset::UTC.to_datetime(it).date().to_string(),
        ),
        (Field::TimestampMillis(count), _) | (Field::Long(count), Some(TimeUnit::MILLIS)) => {
            time(*count, 1_000_000)
        }
        (Field::TimestampMicros(count), _) | (Field::Long(count), Some(TimeUnit::MICROS)) => {
            time(*count, 1_000)
        }
        (Field::Long(count), Some(TimeUnit::NANOS)) => time(*count, 1),
        (Field::ListInternal(_) | Field::Group(_), _) => as_json(field, column).to_string(),
        (other, _) => other.to_string(),
    }
}

fn as_json(field: &Field, column: &Type) -> Value {
    match field {
        Field::Null => Value::Null,
        Field::Int(number) => (*number).into(),
        Field::Long(number) => (*number).into(),
        Field::UInt(number) => (*number).into(),
        Field::ULong(number) => (*number).into(),
        Field::ListInternal(list) => {
            list.elements().iter().map(|item| as_json(item, column)).collect()
        }
        Field::Group(row) => {
            row.get_column_iter().map(|(key, item)| (key, as_json(item, column))).collect()
        }
        other => spell(other, column, &None).into(),
    }
}

fn instant(nanoseconds: i128) -> Option<Timestamp> {
    let range = Timestamp::MIN.as_nanosecond()..=Timestamp::MAX.as_nanosecond();
    range.contains(&nanoseconds).then(|| Timestamp::from_nanosecond(nanoseconds))?.ok()
}

fn in_zone(instant: Timestamp, zone: &TimeZone) -> String {
    let offset = zone.to_offset(instant);
    let (sign, minutes) =
        (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
    format!("{}{sign}{:02}:{:02}", offset.to_datetime(instant), minutes / 60, minutes % 60)
}

fn unreadable(why: &str) -> Error {
    Error::new(format!("cannot read this Parquet file: {why}"))
        .hint("save it again, with Snappy, Zstandard or gzip compression, or as CSV")
}

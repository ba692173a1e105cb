//! Parquet, with each value spelled as a clean CSV file would have it.

use jiff::Timestamp;
use jiff::tz::Offset;
use parquet::basic::{LogicalType, TimeUnit};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;
use pit_base::{Error, Result, quietly};
use serde_json::Value;

use super::cells::{MAX_CELLS, Table, TableSyntax, too_large};

pub(super) fn read(bytes: Vec<u8>) -> Result<Table> {
    quietly(|| read_rows(bytes))
        .unwrap_or_else(|| Err(unreadable("it is damaged, or has a type that is not supported")))
}

fn read_rows(bytes: Vec<u8>) -> Result<Table> {
    let failed = |error: ParquetError| unreadable(&error.to_string());
    let reader = SerializedFileReader::new(bytes::Bytes::from(bytes)).map_err(failed)?;
    let metadata = reader.metadata().file_metadata();
    let columns = metadata.schema().get_fields();
    if (metadata.num_rows() as usize).saturating_mul(columns.len()) > MAX_CELLS {
        return Err(too_large());
    }
    if columns.is_empty() {
        return Err(unreadable("it has no columns"));
    }
    let headers = columns.iter().map(|column| column.name().to_owned()).collect();
    let mut table = Table::with_headers(TableSyntax::Parquet, headers)?;
    for (number, row) in (1..).zip(reader.get_row_iter(None).map_err(failed)?) {
        let row = row.map_err(failed)?;
        let fields = row.get_column_iter().zip(columns);
        let cells: Vec<String> = fields.map(|((_, field), column)| spell(field, column)).collect();
        table.push_row(number, cells.iter().map(String::as_str))?;
    }
    Ok(table)
}

fn spell(field: &Field, column: &Type) -> String {
    let stamp = match column.get_basic_info().logical_type_ref() {
        Some(LogicalType::Timestamp(stamp)) => Some(stamp),
        _ => None,
    };
    let zone = if stamp.is_none_or(|stamp| stamp.is_adjusted_to_u_t_c) { "Z" } else { "" };
    let time = |count: i64, nanoseconds_each: i128| {
        wall_time(i128::from(count) * nanoseconds_each)
            .map_or_else(|| format!("{count} units from 1970"), |wall| format!("{wall}{zone}"))
    };
    match (field, stamp.map(|stamp| &stamp.unit)) {
        (Field::Null, _) => String::new(),
        (Field::Str(text), _) => text.clone(),
        (Field::Bytes(bytes), _) => String::from_utf8_lossy(bytes.data()).into_owned(),
        (Field::Float(value), _) => value.to_string(),
        (Field::Double(value), _) => value.to_string(),
        (Field::Date(days), _) => wall_time(i128::from(*days) * 86_400_000_000_000)
            .map_or_else(|| format!("{days} days from 1970"), |wall| wall.date().to_string()),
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
        other => spell(other, column).into(),
    }
}

fn wall_time(nanoseconds: i128) -> Option<jiff::civil::DateTime> {
    let range = Timestamp::MIN.as_nanosecond()..=Timestamp::MAX.as_nanosecond();
    let instant = range.contains(&nanoseconds).then(|| Timestamp::from_nanosecond(nanoseconds))?;
    Some(Offset::UTC.to_datetime(instant.ok()?))
}

fn unreadable(why: &str) -> Error {
    Error::new(format!("cannot read this Parquet file: {why}"))
        .hint("save it again, with Snappy, Zstandard or gzip compression, or as CSV")
}

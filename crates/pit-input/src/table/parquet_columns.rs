//! Parquet of plain numbers, dates and short texts, read a column at a time. It gives the cells that
//! reading it row by row does, many times faster.

use std::cell::Cell;
use std::fs::File;

use parquet::basic::{ConvertedType, LogicalType, Type as Physical};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::FileReader;
use parquet::record::Field;
use parquet::schema::types::{ColumnDescPtr, Type};
use pit_base::{Result, quietly};
use rustc_hash::FxHashMap;

use super::cells::{Table, TableSyntax};
use super::moment::{self, DateReading, Moment};
use super::parquet::{self as by_row, ParquetFile, TakePiece, Zone, damaged, failed, spell};
use super::typed::TypedColumn;

/// Daily bars have few different dates, and each is read once.
const MOST_REMEMBERED: usize = 1 << 16;

/// Gives `take` tables of about `size` bytes of numbers. A file with a column of another type is
/// read by row.
pub(super) fn for_each_piece(file: File, size: &Cell<usize>, take: &mut TakePiece) -> Result<()> {
    let opened = quietly(|| ParquetFile::open(file.try_clone()?, true, u32::MAX as usize));
    let ParquetFile { reader, zones } = opened.unwrap_or_else(damaged)?;
    let metadata = reader.metadata().file_metadata();
    let columns = metadata.schema_descr().columns();
    if metadata.num_rows() == 0 || !metadata.schema().get_fields().iter().all(|it| is_plain(it)) {
        return by_row::for_each_piece(file, size, take);
    }
    let headers: Vec<_> = columns.iter().map(|column| column.name().to_owned()).collect();
    let decoder = |(column, zone): (&ColumnDescPtr, Zone)| Decoder {
        column: column.clone(),
        zone,
        moments: FxHashMap::default(),
    };
    let mut decoders: Vec<_> = columns.iter().zip(zones).map(decoder).collect();
    let mut rows_before = 0;
    let read = || {
        for group in 0..reader.num_row_groups() {
            let group = reader.get_row_group(group).map_err(failed)?;
            let readers = (0..columns.len()).map(|it| group.get_column_reader(it).map_err(failed));
            let mut readers = readers.collect::<Result<Vec<_>>>()?;
            let mut rows_left = group.metadata().num_rows().max(0) as usize;
            while rows_left > 0 {
                let rows = (size.get() / 8 / columns.len()).clamp(1, rows_left);
                let typed =
                    decoders.iter_mut().zip(&mut readers).map(|(it, from)| it.read(from, rows));
                let table = Table {
                    typed: typed.collect::<Result<_>>()?,
                    lines: (rows_before + 1..=rows_before + rows).map(|row| row as u32).collect(),
                    rows: 0..rows,
                    ..Table::with_headers(TableSyntax::Parquet, headers.clone())?
                };
                if take(table)?.is_break() {
                    return Ok(());
                }
                (rows_before, rows_left) = (rows_before + rows, rows_left - rows);
            }
        }
        Ok(())
    };
    quietly(read).unwrap_or_else(damaged)
}

fn is_plain(column: &Type) -> bool {
    use ConvertedType::{DATE, INT_32, INT_64, NONE, UTF8};
    let info = column.get_basic_info();
    column.is_primitive()
        && info.repetition() != parquet::basic::Repetition::REPEATED
        && match (column.get_physical_type(), info.converted_type()) {
            (Physical::INT64, _) if is_stamp(column) => true,
            (Physical::DOUBLE | Physical::FLOAT, _) | (Physical::BYTE_ARRAY, UTF8) => true,
            (Physical::INT32, NONE | INT_32 | DATE) | (Physical::INT64, NONE | INT_64) => true,
            _ => false,
        }
}

fn is_stamp(column: &Type) -> bool {
    matches!(column.get_basic_info().logical_type_ref(), Some(LogicalType::Timestamp(_)))
}

struct Decoder {
    column: ColumnDescPtr,
    zone: Zone,
    /// What each stored date or time reads as, if it is plainly one.
    moments: FxHashMap<i64, Option<Moment>>,
}

impl Decoder {
    fn read(&mut self, reader: &mut ColumnReader, rows: usize) -> Result<TypedColumn> {
        match reader {
            ColumnReader::DoubleColumnReader(reader) => {
                let values = self.values(reader, rows)?;
                let is_finite = values.iter().flatten().all(|value| !value.is_infinite());
                Ok(self.numbers(values, Field::Double, is_finite.then_some(|value: f64| value)))
            }
            // A float of 32 bits stands for its shortest spelling.
            ColumnReader::FloatColumnReader(reader) => {
                Ok(self.spelled(self.values(reader, rows)?, Field::Float))
            }
            ColumnReader::Int32ColumnReader(reader) => match self.values(reader, rows)? {
                days if self.column.converted_type() == ConvertedType::DATE => {
                    Ok(self.moments(days, Field::Date))
                }
                values => Ok(self.numbers(values, Field::Int, Some(f64::from))),
            },
            ColumnReader::Int64ColumnReader(reader) => match self.values(reader, rows)? {
                counts if is_stamp(self.column.self_type()) => {
                    Ok(self.moments(counts, Field::Long))
                }
                values => Ok(self.numbers(values, Field::Long, Some(|value: i64| value as f64))),
            },
            ColumnReader::ByteArrayColumnReader(reader) => {
                let values = self.values(reader, rows)?;
                let texts =
                    values.iter().map(|value| value.as_ref().map_or(Ok(""), |it| it.as_utf8()));
                texts.collect::<Result<_, _>>().map(TypedColumn::of_text).map_err(failed)
            }
            _ => damaged(),
        }
    }

    /// The next rows' values, with `None` for a null.
    fn values<T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
    ) -> Result<Vec<Option<T::T>>> {
        let (mut levels, mut values) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        let read =
            reader.read_records(rows, Some(&mut levels), None, &mut values).map_err(failed)?;
        if read.0 != rows {
            return damaged();
        }
        if values.len() == rows {
            return Ok(values.into_iter().map(Some).collect());
        }
        let mut values = values.into_iter();
        Ok(levels.iter().map(|level| if *level > 0 { values.next() } else { None }).collect())
    }

    fn spelled<T: Copy + Send + Sync + 'static>(
        &self,
        values: Vec<Option<T>>,
        field: fn(T) -> Field,
    ) -> TypedColumn {
        let (column, zone) = (self.column.clone(), self.zone.clone());
        TypedColumn::new(move || {
            let fields = values.iter().map(|value| value.map_or(Field::Null, field));
            fields.map(|field| spell(&field, column.self_type(), &zone)).collect()
        })
    }

    fn numbers<T: Copy + Send + Sync + 'static>(
        &self,
        values: Vec<Option<T>>,
        field: fn(T) -> Field,
        number: Option<impl Fn(T) -> f64>,
    ) -> TypedColumn {
        let numbers = number.map(|number| {
            values.iter().map(|value| value.map(&number).filter(|it| !it.is_nan())).collect()
        });
        let mut column = self.spelled(values, field);
        column.numbers = numbers;
        column
    }

    fn moments<T: Copy + Into<i64> + Send + Sync + 'static>(
        &mut self,
        values: Vec<Option<T>>,
        field: fn(T) -> Field,
    ) -> TypedColumn {
        if self.moments.len() > MOST_REMEMBERED {
            self.moments.clear();
        }
        let read = |value| match moment::read(&spell(
            &field(value),
            self.column.self_type(),
            &self.zone,
        )) {
            Some(DateReading::Plain(moment)) => Some(moment),
            _ => None,
        };
        let moments = values.iter().map(|value| match *value {
            Some(value) => {
                self.moments.entry(value.into()).or_insert_with(|| read(value)).map(Some)
            }
            None => Some(None),
        });
        let moments = moments.collect();
        let mut column = self.spelled(values, field);
        column.moments = moments;
        column
    }
}

//! How each type of field is laid out in Parquet's columns.
//!
//! A column holds only the values that are present, and two numbers for each entry. The definition
//! level counts the enclosing lists and options that are not empty. The repetition level is 1 if
//! the entry continues a list, and 0 if it starts a row.

use std::collections::VecDeque;
use std::sync::LazyLock;

use jiff::civil::{Date, date};
use jiff::{SignedDuration, Timestamp};
use parquet::data_type::ByteArray;
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::TypePtr;

use crate::row::{Filer, Row, RowKey, Story, for_each_field, for_each_story_field};

/// The day from which Parquet counts dates.
const EPOCH: Date = date(1970, 1, 1);

/// The columns of a day's file: those of a release with filings alone, or with stories.
pub(super) fn row_schema(has_stories: bool) -> &'static TypePtr {
    static SCHEMAS: LazyLock<[TypePtr; 2]> = LazyLock::new(|| {
        fn declare_as<T: Field>(key: &str, _: T) -> String {
            declare::<T>(key)
        }
        [false, true].map(|has_stories| {
            let mut fields = Vec::new();
            for_each_field!(Row::default(), |key, field| fields.push(declare_as(key, field)));
            if has_stories {
                for_each_story_field!(Story::default(), |key, field| fields
                    .push(declare_as(key, field)));
            }
            fields.extend(["text", "title"].map(declare::<String>));
            schema(&fields)
        })
    });
    &SCHEMAS[usize::from(has_stories)]
}

pub(crate) fn declare<T: Field>(name: &str) -> String {
    T::declare("required", name)
}

pub(crate) fn schema(fields: &[String]) -> TypePtr {
    let message = format!("message row {{ {} }}", fields.concat());
    parse_message_type(&message).expect("the schema is valid").into()
}

/// One column of a row group. It uses only one of the four queues of values.
#[derive(Clone, Default)]
pub(crate) struct Column {
    pub(super) int32: VecDeque<i32>,
    pub(super) int64: VecDeque<i64>,
    pub(super) double: VecDeque<f64>,
    pub(super) binary: VecDeque<ByteArray>,
    pub(super) definitions: VecDeque<i16>,
    pub(super) repetitions: VecDeque<i16>,
}

impl Column {
    fn push_levels(&mut self, definition: i16, repetition: i16) -> &mut Self {
        self.definitions.push_back(definition);
        self.repetitions.push_back(repetition);
        self
    }

    fn pop_levels(&mut self) -> &mut Self {
        self.definitions.pop_front();
        self.repetitions.pop_front();
        self
    }
}

/// Appends a field to the first of `columns`, and moves on past them.
pub(crate) fn push<T: Field>(columns: &mut &mut [Column], field: T) {
    field.write(columns.split_off_mut(..T::COLUMNS).expect("the schema has this field"), 0, 0);
}

/// Takes a field from the first of `columns`, and moves on past them; `None` in a damaged file.
pub(crate) fn pop<T: Field>(columns: &mut &mut [Column]) -> Option<T> {
    T::read(columns.split_off_mut(..T::COLUMNS)?, 0)
}

/// A type of field. `depth` is the number of lists and options around it.
pub(crate) trait Field: Sized {
    const COLUMNS: usize = 1;
    /// Its entry in the schema. `presence` is `required` or `optional`.
    fn declare(presence: &str, name: &str) -> String;
    fn write(self, columns: &mut [Column], depth: i16, repetition: i16);
    fn read(columns: &mut [Column], depth: i16) -> Option<Self>;
}

impl<T: Scalar> Field for T {
    fn declare(presence: &str, name: &str) -> String {
        let (physical, logical) = T::TYPE;
        format!("{presence} {physical} {name} {logical};")
    }

    fn write(self, columns: &mut [Column], depth: i16, repetition: i16) {
        self.push(columns[0].push_levels(depth, repetition));
    }

    fn read(columns: &mut [Column], _: i16) -> Option<Self> {
        T::pop(columns[0].pop_levels())
    }
}

impl<T: Scalar> Field for Option<T> {
    fn declare(_: &str, name: &str) -> String {
        T::declare("optional", name)
    }

    fn write(self, columns: &mut [Column], depth: i16, repetition: i16) {
        let column = columns[0].push_levels(depth + i16::from(self.is_some()), repetition);
        if let Some(value) = self {
            value.push(column);
        }
    }

    fn read(columns: &mut [Column], depth: i16) -> Option<Self> {
        let is_present = *columns[0].definitions.front()? > depth;
        let column = columns[0].pop_levels();
        if is_present { T::pop(column).map(Some) } else { Some(None) }
    }
}

impl<T: Field> Field for Vec<T> {
    const COLUMNS: usize = T::COLUMNS;

    fn declare(presence: &str, name: &str) -> String {
        let element = T::declare("required", "element");
        format!("{presence} group {name} (LIST) {{ repeated group list {{ {element} }} }}")
    }

    fn write(self, columns: &mut [Column], depth: i16, repetition: i16) {
        if self.is_empty() {
            columns.iter_mut().for_each(|column| _ = column.push_levels(depth, repetition));
        }
        for (index, element) in self.into_iter().enumerate() {
            element.write(columns, depth + 1, i16::from(index > 0));
        }
    }

    fn read(columns: &mut [Column], depth: i16) -> Option<Self> {
        if *columns[0].definitions.front()? == depth {
            columns.iter_mut().for_each(|column| _ = column.pop_levels());
            return Some(Vec::new());
        }
        let further = columns[0].repetitions.iter().skip(1).take_while(|level| **level > 0).count();
        let mut elements = Vec::with_capacity(1 + further);
        for _ in 0..=further {
            elements.push(T::read(columns, depth + 1)?);
        }
        Some(elements)
    }
}

impl Field for Filer {
    const COLUMNS: usize = 2;

    fn declare(presence: &str, name: &str) -> String {
        let (cik, company) =
            (u64::declare("optional", "cik"), String::declare("required", "company"));
        format!("{presence} group {name} {{ {cik} {company} }}")
    }

    fn write(self, columns: &mut [Column], depth: i16, repetition: i16) {
        self.cik.write(columns, depth, repetition);
        self.company.write(&mut columns[1..], depth, repetition);
    }

    fn read(columns: &mut [Column], depth: i16) -> Option<Self> {
        let cik = Field::read(columns, depth)?;
        Some(Self { cik, company: Field::read(&mut columns[1..], depth)? })
    }
}

/// A type that is stored as one value.
trait Scalar: Sized {
    /// Its physical and logical types.
    const TYPE: (&str, &str);
    fn push(self, column: &mut Column);
    fn pop(column: &mut Column) -> Option<Self>;
}

macro_rules! scalar {
    ($type:ty as $physical:ident $logical:literal, write: $write:expr, read: $read:expr) => {
        impl Scalar for $type {
            const TYPE: (&str, &str) = (stringify!($physical), $logical);

            fn push(self, column: &mut Column) {
                column.$physical.push_back($write(self));
            }

            fn pop(column: &mut Column) -> Option<Self> {
                column.$physical.pop_front().and_then($read)
            }
        }
    };
}

scalar!(u64 as int64 "", write: u64::cast_signed, read: |number| Some(number.cast_unsigned()));
scalar!(f64 as double "", write: f64::from, read: |number| number.is_finite().then_some(number));
scalar!(String as binary "(STRING)",
    write: |text: String| text.into_bytes().into(),
    read: |bytes| bytes.as_utf8().ok().map(str::to_owned));
scalar!(RowKey as binary "(STRING)",
    write: |key: RowKey| key.to_string().into_bytes().into(),
    read: |bytes| bytes.as_utf8().ok()?.parse().ok());
scalar!(Timestamp as int64 "(TIMESTAMP(MICROS, true))",
    write: Timestamp::as_microsecond,
    read: |microseconds| Timestamp::from_microsecond(microseconds).ok());
scalar!(Date as int32 "(DATE)",
    write: |day: Date| (day.duration_since(EPOCH).as_hours() / 24) as i32,
    read: |days| EPOCH.checked_add(SignedDuration::from_hours(i64::from(days) * 24)).ok());

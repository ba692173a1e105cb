//! Where a day's texts wait until someone asks for one.

use pit_base::Result;

use crate::release::DataFile;
use crate::text_place::TextPlace;
use crate::{jsonl, parquet};

pub(crate) enum Texts {
    Memory(Vec<String>),
    Jsonl(DataFile),
    Parquet(parquet::TextColumn),
}

impl Texts {
    /// It fails if the file has changed since it was hashed.
    pub(crate) fn read(&self, place: TextPlace) -> Result<String> {
        match self {
            Self::Memory(texts) => Ok(texts[place.at as usize].clone()),
            Self::Jsonl(file) => jsonl::read_text(file, place),
            Self::Parquet(column) => column.read(place),
        }
    }
}

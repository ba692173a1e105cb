//! News, transcripts and posts. They wait on disk, so that any number can be built.

mod cells;
mod kept;
mod reader;
mod table;

pub(crate) use self::kept::{Mentions, Stories};
pub(crate) use self::reader::StoriesReader;
pub(crate) use self::table::ROLES;

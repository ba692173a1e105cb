//! Facts, from SEC's files and from users' tables.

mod gathered;
mod layout;
mod reader;
mod settled;
mod table;
mod vintages;

pub(crate) use self::layout::Layout;
pub(crate) use self::reader::read;
pub(crate) use self::settled::SettledFacts;
use crate::options::Role;

pub(crate) fn roles() -> impl Iterator<Item = Role> {
    table::ROLES.into_iter().chain([vintages::OBSERVATION])
}

//! `--column ROLE=NAME`: which column plays a role, where its name is not a common one.

use std::collections::BTreeMap;

use pit_base::{Error, Result, did_you_mean};
use serde::{Deserialize, Serialize};

use super::cells::Table;
use super::column::Column;
use super::text::{quote, same_name};

/// The name of a column for each role that the user gave.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roles(BTreeMap<String, String>);

impl Roles {
    pub fn new(pairs: Vec<(String, String)>) -> Result<Self> {
        let mut roles = BTreeMap::new();
        for (role, name) in pairs {
            if roles.insert(role.clone(), name).is_some() {
                return Err(Error::new(format!("the role {} has two columns", quote(&role))));
            }
        }
        Ok(Self(roles))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each role with its column's name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(role, name)| (role.as_str(), name.as_str()))
    }

    /// Refuses a role that is none of `known`.
    pub fn check(&self, known: &[&str]) -> Result<()> {
        match self.0.keys().find(|role| !known.iter().any(|known| same_name(role, known))) {
            Some(role) => Err(Error::new(format!("no column has the role {}", quote(role)))
                .hint(did_you_mean(role, known.iter().copied()))),
            None => Ok(()),
        }
    }

    /// The column that the user gave this role, if the table has it.
    pub fn column<'a>(&self, table: &'a Table, role: &str) -> Result<Option<Column<'a>>> {
        let given = self.iter().find(|(given, _)| same_name(given, role));
        given.map_or(Ok(None), |(_, name)| table.column(&[name]))
    }

    /// Heads each of the columns with its role, in place of any column that was headed so.
    pub(crate) fn rename_in(&self, table: &mut Table) -> Result<()> {
        for (_, name) in self.iter() {
            table.require(&[name]).map_err(|error| error.hint("check the name that you gave"))?;
        }
        for header in &mut table.headers {
            if let Some((role, _)) = self.iter().find(|(_, name)| same_name(header, name)) {
                *header = role.to_owned();
            } else if self.iter().any(|(role, _)| same_name(header, role)) {
                header.insert_str(0, "unused ");
            }
        }
        Ok(())
    }
}

//! The errors for a file of EDGAR's that is not as EDGAR wrote it.

use pit_base::{Error, Result};
use serde::Deserialize;

pub(super) fn from_json<'a, T: Deserialize<'a>>(text: &'a str, what: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        if error.is_eof() {
            cut_off(what)
        } else {
            damaged(Error::new(format!("this {what} cannot be read: {error}")))
        }
    })
}

pub(super) fn cut_off(what: &str) -> Error {
    Error::new(format!("this {what} is cut off")).hint("download it again")
}

pub(super) fn damaged(error: Error) -> Error {
    error.hint("the file was damaged or edited: download it again")
}

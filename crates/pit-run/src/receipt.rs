//! A receipt on disk, of any version.

use std::path::Path;

use jiff::Timestamp;
use pit_base::{Digest, Error, Result, canonical, check_format_version, unambiguous};
use pit_input::settings;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::stored::v1;
use crate::stored::v2::{self, Body};
use crate::words;

/// Far above a receipt of a thousand repeats over thirty years.
const MAX_BYTES: u64 = 256 << 20;

/// A body, its hash, and when it was written. It displays as the summary that `run` prints.
///
/// A `Receipt<Value>` is one as its file has it, before anything in it is believed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Receipt<T = Body> {
    /// All that the hash covers.
    pub body: T,
    pub body_sha256: Digest,
    /// The wall clock, which no hash covers.
    pub emitted_at: Timestamp,
}

impl Receipt<Value> {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let not_a_receipt = |cause: String| {
            Error::new(format!("this is not a receipt: {cause}"))
                .in_file(path)
                .hint("name the file that `pit-harness run --receipt` wrote")
        };
        if fs_err::metadata(path)?.len() > MAX_BYTES {
            return Err(not_a_receipt("it is larger than 256 MiB".to_owned()));
        }
        let bytes = fs_err::read(path)?;
        let (json, _, _) = encoding_rs::UTF_8.decode(&bytes);
        unambiguous::parse(json.as_bytes()).map_err(|error| {
            if unambiguous::is_repeated_key(&error) {
                return Error::failed_check(error.to_string()).in_file(path);
            }
            not_a_receipt(error.to_string())
        })
    }

    /// Where the body has codes, its words come from those and not from the file.
    pub(crate) fn parse(&self) -> Result<Receipt> {
        let version = self.body["schema_version"].as_u64().unwrap_or_default();
        check_format_version("receipt", version, v2::VERSION)?;
        let body = settings::from_value(self.body.clone())?;
        let body = if version == v1::VERSION { body } else { words::for_body(body) };
        Ok(Receipt { body, body_sha256: self.body_sha256, emitted_at: self.emitted_at })
    }
}

impl Receipt {
    pub(crate) fn seal(body: &Body) -> Result<Self> {
        #[expect(clippy::disallowed_methods, reason = "`emitted_at` lies outside the hashed body")]
        let now = Timestamp::now().as_second();
        let emitted_at = Timestamp::from_second(now).unwrap_or_default();
        // Callers get the figures that a reader of the file will get.
        let body = words::for_body(settings::from_value(canonical::as_recorded(&json!(body)))?);
        Ok(Self { body_sha256: canonical::digest(&body), body, emitted_at })
    }
}

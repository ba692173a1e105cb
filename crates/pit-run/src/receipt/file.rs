//! A receipt on disk.

use std::path::Path;

use jiff::Timestamp;
use pit_base::{Digest, Error, Result, canonical, check_format_version};
use pit_input::settings;
use serde::Deserialize;
use serde_json::Value;

use super::{Body, Receipt, SCHEMA_VERSION};

/// Far above a receipt of a thousand repeats over thirty years.
const MAX_BYTES: u64 = 256 << 20;

/// A receipt as its file has it, before anything in it is believed.
#[derive(Deserialize)]
pub(crate) struct Stored {
    pub(crate) body: Value,
    pub(crate) body_sha256: Digest,
    emitted_at: Timestamp,
}

impl Stored {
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
        serde_json::from_str(&json).map_err(|error| not_a_receipt(error.to_string()))
    }

    pub(crate) fn parse(&self, path: &Path) -> Result<Receipt> {
        let version = self.body["schema_version"].as_u64().unwrap_or_default();
        check_format_version("receipt", version, SCHEMA_VERSION)
            .map_err(|error| error.in_file(path))?;
        let body = settings::from_value(self.body.clone()).map_err(|error| error.in_file(path))?;
        Ok(Receipt { body, body_sha256: self.body_sha256, emitted_at: self.emitted_at })
    }
}

impl Receipt {
    pub(crate) fn seal(body: &Body) -> Result<Self> {
        #[expect(clippy::disallowed_methods, reason = "`emitted_at` lies outside the hashed body")]
        let now = Timestamp::now().as_second();
        let emitted_at = Timestamp::from_second(now).unwrap_or_default();
        // Callers get the figures that a reader of the file will get.
        let body = settings::from_value(canonical::as_recorded(&serde_json::json!(body)))?;
        Ok(Self { body_sha256: canonical::digest(&body), body, emitted_at })
    }
}

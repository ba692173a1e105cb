//! What a recording and a trajectory both keep of an exchange.

use pit_base::Digest;
use serde::{Deserialize, Serialize};

pub(crate) const OK: u16 = 200;
/// The status of a call whose output the server itself could not parse.
pub(crate) const GARBLED: u16 = 500;
/// The status of a call that a moderator rejected. Any other 403 stops the run, and is not recorded.
pub(crate) const FLAGGED: u16 = 403;

/// One call of the model, as the trajectory holds it: nothing here depends on time or chance.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ModelCall {
    /// The digest of the request, less the provider's ids.
    pub request_sha256: Digest,
    /// How many times the cell had made the same request before.
    pub occurrence: u32,
    /// 200, or the status with which the server rejected the request.
    pub status: u16,
    /// The digest of what the model said, less ids and timestamps.
    pub response_sha256: Digest,
    /// The tokens read, cached ones included, if the server reported them.
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// The model's id as the server gave it back.
    pub model: Option<String>,
}

impl ModelCall {
    pub(crate) fn is_answered(&self) -> bool {
        self.status == OK
    }

    /// Whether the model was at work.
    pub(crate) fn is_billed(&self) -> bool {
        matches!(self.status, OK | GARBLED)
    }

    /// Whether a resumed run takes it as it is. To ask again would give a bad answer a second chance.
    pub(crate) fn stands(&self) -> bool {
        self.is_billed() || self.status == FLAGGED
    }

    pub(crate) fn tokens(&self) -> u64 {
        self.input_tokens.unwrap_or(0).saturating_add(self.output_tokens.unwrap_or(0))
    }
}

//! What every other crate shares: errors, canonical JSON, digests, atomic writes, seeded
//! randomness, the interrupt flag, and the way to the terminal.

pub mod atomic;
pub mod canonical;
mod digest;
pub mod digits;
mod error;
mod first_error;
pub mod fork;
pub mod interrupt;
mod lock;
mod named_writer;
pub mod open_files;
mod parts;
mod quiet;
mod random;
mod recent;
pub mod sort;
pub mod spool;
mod strings;
pub mod terminal;
pub mod unambiguous;

pub use digest::{Digest, Hasher};
pub use error::{Error, Result, did_you_mean, nearest};
pub use first_error::all_or_first_error;
pub use lock::Lock;
pub use named_writer::NamedWriter;
pub use parts::{clip, items};
pub use quiet::quietly;
pub use random::Random;
pub use recent::Recent;
pub use strings::{Dictionary, Strings};

/// The version that receipts and manifests record.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Refuses a stored file whose format is newer than the one this version reads.
pub fn check_format_version(what: &str, found: u64, supported: u64) -> Result<()> {
    if found <= supported {
        return Ok(());
    }
    Err(Error::new(format!(
        "this {what} has schema version {found}, and pit-harness {VERSION} reads up to {supported}"
    ))
    .hint("upgrade pit-harness"))
}

//! Holds a receipt, or a run's whole folder, against the files that it binds, and derives it again.

mod evidence;
mod folder;
mod market;
mod receipt;
mod recompute;

pub use self::evidence::Evidence;
pub use self::folder::{FolderCheck, Verdict, verify_folder};
pub(crate) use self::receipt::verify_beside;
pub use self::receipt::{Check, Verification, verify};
pub use self::recompute::Derived;

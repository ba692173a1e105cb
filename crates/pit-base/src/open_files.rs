//! How many files this process may have open at once.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Raises the limit to `wanted` as far as the system allows, and gives the limit that then holds.
pub fn allow(wanted: u64) -> u64 {
    let limits = getrlimit(Resource::Nofile);
    let (current, most) = (limits.current.unwrap_or(u64::MAX), limits.maximum.unwrap_or(u64::MAX));
    let raised = wanted.min(most);
    let raise = || setrlimit(Resource::Nofile, Rlimit { current: Some(raised), ..limits });
    if raised > current && raise().is_ok() { raised } else { current }
}

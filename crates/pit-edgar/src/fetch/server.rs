//! What every download starts with: a server to ask, and a folder to fill.

use std::path::Path;
use std::time::Duration;

use pit_base::{Error, Result, atomic};
use pit_input::table::quote;

use super::client::Client;
use crate::Progress;

#[derive(Debug, Clone)]
pub struct Server {
    /// A name and an e-mail address, which SEC demands of every program.
    pub user_agent: String,
    /// [`SEC`](Self::SEC), or a mirror with the paths of both its servers.
    pub base_url: String,
    /// How long to stay away when throttled.
    pub throttle_wait: Duration,
}

impl Server {
    pub const SEC: &str = "https://www.sec.gov";

    /// `secs` is the address of the one of SEC's servers that has the files.
    pub(super) fn client<'a>(&self, secs: &str, progress: &'a dyn Progress) -> Result<Client<'a>> {
        let base_url =
            if self.base_url.trim_end_matches('/') == Self::SEC { secs } else { &self.base_url };
        let words: Vec<&str> = self.user_agent.split_whitespace().collect();
        let is_plain = self.user_agent.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        if words.len() < 2 || !words.iter().any(|word| word.contains('@')) || !is_plain {
            return Err(Error::new("SEC refuses a program that gives no name and e-mail address")
                .hint("give both in ASCII, as in --user-agent \"Example Ltd data@example.com\""));
        }
        let url = base_url.parse::<ureq::http::Uri>().ok();
        if !url.is_some_and(|url| matches!(url.scheme_str(), Some("http" | "https"))) {
            return Err(Error::new(format!("{} is not a web address", quote(base_url)))
                .hint("begin --base-url with https:// or http://"));
        }
        Client::new(base_url, &self.user_agent, self.throttle_wait, progress)
    }
}

/// Locks the folder until the result is dropped, and clears the drafts of a killed download.
pub(super) fn claim_folder(out: &Path) -> Result<std::fs::File> {
    fs_err::create_dir_all(out)?;
    let lock = fs_err::File::open(out)?.into_file();
    // Where the file system has no locks, two downloads cost time and spoil nothing.
    if let Err(std::fs::TryLockError::WouldBlock) = lock.try_lock() {
        return Err(Error::new("another fetch is filling this folder")
            .in_file(out)
            .hint("let it finish: two at once would pass SEC's limit"));
    }
    let ours = ["indexes", "headers", "filings", "tickers", "facts"].map(|name| out.join(name));
    for entry in ours.iter().flat_map(walkdir::WalkDir::new).flatten() {
        let is_draft =
            entry.file_name().as_encoded_bytes().starts_with(atomic::DRAFT_PREFIX.as_bytes());
        if is_draft && entry.file_type().is_file() {
            fs_err::remove_file(entry.path())?;
        }
    }
    Ok(lock)
}

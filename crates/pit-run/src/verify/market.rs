//! Holds a receipt against the files of its market, as far as its scope goes.

use pit_base::{Digest, Error, Result};
use pit_episode::{Config, Markets, Reading};
use pit_release::Release;

use crate::stored::v1;
use crate::stored::v2::Body;

/// The name of the check that says what the files hold beyond the scope, where they hold any.
pub(super) const SCOPE_CHECK: &str = "data_scope";

/// The name and the outcome of each check. It loads `markets` if it needs them and they are `None`.
pub(super) fn check(
    body: &Body,
    config: &Config,
    markets: &mut Option<Markets>,
) -> Vec<(&'static str, Result<String>)> {
    let read = match body.schema_version {
        v1::VERSION => v1::digests(config).map(|digests| (digests, None)),
        _ => reading(config, markets)
            .map(|reading| reading.map(|it| (it.digests, Some(it.outside))).unwrap_or_default()),
    };
    let (digests, outside) = match read {
        Ok(read) => read,
        Err(error) => return vec![("bars", Err(error))],
    };
    let pairs = [
        ("bars", body.bars_sha256, digests.bars),
        ("tickers", body.tickers_sha256, digests.tickers),
        ("universe", body.universe_sha256, digests.universe),
        ("delisting returns", body.delisting_returns_sha256, digests.delisting_returns),
        ("factors", body.factors_sha256, digests.factors),
    ];
    let checks = pairs
        .into_iter()
        .filter_map(|(name, recorded, found)| Some((name, same(recorded?, found?))));
    // Nothing in a file says when a row was added, so only the reader can judge the difference.
    let outside = outside.filter(|it| !it.is_empty()).map(|outside| {
        (
            SCOPE_CHECK,
            Ok(format!(
                "these files hold more than the receipt names, which was not checked: {outside}"
            )),
        )
    });
    checks.chain(outside).collect()
}

fn reading(config: &Config, markets: &mut Option<Markets>) -> Result<Option<Reading>> {
    let load = || {
        // The release has a check of its own, and nothing is recomputed without one that holds.
        let release = config.release(Release::open_to_verify).ok().flatten();
        Markets::load(config, release.as_ref())
    };
    let loaded = markets.take().map_or_else(load, Ok)?;
    markets.insert(loaded).reading(config)
}

pub(super) fn same(recorded: Digest, found: Digest) -> Result<String> {
    if recorded == found {
        return Ok(found.to_string());
    }
    Err(Error::failed_check(format!("the receipt has {recorded}, and this comes to {found}")))
}

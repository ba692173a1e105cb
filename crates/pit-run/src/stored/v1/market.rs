//! The market data of a version 1 receipt: its digests, and what has been corrected since.

use pit_base::Result;
use pit_episode::{Config, DataDigests, Study};
use pit_input::tickers;

/// The digests of the bars and of the ticker map, as 0.1.0 read them.
pub(crate) fn digests(config: &Config) -> Result<DataDigests> {
    let Some((bars, map)) = config.price_files().zip(config.tickers_path.as_ref()) else {
        return Ok(DataDigests::default());
    };
    let (bars, tickers) =
        (pit_ledger::v1::digest_of_files(&bars)?, tickers::v1::read(map)?.digest());
    Ok(DataDigests { bars: Some(bars), tickers: Some(tickers), ..DataDigests::default() })
}

/// The names of the corrections that bear on what a run could trade. `study` is `None` if its
/// files are refused today, and then all that bear on the files are named.
pub(crate) fn corrections(config: &Config, study: Option<&Study>) -> Result<Vec<String>> {
    const MOST_NAMED: usize = 10;
    let Some((bars, map)) = config.price_files().zip(config.tickers_path.as_ref()) else {
        return Ok(Vec::new());
    };
    let old_map = tickers::v1::read(map)?;
    let reach = study.and_then(|it| Some(it.scorer.as_ref()?.reach_since_v1(it.scope(), &old_map)));
    let is_reached = |symbol: &String| reach.as_ref().is_none_or(|reach| reach.has(symbol));
    let of_prices = (pit_ledger::v1::corrections(&bars).into_iter())
        .filter(|(_, symbol)| symbol.as_ref().is_none_or(is_reached))
        .map(|(name, symbol)| match symbol {
            Some(symbol) => format!("`{name}` of {}", pit_input::table::quote(&symbol)),
            None => format!("`{name}`"),
        });
    let of_securities = reach.iter().flat_map(|it| &it.corrections).map(|name| format!("`{name}`"));
    let mut names: Vec<String> = of_securities.chain(of_prices).collect();
    if names.len() > MOST_NAMED {
        let more = format!("and {} more", names.len() - MOST_NAMED);
        names.splice(MOST_NAMED.., [more]);
    }
    Ok(names)
}

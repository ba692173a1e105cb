//! What a config must keep to once it is known what its release holds.

use pit_base::{Error, Result};
use pit_release::{Kind, Kinds};
use pit_world::{Leak, Needs};

use super::rules::PORTFOLIO;
use super::{Config, SessionSource};

impl Config {
    /// Refuses what could have no effect with a release that holds `kinds`, or with none.
    pub(crate) fn check_against(&self, kinds: Kinds) -> Result<()> {
        if !self.decision.is_portfolio()
            && self.bars_path.is_some()
            && self.tickers_path.is_none()
            && kinds.has(Kind::Filings)
        {
            return Err(Error::new("`bars_path` needs `tickers_path`")
                .hint("give a table of cik,symbol or SEC's company_tickers.json"));
        }
        let has_no = |what: String, source: &str| {
            Err(Error::new(format!("{what} needs {source}, and this run has none"))
                .hint("build a release that has them, or remove it"))
        };
        if !self.decision.is_portfolio() && !kinds.has_documents() {
            return Err(Error::new("picks are of documents, and this release has only facts")
                .hint(format!("give {PORTFOLIO}")));
        }
        let offered = self.tools_with(kinds);
        if let Some((name, needs)) =
            self.offered_tools().find(|it| self.tools.is_some() && !offered.contains(it))
        {
            return has_no(
                format!("the tool `{name}`"),
                if needs == Needs::Facts { "facts" } else { "documents" },
            );
        }
        if !kinds.has_documents()
            && (self.lookback_days > 0 || self.session_source == SessionSource::Partitions)
        {
            let key = if self.lookback_days > 0 { "`lookback_days`" } else { "`session_source`" };
            return has_no(key.to_owned(), "documents");
        }
        for (clock, leak) in
            self.clocks.iter().filter_map(|clock| Some((clock, clock.only_leak()?)))
        {
            let needs = match leak {
                Leak::Documents => Needs::Documents,
                Leak::Facts => Needs::Facts,
                Leak::Bars | Leak::Universe => Needs::Bars,
            };
            let is_seen = offered.iter().any(|it| it.1 == needs)
                || leak == Leak::Universe && self.decision.is_portfolio();
            if !is_seen {
                return Err(Error::new(format!(
                    "the clock `{clock}` would be `pit`, since this run's agent is shown no {leak}"
                ))
                .hint("remove it from `clocks`, or add that source and its tools"));
            }
        }
        Ok(())
    }
}

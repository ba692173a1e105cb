//! The map of `build --tickers`, which a release keeps so that a run knows whom its symbols mean.

use std::collections::BTreeMap;

use jiff::civil::Date;
use pit_input::symbol::caseless;
use pit_input::tickers::Tickers;
use serde::{Deserialize, Serialize};

use crate::Salt;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Issuer>", into = "Vec<Issuer>")]
pub struct TickerMap {
    issuers: Vec<Issuer>,
    by_symbol: Index,
    by_series: Index,
}

/// A company, as the issuer of one class of shares.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Issuer {
    pub cik: Option<u64>,
    /// In order of time.
    pub spells: Vec<Listed>,
}

/// A time during which it had a symbol and a name. Both ends are included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listed {
    pub symbol: String,
    /// The symbol under which a vendor files all its spells.
    pub series: Option<String>,
    pub company: Option<String>,
    pub start: Option<Date>,
    pub end: Option<Date>,
}

impl Issuer {
    pub fn pseudonym(&self, salt: &Salt) -> String {
        salt.pseudonym_of_symbol(self.cik, self.spells.first().map_or("", |it| &it.symbol))
    }
}

impl TickerMap {
    pub fn is_empty(&self) -> bool {
        self.issuers.is_empty()
    }

    pub fn issuers(&self) -> &[Issuer] {
        &self.issuers
    }

    /// Who has `symbol` on `day`, or else last had it.
    pub fn find(&self, symbol: &str, day: Date) -> Option<(&Issuer, &Listed)> {
        self.latest(&self.by_symbol, symbol, day)
    }

    /// Like [`find`](Self::find), for a vendor's file, which may have a later symbol for that day.
    pub fn find_as_filed(&self, symbol: &str, day: Date) -> Option<(&Issuer, &Listed)> {
        let is_current = |it: &(_, &Listed)| it.1.end.is_none_or(|end| day <= end);
        let by_symbol = self.find(symbol, day);
        let by_series = || self.latest(&self.by_series, symbol, day);
        by_symbol.filter(is_current).or_else(by_series).or(by_symbol)
    }

    /// Every spell under `symbol`, with its issuer.
    pub fn with_symbol<'a>(
        &'a self,
        symbol: &str,
    ) -> impl Iterator<Item = (&'a Issuer, &'a Listed)> + use<'a> {
        self.spells(&self.by_symbol, symbol)
    }

    /// The first to have `symbol` on `day` or later.
    pub fn find_from(&self, symbol: &str, day: Date) -> Option<&Issuer> {
        let lasting = self.with_symbol(symbol).filter(|it| it.1.end.is_none_or(|end| day <= end));
        lasting.min_by_key(|it| it.1.start).map(|it| it.0)
    }

    fn latest<'a>(
        &'a self,
        index: &'a Index,
        name: &str,
        day: Date,
    ) -> Option<(&'a Issuer, &'a Listed)> {
        self.spells(index, name).filter(|it| it.1.start <= Some(day)).max_by_key(|it| it.1.start)
    }

    fn spells<'a>(
        &'a self,
        index: &'a Index,
        name: &str,
    ) -> impl Iterator<Item = (&'a Issuer, &'a Listed)> + use<'a> {
        let places = index.get(&caseless(name)).into_iter().flatten();
        places.map(|&(issuer, spell)| (&self.issuers[issuer], &self.issuers[issuer].spells[spell]))
    }
}

/// By [`caseless`] name, the places of issuers, each with that of one of its spells.
type Index = BTreeMap<String, Vec<(usize, usize)>>;

impl From<Vec<Issuer>> for TickerMap {
    fn from(issuers: Vec<Issuer>) -> Self {
        let (mut by_symbol, mut by_series) = (Index::new(), Index::new());
        for (issuer, Issuer { spells, .. }) in issuers.iter().enumerate() {
            for (spell, Listed { symbol, series, .. }) in spells.iter().enumerate() {
                by_symbol.entry(caseless(symbol)).or_default().push((issuer, spell));
                if let Some(series) = series {
                    by_series.entry(caseless(series)).or_default().push((issuer, spell));
                }
            }
        }
        Self { issuers, by_symbol, by_series }
    }
}

impl From<TickerMap> for Vec<Issuer> {
    fn from(map: TickerMap) -> Self {
        map.issuers
    }
}

impl From<&Tickers> for TickerMap {
    fn from(tickers: &Tickers) -> Self {
        let issuers = tickers.securities().into_iter().map(|(cik, spells)| {
            let spells = spells.into_iter().map(|it| Listed {
                symbol: it.ticker,
                series: it.series,
                company: it.company,
                start: it.start,
                end: it.end,
            });
            Issuer { cik, spells: spells.collect() }
        });
        issuers.collect::<Vec<_>>().into()
    }
}

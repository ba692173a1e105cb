//! The symbols and the days of the market's files that a run had.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_episode::data_scope::{self as live, MapScope};
use pit_input::prices::{DateRange, Extent, SymbolExtent};
use serde::{Deserialize, Serialize};

type BySymbol = BTreeMap<String, Date>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DataScope {
    pub symbols: BTreeSet<String>,
    pub first_date: Date,
    pub last_date: Date,
    /// The symbols whose bars start after `first_date`, or end before `last_date`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub first_bars: BySymbol,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub last_bars: BySymbol,
    /// The symbols with a dividend or a split before their bars, or after them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub first_actions: BySymbol,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub last_actions: BySymbol,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub days_without_bars: BTreeSet<Date>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tickers: Option<Tickers>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub universe: Option<Universe>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub factors: Option<Factors>,
}

stored! {
    Tickers from |map: MapScope| {
        last_date: Date = map.through,
        symbols_without_bars: Option<BTreeSet<String>> = map.unpriced.clone(),
    }

    Universe from |through: Date| {
        last_date: Date = *through,
    }

    Factors from |days: DateRange| {
        first_date: Date = days.first,
        last_date: Date = days.last,
    }
}

impl DataScope {
    pub(super) fn new(scope: &live::DataScope) -> Option<Self> {
        let Extent { symbols, days_without_bars } = &scope.prices;
        let DateRange { first, last } = scope.prices.days()?;
        let exceptions = |own_and_usual: &dyn Fn(&SymbolExtent) -> (Date, Date)| {
            let all = symbols.iter().map(|(symbol, extent)| (symbol, own_and_usual(extent)));
            let unusual = all.filter(|(_, (own, usual))| own != usual);
            unusual.map(|(symbol, (own, _))| (symbol.clone(), own)).collect()
        };
        Some(Self {
            symbols: symbols.keys().cloned().collect(),
            first_date: first,
            last_date: last,
            first_bars: exceptions(&|it| (it.bars.first, first)),
            last_bars: exceptions(&|it| (it.bars.last, last)),
            first_actions: exceptions(&|it| (it.actions.first, it.bars.first)),
            last_actions: exceptions(&|it| (it.actions.last, it.bars.last)),
            days_without_bars: days_without_bars.clone(),
            tickers: scope.tickers.as_ref().map(Into::into),
            universe: scope.universe_through.as_ref().map(Into::into),
            factors: scope.factors.as_ref().map(Into::into),
        })
    }

    pub(crate) fn to_live(&self) -> live::DataScope {
        let whole = DateRange { first: self.first_date, last: self.last_date };
        let extent = |symbol: &String| {
            let range = |firsts: &BySymbol, lasts: &BySymbol, usual: DateRange| DateRange {
                first: *firsts.get(symbol).unwrap_or(&usual.first),
                last: *lasts.get(symbol).unwrap_or(&usual.last),
            };
            let bars = range(&self.first_bars, &self.last_bars, whole);
            let actions = range(&self.first_actions, &self.last_actions, bars).with(bars);
            (symbol.clone(), SymbolExtent { bars, actions })
        };
        live::DataScope {
            prices: Extent {
                symbols: self.symbols.iter().map(extent).collect(),
                days_without_bars: self.days_without_bars.clone(),
            },
            tickers: self.tickers.as_ref().map(|it| MapScope {
                through: it.last_date,
                unpriced: it.symbols_without_bars.clone(),
            }),
            universe_through: self.universe.as_ref().map(|it| it.last_date),
            factors: self
                .factors
                .as_ref()
                .map(|it| DateRange { first: it.first_date, last: it.last_date }),
        }
    }
}

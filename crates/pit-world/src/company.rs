//! Whom an agent means by a symbol today, in terms that documents and facts can be found by.

use jiff::civil::Date;
use pit_release::{Issuer, Subject};

use crate::mask::Bearer;
use crate::{KnownPrices, Toolbox};

#[derive(Default)]
pub(crate) struct Company<'a> {
    pub(crate) cik: Option<u64>,
    pub(crate) aliases: Vec<Alias<'a>>,
    pub(crate) security: Option<usize>,
    /// In an arm that hides identity.
    pub(crate) pseudonym: Option<&'a str>,
}

/// A true symbol under which a vendor may have filed it.
#[derive(PartialEq)]
pub(crate) struct Alias<'a> {
    pub(crate) symbol: &'a str,
    /// The last day of an earlier symbol, which may since have passed to another company.
    pub(crate) until: Option<Date>,
}

impl Alias<'_> {
    pub(crate) fn covers(&self, day: Date) -> bool {
        self.until.is_none_or(|until| day <= until)
    }
}

impl<'a> Company<'a> {
    /// By the prices or, in a run that shows none, by a ticker map.
    pub(crate) fn find(now: &'a Toolbox, symbol: &'a str) -> Option<Self> {
        let (setting, today) = (&now.world.setting, now.today());
        if setting.bars.is_some() {
            return Self::of_security(now, now.prices(), symbol);
        }
        let Some(mask) = &setting.mask else {
            let (issuer, _) = setting.tickers.iter().find_map(|map| map.find(symbol, today))?;
            return Some(Self::of_issuer(issuer, today));
        };
        let company = match mask.bearer(symbol)? {
            Bearer::Issuer(issuer) => Self::of_issuer(issuer, today),
            Bearer::Subject(Subject { symbol: Some(symbol), .. }) => Self::of_symbol(symbol),
            Bearer::Subject(Subject { cik, .. }) => Self { cik: *cik, ..Self::default() },
        };
        Some(Self { pseudonym: Some(symbol), ..company })
    }

    /// One that is known only by what was typed: a CIK, or a symbol as the files have it.
    pub(crate) fn unlisted(typed: &'a str) -> Self {
        Self { cik: typed.parse().ok(), ..Self::of_symbol(typed) }
    }

    fn of_symbol(symbol: &'a str) -> Self {
        Self { aliases: vec![Alias { symbol, until: None }], ..Self::default() }
    }

    fn of_security(now: &Toolbox, prices: KnownPrices<'a>, symbol: &str) -> Option<Self> {
        let ((security, _), today) = (prices.find(symbol)?, now.today());
        let directory = &prices.guise.bars.directory;
        let listing = directory.of_security(security, today)?;
        let mapped = || {
            now.world
                .setting
                .tickers
                .iter()
                .find_map(|map| map.find(&listing.spell.symbol, today)?.0.cik)
        };
        let spells = directory.all_of(security).map(|it| &it.spell);
        let spells = spells.map(|it| (it.symbol.as_str(), it.series.as_deref(), it.start));
        Some(Self {
            cik: listing.cik.or_else(mapped),
            aliases: aliases(spells, today),
            security: Some(security),
            pseudonym: prices.guise.mask.map(|mask| mask.of_listing(listing).company.as_str()),
        })
    }

    fn of_issuer(issuer: &'a Issuer, today: Date) -> Self {
        let spells =
            issuer.spells.iter().map(|it| (it.symbol.as_str(), it.series.as_deref(), it.start));
        Self { cik: issuer.cik, aliases: aliases(spells, today), ..Self::default() }
    }
}

/// From each spell's symbol, series and start, in order of time.
fn aliases<'a>(
    spells: impl Iterator<Item = (&'a str, Option<&'a str>, Option<Date>)>,
    today: Date,
) -> Vec<Alias<'a>> {
    let so_far: Vec<_> = spells.filter(|(.., start)| *start <= Some(today)).collect();
    let mut aliases = Vec::<Alias>::new();
    let mut until = None;
    for &(symbol, series, start) in so_far.iter().rev() {
        for alias in series
            .map(|symbol| Alias { symbol, until: None })
            .into_iter()
            .chain([Alias { symbol, until }])
        {
            if aliases.iter().all(|known| known.symbol != alias.symbol) {
                aliases.push(alias);
            }
        }
        until = start.and_then(|start| start.yesterday().ok());
    }
    aliases
}

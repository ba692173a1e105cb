//! Whom an agent means by a symbol today, in terms that documents and facts can be found by.

use pit_release::{Issuer, Subject};

use crate::alias::{Alias, aliases};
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

impl<'a> Company<'a> {
    /// By the prices or, in a run that shows none, by a ticker map.
    pub(crate) fn find(now: &'a Toolbox, symbol: &'a str) -> Option<Self> {
        let (setting, today) = (&now.world.setting, now.today());
        if setting.bars.is_some() {
            return Self::of_security(now, now.prices(), symbol);
        }
        let Some(mask) = &setting.mask else {
            let (issuer, _) = setting.tickers.iter().find_map(|map| map.find(symbol, today))?;
            return Some(Self::of_issuer(issuer, now));
        };
        let company = match mask.bearer(symbol)? {
            Bearer::Issuer(issuer) => Self::of_issuer(issuer, now),
            Bearer::Subject(Subject { symbol: Some(symbol), .. }) => Self::of_symbol(symbol),
            Bearer::Subject(Subject { cik, .. }) => Self { cik: *cik, ..Self::default() },
        };
        Some(Self { pseudonym: Some(symbol), ..company })
    }

    /// A symbol that means nothing today gets the answer of a company with no facts. So beside prices,
    /// a vendor's later symbol or a later member of the universe finds none.
    pub(crate) fn of_facts(now: &'a Toolbox, symbol: &'a str) -> Self {
        let setting = &now.world.setting;
        Self::find(now, symbol).unwrap_or_else(|| match (&setting.mask, &setting.bars) {
            (Some(_), _) => Self::default(),
            (None, Some(_)) => Self { cik: symbol.parse().ok(), ..Self::default() },
            (None, None) => Self::unlisted(symbol),
        })
    }

    /// One that is known only by what was typed: a CIK, or a symbol as the files have it.
    pub(crate) fn unlisted(typed: &'a str) -> Self {
        Self { cik: typed.parse().ok(), ..Self::of_symbol(typed) }
    }

    fn of_symbol(symbol: &'a str) -> Self {
        Self { aliases: vec![Alias::always(symbol)], ..Self::default() }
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
        let taken = |symbol: &str| {
            let others = directory.with_ticker(symbol).filter(|it| it.security != Some(security));
            others.map(|it| (it.spell.start, it.spell.end)).collect()
        };
        Some(Self {
            cik: listing.cik.or_else(mapped),
            aliases: aliases(spells, today, taken),
            security: Some(security),
            pseudonym: prices.guise.mask.map(|mask| mask.of_listing(listing).company.as_str()),
        })
    }

    fn of_issuer(issuer: &'a Issuer, now: &Toolbox) -> Self {
        let spells =
            issuer.spells.iter().map(|it| (it.symbol.as_str(), it.series.as_deref(), it.start));
        let map = now
            .world
            .setting
            .tickers
            .iter()
            .find(|map| map.with_symbol(&issuer.spells[0].symbol).any(|it| it.0 == issuer));
        let taken = |symbol: &str| {
            let holders = map.iter().flat_map(|map| map.with_symbol(symbol));
            holders.filter(|it| it.0 != issuer).map(|(_, it)| (it.start, it.end)).collect()
        };
        Self { cik: issuer.cik, aliases: aliases(spells, now.today(), taken), ..Self::default() }
    }
}

impl Toolbox {
    /// The members of today's universe of which the release has no fact at all, and their number in
    /// all. It looks ahead, so it is for warning the user and never for an agent.
    pub fn members_without_facts(&self) -> Option<(Vec<&str>, usize)> {
        let setting = &self.world.setting;
        let index =
            setting.bars.as_ref().and(setting.facts.as_ref()).filter(|it| it.has_companies())?;
        let members = self.prices().universe();
        let symbols = members.iter().map(|member| member.ticker);
        let has_facts = |it: Company| !index.of_company(it.cik, &it.aliases).is_empty();
        Some((
            symbols.filter(|it| !has_facts(Company::of_facts(self, it))).collect(),
            members.len(),
        ))
    }
}

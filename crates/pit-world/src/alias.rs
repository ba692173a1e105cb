//! The symbols under which a company's stories and facts may have been filed, and on which days.

use jiff::civil::Date;

/// A spell's first and last day, where it has them.
type Days = (Option<Date>, Option<Date>);

/// One such symbol. It is a true one in every arm.
pub(crate) struct Alias<'a> {
    pub(crate) symbol: &'a str,
    /// The last day of an earlier symbol.
    until: Option<Date>,
    /// When the symbol was another company's.
    taken: Vec<Days>,
}

impl<'a> Alias<'a> {
    pub(crate) fn always(symbol: &'a str) -> Self {
        Self { symbol, until: None, taken: Vec::new() }
    }

    /// Whether what was filed under the symbol on `day` is about this company.
    pub(crate) fn covers(&self, day: Date) -> bool {
        let is_within =
            |&(start, end): &Days| start <= Some(day) && end.is_none_or(|end| day <= end);
        is_within(&(None, self.until)) && !self.taken.iter().any(is_within)
    }

    pub(crate) fn covers_all(&self) -> bool {
        self.until.is_none() && self.taken.is_empty()
    }
}

/// From each spell's symbol, series and start, in order of time.
pub(crate) fn aliases<'a>(
    spells: impl Iterator<Item = (&'a str, Option<&'a str>, Option<Date>)>,
    today: Date,
    taken: impl Fn(&str) -> Vec<Days>,
) -> Vec<Alias<'a>> {
    let so_far: Vec<_> = spells.filter(|(.., start)| *start <= Some(today)).collect();
    let mut aliases = Vec::<Alias>::new();
    let mut until = None;
    for &(symbol, series, start) in so_far.iter().rev() {
        for (symbol, until) in series.map(|it| (it, None)).into_iter().chain([(symbol, until)]) {
            if aliases.iter().all(|known| known.symbol != symbol) {
                aliases.push(Alias { symbol, until, taken: taken(symbol) });
            }
        }
        until = start.and_then(|start| start.yesterday().ok());
    }
    aliases
}

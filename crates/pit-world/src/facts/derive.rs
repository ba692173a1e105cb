//! A quarter that no filing states, as a year to date less what came before the quarter.

use jiff::Timestamp;
use jiff::civil::Date;

use super::horizon::{Horizon, stated_at};
use super::index::Tagged;
use super::measure::Measure;
use super::period::{Period, QUARTER_DAYS, Statement, YEAR_DAYS, are_near, days_before};

pub(super) struct Difference<'a> {
    /// The year to date, and then the periods that together end where the quarter starts.
    terms: Vec<Period<'a>>,
}

impl<'a> Difference<'a> {
    /// `None` unless `whole` is a sum of money over more than a quarter, and the rest is knowable.
    pub(super) fn of(
        whole: &Period<'a>,
        sources: &'a [Tagged<'a>],
        horizon: Horizon,
    ) -> Option<Self> {
        let Statement { fact, tagged } = whole.latest();
        if tagged.measure != Measure::Money
            || !tagged.is_a_sum
            || !whole.lasts(&(QUARTER_DAYS.end() + 1..=*YEAR_DAYS.end()))
        {
            return None;
        }
        let (start, mut terms) = (fact.start?, vec![whole.clone()]);
        let mut ends = days_before(fact.end, *QUARTER_DAYS.end())
            ..=days_before(fact.end, *QUARTER_DAYS.start());
        // Some vendors keep the quarters of a year, and no year to date.
        loop {
            let mut earlier = Period::all_ending(ends, sources, horizon);
            earlier.retain(|it| (it.unit(), it.group()) == (whole.unit(), whole.group()));
            let begins = |period: &Period| period.latest().fact.start;
            if let Some(to_date) =
                earlier.iter().find(|it| begins(it).is_some_and(|own| are_near(own, start)))
            {
                terms.push(to_date.clone());
                return Some(Self { terms });
            }
            let quarter = earlier
                .into_iter()
                .find(|it| it.lasts(&QUARTER_DAYS) && begins(it) > Some(start))?;
            let first_day = begins(&quarter)?;
            ends = days_before(first_day, 1)..=first_day;
            terms.push(quarter);
        }
    }

    /// The quarter's first day.
    pub(super) fn start(&self) -> Date {
        days_before(self.terms[1].latest().fact.end, -1)
    }

    /// Its value now and the last statement behind it, and then what it was before each restatement.
    pub(super) fn versions(&self) -> Vec<(f64, Statement<'a>)> {
        let mut instants: Vec<Timestamp> =
            self.terms.iter().flat_map(|it| &it.0).map(|it| stated_at(it.fact)).collect();
        instants.sort_unstable();
        instants.dedup();
        let mut versions: Vec<_> =
            instants.into_iter().filter_map(|instant| self.as_of(instant)).collect();
        versions.dedup_by_key(|(value, _)| *value);
        versions.reverse();
        versions
    }

    /// A restated year less nine months as first stated would put the whole restatement into one
    /// quarter. So each term is taken as it was first stated, unless all have been restated, or
    /// stated again since the others were.
    fn as_of(&self, instant: Timestamp) -> Option<(f64, Statement<'a>)> {
        let so_far = |term: &Period<'a>| term.0.partition_point(|it| stated_at(it.fact) <= instant);
        let terms: Vec<&[Statement]> = self.terms.iter().map(|it| &it.0[..so_far(it)]).collect();
        let mut used: Vec<Statement> =
            terms.iter().map(|it| it.last().copied()).collect::<Option<_>>()?;
        let restated_at = |term: &[Statement]| {
            let change = term.array_windows().rfind(|[a, b]| a.fact.value != b.fact.value);
            change.map(|[_, restatement]| stated_at(restatement.fact))
        };
        let last_change = terms.iter().filter_map(|term| restated_at(term)).max();
        let is_stale = |(term, latest): (&&[Statement], &Statement)| {
            latest.fact.value == term[0].fact.value && Some(stated_at(latest.fact)) < last_change
        };
        if terms.iter().zip(&used).any(is_stale) {
            used = self.terms.iter().map(Period::first).collect();
        }
        let value = used[1..].iter().fold(used[0].fact.value, |rest, it| rest - it.fact.value);
        Some((value, used.into_iter().rev().max_by_key(|it| stated_at(it.fact))?))
    }
}

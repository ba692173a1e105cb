//! A cell's positions at each close: their share of the move, and the decisions behind them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use pit_base::Result;
use pit_episode::scoring::{Contribution, JournalDay, Outcome};
use pit_episode::{CellResult, Study};
use serde::Serialize;

use super::allowance::Allowance;
use super::packed::{DAYS_A_BLOCK, Packed};
use super::session::Outline;

/// What the script needs of all of a cell's closes at once.
#[derive(Default, Serialize)]
pub(super) struct Curve {
    /// Money is counted in whole units, so that it adds up. This many make one of the currency.
    units: f64,
    capital: i64,
    pub(super) closes: Vec<(Date, i64)>,
    /// Each security's names, from the first day on which it had them.
    names: BTreeMap<usize, Vec<(Date, Names)>>,
}

#[derive(PartialEq, Serialize)]
struct Names {
    ticker: String,
    /// Its ticker or its pseudonym, as the agent had it.
    shown: String,
    cik: Option<u64>,
}

#[derive(Default)]
pub(super) struct Positions {
    pub(super) curve: Curve,
    pub(super) blocks: Vec<Packed>,
    /// The days on which some are summed in one row.
    pub(super) abridged_days: usize,
}

#[derive(Serialize)]
struct Close {
    rows: Vec<Row>,
    /// How many are left out, with their net weight and their gain.
    others: Option<(usize, i64, i64)>,
}

/// A security; its weight at the close in basis points, unless it was closed; its gain; and the
/// sessions behind it, counted back from the day's latest.
type Row = (usize, Option<i64>, i64, Vec<usize>);

impl Positions {
    /// `sessions` are those that the page has, and no day after them is kept if there are more.
    pub(super) fn new(
        study: &Study,
        result: &CellResult,
        journal: impl Iterator<Item = Result<JournalDay>>,
        sessions: &[Outline],
        allowance: &Allowance,
    ) -> Result<Self> {
        let capital = study.spec.config.initial_capital;
        // Cents, unless the capital is too small for them to tell a position's share.
        let units = libm::exp10((8.0 - libm::log10(capital).floor()).max(2.0));
        let in_units = |money: f64| (money * units).round() as i64;
        let mut positions = Self::default();
        (positions.curve.units, positions.curve.capital) = (units, in_units(capital));

        let left_out = study.spec.sessions.days.get(sessions.len());
        let days = result.score.equity.iter().zip(journal).take(allowance.days_a_cell);
        let mut causes = Causes::new(sessions, &result.score.picks);
        let (mut block, mut last_equity) = (Vec::new(), capital);
        for (&(date, equity), day) in
            days.take_while(|(it, _)| left_out.is_none_or(|day| it.0 < *day))
        {
            let all = &day?.contributions;
            causes.move_to(date, all);
            // Rounding the running sum keeps each gain within a unit, and their total exact.
            let mut so_far = std::mem::replace(&mut last_equity, equity);
            let mut gain_of = |gain: f64| {
                let before = in_units(so_far);
                so_far += gain;
                in_units(so_far).saturating_sub(before)
            };
            let weight_of = |value: f64| (10_000.0 * value / equity).round() as i64;

            let (listed, others) = largest_movers(all, allowance.positions_a_day);
            let row = |it: &Contribution| {
                let weight = (it.value != 0.0).then(|| weight_of(it.value));
                (it.security, weight, gain_of(it.gain), causes.of(it.security))
            };
            let rows = listed.iter().map(row).collect();
            let sum = |part: fn(&Contribution) -> f64| others.iter().map(part).sum::<f64>();
            let others = (!others.is_empty())
                .then(|| (others.len(), weight_of(sum(|it| it.value)), gain_of(sum(|it| it.gain))));
            positions.abridged_days += usize::from(others.is_some());
            block.push(Close { rows, others });
            if block.len() == DAYS_A_BLOCK {
                positions.blocks.push(Packed::new(&std::mem::take(&mut block)));
            }
            positions.curve.closes.push((date, in_units(equity)));
            positions.curve.note_names(study, result, date, all);
        }
        positions.blocks.extend((!block.is_empty()).then(|| Packed::new(&block)));
        positions.curve.note_names_of_picks(&result.score.picks);
        Ok(positions)
    }
}

impl Curve {
    fn note_names(&mut self, study: &Study, result: &CellResult, date: Date, all: &[Contribution]) {
        let Some((market, guise)) = study.market_of_portfolio().zip(study.guise(&result.cell))
        else {
            return;
        };
        for &Contribution { security, .. } in all {
            let (ticker, shown) =
                (market.bars.ticker(security, date), guise.symbol(security, date));
            self.note(security, date, (ticker, shown), market.bars.cik(security, date));
        }
    }

    fn note_names_of_picks(&mut self, picks: &[Outcome]) {
        for pick in picks {
            if let Some((trade, symbol)) = pick.trade.zip(pick.symbol.as_deref()) {
                self.note(trade.security, pick.session, (symbol, symbol), None);
            }
        }
    }

    fn note(
        &mut self,
        security: usize,
        date: Date,
        (ticker, shown): (&str, &str),
        cik: Option<u64>,
    ) {
        let known = self.names.entry(security).or_default();
        if known.last().is_none_or(|(_, last)| last.ticker != ticker && !ticker.is_empty()) {
            known.push((date, Names { ticker: ticker.into(), shown: shown.into(), cik }));
        }
    }
}

/// The `most` that moved equity most, and the rest. The first keep the order of their securities,
/// in which they pack best.
fn largest_movers(all: &[Contribution], most: usize) -> (Vec<Contribution>, Vec<Contribution>) {
    let mut listed = all.to_vec();
    listed.sort_by(|a, b| b.gain.abs().total_cmp(&a.gain.abs()));
    let others = listed.split_off(most.min(all.len()));
    listed.sort_by_key(|it| it.security);
    (listed, others)
}

/// Follows, day by day, which sessions each position comes from.
struct Causes<'a> {
    sessions: &'a [Outline],
    /// How many of them have been decided.
    decided: usize,
    later_picks: &'a [Outcome],
    /// Each security's sessions, with the last day on which each can bear on it.
    by_security: BTreeMap<usize, Vec<(usize, Date)>>,
    /// A portfolio's positions at the last close, and the session whose targets they followed.
    held: BTreeSet<usize>,
    standing: Option<usize>,
}

impl<'a> Causes<'a> {
    fn new(sessions: &'a [Outline], picks: &'a [Outcome]) -> Self {
        let (decided, by_security, held, standing) = Default::default();
        Self { sessions, decided, later_picks: picks, by_security, held, standing }
    }

    /// A pick bears on the days from its entry to its exit. A portfolio's position is due to the
    /// targets that stood at the last close, if it was held then, and to any of this day.
    fn move_to(&mut self, date: Date, all: &[Contribution]) {
        let earlier = self.decided;
        self.decided = self.sessions.partition_point(|session| session.date <= date);
        let picks;
        (picks, self.later_picks) =
            self.later_picks.split_at(self.later_picks.partition_point(|it| it.session <= date));
        for trade in picks.iter().filter_map(|pick| pick.trade) {
            let own = self.by_security.entry(trade.security).or_default();
            own.push((self.decided - 1, trade.exit_date));
        }
        // Targets of a day with no bars were never traded to.
        let today = (earlier..self.decided)
            .find(|&it| self.sessions[it].date == date && self.sessions[it].rebalances);
        for Contribution { security, value, .. } in all {
            let was_held = self.held.contains(security);
            let targets = self.standing.filter(|_| was_held).into_iter();
            let targets = targets.chain(today.filter(|_| was_held || *value != 0.0));
            let own = self.by_security.entry(*security).or_default();
            own.extend(targets.map(|session| (session, date)));
            // A dividend can come after the exit, and is still due to the last of them.
            if own.iter().any(|(_, last_day)| date <= *last_day) {
                own.retain(|(_, last_day)| date <= *last_day);
            }
        }
        self.standing = today.or(self.standing);
        self.held = all.iter().filter(|it| it.value != 0.0).map(|it| it.security).collect();
    }

    fn of(&self, security: usize) -> Vec<usize> {
        let own = self.by_security.get(&security).into_iter().flatten();
        let mut back: Vec<usize> = own.map(|(session, _)| self.decided - 1 - session).collect();
        back.dedup();
        back
    }
}

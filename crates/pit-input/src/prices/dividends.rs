//! Counting each dividend once.

use jiff::civil::Date;

use super::doubt::{Digits, PriceDoubt};
use super::record::{ListedActions, Record};
use super::series::Dividend;
use crate::table::Quoted;

/// From one session to the next, over a long weekend.
const SUCCESSIVE_DAYS: i32 = 4;
/// Longer than the wait for a yearly dividend.
const STALE_DAYS: i32 = 548;

/// The first source that has any dividends, so that none is counted twice.
pub(super) fn source(record: &Record) -> Option<&ListedActions> {
    record.sources.iter().find(|source| !source.dividends.is_empty())
}

pub(super) fn in_order(dividends: &[Dividend]) -> Vec<Dividend> {
    let mut dividends = dividends.to_vec();
    dividends.sort_by_key(|it| (it.ex_date, it.pay_date, it.amount.to_bits()));
    dividends
}

/// `listed` by ex-date, less those that repeat another.
pub(super) fn once_each(
    symbol: &str,
    listed: &[Dividend],
    doubts: &mut Vec<PriceDoubt>,
) -> Vec<Dividend> {
    let mut kept: Vec<Dividend> = Vec::new();
    for dividend in in_order(listed) {
        let is_recent = |it: &&mut Dividend| days(it.ex_date, dividend.ex_date) <= SUCCESSIVE_DAYS;
        let mut recent = kept.iter_mut().rev().take_while(is_recent);
        let Some(copy) = recent.find(|it| it.amount == dividend.amount) else {
            kept.push(dividend);
            continue;
        };
        let (symbol, amount) = (Quoted(symbol.into()), Digits(dividend.amount));
        let mut date = dividend.ex_date;
        // A vendor's second copy of a dividend often lacks its pay date.
        if copy.pay_date.is_none() && dividend.pay_date.is_some() {
            date = std::mem::replace(copy, dividend).ex_date;
        } else if *copy != dividend && (copy.pay_date.is_none() || dividend.pay_date.is_some()) {
            doubts.push(PriceDoubt::DividendsAlike { symbol, date, amount });
            kept.push(dividend);
            continue;
        }
        doubts.push(PriceDoubt::DividendListedTwice { symbol, date, amount });
    }
    in_order(&kept)
}

/// Doubts about the dividends that `source` lacks.
pub(super) fn missing_from(source: &ListedActions, record: &Record) -> Vec<PriceDoubt> {
    let (symbol, chosen) = (|| Quoted(record.symbol.clone()), in_order(&source.dividends));
    let others = record.sources.iter().flat_map(|other| &other.dividends);
    let left_out = others
        .filter(|other| chosen.binary_search_by_key(&other.ex_date, |it| it.ex_date).is_err())
        .map(|it| PriceDoubt::DividendLeftOut {
            symbol: symbol(),
            date: it.ex_date,
            amount: Digits(it.amount),
        });
    let stale = source.last_ex_date.and_then(|last| {
        let overdue = record.bars.dates.partition_point(|date| days(last, *date) <= STALE_DAYS);
        let date = *record.bars.dates.get(overdue)?;
        Some(PriceDoubt::DividendsEndEarly { symbol: symbol(), last, date })
    });
    left_out.chain(stale).collect()
}

fn days(from: Date, to: Date) -> i32 {
    (to.duration_since(from).as_hours() / 24) as i32
}

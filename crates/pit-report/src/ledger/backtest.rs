//! One backtest, set against what each other choice would have given.

use maud::{Markup, html};
use pit_ledger::{Assumptions, Backtest, Market, Policy, backtest, is_negligible};

use super::figures::{self, Column};
use super::{
    assumptions_section, choices, curves_section, data_notes, dividends, folded, subtitle, title,
};
use crate::Page;
use crate::chart::{IntervalRow, Scale, Stroke, intervals};
use crate::drawdown::deepest_drawdown;
use crate::elements::tile;
use crate::page::Section;
use crate::words::{Unit, count, message};

/// The backtest again, with one assumption changed.
struct Variant {
    /// The assumption's place in [`Assumptions::MENU`].
    key: usize,
    value: &'static str,
    meaning: String,
    /// Its final equity less the declared one's, or why the data cannot say.
    change: Result<f64, String>,
}

impl Page {
    /// The page of `result`, which `policy` gave on `market`. It runs the backtest again for each
    /// single change of an assumption.
    pub fn of_backtest(policy: &Policy, market: &Market, result: &Backtest) -> Self {
        let Backtest { stats, dates, assumptions, equity, initial_capital, .. } = result;
        let variants = variants(policy, market, result);
        let yearly = stats.cagr.map(|cagr| format!("{} a year", Unit::Return.text(cagr)));
        let costs = format!("after {} in costs", Unit::Money.text(stats.total_costs));
        let fall = deepest_drawdown(*initial_capital, dates, equity);
        let fall = fall.map_or(html! { "equity never fell" }, |it| {
            it.in_words(|day| html! { time { (day) } })
        });
        let opening = html! {
            (subtitle(policy, dates))
            dl.tiles {
                (tile(html! { "Final equity" }, Unit::Money.figure(stats.final_equity), &costs))
                (tile(html! { "Total return" }, Unit::Return.figure(stats.total_return), yearly.unwrap_or_default()))
                (tile(html! { "Deepest drawdown" }, Unit::Share.figure(stats.max_drawdown), &fall))
            }
            p.verdict {
                (largest_change(&variants, stats.final_equity))
                small {
                    "The five assumptions are " (choices::meanings(*assumptions, &policy.costs).join("; ")) "."
                }
            }
            (folded(data_notes(&result.warnings, &result.dividends)))
        };
        let column = Column { name: "Value", assumptions: *assumptions, stats, equity };
        let sections = [
            curves_section(*initial_capital, dates, &[("portfolio", Stroke::Solid, equity)]),
            variants_section(result, &variants),
            figures::section(policy, dates, &result.dividends, &[column]),
        ];
        Self::new("backtest", &title(policy), opening, &sections)
    }
}

/// In the order of the menu.
fn variants(policy: &Policy, market: &Market, declared: &Backtest) -> Vec<Variant> {
    let end = declared.stats.final_equity;
    let variant = |other: Assumptions| {
        let (ours, theirs) = (declared.assumptions.values(), other.values());
        let mut changed = (0..ours.len()).filter(|&key| ours[key] != theirs[key]);
        let key = changed.next().filter(|_| changed.next().is_none())?;
        let change = match dividends::why_unmeasured(&declared.dividends) {
            Some(reason) if key == choices::DIVIDENDS => Err(reason.to_owned()),
            _ => backtest(policy, market, other)
                .map(|result| result.stats.final_equity - end)
                .map_err(|error| message(error.cause())),
        };
        let meaning = choices::meanings(other, &policy.costs)[key].clone();
        Some(Variant { key, value: theirs[key], meaning, change })
    };
    let mut variants: Vec<Variant> = Assumptions::all().filter_map(variant).collect();
    variants.sort_by_key(|variant| variant.key);
    variants
}

/// Names every change that ties for the largest, and none if nothing moves the result.
fn largest_change(variants: &[Variant], equity: f64) -> Markup {
    let measured = || variants.iter().filter_map(|it| Some((it, *it.change.as_ref().ok()?)));
    let most = measured().map(|(_, change)| change.abs()).fold(0.0, f64::max);
    let largest: Vec<_> =
        measured().filter(|(_, it)| is_negligible(it.abs() - most, equity)).collect();
    let unmeasured = variants.len() - measured().count();
    html! {
        @if is_negligible(most, equity) {
            "No change of one assumption moves final equity."
        } @else if let [(only, change)] = largest[..] {
            "Of the ways to change one assumption, “" (only.meaning) "” moves final equity most, by "
            (Unit::MoneyChange.figure(change)) "."
        } @else {
            "Of the ways to change one assumption, " (count(largest.len()))
            " tie for moving final equity most, by " (Unit::Money.figure(most)) ": "
            (Vec::from_iter(largest.iter().map(|(it, _)| it.meaning.as_str())).join("; ")) "."
        }
        @if unmeasured > 0 {
            " The data cannot measure " (count(unmeasured)) " of the " (count(variants.len())) " changes."
        }
    }
}

fn variants_section(declared: &Backtest, variants: &[Variant]) -> Section {
    let moves = |change: &f64| !is_negligible(*change, declared.stats.final_equity);
    let row = |Variant { key, value, meaning, change }: &Variant| IntervalRow {
        name: html! { (meaning) small { (Assumptions::MENU[*key].0) ": " code { (value) } } },
        point: change.as_ref().ok().copied(),
        span: change.as_ref().ok().map(|change| (0.0, *change)),
        reference: Some(0.0),
        stands_out: change.as_ref().is_ok_and(moves),
        reading: match change {
            Ok(change) => html! {
                (Unit::MoneyChange.figure(*change))
                @if !moves(change) { small { "no change" } }
                @if *key == choices::DIVIDENDS { (dividends::gap(&declared.dividends)) }
            },
            Err(reason) => html! { "not measured" small { (reason) } },
        },
    };
    let rows: Vec<IntervalRow> = variants.iter().map(row).collect();
    let scale = Scale::spanning(Unit::MoneyChange, rows.iter().flat_map(IntervalRow::extent));
    let body = html! {
        p {
            "Each row is this backtest with one assumption changed and the other four as declared: "
            code { (declared.assumptions) } ". The command "
            code { "sweep" } " runs every combination."
        }
        (intervals(&rows, &scale, "change in final equity"))
    };
    assumptions_section(body)
}

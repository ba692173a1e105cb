//! One backtest, set against what each other choice would have given.

use maud::html;
use pit_ledger::{Assumptions, Backtest, Market, Policy, backtest};

use super::{assumptions_section, curves_section, data_notes, figures_section, subtitle, title};
use crate::Page;
use crate::chart::{IntervalRow, Scale, Stroke, intervals};
use crate::page::{Section, Standing, notes, tile};
use crate::words::{Unit, message};

/// The backtest again, with one assumption changed.
struct Variant {
    key: &'static str,
    value: &'static str,
    /// Its final equity less the declared one's, or why the data cannot support it.
    change: pit_base::Result<f64>,
}

impl Page {
    /// The page of `result`, which `policy` gave on `market`. It runs the backtest again for each
    /// single change of an assumption.
    pub fn of_backtest(policy: &Policy, market: &Market, result: &Backtest) -> Self {
        let Backtest { stats, dates, assumptions, .. } = result;
        let variants = variants(policy, market, result);
        let changes = variants.iter().filter_map(|it| Some((it, *it.change.as_ref().ok()?)));
        let largest = changes.max_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs()));

        let mut all_notes = Vec::from_iter(largest.map(|(Variant { key, value, .. }, change)| {
            Standing::Caution.note(
                "The result rests on five choices.",
                format!(
                    "The single change that moves it most, {key} to {value}, would change final \
                     equity by {}.",
                    Unit::MoneyChange.text(change)
                ),
            )
        }));
        all_notes.extend(data_notes(&result.warnings));
        all_notes.push(Standing::Sound.note("All five are declared:", format!("{assumptions}.")));

        let yearly = stats.cagr.map(|cagr| format!("{} a year", Unit::Return.text(cagr)));
        let costs = format!("after {} in costs", Unit::Money.text(stats.total_costs));
        let opening = html! {
            (subtitle(policy, dates))
            dl.tiles {
                (tile(html! { "Final equity" }, Unit::Money.figure(stats.final_equity), &costs))
                (tile(html! { "Total return" }, Unit::Return.figure(stats.total_return), &yearly.unwrap_or_default()))
                (tile(html! { "Deepest drawdown" }, Unit::Share.figure(stats.max_drawdown), "from a peak"))
            }
            (notes(all_notes))
        };
        let curve = ("portfolio", Stroke::Solid, &result.equity[..]);
        let sections = [
            curves_section(result.initial_capital, dates, &[curve]),
            variants_section(*assumptions, &variants),
            figures_section(policy, &[("Value", stats)]),
        ];
        Self::new("backtest", &title(policy), opening, &sections)
    }
}

fn variants(policy: &Policy, market: &Market, declared: &Backtest) -> Vec<Variant> {
    let variant = |other: Assumptions| {
        let (ours, theirs) = (declared.assumptions.values(), other.values());
        let mut changed = (0..ours.len()).filter(|&key| ours[key] != theirs[key]);
        let key = changed.next().filter(|_| changed.next().is_none())?;
        let change = backtest(policy, market, other)
            .map(|result| result.stats.final_equity - declared.stats.final_equity);
        Some(Variant { key: Assumptions::MENU[key].0, value: theirs[key], change })
    };
    Assumptions::all().filter_map(variant).collect()
}

fn variants_section(declared: Assumptions, variants: &[Variant]) -> Section {
    let row = |Variant { key, value, change }: &Variant, declared: &str| IntervalRow {
        name: html! { code { (value) } small { (key) ", in place of " (declared) } },
        point: change.as_ref().ok().copied(),
        span: change.as_ref().ok().map(|change| (0.0, *change)),
        reference: Some(0.0),
        stands_out: true,
        reading: match change {
            Ok(change) => Unit::MoneyChange.figure(*change),
            Err(error) => html! { "not run" small { (message(error.cause())) } },
        },
    };
    let mut rows = Vec::new();
    for ((key, _), declared) in Assumptions::MENU.into_iter().zip(declared.values()) {
        rows.extend(variants.iter().filter(|it| it.key == key).map(|it| row(it, declared)));
    }
    let scale = Scale::spanning(Unit::MoneyChange, rows.iter().flat_map(IntervalRow::extent));
    let body = html! {
        p {
            "Each row is this backtest with one choice changed and the other four as declared. "
            code { "pit-harness sweep" } " runs every combination."
        }
        (intervals(&rows, &scale, "change in final equity"))
    };
    assumptions_section(body)
}

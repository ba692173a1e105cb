//! One policy under every combination of assumptions.

use maud::{Markup, html};
use pit_ledger::{Assumptions, Effect, LeftOut, Policy, Sweep, SweepRun, is_negligible};

use super::figures::{self, Column};
use super::{
    assumptions_section, choices, combinations, curves_section, data_notes, dividends, folded,
    subtitle, title,
};
use crate::Page;
use crate::chart::{IntervalRow, Scale, Stroke, intervals};
use crate::elements::{table, tile};
use crate::notes::Severity;
use crate::page::Section;
use crate::words::{Unit, count, counted, message};

impl Page {
    pub fn of_sweep(policy: &Policy, sweep: &Sweep) -> Self {
        let (lowest, highest) = sweep.extremes().expect("any prices support some combination");
        let is_one_result = sweep.tied_with(highest).len() == sweep.runs.len();
        let shown: &[_] = if is_one_result {
            &[("Value", "portfolio", Stroke::Solid, highest)]
        } else {
            &[
                ("Lowest", "lowest", Stroke::Dashed, lowest),
                ("Highest", "highest", Stroke::Solid, highest),
            ]
        };
        let curves = Vec::from_iter(
            shown.iter().map(|&(_, name, stroke, run)| (name, stroke, &run.equity[..])),
        );
        let columns = Vec::from_iter(shown.iter().map(|&(name, .., run)| Column {
            name,
            assumptions: run.assumptions,
            stats: &run.stats,
            equity: &run.equity,
        }));
        let mut curves = curves_section(sweep.initial_capital, &sweep.dates, &curves);
        curves.body = html! {
            (curves.body)
            @if shown.iter().any(|(.., run)| sweep.tied_with(run).len() > 1) {
                p.remark {
                    "Combinations that tie at the end may differ on the way. The curves and the figures are those of "
                    @for (at, (.., run)) in shown.iter().enumerate() { @if at > 0 { " and " } code { (run.assumptions) } }
                    "."
                }
            }
        };

        let left_out = |LeftOut { value, reason }: &LeftOut| {
            Severity::Caution.note(format!("{value} was not run:"), message(reason))
        };
        let mut all_notes = data_notes(&sweep.warnings, &sweep.dividends);
        all_notes.extend(sweep.left_out.iter().map(left_out));
        let opening = html! {
            (subtitle(policy, &sweep.dates))
            @if is_one_result { (one_result(sweep, highest)) } @else { (spread(policy, sweep, lowest, highest)) }
            (folded(all_notes))
        };
        let sections = [
            effects_section(policy, sweep, highest.stats.final_equity),
            curves,
            figures::section(policy, &sweep.dates, &sweep.dividends, &columns),
            combinations::section(sweep),
        ];
        Self::new("sweep", &title(policy), opening, &sections)
    }
}

const WHAT_A_SWEEP_IS: &str = "Each is the same policy on the same prices, under one choice of how \
    dividends, fills, costs, fractions of shares and holidays are treated.";

fn one_result(sweep: &Sweep, run: &SweepRun) -> Markup {
    html! {
        dl.tiles {
            (tile(html! { "Final equity" }, Unit::Money.figure(run.stats.final_equity), "under every combination"))
            (tile(html! { "Total return" }, Unit::Return.figure(run.stats.total_return), ""))
        }
        p.verdict {
            "All " (counted(sweep.runs.len(), "combination")) " of assumptions tie."
            small { (WHAT_A_SWEEP_IS) }
        }
    }
}

fn spread(policy: &Policy, sweep: &Sweep, lowest: &SweepRun, highest: &SweepRun) -> Markup {
    let (low, high) = (lowest.stats.final_equity, highest.stats.final_equity);
    let most = &sweep.effects[0];
    let leading =
        sweep.effects.iter().filter(|it| is_negligible(it.mean_range - most.mean_range, high));
    let leading: Vec<&str> = leading.map(|effect| choices::QUESTIONS[place(effect)]).collect();
    html! {
        dl.tiles {
            (tile(html! { "Lowest final equity" }, Unit::Money.figure(low), described(policy, sweep, lowest)))
            (tile(html! { "Highest final equity" }, Unit::Money.figure(high), described(policy, sweep, highest)))
            (tile(html! { "Highest over lowest" }, Unit::Return.figure((low > 0.0).then(|| high / low - 1.0)), "from assumptions alone"))
        }
        p.verdict {
            "The total return is from " (Unit::Return.figure(lowest.stats.total_return)) " to "
            (Unit::Return.figure(highest.stats.total_return)) " over "
            (counted(sweep.runs.len(), "combination")) " of assumptions. "
            @if leading.len() > 1 { (count(leading.len())) " tie for what matters most: " } @else { "What matters most is " }
            (leading.join("; ")) "."
            small { (WHAT_A_SWEEP_IS) }
        }
    }
}

/// A run's assumptions or, if others tie with it, only those that they all share.
fn described(policy: &Policy, sweep: &Sweep, run: &SweepRun) -> String {
    let (tied, values) = (sweep.tied_with(run), run.assumptions.values());
    let is_shared = |key: usize| tied.iter().all(|it| it.assumptions.values()[key] == values[key]);
    let meanings = choices::meanings(run.assumptions, &policy.costs).into_iter().enumerate();
    let shared =
        Vec::from_iter(meanings.filter(|(key, _)| is_shared(*key)).map(|it| it.1)).join("; ");
    match tied.len() {
        1 => shared,
        ties if shared.is_empty() => format!("{} tie", counted(ties, "combination")),
        ties => format!("{} tie, all with {shared}", counted(ties, "combination")),
    }
}

/// Its assumption's place in the menu.
fn place(effect: &Effect) -> usize {
    Assumptions::MENU.iter().position(|(key, _)| *key == effect.key).expect("it is on the menu")
}

fn effects_section(policy: &Policy, sweep: &Sweep, equity: f64) -> Section {
    let row = |effect: &Effect| {
        let is_dividends = place(effect) == choices::DIVIDENDS;
        let unmeasured = dividends::why_unmeasured(&sweep.dividends).filter(|_| is_dividends);
        let unmeasured =
            unmeasured.or((effect.mean_final_equity.len() < 2).then_some("only one value was run"));
        let moves = !is_negligible(effect.max_range, equity);
        IntervalRow {
            name: html! { code { (effect.key) } small { (choices::QUESTIONS[place(effect)]) } },
            point: unmeasured.is_none().then_some(effect.mean_range),
            span: unmeasured.is_none().then_some((0.0, effect.max_range)),
            reference: Some(0.0),
            stands_out: moves,
            reading: html! {
                @if let Some(reason) = unmeasured { "not measured" small { (reason) } } @else {
                    (Unit::Money.figure(effect.mean_range)) " on average"
                    small { (Unit::Money.figure(effect.max_range)) " at most" }
                    @if is_dividends { (dividends::gap(&sweep.dividends)) }
                }
            },
        }
    };
    let rows: Vec<IntervalRow> = sweep.effects.iter().map(row).collect();
    let scale = Scale::spanning(Unit::Money, rows.iter().flat_map(IntervalRow::extent));
    let meaning = |key: usize, value: &str| {
        let with_value = Assumptions::all().find(|all| all.values()[key] == value)?;
        choices::meanings(with_value, &policy.costs).into_iter().nth(key)
    };
    let body = html! {
        p {
            "With four assumptions held, the values of the fifth give a range of final equity. The \
            point is that range on average, and the line ends at its largest."
        }
        (intervals(&rows, &scale, "range of final equity"))
        details {
            summary { "What each value means, and the mean final equity under it" }
            (table("Mean final equity", &["Assumption", "Mean final equity"], html! {
                @for effect in &sweep.effects {
                    @for (value, mean) in &effect.mean_final_equity {
                        tr {
                            th scope="row" {
                                (effect.key) ": " code { (value) }
                                small { (meaning(place(effect), value).unwrap_or_default()) }
                            }
                            td { (Unit::Money.figure(*mean)) }
                        }
                    }
                }
            }))
        }
    };
    assumptions_section(body)
}

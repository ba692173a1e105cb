//! One policy under every combination of assumptions.

use maud::{Markup, html};
use pit_ledger::{Assumptions, Effect, LeftOut, Policy, Sweep, SweepRun};

use super::{assumptions_section, curves_section, data_notes, figures_section, subtitle, title};
use crate::Page;
use crate::chart::{IntervalRow, Scale, Stroke, intervals};
use crate::page::{Section, Standing, notes, table, tile};
use crate::statistics::FIGURES;
use crate::words::{Unit, counted, message};

impl Page {
    pub fn of_sweep(policy: &Policy, sweep: &Sweep) -> Self {
        let mut opening = subtitle(policy, &sweep.dates);
        let mut sections = vec![effects_section(&sweep.effects)];
        if let Some((lowest, highest)) = sweep.extremes() {
            opening = html! { (opening) (spread(sweep, lowest, highest)) };
            let curves = [
                ("highest run", Stroke::Solid, &highest.equity[..]),
                ("lowest run", Stroke::Dashed, &lowest.equity[..]),
            ];
            sections.push(curves_section(sweep.initial_capital, &sweep.dates, &curves));
            let columns = [("Lowest", &lowest.stats), ("Highest", &highest.stats)];
            sections.push(figures_section(policy, &columns));
        }
        sections.push(runs_section(&sweep.runs));
        Self::new("sweep", &title(policy), opening, &sections)
    }
}

fn spread(sweep: &Sweep, lowest: &SweepRun, highest: &SweepRun) -> Markup {
    let (low, high) = (lowest.stats.final_equity, highest.stats.final_equity);
    let left_out = |LeftOut { value, reason }: &LeftOut| {
        Standing::Caution.note(format!("{value} was not run:"), message(reason))
    };
    let same_data = Standing::Sound.note(
        format!("{} on the same prices.", counted(sweep.runs.len(), "combination")),
        "They differ only in choices that a request for a backtest usually leaves unsaid.",
    );
    let all_notes = sweep.left_out.iter().map(left_out).chain(data_notes(&sweep.warnings));
    html! {
        dl.tiles {
            (tile(html! { "Lowest final equity" }, Unit::Money.figure(low), &lowest.assumptions.to_string()))
            (tile(html! { "Highest final equity" }, Unit::Money.figure(high), &highest.assumptions.to_string()))
            (tile(html! { "Highest over lowest" }, Unit::Return.figure((low > 0.0).then(|| high / low - 1.0)), "from assumptions alone"))
        }
        (notes(all_notes.chain([same_data]).collect()))
    }
}

fn effects_section(effects: &[Effect]) -> Section {
    let row = |effect: &Effect| IntervalRow {
        name: html! { code { (effect.key) } },
        point: Some(effect.mean_range),
        span: Some((0.0, effect.max_range)),
        reference: Some(0.0),
        stands_out: true,
        reading: html! {
            (Unit::Money.figure(effect.mean_range)) " on average"
            small { (Unit::Money.figure(effect.max_range)) " at most" }
        },
    };
    let rows: Vec<IntervalRow> = effects.iter().map(row).collect();
    let scale = Scale::spanning(Unit::Money, rows.iter().flat_map(IntervalRow::extent));
    let body = html! {
        p {
            "The range of final equity over one assumption's values, with the other four held. The \
            point is its average over their settings, and the line ends at its largest."
        }
        (intervals(&rows, &scale, "range of final equity"))
        details {
            summary { "Mean final equity under each value" }
            (table("Mean final equity", &["Assumption", "Mean final equity"], html! {
                @for effect in effects {
                    @for (value, mean) in &effect.mean_final_equity {
                        tr {
                            th scope="row" { (effect.key) ": " code { (value) } }
                            td { (Unit::Money.figure(*mean)) }
                        }
                    }
                }
            }))
        }
    };
    assumptions_section(body)
}

fn runs_section(runs: &[SweepRun]) -> Section {
    let mut runs: Vec<&SweepRun> = runs.iter().collect();
    runs.sort_by(|a, b| b.stats.final_equity.total_cmp(&a.stats.final_equity));
    let keys = Assumptions::MENU.map(|(key, _)| key);
    let columns = [&keys[..], &FIGURES.map(|(name, _)| name)].concat();
    let body = html! {
        details.combinations {
            summary { (counted(runs.len(), "combination")) ", highest first" }
            (table("Combinations", &columns, html! {
                @for SweepRun { assumptions, stats, .. } in runs {
                    tr {
                        @for value in assumptions.values() { th scope="row" { (value) } }
                        @for ((_, unit), figure) in FIGURES.iter().zip(stats.figures()) {
                            td { (unit.figure(figure)) }
                        }
                    }
                }
            }))
        }
    };
    Section { id: "combinations", short_title: "Combinations", title: "Every combination", body }
}

//! The pages of a backtest and of a sweep, and what they share.

mod backtest;
mod sweep;

use jiff::civil::Date;
use maud::{Markup, html};
use pit_ledger::{Policy, Statistics};
use pit_stats::curve::drawdown;

use crate::chart::{Line, LineChart, Scale, Stroke};
use crate::page::{self, Note, Section, Standing, table};
use crate::statistics::side_by_side;
use crate::words::{Unit, clip, counted, message};

fn title(policy: &Policy) -> String {
    const MOST_NAMED: usize = 4;
    match policy.targets.len() {
        ..=MOST_NAMED => {
            policy.targets.keys().map(|symbol| clip(symbol, 40)).collect::<Vec<_>>().join(", ")
        }
        symbols => format!("A portfolio of {symbols} symbols"),
    }
}

fn subtitle(policy: &Policy, dates: &[Date]) -> Markup {
    let span = dates.first().zip(dates.last()).map(|(first, last)| format!("{first} to {last}"));
    page::subtitle(&[
        span.unwrap_or_default(),
        counted(dates.len(), "session"),
        format!("rebalance: {}", policy.rebalance),
        format!("capital {}", Unit::Money.text(policy.initial_capital)),
    ])
}

fn data_notes(warnings: &[String]) -> impl Iterator<Item = Note> {
    let scope = Standing::Caution.note(
        "The prices are taken as given.",
        "Nothing here can tell whether the symbols were chosen with hindsight. Cash earns nothing, \
         and there is no tax or slippage.",
    );
    let warned = warnings.iter().map(|it| Standing::Caution.note("Check the data:", message(it)));
    warned.chain([scope])
}

fn assumptions_section(body: Markup) -> Section {
    let title = "How far each assumption moves the result";
    Section { id: "assumptions", short_title: "Assumptions", title, body }
}

fn curves_section(
    capital: f64,
    dates: &[Date],
    curves: &[(&'static str, Stroke, &[f64])],
) -> Section {
    let chart = |title, measure, unit, start: f64, values: &dyn Fn(&[f64]) -> Vec<f64>| {
        let line = |&(name, stroke, equity)| Line::named(name, stroke, values(equity));
        let lines: Vec<Line> = curves.iter().map(line).collect();
        let all = lines.iter().flat_map(|line| &line.values).copied();
        let scale = Scale::spanning(unit, all.chain([start]));
        LineChart { title, measure, dates, scale, lines: &lines }.draw()
    };
    let falls = |equity: &[f64]| drawdown(capital, equity).iter().map(|fall| -fall).collect();
    let body = html! {
        .tall { (chart("Equity", "at each close", Unit::Money, capital, &<[f64]>::to_vec)) }
        (chart("Drawdown", "from the highest equity so far", Unit::Share, 0.0, &falls))
    };
    Section { id: "equity", short_title: "Equity", title: "Equity and drawdown", body }
}

fn figures_section(policy: &Policy, columns: &[(&str, &Statistics)]) -> Section {
    let curves: Vec<_> = columns.iter().map(|(name, stats)| (*name, stats.figures())).collect();
    let cash = 1.0 - policy.targets.values().sum::<f64>();
    let rates = policy.costs;
    let body = html! {
        .panels.pair {
            (side_by_side("Figures", &curves))
            div {
                (table("Target weights", &["Target", "Weight"], html! {
                    @for (symbol, weight) in &policy.targets {
                        tr { th scope="row" { (clip(symbol, 40)) } td { (Unit::Share.figure(*weight)) } }
                    }
                    @if cash > 1e-9 { tr { th scope="row" { "cash" } td { (Unit::Share.figure(cash)) } } }
                }))
                p.remark {
                    "A rebalance is decided on the " (policy.rebalance_day) " day of its period. An order \
                    costs " (rates.proportional) " of its value under " code { "proportional" } ", "
                    (rates.per_share) " a share and at least " (rates.per_share_minimum) " under "
                    code { "per_share" } ", and " (rates.per_order) " under " code { "per_order" } "."
                }
            }
        }
    };
    Section { id: "figures", short_title: "Figures", title: "Figures and policy", body }
}

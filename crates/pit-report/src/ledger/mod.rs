//! The pages of a backtest and of a sweep, and what they share.

mod backtest;
mod choices;
mod combinations;
mod dividends;
mod figures;
mod sweep;

use jiff::civil::Date;
use maud::{Markup, html};
use pit_ledger::{DividendCoverage, Policy};
use pit_stats::curve::drawdown;

use crate::chart::{Line, LineChart, Scale, Stroke};
use crate::elements::{self};
use crate::notes::{Note, Severity, notes};
use crate::page::Section;
use crate::words::{Unit, clip, counted, message};

/// The axis of a curve that never falls still runs downward.
const LEAST_FALL_DRAWN: f64 = 0.01;

fn title(policy: &Policy) -> String {
    const MOST_NAMED: usize = 4;
    match policy.targets.len() {
        _ if policy.targets.values().all(|weight| *weight == 0.0) => "All in cash".to_owned(),
        ..=MOST_NAMED => {
            policy.targets.keys().map(|symbol| clip(symbol, 40)).collect::<Vec<_>>().join(", ")
        }
        symbols => format!("A portfolio of {symbols} symbols"),
    }
}

fn subtitle(policy: &Policy, dates: &[Date]) -> Markup {
    let span = dates.first().zip(dates.last()).map(|(first, last)| format!("{first} to {last}"));
    elements::subtitle(&[
        span.unwrap_or_default(),
        counted(dates.len(), "trading day"),
        format!("rebalance: {}", policy.rebalance),
        format!("capital {}", Unit::Money.text(policy.initial_capital)),
    ])
}

fn data_notes(warnings: &[String], coverage: &DividendCoverage) -> Vec<Note> {
    let scope = Severity::Caution.note(
        "The prices are taken as given.",
        "Nothing here can tell whether the symbols were chosen with hindsight. Cash earns nothing, \
         and there is no tax or slippage.",
    );
    let warned = warnings.iter().map(|it| Severity::Caution.note("Check the data:", message(it)));
    dividends::note(coverage).into_iter().chain(warned).chain([scope]).collect()
}

/// A large policy may have a warning for each symbol, which would bury the rest of the page.
fn folded(mut shown: Vec<Note>) -> Markup {
    const MOST_SHOWN: usize = 6;
    let rest = shown.split_off(shown.len().min(MOST_SHOWN));
    html! {
        (notes(shown))
        @if !rest.is_empty() { details { summary { (counted(rest.len(), "more note")) } (notes(rest)) } }
    }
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
    let chart = |title, measure, unit, reach: &[f64], values: &dyn Fn(&[f64]) -> Vec<f64>| {
        let line = |&(name, stroke, equity)| Line::named(name, stroke, values(equity));
        let lines: Vec<Line> = curves.iter().map(line).collect();
        let all = lines.iter().flat_map(|line| &line.values).copied();
        let scale = Scale::spanning(unit, all.chain(reach.iter().copied()));
        LineChart { title, measure, dates, scale, lines: &lines }.draw()
    };
    let falls = |equity: &[f64]| drawdown(capital, equity).iter().map(|fall| -fall).collect();
    let body = html! {
        .tall { (chart("Equity", "cash and holdings, at each close", Unit::Money, &[capital], &<[f64]>::to_vec)) }
        (chart("Drawdown", "the fall from the highest equity so far", Unit::Share, &[0.0, -LEAST_FALL_DRAWN], &falls))
    };
    Section { id: "equity", short_title: "Equity", title: "Equity and drawdown", body }
}

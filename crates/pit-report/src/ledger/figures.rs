//! The statistics of a backtest, and the policy behind them.

use jiff::civil::Date;
use maud::{Markup, html};
use pit_ledger::{Assumptions, DividendCoverage, Policy, Rebalance, Statistics};

use super::dividends;
use crate::drawdown::deepest_drawdown;
use crate::elements::{label, table};
use crate::page::Section;
use crate::statistics::FIGURES;
use crate::words::Unit;

/// One backtest's column in the table of figures.
pub(super) struct Column<'a> {
    pub(super) name: &'static str,
    pub(super) assumptions: Assumptions,
    pub(super) stats: &'a Statistics,
    pub(super) equity: &'a [f64],
}

/// Each of [`FIGURES`] formatted, with a reason in place of dividends that were not counted.
pub(super) fn readings(
    stats: &Statistics,
    assumptions: Assumptions,
    coverage: &DividendCoverage,
) -> [Markup; FIGURES.len()] {
    let figures = stats.figures();
    std::array::from_fn(|at| match Statistics::KEYS[at] {
        "total_dividends" => {
            dividends::received(coverage, assumptions.dividend_treatment, stats.total_dividends)
        }
        _ => FIGURES[at].1.figure(figures[at]),
    })
}

pub(super) fn section(
    policy: &Policy,
    dates: &[Date],
    coverage: &DividendCoverage,
    columns: &[Column],
) -> Section {
    let names = Vec::from_iter(["Figure"].into_iter().chain(columns.iter().map(|it| it.name)));
    let cells =
        Vec::from_iter(columns.iter().map(|it| readings(it.stats, it.assumptions, coverage)));
    let rows = html! {
        @for (at, key) in Statistics::KEYS.into_iter().enumerate() {
            tr {
                th scope="row" {
                    (FIGURES[at].0)
                    @if let Some(meaning) = meaning(key) { small { (meaning) } }
                    @if key == "total_dividends" { (dividends::gap(coverage)) }
                }
                @for (column, cells) in columns.iter().zip(&cells) {
                    td {
                        (cells[at])
                        @if key == "max_drawdown" {
                            @if let Some(fall) = deepest_drawdown(policy.initial_capital, dates, column.equity) {
                                (fall.dates())
                            }
                        }
                    }
                }
            }
        }
    };
    let body = html! { .panels.pair { .statistics { (table("Figures", &names, rows)) } (targets(policy)) } };
    Section { id: "figures", short_title: "Figures", title: "Figures and policy", body }
}

fn meaning(key: &str) -> Option<&'static str> {
    match key {
        "cagr" => Some("compounded"),
        "volatility" => Some("the standard deviation of daily returns, scaled to a year"),
        "sharpe" => Some("the mean return over volatility, with no risk-free rate"),
        "max_drawdown" => Some("the largest fall from a peak"),
        _ => None,
    }
}

fn targets(policy: &Policy) -> Markup {
    let cash = 1.0 - policy.targets.values().sum::<f64>();
    html! {
        div {
            (table("Target weights", &["Target", "Weight"], html! {
                @for (symbol, weight) in &policy.targets {
                    tr { th scope="row" { (label(symbol)) } td { (Unit::Share.figure(*weight)) } }
                }
                @if cash > 1e-9 { tr { th scope="row" { "cash" } td { (Unit::Share.figure(cash)) } } }
            }))
            @if policy.rebalance != Rebalance::Never {
                p.remark {
                    "A rebalance trades back to these weights. It is decided on the "
                    (policy.rebalance_day) " day of its period."
                }
            }
        }
    }
}

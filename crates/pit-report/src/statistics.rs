//! The statistics of equity curves, side by side.

use maud::{Markup, html};
use pit_ledger::Statistics;

use crate::elements::table;
use crate::words::Unit;

/// A curve's figures, in the order of [`Statistics::KEYS`].
pub(crate) type Figures = [Option<f64>; Statistics::KEYS.len()];

/// The name and unit of each of them.
pub(crate) const FIGURES: [(&str, Unit); Statistics::KEYS.len()] = [
    ("Final equity", Unit::Money),
    ("Total return", Unit::Return),
    ("Yearly return", Unit::Return),
    ("Volatility", Unit::Share),
    ("Sharpe ratio", Unit::Ratio),
    ("Deepest drawdown", Unit::Share),
    ("Trades", Unit::Count),
    ("Costs", Unit::Money),
    ("Dividends", Unit::Money),
];

pub(crate) fn side_by_side(label: &str, curves: &[(&str, Figures)]) -> Markup {
    let names = curves.iter().map(|(name, _)| *name);
    let columns: Vec<&str> = ["Figure"].into_iter().chain(names).collect();
    let rows = html! {
        @for (index, (name, unit)) in FIGURES.iter().enumerate() {
            tr {
                th scope="row" { (name) }
                @for (_, figures) in curves { td { (unit.figure(figures[index])) } }
            }
        }
    };
    table(label, &columns, rows)
}

//! What each cell earned: the equity curves and the table.

use jiff::civil::Date;
use maud::{Markup, html};
use pit_run::stored::v2::{Body, CellResult};
use pit_run::{Derived, Evidence};

use super::cells::{
    MOST_REPEATS_DRAWN, MOST_REPEATS_LISTED, day_link, fall_of, is_listed, repeats, row_header,
    stroke,
};
use super::terms;
use crate::chart::{Line, LineChart, Scale};
use crate::elements::{absent, table};
use crate::page::Section;
use crate::words::{Unit, clip, count, message};

pub(super) fn section(body: &Body, derived: Option<&Derived>) -> Section {
    let results = derived.iter().flat_map(|derived| &derived.cells);
    let curves: Vec<&[(Date, f64)]> = results.map(|cell| &cell.score.equity[..]).collect();
    let has_returns = body.cells.iter().any(|cell| cell.total_return.is_some());
    let body = html! {
        (terms::of_grid(body))
        @if body.bars_sha256.is_none() {
            (absent(html! {
                "This run had no bars, so it has no returns. Give its config " code { "bars_path" }
                " and " code { "tickers_path" } ", and " code { "run --rescore" }
                " scores the same decisions with no agent."
            }))
        } @else if !has_returns {
            (absent(html! { "No cell has a return. The table gives the reasons." }))
        } @else if curves.is_empty() {
            (absent(html! {
                "Equity curves are not in a receipt. To draw them, give " code { "report" } " all of "
                code { "--trajectory" }
                @if body.release.is_some() { " " code { "--bundle" } }
                @for flag in Evidence::market_flags(body) { " " code { (flag) } }
                "."
            }))
        } @else {
            (charts(body, &curves))
        }
        (cell_table(body, &curves))
    };
    Section { id: "returns", short_title: "Returns", title: "Returns", body }
}

fn arms(cells: &[CellResult]) -> impl Iterator<Item = &[CellResult]> {
    cells.chunk_by(|a, b| a.arm == b.arm)
}

fn charts(body: &Body, curves: &[&[(Date, f64)]]) -> Markup {
    let capital = body.config.initial_capital;
    // Every curve starts at the same session, and runs until its last holding ends.
    let longest = curves.iter().max_by_key(|curve| curve.len());
    let dates: Vec<Date> = longest.into_iter().copied().flatten().map(|(date, _)| *date).collect();
    let line = |cell: &CellResult, curve: &[(Date, f64)]| Line {
        name: (cell.repeat == 1).then(|| cell.clock.name()),
        stroke: stroke(cell.clock),
        values: curve.iter().map(|(_, equity)| equity / capital - 1.0).collect(),
    };
    let panel = |arm: &[CellResult]| {
        let is_drawn =
            |cell: &CellResult| cell.arm == arm[0].arm && cell.repeat <= MOST_REPEATS_DRAWN;
        let drawn = body.cells.iter().zip(curves).filter(|(cell, _)| is_drawn(cell));
        (
            format!("{} arm", clip(&arm[0].arm, 40)),
            drawn.map(|(cell, curve)| line(cell, curve)).collect(),
        )
    };
    let panels: Vec<(String, Vec<Line>)> = arms(&body.cells).map(panel).collect();
    let values = panels.iter().flat_map(|(_, lines)| lines).flat_map(|line| &line.values);
    let scale = Scale::spanning(Unit::Return, values.copied().chain([0.0]));
    let repeats = repeats(&body.cells);
    // The cells of a panel's named lines, by their places in the receipt.
    let places = |arm: &[CellResult]| {
        let named =
            body.cells.iter().enumerate().filter(|(_, it)| it.arm == arm[0].arm && it.repeat == 1);
        Vec::from_iter(named.map(|(place, _)| place.to_string())).join(" ")
    };
    html! {
        .panels.pair[matches!(panels.len(), 2 | 4)].tall[panels.len() == 1] {
            @for ((title, lines), arm) in panels.iter().zip(arms(&body.cells)) {
                div data-cells=(places(arm)) {
                    (LineChart { title, measure: "return so far", dates: &dates, scale, lines }.draw())
                }
            }
        }
        p.remark.on-screen {
            "Click a curve to see that day's positions and the decisions behind them. With the keyboard, \
            left and right choose the day, up and down the curve, and Enter opens it."
        }
        @if repeats > 1 {
            p.remark {
                "Strong lines and the legend are repeat 1. Faint lines are the other repeats"
                @if repeats > MOST_REPEATS_DRAWN { ", up to " (MOST_REPEATS_DRAWN) " of " (repeats) } "."
            }
        }
    }
}

/// The excess return is never shown without the exposure, since holding cash beats any falling
/// market.
fn excess_and_exposure(cell: &CellResult) -> Option<(f64, f64)> {
    cell.excess_return.zip(cell.skill.as_ref()?.exposure)
}

fn cell_table(body: &Body, curves: &[&[(Date, f64)]]) -> Markup {
    let (is_scored, repeats) = (body.bars_sha256.is_some(), repeats(&body.cells));
    let has_excess = body.cells.iter().any(|cell| excess_and_exposure(cell).is_some());
    let mut columns = vec!["Cell"];
    if is_scored {
        columns.push("Return");
        if has_excess {
            columns.extend(["Exposure", "Over benchmark"]);
        }
        columns.extend(["Sharpe", "Drawdown", "Trades", "Costs"]);
    }
    columns.extend(["Decisions", "Failed", "Tool calls"]);
    let row = |(place, cell): (usize, &CellResult)| {
        let drawdown = curves.get(place).and_then(|it| fall_of(body, it));
        let stats = cell.statistics;
        let (excess, exposure) = excess_and_exposure(cell).unzip();
        let why_missing = cell.no_return_reason.as_deref().filter(|_| is_scored).map(message);
        html! {
            tr {
                (row_header(cell, repeats, why_missing))
                @if is_scored {
                    td { b { (Unit::Return.figure(cell.total_return)) } }
                    @if has_excess { td { (Unit::Share.figure(exposure)) } td { (Unit::Return.figure(excess)) } }
                    td { (Unit::Ratio.figure(stats.and_then(|stats| stats.sharpe))) }
                    td {
                        (Unit::Share.figure(stats.map(|stats| stats.max_drawdown)))
                        @if let Some(it) = drawdown { (it.dates_with(|day| day_link(place, day))) }
                    }
                    td { (count(cell.trades)) }
                    td { (Unit::Money.figure(stats.map(|stats| stats.total_costs))) }
                }
                td { (count(cell.decisions)) }
                td { (count(cell.failed_decisions.values().copied().fold(0, u64::saturating_add))) }
                td { (count(cell.tool_calls)) }
            }
        }
    };
    html! {
        (table("Cells", &columns, html! {
            @for cell in body.cells.iter().enumerate().filter(|(_, it)| is_listed(it)) { (row(cell)) }
        }))
        @if has_excess {
            p.remark {
                "Over benchmark is the return less the benchmark's, which here pays no costs. Read it \
                with exposure, since holding nothing beats any falling market."
            }
        }
        @if repeats > MOST_REPEATS_LISTED {
            p.remark { "Repeats after the first " (MOST_REPEATS_LISTED) " are in the receipt." }
        }
    }
}

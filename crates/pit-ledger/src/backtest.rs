//! One policy under one combination of assumptions.

use std::path::Path;
use std::sync::Arc;

use jiff::civil::Date;
use pit_base::{Result, atomic};
use pit_input::table::CsvWriter;
use serde::Serialize;

use crate::simulation::Simulation;
use crate::{Assumptions, DividendCoverage, Fill, Market, Policy, Statistics};

/// The result of a backtest.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Backtest {
    pub assumptions: Assumptions,
    pub initial_capital: f64,
    pub dates: Vec<Date>,
    pub equity: Vec<f64>,
    pub trades: Vec<Trade>,
    pub stats: Statistics,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub dividends: DividendCoverage,
}

/// An order of a rebalance, as it filled.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trade {
    pub date: Date,
    pub symbol: Arc<str>,
    /// Its size, price and fee.
    #[serde(flatten)]
    pub fill: Fill,
}

/// Runs `policy` on `market`, or says why the data cannot support `assumptions`.
pub fn backtest(policy: &Policy, market: &Market, assumptions: Assumptions) -> Result<Backtest> {
    let simulation = Simulation::new(policy, market)?;
    simulation.check(assumptions)?;
    let symbols: Vec<Arc<str>> = market.symbols().iter().map(|s| s.as_str().into()).collect();
    let mut trades = Vec::new();
    let mut equity = vec![0.0; simulation.curve_room()];
    let stats = simulation.run(assumptions, &mut equity, |day, symbol, fill| {
        trades.push(Trade { date: market.dates()[day], symbol: symbols[symbol].clone(), fill });
    });
    equity.truncate(simulation.days.len());
    Ok(Backtest {
        assumptions,
        initial_capital: policy.initial_capital,
        dates: simulation.dates().to_vec(),
        equity,
        trades,
        stats,
        warnings: simulation.warnings(Some(assumptions)),
        dividends: simulation.dividend_coverage(),
    })
}

impl Backtest {
    /// The names of the equity curve and the trades that [`write`](Self::write) saves.
    pub const TABLES: [&str; 2] = ["equity.csv", "trades.csv"];

    /// Writes `equity.csv`, `trades.csv`, `stats.json` and `assumptions.json` into `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut equity = CsvWriter::new(&["date", "equity"]);
        for (date, value) in self.dates.iter().zip(&self.equity) {
            equity.row([(*date).into(), (*value).into()]);
        }
        let mut trades = CsvWriter::new(&["date", "symbol", "side", "shares", "price", "fee"]);
        for Trade { date, symbol, fill: Fill { shares, price, fee } } in &self.trades {
            let side = if *shares > 0.0 { "buy" } else { "sell" };
            let numbers = [shares.abs(), *price, *fee].map(Into::into);
            trades
                .row([(*date).into(), (&**symbol).into(), side.into()].into_iter().chain(numbers));
        }
        let [equity_name, trades_name] = Self::TABLES;
        equity.save(&folder.join(equity_name))?;
        trades.save(&folder.join(trades_name))?;
        write_json(&folder.join("stats.json"), &self.stats)?;
        write_json(&folder.join("assumptions.json"), &self.assumptions)
    }
}

/// Writes at full precision, where canonical JSON would round to six decimals.
pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(value).expect("results have only string keys");
    atomic::write(path, text + "\n")
}

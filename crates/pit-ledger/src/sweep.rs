//! One policy under every combination of assumptions, and how much each assumption matters.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::Date;
use pit_base::Result;
use pit_input::table::{CsvWriter, Field};
use rayon::prelude::*;
use serde::Serialize;

use crate::backtest::write_json;
use crate::equity::CurveBuffer;
use crate::menu::every;
use crate::simulation::Simulation;
use crate::{
    Assumptions, DividendCoverage, DividendTreatment, Equity, ExecutionTiming, Market, Policy,
    Statistics,
};

/// The result of a sweep.
#[derive(Debug, Clone, Serialize)]
pub struct Sweep {
    pub initial_capital: f64,
    pub dates: Vec<Date>,
    /// Each combination that the data supports, in the order of [`Assumptions::all`].
    pub runs: Vec<SweepRun>,
    /// How much each assumption moves final equity, largest first.
    pub effects: Vec<Effect>,
    /// The values that the data cannot support.
    pub left_out: Vec<LeftOut>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub dividends: DividendCoverage,
}

/// One combination of a sweep.
#[derive(Debug, Clone, Serialize)]
pub struct SweepRun {
    pub assumptions: Assumptions,
    pub stats: Statistics,
    /// The equity at each session's close. It is not serialised, as 360 curves are large.
    #[serde(skip)]
    pub equity: Equity,
}

/// How far final equity moves when one assumption changes and the other four are held.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Effect {
    pub key: &'static str,
    /// The highest final equity less the lowest, averaged over the settings of the other four.
    pub mean_range: f64,
    /// The same, at the setting where it is largest.
    pub max_range: f64,
    /// Each value that was run, with its mean final equity.
    pub mean_final_equity: Vec<(&'static str, f64)>,
}

/// A value of the menu that the data cannot support.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LeftOut {
    pub value: &'static str,
    pub reason: String,
}

/// Whether a difference between two figures of this much equity is only rounding, so that they tie.
pub fn is_negligible(difference: f64, equity: f64) -> bool {
    difference.abs() <= 1e-10 * equity.abs()
}

/// Runs `policy` under every combination that `market` supports.
pub fn sweep(policy: &Policy, market: &Market) -> Result<Sweep> {
    let simulation = Simulation::new(policy, market)?;
    let (mut combinations, left_out) = supported(&simulation);
    // For speed: runs that trade on the same days, one after another, suit the branch predictor.
    combinations
        .sort_by_key(|all| (all.dividend_treatment, all.execution_timing, all.holiday_rule));
    let mut curves = CurveBuffer::new(combinations.len(), simulation.curve_room())?;
    let work =
        combinations.par_iter().zip(curves.numbers().par_chunks_mut(simulation.curve_room()));
    let stats: Vec<Statistics> =
        work.map(|(assumed, curve)| simulation.run(*assumed, curve, |_, _, _| {})).collect();
    let runs = combinations.into_iter().zip(stats).zip(curves.share(simulation.days.len()));
    let mut runs: Vec<SweepRun> = runs
        .map(|((assumptions, stats), equity)| SweepRun { assumptions, stats, equity })
        .collect();
    runs.sort_by_key(|run| run.assumptions);
    let mut effects: Vec<Effect> = (0..Assumptions::MENU.len()).map(|k| effect(&runs, k)).collect();
    effects.sort_by(|a, b| b.mean_range.total_cmp(&a.mean_range));
    Ok(Sweep {
        initial_capital: policy.initial_capital,
        dates: simulation.dates().to_vec(),
        runs,
        effects,
        left_out,
        warnings: simulation.warnings(None),
        dividends: simulation.dividend_coverage(),
    })
}

pub(crate) fn supported(simulation: &Simulation) -> (Vec<Assumptions>, Vec<LeftOut>) {
    let dividends =
        every().map(|rule: DividendTreatment| (rule.into(), simulation.check_dividends(rule)));
    let timings = every().map(|when: ExecutionTiming| (when.into(), simulation.check_timing(when)));
    let left_out: Vec<LeftOut> = dividends
        .chain(timings)
        .filter_map(|(value, check)| Some(LeftOut { value, reason: check.err()?.cause().into() }))
        .collect();
    let is_supported =
        |all: &Assumptions| left_out.iter().all(|out| !all.values().contains(&out.value));
    (Assumptions::all().filter(is_supported).collect(), left_out)
}

fn effect(runs: &[SweepRun], key: usize) -> Effect {
    let (name, values) = Assumptions::MENU[key];
    let mut totals = vec![(0.0, 0.0); values.len()];
    let mut ranges: BTreeMap<u64, (f64, f64)> = BTreeMap::new();
    for run in runs {
        let (mut places, equity) = (run.assumptions.places(), run.stats.final_equity);
        let (total, count) = &mut totals[std::mem::take(&mut places[key])];
        (*total, *count) = (*total + equity, *count + 1.0);
        let others = places.iter().fold(0, |number, place| number << 8 | *place as u64);
        let (low, high) = ranges.entry(others).or_insert((equity, equity));
        (*low, *high) = (low.min(equity), high.max(equity));
    }
    let widths = || ranges.values().map(|(low, high)| high - low);
    let means = values.iter().zip(totals).filter(|(_, (_, count))| *count > 0.0);
    Effect {
        key: name,
        mean_range: widths().sum::<f64>() / ranges.len() as f64,
        max_range: widths().fold(0.0, f64::max),
        mean_final_equity: means.map(|(value, (total, count))| (*value, total / count)).collect(),
    }
}

impl Sweep {
    /// The name of the table that [`write`](Self::write) saves.
    pub const TABLE: &str = "sweep.csv";

    /// The runs with the lowest and the highest final equity.
    pub fn extremes(&self) -> Option<(&SweepRun, &SweepRun)> {
        let by_equity =
            |a: &&SweepRun, b: &&SweepRun| a.stats.final_equity.total_cmp(&b.stats.final_equity);
        self.runs.iter().min_by(by_equity).zip(self.runs.iter().max_by(by_equity))
    }

    /// The runs that end with the same equity as `run`, itself among them.
    pub fn tied_with(&self, run: &SweepRun) -> Vec<&SweepRun> {
        let end = run.stats.final_equity;
        self.runs.iter().filter(|it| is_negligible(it.stats.final_equity - end, end)).collect()
    }

    /// Writes `sweep.csv` and `effects.json` into `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let keys = Assumptions::MENU.map(|(key, _)| key);
        let mut csv = CsvWriter::new(&[&keys[..], &Statistics::KEYS].concat());
        for SweepRun { assumptions, stats, .. } in &self.runs {
            let figures = stats.figures().map(Field::from);
            csv.row(assumptions.values().map(Field::from).into_iter().chain(figures));
        }
        csv.save(&folder.join(Self::TABLE))?;
        write_json(&folder.join("effects.json"), &self.effects)
    }
}

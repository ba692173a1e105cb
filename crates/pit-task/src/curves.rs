//! A task's curves under every combination on the menu, as the ledger computes them.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::Date;
use pit_base::{Error, Result};
use pit_input::prices::PriceFiles;
use pit_input::settings;
use pit_ledger::{Assumptions, Market, Policy, TOLERANCE};
use serde_json::json;

pub(crate) const POLICY: &str = "policy/ips.yaml";
pub(crate) const PRICES: &str = "data/prices";
pub(crate) const DIVIDENDS: &str = "data/dividends.csv";

/// An answer midway between two curves would pass for both if they were within twice the
/// tolerance. The third is a margin, on which `nearest_combination` in `verifier.py` relies.
pub(crate) const LEAST_GAP: f64 = 3.0 * TOLERANCE;

/// The contents of `assumptions.json`, which need not be on the menu.
pub(crate) type Combination = BTreeMap<String, String>;

pub(crate) struct Curves {
    pub(crate) sessions: Vec<Date>,
    pub(crate) all: Vec<Curve>,
}

#[derive(Clone)]
pub(crate) struct Curve {
    pub(crate) combination: Combination,
    pub(crate) equity: Vec<f64>,
    /// The contents of `stats.json`.
    pub(crate) stats: BTreeMap<String, Option<f64>>,
}

/// The two curves whose widest gap, over all sessions, is the narrowest.
#[derive(Debug)]
pub(crate) struct ClosestPair {
    pub(crate) gap: f64,
    pub(crate) combinations: [String; 2],
}

impl Curves {
    /// Backtests the inputs in a folder that is laid out as /app is.
    pub(crate) fn of(app: &Path) -> Result<Self> {
        let policy = Policy::read(&app.join(POLICY))?;
        let mut files = PriceFiles::new(app.join(PRICES));
        files.dividends = Some(app.join(DIVIDENDS));
        let sweep = pit_ledger::sweep(&policy, &Market::load(&files)?)?;
        if sweep.runs.len() != Assumptions::all().count() {
            return Err(Error::new("these inputs do not support the whole menu").in_file(app));
        }
        let all = sweep.runs.into_iter().map(|run| {
            Ok(Curve {
                combination: settings::from_value(json!(run.assumptions))?,
                equity: run.equity.to_vec(),
                stats: settings::from_value(json!(run.stats))?,
            })
        });
        Ok(Self { sessions: sweep.dates, all: all.collect::<Result<_>>()? })
    }

    pub(crate) fn closest_pair(&self) -> ClosestPair {
        let mut closest = ClosestPair { gap: f64::INFINITY, combinations: Default::default() };
        for (position, first) in self.all.iter().enumerate() {
            for second in &self.all[..position] {
                if let Some(gap) = first.widest_gap_under(closest.gap, second) {
                    closest = ClosestPair { gap, combinations: [second.name(), first.name()] };
                }
            }
        }
        closest
    }
}

impl Curve {
    pub(crate) fn name(&self) -> String {
        self.combination.values().map(String::as_str).collect::<Vec<_>>().join(", ")
    }

    /// `None` once the gap reaches `limit`. Curves drift apart, so it starts from the last session.
    fn widest_gap_under(&self, limit: f64, other: &Self) -> Option<f64> {
        self.equity.iter().zip(&other.equity).rev().try_fold(0.0, |widest, (a, b)| {
            Some(relative_gap(*a, *b).max(widest)).filter(|widest| *widest < limit)
        })
    }
}

impl ClosestPair {
    pub(crate) fn can_be_told_apart(&self) -> bool {
        self.gap > LEAST_GAP
    }
}

/// The difference over the larger number, or over 1 if both are smaller. NaN is near only to NaN.
pub(crate) fn relative_gap(a: f64, b: f64) -> f64 {
    let gap = (a - b).abs() / a.abs().max(b.abs()).max(1.0);
    match (gap.is_nan(), a.is_nan() && b.is_nan()) {
        (false, _) => gap,
        (true, true) => 0.0,
        (true, false) => f64::INFINITY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn closest(curves: &[[f64; 3]]) -> ClosestPair {
        let curve = |(number, equity): (usize, &[f64; 3])| Curve {
            combination: [("curve".into(), number.to_string())].into(),
            equity: equity.to_vec(),
            stats: BTreeMap::new(),
        };
        Curves { sessions: Vec::new(), all: curves.iter().enumerate().map(curve).collect() }
            .closest_pair()
    }

    #[test]
    fn a_pair_is_as_far_apart_as_on_its_worst_session() {
        let pair = closest(&[[100.0, 100.0, 100.0], [50.0, 100.0, 100.0], [99.0, 98.0, 99.0]]);
        assert_eq!((pair.gap, pair.combinations), (0.02, ["0".into(), "2".into()]));
    }

    #[test]
    fn curves_that_one_answer_could_straddle_are_not_told_apart() {
        assert!(!closest(&[[1e6; 3], [1e6, 1e6 + 1.9, 1e6]]).can_be_told_apart());
        assert!(closest(&[[1e6; 3], [1e6, 1e6 + 4.0, 1e6]]).can_be_told_apart());
    }

    #[test]
    fn nan_hides_no_gap() {
        assert_eq!(relative_gap(f64::NAN, f64::NAN), 0.0);
        assert_eq!(relative_gap(1.0, f64::NAN), f64::INFINITY);
        assert_eq!(relative_gap(f64::INFINITY, 1.0), f64::INFINITY);
    }
}

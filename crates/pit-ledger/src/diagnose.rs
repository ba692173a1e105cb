//! Which assumptions a curve really follows.

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::Date;
use pit_base::{Error, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::simulation::Simulation;
use crate::sweep::supported;
use crate::{Assumptions, LeftOut, Market, Policy};

/// The usual tolerance: two curves agree while they are within this share of each other.
pub const TOLERANCE: f64 = 1e-6;

/// What a curve follows, set against what was declared. It prints as `diagnose` does.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Diagnosis {
    /// Whether the curve has every session and the declared combination reproduces it or, with
    /// none declared, any does.
    pub passed: bool,
    tolerance: f64,
    sessions: usize,
    /// The policy's sessions that the curve lacks.
    missing_sessions: Vec<Date>,
    /// The combinations that reproduce the curve on the sessions that it has.
    pub matches: Vec<Assumptions>,
    /// The match most like the declaration or, with no match, the combination that follows the
    /// curve longest and then most closely.
    pub nearest: Comparison,
    pub declared: Option<Comparison>,
    /// Where the declared combination differs from the nearest.
    pub differences: Vec<Difference>,
    /// The values that could not be tried.
    pub left_out: Vec<LeftOut>,
    /// What looks wrong in the data or the curve.
    pub warnings: Vec<String>,
}

/// One combination's result beside the curve.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Comparison {
    pub assumptions: Assumptions,
    /// The first session on which they disagree.
    pub departure: Option<Departure>,
    /// The largest gap, as a share of the ledger's equity.
    max_gap: f64,
    mean_gap: f64,
}

/// A session on which a curve and the ledger disagree, with the equity that each gives.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Departure {
    pub date: Date,
    curve: f64,
    ledger: f64,
}

/// An assumption that was declared one way and looks another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Difference {
    pub key: &'static str,
    pub declared: &'static str,
    /// The value in the nearest combination.
    pub found: &'static str,
}

/// Compares `curve`, which is equity by date, with every combination that `market` supports.
pub fn diagnose(
    policy: &Policy,
    market: &Market,
    curve: &BTreeMap<Date, f64>,
    declared: Option<Assumptions>,
    tolerance: f64,
) -> Result<Diagnosis> {
    if !(0.0..1.0).contains(&tolerance) {
        return Err(Error::new(format!("the tolerance is {tolerance}"))
            .hint("give a share of equity below 1, such as 1e-6"));
    }
    let simulation = Simulation::new(policy, market)?;
    declared.map_or(Ok(()), |declared| simulation.check(declared))?;
    let dates = simulation.dates();
    let on_session = |(day, date)| Some((day, *curve.get(date)?));
    let points: Vec<(usize, f64)> = dates.iter().enumerate().filter_map(on_session).collect();
    if points.is_empty() {
        let (first, last) = (dates[0], dates[dates.len() - 1]);
        return Err(Error::new(format!(
            "the curve has none of the sessions from {first} to {last}"
        ))
        .hint("check that it was made for this policy"));
    }
    let (combinations, left_out) = supported(&simulation);
    let compare = |assumptions| compare(&simulation, assumptions, &points, tolerance);
    let all: Vec<Comparison> = combinations.into_par_iter().map(compare).collect();

    let matches = || all.iter().filter(|tried| tried.departure.is_none());
    let differences = |found: Assumptions| declared.map_or(Vec::new(), |d| differences(d, found));
    let nearest =
        matches().min_by_key(|tried| differences(tried.assumptions).len()).or_else(|| {
            let parts = |tried: &Comparison| tried.departure.map(|departure| departure.date);
            all.iter()
                .min_by(|a, b| parts(b).cmp(&parts(a)).then(a.mean_gap.total_cmp(&b.mean_gap)))
        });
    let nearest = *nearest.expect("any data supports `ignore` with `same_close`");
    let declared = all.iter().find(|tried| Some(tried.assumptions) == declared).copied();

    let mut warnings = simulation.warnings(None);
    if let extra @ 1.. = curve.len() - points.len() {
        warnings
            .push(format!("{extra} of the curve's rows are on no session, and were not compared"));
    }
    if points[0].0 == 0 && (points[0].1 / policy.initial_capital - 1.0).abs() > 0.1 {
        let (start, capital) = (points[0].1, policy.initial_capital);
        warnings.push(format!("the curve starts at {start:.2}, and the policy at {capital:.2}"));
    }
    Ok(Diagnosis {
        passed: points.len() == dates.len() && declared.unwrap_or(nearest).departure.is_none(),
        tolerance,
        sessions: points.len(),
        missing_sessions: dates.iter().filter(|date| !curve.contains_key(date)).copied().collect(),
        matches: matches().map(|tried| tried.assumptions).collect(),
        differences: differences(nearest.assumptions),
        nearest,
        declared,
        left_out,
        warnings,
    })
}

fn compare(
    simulation: &Simulation,
    assumptions: Assumptions,
    points: &[(usize, f64)],
    tolerance: f64,
) -> Comparison {
    let mut equity = vec![0.0; simulation.curve_room()];
    simulation.run(assumptions, &mut equity, |_, _, _| {});
    let (mut departure, mut max_gap, mut total) = (None, 0.0, 0.0);
    for &(day, curve) in points {
        let gap = (curve / equity[day] - 1.0).abs();
        if departure.is_none() && (gap > tolerance || gap.is_nan()) {
            departure =
                Some(Departure { date: simulation.dates()[day], curve, ledger: equity[day] });
        }
        (max_gap, total) = (gap.max(max_gap), total + gap);
    }
    Comparison { assumptions, departure, max_gap, mean_gap: total / points.len() as f64 }
}

fn differences(declared: Assumptions, found: Assumptions) -> Vec<Difference> {
    let pairs = Assumptions::MENU.iter().zip(declared.values()).zip(found.values());
    let all = pairs.map(|(((key, _), declared), found)| Difference { key, declared, found });
    all.filter(|pair| pair.declared != pair.found).collect()
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 12;
        let Self { sessions, tolerance, .. } = self;
        let subject = match self.matches.len() {
            0 => "no combination reproduces".to_owned(),
            1 => "1 combination reproduces".to_owned(),
            count => format!("{count} combinations reproduce"),
        };
        write!(f, "{subject} the curve to {tolerance:e} on {sessions} sessions")?;
        self.matches.iter().take(LISTED).try_for_each(|found| write!(f, "\n  {found}"))?;
        if self.matches.len() > LISTED {
            write!(f, "\n  and {} more", self.matches.len() - LISTED)?;
        }
        if self.matches.is_empty() {
            write!(f, "\nnearest: {}", self.nearest)?;
        }
        if let Some(declared) = &self.declared {
            write!(f, "\ndeclared: {declared}")?;
        }
        let verb = if self.matches.is_empty() { "is nearer to" } else { "follows" };
        for Difference { key, declared, found } in &self.differences {
            write!(f, "\n  {key}: declared {declared}, but the curve {verb} {found}")?;
        }
        match self.missing_sessions[..] {
            [] => Ok(()),
            [first, ..] => {
                let count = self.missing_sessions.len();
                write!(f, "\nincomplete: the curve lacks {count} of the sessions, first {first}")
            }
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  ", self.assumptions)?;
        match self.departure {
            None => write!(f, "matches the curve (largest gap {:.1e})", self.max_gap),
            Some(Departure { date, curve, ledger }) => write!(
                f,
                "parts from the curve on {date}: {ledger:.2} against the curve's {curve:.2} \
                 (largest gap {:.1e})",
                self.max_gap
            ),
        }
    }
}

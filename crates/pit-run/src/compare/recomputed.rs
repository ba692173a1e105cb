//! A run that has passed its recompute, as one series over the days that all the runs span.

use std::path::PathBuf;

use jiff::civil::Date;
use pit_base::Result;
use pit_episode::skill::{NoFigure, daily_returns};

use super::folder::RunFolder;
use crate::Derived;
use crate::stored::v2::Body;

pub(super) struct Recomputed {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) body: Body,
    pub(super) has_data_outside_scope: bool,
    /// The closes of its longest repeat.
    pub(super) dates: Vec<Date>,
    /// The return so far at each close, and each day's return, as means over the repeats.
    pub(super) curve: Vec<f64>,
    pub(super) returns: Result<Vec<f64>, NoFigure>,
}

impl Recomputed {
    /// The runs in an order of their own: by mean daily return from the highest, then by name.
    pub(super) fn all(folders: Vec<RunFolder>) -> Result<Vec<Self>> {
        let mut runs = folders.into_iter().map(Self::new).collect::<Result<Vec<_>>>()?;
        let closes = runs.iter().map(|run| run.curve.len()).max().unwrap_or(0);
        let days = runs.iter().flat_map(|run| &run.returns).map(Vec::len).max().unwrap_or(0);
        for run in &mut runs {
            run.curve = curve_in_cash(&run.curve, closes);
            run.returns.iter_mut().for_each(|it| *it = returns_in_cash(it, days));
        }
        let rank = |run: &Self| run.mean_return().unwrap_or(f64::NEG_INFINITY);
        runs.sort_by(|a, b| rank(b).total_cmp(&rank(a)).then_with(|| a.name.cmp(&b.name)));
        Ok(runs)
    }

    fn new(folder: RunFolder) -> Result<Self> {
        let Derived { study, cells } = folder.recompute()?;
        let RunFolder { name, body, path: folder, .. } = folder;
        let headline = body.cells.iter().zip(&cells).filter(|(cell, _)| cell.is_headline());
        let (equity, returns): (Vec<_>, Vec<_>) = headline
            .map(|(_, it)| (&it.score.equity, daily_returns(&it.score, &study.spec.config)))
            .unzip();
        let longest = equity.iter().max_by_key(|curve| curve.len());
        let dates = longest.into_iter().copied().flatten().map(|(date, _)| *date).collect();
        let so_far = |(_, equity): &(Date, f64)| equity / body.config.initial_capital - 1.0;
        let curves: Vec<Vec<f64>> =
            equity.iter().map(|it| it.iter().map(so_far).collect()).collect();
        let returns: Result<Vec<_>, _> = returns.into_iter().collect();
        let returns = returns.map(|repeats| average(&repeats, returns_in_cash));
        let has_data_outside_scope = study.outside_scope().is_some();
        Ok(Self {
            name,
            folder,
            has_data_outside_scope,
            dates,
            curve: average(&curves, curve_in_cash),
            returns,
            body,
        })
    }

    pub(super) fn mean_return(&self) -> Option<f64> {
        let returns = self.returns.as_ref().ok().filter(|it| !it.is_empty())?;
        Some(returns.iter().sum::<f64>() / returns.len() as f64)
    }
}

/// A curve of picks that ends sooner than another holds only cash from then on.
fn curve_in_cash(curve: &[f64], length: usize) -> Vec<f64> {
    let last = curve.last().copied().unwrap_or(0.0);
    curve.iter().copied().chain(std::iter::repeat(last)).take(length).collect()
}

fn returns_in_cash(returns: &[f64], length: usize) -> Vec<f64> {
    returns.iter().copied().chain(std::iter::repeat(0.0)).take(length).collect()
}

fn average(repeats: &[Vec<f64>], extend: fn(&[f64], usize) -> Vec<f64>) -> Vec<f64> {
    let mut sums = vec![0.0; repeats.iter().map(Vec::len).max().unwrap_or(0)];
    for repeat in repeats {
        let values = extend(repeat, sums.len());
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
    }
    sums.into_iter().map(|sum| sum / repeats.len() as f64).collect()
}

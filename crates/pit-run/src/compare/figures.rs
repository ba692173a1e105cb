//! One run's row in a comparison.

use std::path::PathBuf;

use pit_episode::skill::{BaselineKind, NoFigure, Verdict};
use pit_stats::moments::{Moments, variance};
use pit_stats::ratios::deflated_sharpe;
use pit_stats::step_down::MIN_SESSIONS;
use serde::Serialize;

use super::Caution;
use super::recomputed::Recomputed;
use crate::skill_words::no_figure;
use crate::stored::v2::{CellResult, Skill};

/// Of several repeats it has the means, but the least favourable `alpha_t`, `placebo_p` and `verdict`.
#[derive(Debug, Clone, Serialize)]
pub struct RunFigures {
    pub name: String,
    pub agent: String,
    pub model: Option<String>,
    pub run_id: String,
    pub repeats: usize,
    pub total_return: Option<f64>,
    pub sharpe: Option<f64>,
    pub max_drawdown: Option<f64>,
    pub exposure: Option<f64>,
    pub alpha_yearly: Option<f64>,
    pub alpha_t: Option<f64>,
    pub placebo_p: Option<f64>,
    pub verdict: Option<Verdict>,
    /// The confidence that its Sharpe ratio is above what the best of the trials would have by luck.
    pub deflated_sharpe: Option<f64>,
    /// Why figures are missing.
    pub notes: Vec<String>,
    pub cautions: Vec<String>,
    pub caution_codes: Vec<Caution>,
    /// What alpha is measured against, with its return over the run's days.
    #[serde(skip)]
    pub baseline: Option<(BaselineKind, f64)>,
    #[serde(skip)]
    pub folder: PathBuf,
    /// The place of the first cell that is compared, among those of its receipt.
    #[serde(skip)]
    pub cell: usize,
    /// The return so far at each of the comparison's dates.
    #[serde(skip)]
    pub curve: Vec<f64>,
}

impl RunFigures {
    pub(super) fn all(runs: &[Recomputed], trials: u64) -> Vec<Self> {
        let moments: Vec<_> = runs.iter().map(moments).collect();
        let ratios: Vec<f64> = moments.iter().flatten().map(Moments::sharpe).collect();
        let spread = variance(&ratios);
        let deflate = |moments: Result<Moments, NoFigure>| -> Result<f64, String> {
            let moments = moments.map_err(no_figure)?;
            let spread =
                spread.map_err(|_| "no other run has a Sharpe ratio to show how they vary")?;
            let deflated = deflated_sharpe(&moments, trials, spread);
            Ok(deflated.ok_or("the returns leave their Sharpe ratio no error")?.probability)
        };
        runs.iter().zip(moments).map(|(run, moments)| Self::new(run, deflate(moments))).collect()
    }

    fn new(
        run @ Recomputed { name, folder, body, curve, .. }: &Recomputed,
        deflated: Result<f64, String>,
    ) -> Self {
        let cells: Vec<&CellResult> = body.headline_cells().collect();
        let skills: Vec<&Skill> = cells.iter().filter_map(|cell| cell.skill.as_ref()).collect();
        // A figure that any repeat lacks is missing.
        let over_repeats = |figure: fn(&CellResult) -> Option<f64>, join: fn(f64, f64) -> f64| {
            cells.iter().map(|cell| figure(cell)).reduce(|a, b| Some(join(a?, b?)))?
        };
        let mean = |figure| over_repeats(figure, |a, b| a + b).map(|sum| sum / cells.len() as f64);
        let verdicts = skills.iter().map(|skill| skill.verdict);
        let no_alpha = skills.iter().find_map(|skill| skill.regression.note.as_ref());
        let notes = [("alpha", no_alpha), ("deflated Sharpe ratio", deflated.as_ref().err())]
            .map(|(figure, reason)| Some(format!("it has no {figure}: {}", reason?)));
        let caution_codes = Caution::of(run);
        Self {
            name: name.clone(),
            agent: body.agent.name.clone(),
            model: body.protocol.model_version.names(),
            run_id: body.run_id.clone(),
            repeats: cells.len(),
            total_return: mean(|cell| cell.total_return),
            sharpe: mean(|cell| cell.statistics?.sharpe),
            max_drawdown: mean(|cell| Some(cell.statistics?.max_drawdown)),
            exposure: mean(|cell| cell.skill.as_ref()?.exposure),
            alpha_yearly: mean(|cell| cell.skill.as_ref()?.regression.alpha_yearly),
            alpha_t: over_repeats(|cell| cell.skill.as_ref()?.regression.alpha_t, f64::min),
            placebo_p: over_repeats(|cell| cell.skill.as_ref()?.placebo_p, f64::max),
            verdict: verdicts.min_by_key(|verdict| *verdict == Verdict::Evidence),
            notes: notes.into_iter().flatten().collect(),
            deflated_sharpe: deflated.ok(),
            cautions: caution_codes.iter().map(|it| it.words().1.to_owned()).collect(),
            caution_codes,
            baseline: skills.first().map(|skill| skill.against).zip(mean(baseline_return)),
            folder: folder.clone(),
            cell: body.cells.iter().take_while(|cell| !cell.is_headline()).count(),
            curve: curve.clone(),
        }
    }
}

fn baseline_return(cell: &CellResult) -> Option<f64> {
    let skill = cell.skill.as_ref()?;
    Some(skill.baselines.get(&skill.against)?.statistics.total_return)
}

fn moments(run: &Recomputed) -> Result<Moments, NoFigure> {
    let returns = run.returns.as_ref().map_err(|reason| *reason)?;
    if returns.len() < MIN_SESSIONS {
        return Err(NoFigure::TooFewSessions { sessions: returns.len(), needed: MIN_SESSIONS });
    }
    Ok(Moments::of(returns)?)
}

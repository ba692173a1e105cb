//! One cell's figures, and the verdict that they come to.

use std::collections::BTreeMap;

use pit_base::Random;
use pit_ledger::SESSIONS_A_YEAR;
use pit_stats::LEVEL;
use pit_stats::{placebo, ratios};
use serde::{Deserialize, Serialize};

use super::alpha::require_measurable;
use super::daily::Daily;
use super::{Alpha, Baseline, BaselineKind, Events, FactorModel, NoFigure, Yardsticks};
use crate::decision::DecisionKind;
use crate::portfolio::RankIc;
use crate::scoring::Score;

/// Hardly any real strategy has a yearly information ratio above this.
const PLAUSIBLE_RATIO: f64 = 3.0;
/// Two books that hold the same differ by less than this on any day, through rounding alone.
const SAME_RETURN: f64 = 1e-12;

#[derive(Debug, Clone, PartialEq)]
pub struct Skill {
    /// How many daily returns the figures rest on.
    pub sessions: usize,
    pub exposure: Option<f64>,
    pub net_exposure: Option<f64>,
    pub turnover: Option<f64>,
    pub hit_rate: Option<f64>,
    pub sortino: Option<f64>,
    pub break_even_cost: Option<f64>,
    pub baselines: BTreeMap<BaselineKind, Baseline>,
    /// The baseline that `alpha` and `events` are measured against.
    pub against: BaselineKind,
    pub alpha: Result<Alpha, NoFigure>,
    pub factors: Option<FactorModel>,
    pub placebo_p: Option<f64>,
    pub rank_ic: Vec<RankIc>,
    pub events: Option<Events>,
    pub detectable_ratio: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    Evidence,
    NoEvidence,
    /// There is no evidence, and the window could have found none of any plausible skill.
    TooShort,
}

/// The yearly information ratio that so many daily returns detect four times in five.
pub fn detectable_ratio(sessions: usize) -> Option<f64> {
    ratios::detectable(sessions, SESSIONS_A_YEAR)
}

impl Skill {
    /// `None` for a cell that has no return.
    pub(crate) fn of(score: &Score, yardsticks: &Yardsticks) -> Option<Self> {
        score.statistics?;
        let (study, against) = (yardsticks.study, yardsticks.reference());
        let config = &study.spec.config;
        let dates = score.equity.iter().skip(config.decide_at.closes_before_any_return());
        let dates: Vec<_> = dates.map(|(date, _)| *date).collect();
        let daily = Daily::new(&score.days, config);
        let baseline = |kind| Daily::new(yardsticks.days(kind, score), config);
        let returns = daily.as_ref().map(Daily::returns).map_err(|reason| *reason);
        let (daily, returns) = (daily.ok(), returns.as_deref().map_err(|reason| *reason));
        let exposures = daily.as_ref().map(Daily::exposures);

        let placebo_p = || {
            require_measurable(returns.ok()?).ok()?;
            let ((long, short), universe) = (exposures?, baseline(BaselineKind::EqualWeight).ok()?);
            let paired = daily
                .as_ref()?
                .returns_before_costs()
                .into_iter()
                .zip(universe.returns_before_costs());
            let edges = paired.map(|(own, universe)| own - (long - short) * universe);
            let edges: Vec<f64> =
                edges.map(|edge| if edge.abs() < SAME_RETURN { 0.0 } else { edge }).collect();
            placebo::sign_flip_p(&edges, placebo::FLIPS, &mut Random::new(config.seed, "placebo"))
                .ok()
        };
        let scores = score.portfolio.as_ref().filter(|_| config.decision == DecisionKind::Scores);
        Some(Self {
            sessions: dates.len(),
            exposure: exposures.map(|(long, short)| long + short),
            net_exposure: exposures.map(|(long, short)| long - short),
            turnover: daily.as_ref().map(Daily::turnover),
            hit_rate: returns.ok().and_then(hit_rate),
            sortino: returns.ok().and_then(|returns| ratios::sortino(returns, SESSIONS_A_YEAR)),
            break_even_cost: daily.as_ref().and_then(Daily::break_even_cost),
            baselines: yardsticks.beside(score),
            against,
            alpha: returns.and_then(|returns| Alpha::of(returns, &[&baseline(against)?.returns()])),
            factors: study
                .factors
                .as_ref()
                .map(|factors| FactorModel::of(returns, &dates, factors)),
            placebo_p: placebo_p(),
            rank_ic: scores
                .map(|it| it.correlations.summary(config.decide_every))
                .unwrap_or_default(),
            events: Events::of(&score.picks, yardsticks),
            detectable_ratio: detectable_ratio(dates.len()),
        })
    }

    /// An alpha that the user's factors explain is no evidence.
    pub fn verdict(&self) -> Verdict {
        let is_positive = |it: &Alpha| it.intercept.estimate > 0.0 && it.intercept.p_value <= LEVEL;
        let over_factors = self.factors.as_ref().and_then(|factors| factors.alpha.as_ref().ok());
        if self.alpha.as_ref().is_ok_and(is_positive)
            && over_factors.is_none_or(is_positive)
            && self.placebo_p.is_some_and(|p| p <= LEVEL)
        {
            Verdict::Evidence
        } else if self.detectable_ratio.is_none_or(|ratio| ratio > PLAUSIBLE_RATIO) {
            Verdict::TooShort
        } else {
            Verdict::NoEvidence
        }
    }
}

/// The share of gains among the days on which equity moved.
fn hit_rate(returns: &[f64]) -> Option<f64> {
    let count = |is: fn(&&f64) -> bool| returns.iter().filter(is).count() as f64;
    Some(count(|it| **it > 0.0) / count(|it| **it != 0.0)).filter(|rate| !rate.is_nan())
}

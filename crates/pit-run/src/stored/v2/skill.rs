//! A cell's `statistics` and `skill`.

use std::collections::BTreeMap;

use pit_episode::portfolio;
use pit_episode::skill::{self as live, BaselineKind, NoFigure, Verdict};

use super::Interval;
use super::metrics::each;

stored! {
    #[derive(Copy)]
    Statistics from |statistics: pit_ledger::Statistics| {
        final_equity: f64,
        total_return: f64,
        cagr: Option<f64>,
        volatility: Option<f64>,
        sharpe: Option<f64>,
        max_drawdown: f64,
        trades: u64,
        total_costs: f64,
        total_dividends: f64,
    }

    Skill from |skill: live::Skill| {
        sessions: usize,
        exposure: Option<f64>,
        net_exposure: Option<f64>,
        turnover: Option<f64>,
        hit_rate: Option<f64>,
        sortino: Option<f64>,
        break_even_cost: Option<f64>,
        baselines: BTreeMap<BaselineKind, Baseline> =
            skill.baselines.iter().map(|(kind, baseline)| (*kind, baseline.into())).collect(),
        against: BaselineKind,
        #[serde(flatten)]
        regression: Alpha = (&skill.alpha).into(),
        beta: Option<f64> = skill.alpha.as_ref().ok().map(|alpha| alpha.betas[0]),
        factors: Option<FactorModel> = skill.factors.as_ref().map(Into::into),
        placebo_p: Option<f64>,
        rank_ic: Option<Vec<RankIc>> = Some(each(&skill.rank_ic)).filter(|it| !it.is_empty()),
        events: Option<Events> = skill.events.as_ref().map(Into::into),
        detectable_ratio: Option<f64>,
        verdict: Verdict = skill.verdict(),
        sentence: String = String::new(),
    }

    Baseline from |baseline: live::Baseline| {
        #[serde(flatten)]
        statistics: Statistics = (&baseline.statistics).into(),
        sold_at_last_close: usize,
    }

    Alpha from |alpha: Result<live::Alpha, NoFigure>| {
        /// A day's.
        alpha: Option<f64> = alpha.as_ref().ok().map(|it| it.intercept.estimate),
        /// 252 times that, which keeps more digits.
        alpha_yearly: Option<f64> =
            alpha.as_ref().ok().map(|it| pit_ledger::SESSIONS_A_YEAR * it.intercept.estimate),
        alpha_t: Option<f64> = alpha.as_ref().ok().map(|it| it.intercept.t),
        alpha_p: Option<f64> = alpha.as_ref().ok().map(|it| it.intercept.p_value),
        note: Option<String> = None,
        note_code: Option<NoFigure> = alpha.as_ref().err().copied(),
    }

    FactorModel from |model: live::FactorModel| {
        #[serde(flatten)]
        regression: Alpha = (&model.alpha).into(),
        betas: BTreeMap<String, f64> =
            model.names.iter().cloned().zip(model.alpha.iter().flat_map(|it| it.betas.clone())).collect(),
    }

    RankIc from |rank_ic: portfolio::RankIc| {
        sessions: usize,
        decisions: usize,
        mean: Option<f64>,
        t: Option<f64>,
    }

    Events from |events: live::Events| {
        before_entry: EventReturn = (&events.before_entry).into(),
        after_entry: Vec<EventReturn> = each(&events.after_entry),
    }

    EventReturn from |event: live::EventReturn| {
        sessions: usize,
        picks: u64,
        mean: Option<f64>,
        interval: Option<Interval> = event.interval.as_ref().map(Into::into),
        note: Option<String> = None,
        note_code: Option<NoFigure> = event.no_interval,
    }
}

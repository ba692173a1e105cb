//! One market with its study, and what each agent can truly expect in it.

use pit_base::Random;
use pit_episode::decision::DecisionKind;
use pit_episode::skill::detectable_ratio;
use pit_episode::{Cell, CellResult, Config, Episode, Study};
use pit_ledger::SESSIONS_A_YEAR;
use pit_release::{Arm, Release};
use pit_world::{Clock, ToolsVersion};
use serde_json::json;

use crate::agents::{Agent, Plan};
use crate::filings::Filings;
use crate::market::{self, ByStock, DRIFT, MARKET_DEVIATION, OWN_DEVIATION, STOCKS, beta};

/// A kind of world.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Design {
    pub(crate) decision: DecisionKind,
    pub(crate) hold: usize,
    pub(crate) sessions: usize,
}

impl Design {
    /// A curve of picks runs on until the last are sold.
    pub(crate) fn returns(self) -> usize {
        self.sessions + if self.decision.is_portfolio() { 0 } else { self.hold }
    }
}

pub(crate) struct World<'a> {
    pub(crate) study: Study,
    pub(crate) skilled: Plan,
    design: Design,
    filings: Option<&'a Filings>,
    /// What a piece of news adds to its stock's return in each session of a holding.
    edge: f64,
}

impl<'a> World<'a> {
    /// Every other world has a benchmark. The rest are measured against equal weights.
    pub(crate) fn new(design: Design, filings: Option<&'a Filings>, seed: u64) -> Self {
        let random = &mut Random::new(seed, &format!("market {design:?}"));
        let skilled = Plan::new(Agent::Skilled, design, filings, random);
        let (edge, has_benchmark) = (detectable_edge(&skilled), seed.is_multiple_of(2));

        let folder = tempfile::tempdir().unwrap();
        let [bars, tickers] = ["bars.csv", "tickers.csv"].map(|name| folder.path().join(name));
        std::fs::write(&bars, market::bars(&skilled.held(|_| edge), has_benchmark, random))
            .unwrap();
        std::fs::write(&tickers, market::tickers()).unwrap();
        let days = market::sessions(design.sessions);
        let config = Config::from_value(&json!({
            "decision": design.decision, "hold_sessions": design.hold, "seed": seed,
            "start": days.first(), "end": days.last(), "clocks": ["pit", "dump"],
            "bundle_path": filings.map(Filings::path), "bundle_format": "jsonl",
            "bars_path": bars, "tickers_path": filings.map(|_| tickers),
            "benchmark_symbol": has_benchmark.then_some(market::BENCHMARK),
            "assumptions": {"cost_model": "none"}, "costs": {"borrow_rate": 0},
        }))
        .unwrap();
        let release = config.release(Release::open).unwrap();
        let study = Study::load(config, release, ToolsVersion::V2).unwrap();
        assert_eq!(study.return_count(), Some(design.returns()));
        Self { study, skilled, design, filings, edge }
    }

    pub(crate) fn random(&self, purpose: &str) -> Random {
        Random::new(self.study.spec.config.seed, &format!("{purpose} {:?}", self.design))
    }

    pub(crate) fn plan(&self, agent: Agent, random: &mut Random) -> Plan {
        Plan::new(agent, self.design, self.filings, random)
    }

    pub(crate) fn run(&self, plan: &Plan, clock: Clock) -> CellResult {
        let cell = Cell { arm: Arm::MAIN.to_owned(), clock, repeat: 1 };
        let mut episode = Episode::new(&self.study, cell).unwrap();
        for session in 0..self.design.sessions {
            let rejected = episode.decide(Ok(&plan.decision(session, self.filings)));
            assert!(rejected.is_empty());
        }
        episode.finish()
    }

    /// These expected returns leave out compounding, which is slight beside any interval's width.
    pub(crate) fn daily_return(&self, plan: &Plan) -> f64 {
        let gains = plan.bets.iter().flat_map(|bets| {
            bets.iter().map(|bet| plan.weight(bets.len()) * self.gain(plan, *bet, self.design.hold))
        });
        gains.sum::<f64>() / self.design.returns() as f64
    }

    pub(crate) fn return_per_row(&self, plan: &Plan) -> f64 {
        let gains = plan.bets.iter().flatten().map(|bet| self.gain(plan, *bet, self.design.hold));
        gains.sum::<f64>() / self.filings.unwrap().count() as f64
    }

    pub(crate) fn event_return(&self, plan: &Plan, sessions: usize) -> f64 {
        // The universe holds the stock too, and so a share of its news.
        let shared = match self.study.spec.config.benchmark_symbol {
            Some(_) => 0.0,
            None => self.news(plan, sessions) / STOCKS as f64,
        };
        let bets = plan.bets.iter().flatten();
        let excess = |bet: &(usize, f64)| {
            self.gain(plan, *bet, sessions) - bet.1 * DRIFT * sessions as f64 - shared
        };
        bets.clone().map(excess).sum::<f64>() / bets.count() as f64
    }

    fn gain(&self, plan: &Plan, (stock, sign): (usize, f64), sessions: usize) -> f64 {
        sign * beta(stock) * DRIFT * sessions as f64 + self.news(plan, sessions)
    }

    /// To any other agent, news is as likely to be bad as good.
    fn news(&self, plan: &Plan, sessions: usize) -> f64 {
        f64::from(plan.agent == Agent::Skilled) * self.edge * sessions.min(self.design.hold) as f64
    }
}

/// The edge at which the skilled agent's true information ratio is `detectable_ratio`.
fn detectable_edge(skilled: &Plan) -> f64 {
    let (weights, news) = (skilled.held(|bets| skilled.weight(bets)), skilled.held(|_| 1.0));
    let dot = |a: &ByStock, b: &ByStock| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let moments = |of: &dyn Fn(usize) -> f64| {
        let (days, count) = ((0..weights.len()).map(of), weights.len() as f64);
        let mean = days.clone().sum::<f64>() / count;
        (mean, days.map(|it| (it - mean) * (it - mean)).sum::<f64>() / count)
    };
    let (exposure, exposure_variance) = moments(&|day| dot(&weights[day], &news[day]));
    let (concentration, _) = moments(&|day| dot(&weights[day], &weights[day]));
    // A regression takes out the mean beta, and leaves its swings as noise.
    let (_, beta_variance) = moments(&|day| dot(&weights[day], &std::array::from_fn(beta)));
    let noise = concentration * OWN_DEVIATION * OWN_DEVIATION
        + beta_variance * MARKET_DEVIATION * MARKET_DEVIATION;
    // It solves ratio = edge · exposure / √(noise + edge² · exposure_variance).
    let ratio = detectable_ratio(weights.len()).unwrap() / SESSIONS_A_YEAR.sqrt();
    ratio * (noise / (exposure * exposure - ratio * ratio * exposure_variance)).sqrt()
}

//! What a config must keep to. A key that could have no effect is refused, never passed over.

use pit_base::{Error, Result, did_you_mean};
use pit_input::delisting_returns::DelistingReturns;
use pit_input::table::quote;
use pit_release::Arm;
use pit_world::Needs;

use super::{Config, Costs, DecideAt, DecideEvery, SessionSource, limits};

pub(super) const PORTFOLIO: &str = "a `decision` of `weights` or `scores`";

impl Config {
    pub fn check(&self) -> Result<()> {
        self.check_data()?;
        self.check_ranges()?;
        self.check_tools()?;
        self.check_arms()?;
        self.check_keys_have_effect()?;
        self.env.check()?;
        self.check_models()
    }

    fn check_data(&self) -> Result<()> {
        match (self.decision.is_portfolio(), &self.bundle_path, &self.bars_path) {
            (false, None, None) => Err(Error::new("missing key `bundle_path`")
                .hint("name the folder that `pit-harness build --out` made")),
            (false, None, Some(_)) => Err(Error::new("missing key `bundle_path`")
                .hint(format!("picks need a release; a run from bars alone needs {PORTFOLIO}"))),
            (true, _, None) => {
                Err(Error::new(format!("a `decision` of `{}` needs `bars_path`", self.decision))
                    .hint("name a file or a folder of prices"))
            }
            _ => Ok(()),
        }
    }

    fn check_ranges(&self) -> Result<()> {
        let require = |holds: bool, rule: &str| if holds { Ok(()) } else { Err(Error::new(rule)) };
        require(is_set(&self.arms), "`arms` must name at least one arm, and each once")?;
        require(is_set(&self.clocks), "`clocks` must name at least one clock, and each once")?;
        require(
            self.session_source != SessionSource::Bars || self.bars_path.is_some(),
            "`session_source` is `bars`, which needs `bars_path`",
        )?;
        let timeout = self.decision_timeout_seconds;
        limits::check("decision_timeout_seconds", timeout, limits::DECISION_TIMEOUT_SECONDS)?;
        limits::check("repeats", self.repeats, limits::REPEATS)?;
        limits::check("probe_questions", self.probe_questions, limits::PROBE_QUESTIONS)?;
        limits::check("max_failed_share", self.max_failed_share, limits::SHARE)?;
        limits::check("lag_minutes", self.lag_minutes, limits::LAG_MINUTES)?;
        limits::check("hold_sessions", self.hold_sessions, limits::HOLD_SESSIONS)?;
        limits::check("initial_capital", self.initial_capital, limits::INITIAL_CAPITAL)?;
        match self.delisting_return.filter(|it| !DelistingReturns::RANGE.contains(it)) {
            Some(wrong) => {
                Err(Error::new(format!("`delisting_return` is {wrong}"))
                    .hint(DelistingReturns::HINT))
            }
            None => Ok(()),
        }
    }

    fn check_tools(&self) -> Result<()> {
        for name in self.tools.iter().flatten() {
            let Some((_, needs)) = pit_world::catalogue().find(|it| it.0 == name) else {
                return Err(Error::new(format!("`tools` names {}, which is no tool", quote(name)))
                    .hint(did_you_mean(name, pit_world::catalogue().map(|it| it.0))));
            };
            if !self.has(needs) {
                return Err(lacks(&format!("the tool `{name}`"), needs));
            }
        }
        Ok(())
    }

    fn check_arms(&self) -> Result<()> {
        if self.arms.iter().any(|arm| arm == Arm::DECOY) && !self.decision.is_portfolio() {
            return Err(lacks("the arm `decoy`", Needs::Portfolio));
        }
        if self.bundle_path.is_some() {
            return self.salt.as_ref().map_or(Ok(()), |_| {
                Err(Error::new("`salt` is for a run with no release, and a release has its own")
                    .hint("remove it, and give `build --salt` yours"))
            });
        }
        let made = Arm::BUILT_IN.into_iter().chain([Arm::DECOY]);
        match self.arms.iter().find(|arm| made.clone().all(|known| known != *arm)) {
            Some(arm) => {
                Err(Error::new(format!("there is no arm {}", quote(arm)))
                    .hint(did_you_mean(arm, made)))
            }
            None => Ok(()),
        }
    }

    fn check_keys_have_effect(&self) -> Result<()> {
        use Needs::{Bars, Documents, Portfolio};
        let of_market = self.market_paths().map(|(key, path)| (key, path.is_some(), Bars));
        let others = [
            ("benchmark_symbol", self.benchmark_symbol.is_some(), Bars),
            ("price_basis", self.price_basis.is_some(), Bars),
            ("bars_columns", !self.bars_columns.is_empty(), Bars),
            ("costs", self.costs != Costs::default(), Bars),
            ("decide_at", self.decide_at != DecideAt::Open, Portfolio),
            ("decide_every", self.decide_every != DecideEvery::Session, Portfolio),
            ("universe_path", self.universe_path.is_some(), Portfolio),
            ("forms", !self.forms.is_empty(), Documents),
            ("lookback_days", self.lookback_days > 0, Documents),
            ("lag_minutes", self.lag_minutes > 0, Documents),
            ("session_source", self.session_source == SessionSource::Partitions, Documents),
        ];
        let mut keys = of_market.into_iter().chain(others);
        if let Some((key, _, needs)) = keys.find(|(_, is_set, needs)| *is_set && !self.has(*needs))
        {
            return Err(lacks(&format!("`{key}`"), needs));
        }
        if self.decision.is_portfolio() && self.hold_sessions != 1 {
            return Err(Error::new("`hold_sessions` is for picks")
                .hint("a portfolio is held until the next decision; see `decide_every`"));
        }
        Ok(())
    }
}

fn lacks(what: &str, needs: Needs) -> Error {
    let (lacking, hint) = match needs {
        Needs::Documents | Needs::Facts => ("`bundle_path`", "add a release, or remove it"),
        Needs::Bars => ("`bars_path`", "add bars, or remove it"),
        Needs::Portfolio => (PORTFOLIO, "change `decision`, or remove it"),
    };
    Error::new(format!("{what} needs {lacking}")).hint(hint)
}

fn is_set<T: PartialEq>(items: &[T]) -> bool {
    !items.is_empty() && items.iter().enumerate().all(|(n, item)| !items[..n].contains(item))
}

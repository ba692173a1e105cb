//! Which tools a config gives its agent.

use pit_release::{Kind, Kinds};
use pit_world::Needs;

use super::Config;

impl Config {
    /// Whether the run may have what a tool needs. Only its release can say what that holds.
    pub(super) fn has(&self, needs: Needs) -> bool {
        match needs {
            Needs::Documents | Needs::Facts => self.bundle_path.is_some(),
            Needs::Bars => self.bars_path.is_some(),
            Needs::Portfolio => self.decision.is_portfolio(),
        }
    }

    /// The tools that the agent gets if the release has what they need, each with that need.
    pub(crate) fn offered_tools(&self) -> impl Iterator<Item = (&'static str, Needs)> {
        pit_world::catalogue().filter(|(name, needs)| match &self.tools {
            Some(chosen) => chosen.iter().any(|it| it == name),
            None if self.decision.is_portfolio() => self.has(*needs),
            None => matches!(needs, Needs::Documents | Needs::Facts),
        })
    }

    /// Whether the agent sees or trades securities by their tickers.
    pub fn shows_prices(&self) -> bool {
        self.decision.is_portfolio() || self.offered_tools().any(|it| it.1 == Needs::Bars)
    }

    /// The tools that the agent gets with a release that holds `kinds`, each with what it needs.
    pub(crate) fn tools_with(&self, kinds: Kinds) -> Vec<(&'static str, Needs)> {
        let is_met = |(_, needs): &(_, Needs)| match needs {
            Needs::Documents => kinds.has_documents(),
            Needs::Facts => kinds.has(Kind::Facts),
            Needs::Bars | Needs::Portfolio => true,
        };
        self.offered_tools().filter(is_met).collect()
    }
}

//! What each arm of a run shows, under each of its clocks.

use std::collections::BTreeMap;
use std::sync::Arc;

use pit_base::{Error, Result};
use pit_input::table::quote;
use pit_release::{Arm, ArmRows, Salt, TickerMap};
use pit_world::{Clock, FactIndex, Mask, Setting, World};

use crate::portfolio::MarketData;
use crate::scoring::Scorer;
use crate::{Cell, Config, Corpus, Spec};

pub(crate) struct Worlds(BTreeMap<(String, Clock), Arc<World>>);

impl Worlds {
    pub(crate) fn new(
        spec: &Spec,
        salt: &Salt,
        corpus: Option<&Corpus>,
        scorer: Option<&Scorer>,
        market: Option<&MarketData>,
    ) -> Result<Self> {
        let of_release = corpus.map(|corpus| corpus.release.tickers().clone());
        let of_run = scorer.map(|scorer| Arc::new(TickerMap::from(&scorer.tickers)));
        let plain = Setting {
            bars: market.map(|market| market.bars.clone()),
            facts: corpus.and_then(|corpus| corpus.facts.clone()),
            tickers: of_release.into_iter().chain(of_run).collect(),
            mask: None,
            tools: Some(spec.tools.iter().map(|(name, _)| *name).collect()),
            lag: spec.config.lag(),
        };
        let (mut worlds, mut mask) = (BTreeMap::new(), None);
        let mut first_with_rows: Option<Arc<World>> = None;
        for name in &spec.config.arms {
            let (mut setting, is_decoy) = (plain.clone(), name == Arm::DECOY);
            let rows = match corpus.filter(|_| !is_decoy) {
                Some(corpus) => corpus.loaded.arm(name)?.clone(),
                None => no_rows(name, salt)?,
            };
            if is_decoy {
                // Its tools stay on offer and find nothing, so that no agent fails for want of one.
                setting.facts = setting.facts.map(|_| Arc::default());
                setting.bars = market.and_then(|it| it.decoy.as_ref()).map(|it| it.bars.clone());
            } else if rows.arm().hides_identity {
                refuse_telling_prices(&spec.config, name)?;
                let (bars, facts) =
                    (plain.bars.as_deref(), plain.facts.as_deref().map(FactIndex::facts));
                let new = || Arc::new(Mask::new(salt.clone(), &plain.tickers, bars, facts));
                setting.mask = Some(mask.get_or_insert_with(new).clone());
            }
            let world = match &first_with_rows {
                Some(first) => first.in_arm(rows, setting),
                None => World::with(rows, spec.config.clocks[0], setting),
            };
            if !is_decoy {
                first_with_rows.get_or_insert_with(|| world.clone());
            }
            worlds
                .extend(spec.config.clocks.iter().map(|&it| ((name.clone(), it), world.under(it))));
        }
        Ok(Self(worlds))
    }

    pub(crate) fn of(&self, cell: &Cell) -> &Arc<World> {
        &self.0[&(cell.arm.clone(), cell.clock)]
    }
}

/// The fee or the rounding of a portfolio's order would give away the true price.
fn refuse_telling_prices(config: &Config, arm: &str) -> Result<()> {
    match config.assumptions.counts_real_shares().filter(|_| config.decision.is_portfolio()) {
        None => Ok(()),
        Some(choice) => Err(Error::new(format!(
            "`{choice}` counts real shares, which would give away the prices that the arm {} hides",
            quote(arm)
        ))
        .hint("keep to fractional shares, and to costs that are not per share")),
    }
}

/// An arm that the run makes itself.
pub(crate) fn no_rows(name: &str, salt: &Salt) -> Result<Arc<ArmRows>> {
    let main = ArmRows::in_memory(Vec::new(), Vec::new())?;
    let arm = Arm::built_in(name).unwrap_or(Arm { name: name.to_owned(), ..Arm::main() });
    let shift = salt.shift_in(&arm);
    main.in_memory_arm(arm, shift, Vec::new()).map(Arc::new)
}

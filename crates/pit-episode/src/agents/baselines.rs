//! Three portfolios to compare an agent with. They see the prices through the tools, as it does.

use std::collections::BTreeMap;

use pit_base::{Random, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::contract::{Agent, Reply, Request, Tools};
use super::scripted::{call, decide};
use crate::Prompt;
use crate::decision::DecisionKind;
use crate::portfolio::top_fifth;

const MOMENTUM_SESSIONS: usize = 21;

/// Holds the universe in equal weights.
pub(super) struct EqualWeight;

impl Agent for EqualWeight {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        decide(request, |_| Ok(in_proportion(universe(tools)?, || 1.0)))
    }
}

/// Scores each symbol by its recent return, or holds the best fifth by it.
pub(super) struct Momentum;

impl Agent for Momentum {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        #[derive(Deserialize)]
        struct Answer {
            bars: BTreeMap<String, History>,
        }
        #[derive(Deserialize)]
        struct History {
            total_return: Vec<Option<f64>>,
        }

        decide(request, |prompt| {
            let arguments = json!({"sessions": MOMENTUM_SESSIONS + 1, "fields": ["total_return"]});
            let Answer { bars } = call(tools, "pit_bars", &arguments)?;
            let measured = bars.into_iter().filter_map(|(symbol, History { total_return })| {
                Some((symbol, (*total_return.get(MOMENTUM_SESSIONS)?)? / total_return[0]? - 1.0))
            });
            let (symbols, returns): (Vec<String>, Vec<f64>) = measured.unzip();
            Ok(match wants_scores(prompt) {
                true => symbols.into_iter().zip(returns).collect(),
                false => {
                    symbols.into_iter().zip(top_fifth(&returns)).filter(|it| it.1 > 0.0).collect()
                }
            })
        })
    }
}

/// Draws each symbol's score, or its long weight, anew at each decision.
pub(super) struct RandomPortfolio;

impl Agent for RandomPortfolio {
    fn ask(&mut self, request: Request<'_>, tools: &mut dyn Tools) -> Result<Reply> {
        decide(request, |prompt| {
            let seed = prompt.facts.run.map_or(0, |run| run.seed);
            let mut random = Random::new(seed.into(), &prompt.facts.session_date.to_string());
            let symbols = universe(tools)?;
            Ok(match wants_scores(prompt) {
                true => symbols.into_iter().map(|symbol| (symbol, random.normal())).collect(),
                // Exponential draws make every fully invested long portfolio equally likely.
                false => in_proportion(symbols, || -libm::log(1.0 - random.uniform())),
            })
        })
    }
}

fn wants_scores(prompt: &Prompt) -> bool {
    prompt.facts.run.is_some_and(|run| run.decision == DecisionKind::Scores)
}

fn in_proportion(symbols: Vec<String>, size: impl FnMut() -> f64) -> Value {
    let sizes: Vec<f64> = std::iter::repeat_with(size).take(symbols.len()).collect();
    let total: f64 = sizes.iter().sum();
    symbols.into_iter().zip(sizes.iter().map(|size| size / total)).collect()
}

/// The members of the universe that have a price. The others' weights would stay in cash.
fn universe(tools: &mut dyn Tools) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Answer {
        bars: BTreeMap<String, serde::de::IgnoredAny>,
    }
    let Answer { bars } = call(tools, "pit_bars", &json!({"sessions": 1}))?;
    Ok(bars.into_keys().collect())
}

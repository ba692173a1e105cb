//! What could bend the result of a backtest, in words.

use pit_input::table::quote;

use crate::simulation::Simulation;
use crate::{Assumptions, DividendCoverage, DividendTreatment};

/// A window may begin or end this many days from the prices, as over a long weekend.
const SLACK_DAYS: i64 = 5;

impl Simulation<'_> {
    /// What the user should know before trusting the result of `assumptions`, or of all of them.
    pub(crate) fn warnings(&self, assumptions: Option<Assumptions>) -> Vec<String> {
        let counts_dividends =
            assumptions.is_none_or(|it| it.dividend_treatment != DividendTreatment::Ignore);
        let policy = self.policy;
        let (first, last) = (self.dates()[0], self.dates()[self.days.len() - 1]);
        let doubts =
            self.market
                .inspection
                .doubts_of(self.days.clone(), counts_dividends, |symbol| self.holds(symbol));
        let mut warnings: Vec<String> = doubts.iter().map(ToString::to_string).collect();
        let slack = jiff::SignedDuration::from_hours(24 * SLACK_DAYS);
        if first.duration_since(policy.start) > slack || policy.end.duration_since(last) > slack {
            warnings.push(format!(
                "the policy runs from {} to {}, and the prices cover only {first} to {last}",
                policy.start, policy.end
            ));
        }
        if self.days.len() > 4 && last.duration_since(first) > slack * self.days.len() as i32 {
            warnings.push("these bars are not daily, which volatility and Sharpe assume".into());
        }
        let DividendCoverage { in_prices, lacking, .. } = self.dividend_coverage();
        let names = |all: &[String]| Vec::from_iter(all.iter().map(|it| quote(it))).join(", ");
        if !in_prices.is_empty() {
            warnings.push(format!(
                "the closes of {} are adjusted, so dividends are in the result even under `ignore`",
                names(&in_prices)
            ));
        }
        if counts_dividends && !lacking.is_empty() {
            warnings
                .push(format!("the data has no dividends for {} on these dates", names(&lacking)));
        }
        warnings.extend(self.stopped_orders(assumptions));
        warnings
    }

    fn stopped_orders(&self, assumptions: Option<Assumptions>) -> Option<String> {
        let fills_on = |day| match assumptions {
            Some(assumptions) => self.fills_on(day, assumptions),
            None => Assumptions::all().any(|assumptions| self.fills_on(day, assumptions)),
        };
        let mut stopped = self.market.halts.iter().filter(|&&(day, symbol)| {
            self.days.contains(&day)
                && self.targets.iter().any(|target| target.0 == symbol && target.1 > 0.0)
                && fills_on(day)
        });
        let &(day, symbol) = stopped.next()?;
        let (symbol, date) = (quote(&self.market.symbols()[symbol]), self.market.dates()[day]);
        let more = match stopped.count() {
            0 => String::new(),
            count => format!("; a halt stops {count} more"),
        };
        Some(format!(
            "{symbol} is halted on {date}, with a flat bar and no volume, so its order is not \
             placed and what would have bought it stays in cash until the next rebalance{more}"
        ))
    }
}

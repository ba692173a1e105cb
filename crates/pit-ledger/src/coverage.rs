//! Which of a policy's symbols have dividends in the data, so that none is not taken for zero.

use crate::market::within;
use crate::simulation::Simulation;

/// Each symbol that has a weight is in one of these lists.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct DividendCoverage {
    /// Those with a dividend on the policy's dates.
    pub listed: Vec<String>,
    /// Those whose closes are adjusted, and so include their dividends.
    pub in_prices: Vec<String>,
    /// Those that paid none, or whose dividends were not given. The data cannot say which.
    pub lacking: Vec<String>,
}

impl Simulation<'_> {
    pub(crate) fn dividend_coverage(&self) -> DividendCoverage {
        let dividends = within(&self.market.dividends, self.days.clone());
        let mut coverage = DividendCoverage::default();
        for &(symbol, _) in self.targets.iter().filter(|(_, weight)| *weight > 0.0) {
            let list = if self.market.is_dividend_adjusted(symbol) {
                &mut coverage.in_prices
            } else if dividends.iter().any(|dividend| dividend.symbol == symbol) {
                &mut coverage.listed
            } else {
                &mut coverage.lacking
            };
            list.push(self.market.symbols()[symbol].clone());
        }
        coverage
    }
}

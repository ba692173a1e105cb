//! What could bend the returns of picks, as far as a run's data shows before any decision.

use pit_base::Result;
use pit_release::RowView;

use super::survey::Survey;
use super::{Scope, Scorer};
use crate::Warning;

impl Scorer {
    /// Gives the doubts about the ticker map and the bars, or refuses bars that cannot score `scope`.
    pub fn warnings(&self, scope: Scope) -> Result<Vec<Warning>> {
        let (market, days) = (&self.prices.market, self.days(scope)?);
        let of_tickers = self.tickers.doubts(market.symbols()).into_iter().map(Warning::Tickers);
        let of_prices = market.inspection.doubts(days.clone()).into_iter().map(Warning::Prices);
        let series =
            (0..market.symbols().len()).filter(|it| !self.listings.superseded.contains(it));
        let (prices, changes, sessions) =
            (&self.prices, &self.listings.changes[..], scope.sessions);
        let survey = Survey {
            prices,
            series: series.collect(),
            changes,
            days,
            sessions,
            is_portfolio: false,
        };
        Ok(of_tickers
            .chain(of_prices)
            .chain(survey.warnings())
            .chain(self.rows_without_bars(scope))
            .collect())
    }

    fn rows_without_bars(&self, scope: Scope) -> Option<Warning> {
        let has_bars =
            |row: &RowView| self.listings_of(*row, row.index_date()).any(|it| it.series.is_some());
        let (rows_with_bars, rows) = (scope.rows.iter().filter(has_bars).count(), scope.rows.len());
        (rows_with_bars < rows).then_some(Warning::RowsWithoutBars { rows_with_bars, rows })
    }
}

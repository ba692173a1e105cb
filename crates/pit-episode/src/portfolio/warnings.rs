//! What could bend a portfolio's returns, or what its agent sees, as far as the data shows.

use std::ops::Range;

use jiff::civil::{Date, date};
use pit_input::prices::{PriceBasis, PriceDoubt, is_whole_cents};
use pit_input::tickers::TickerDoubt;

use super::MarketData;
use crate::scoring::survey::{Survey, first_and_count};
use crate::{Spec, Warning};

/// American stocks were quoted in fractions until this day.
const DECIMALISATION: Date = date(2001, 4, 9);

impl MarketData {
    pub(crate) fn warnings(&self, Spec { config, window, sessions, .. }: &Spec) -> Vec<Warning> {
        use PriceDoubt::{
            DisputedSplitApplied, SmallSplitApplied, SplitAlreadyInPrices, SplitNotApplied,
        };
        let (days, is_as_traded) = (self.days(*window), self.rebased_for.is_none());
        let doubts =
            |days| self.inspection.doubts_of(days, true, self.may_hold(*window)).into_iter();
        // A split that is misjudged moves the level of every earlier price.
        let later = doubts(days.end - 1..usize::MAX).filter(|doubt| {
            is_as_traded
                && matches!(
                    doubt,
                    SmallSplitApplied { .. } | SplitNotApplied { .. } | DisputedSplitApplied { .. }
                )
        });
        let of_prices =
            doubts(days.clone()).filter(|it| !matches!(it, SplitAlreadyInPrices { .. }));
        let mut warnings: Vec<_> = self
            .ticker_doubts
            .iter()
            .filter(|it| **it != TickerDoubt::SurvivorsOnly)
            .cloned()
            .map(Warning::Tickers)
            .collect();
        warnings.extend(of_prices.chain(later).map(Warning::Prices));

        let series: Vec<_> =
            (0..self.ends.len()).filter(|&it| self.bars.is_shown_by(it, window.end)).collect();
        if is_as_traded && config.price_basis != Some(PriceBasis::Raw) {
            warnings.extend(self.splits_after_last_bar());
            warnings.extend(self.prices_not_in_cents(&series, days.clone()));
        }
        let (without_bars, members) = self.bars.members_without_bars(window.start, window.end);
        warnings.extend(without_bars.first().map(|symbol| Warning::MembersWithoutBars {
            count: without_bars.len(),
            members,
            symbol: (*symbol).to_owned(),
        }));
        let (prices, changes, sessions) = (&self.prices, &self.changes[..], &sessions.days[..]);
        let survey = Survey { prices, series, changes, days, sessions, is_portfolio: true };
        warnings.extend(survey.warnings());
        warnings
    }

    fn splits_after_last_bar(&self) -> Option<Warning> {
        let ((symbol, on), count) = first_and_count(self.late_splits.iter().cloned())?;
        Some(Warning::SplitsAfterLastBar { count, symbol, on })
    }

    /// Undoing every split leaves whole cents, so anything else hints at a split that is not listed.
    fn prices_not_in_cents(&self, series: &[usize], days: Range<usize>) -> Option<Warning> {
        const SAMPLE: usize = 10;
        let market = &self.prices.market;
        let odd = series.iter().filter(|&&security| {
            let bars = days.clone().filter_map(|day| market.bar(security, day));
            let quoted_in_cents = bars.filter(|bar| bar.date >= DECIMALISATION && bar.close >= 1.0);
            let is_cents: Vec<_> =
                quoted_in_cents.take(SAMPLE).map(|bar| is_whole_cents(bar.close)).collect();
            is_cents.len() == SAMPLE && is_cents.iter().filter(|it| **it).count() < SAMPLE / 2
        });
        let (&first, count) = first_and_count(odd)?;
        Some(Warning::PricesNotInCents { count, symbol: self.prices.name(first).to_owned() })
    }
}

//! The five assumptions and their values, in a reader's words.

use pit_ledger::{
    Assumptions, CostModel, CostRates, DividendTreatment, ExecutionTiming, HolidayRule, ShareMode,
};

use crate::words::Unit;

/// The place of `dividend_treatment` in [`Assumptions::MENU`].
pub(super) const DIVIDENDS: usize = 0;

/// What each key of [`Assumptions::MENU`] decides.
pub(super) const QUESTIONS: [&str; 5] = [
    "when a dividend arrives, and what becomes of it",
    "the prices at which orders fill",
    "what an order costs",
    "whether a part of a share can be held",
    "what becomes of a rebalance that is due when the market is shut",
];

/// What each of the five values means, under a policy's rates.
pub(super) fn meanings(assumptions: Assumptions, rates: &CostRates) -> [String; 5] {
    let dividends = match assumptions.dividend_treatment {
        DividendTreatment::Ignore => "no dividends added",
        DividendTreatment::CashOnExDate => "dividends as cash on the ex-date",
        DividendTreatment::CashOnPayDate => "dividends as cash on the pay date",
        DividendTreatment::ReinvestOnExDate => "dividends reinvested on the ex-date",
        DividendTreatment::ReinvestOnPayDate => "dividends reinvested on the pay date",
    };
    let timing = match assumptions.execution_timing {
        ExecutionTiming::SameClose => "orders filled at the same day’s close",
        ExecutionTiming::NextOpen => "orders filled at the next open",
        ExecutionTiming::NextClose => "orders filled at the next close",
    };
    let costs = match assumptions.cost_model {
        CostModel::None => "no costs".to_owned(),
        CostModel::Proportional => {
            // Rounding removes floating-point noise, as in 0.07000000000000001.
            format!("a cost of {}% of an order’s value", (rates.proportional * 1e12).round() / 1e10)
        }
        CostModel::PerShare => format!(
            "a cost of {} a share and at least {} an order",
            rates.per_share,
            Unit::Money.text(rates.per_share_minimum)
        ),
        CostModel::PerOrder => format!("a cost of {} an order", Unit::Money.text(rates.per_order)),
    };
    let shares = match assumptions.share_mode {
        ShareMode::Whole => "whole shares only",
        ShareMode::Fractional => "fractions of shares",
    };
    let holidays = match assumptions.holiday_rule {
        HolidayRule::NextSession => "a holiday’s rebalance made on the next trading day",
        HolidayRule::PreviousSession => "a holiday’s rebalance made on the trading day before",
        HolidayRule::Skip => "a holiday’s rebalance skipped",
    };
    [dividends, timing, &costs, shares, holidays].map(str::to_owned)
}

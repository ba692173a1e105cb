//! The standard items, and the tags under which companies and vendors state each.

use super::measure::Measure::{self, Money, PerShare, Shares};

pub(crate) struct Item {
    pub(crate) name: &'static str,
    pub(crate) measure: Measure,
    /// Groups of tags that mean the same. A later group means nearly the same, and serves only for
    /// a period that no earlier one states. Last of all comes the item's own name.
    pub(super) tags: &'static [&'static [&'static str]],
}

impl Item {
    /// The one that has this tag or name, in any letter case.
    pub(super) fn with_tag(tag: &str) -> Option<&'static Self> {
        let has_tag = |item: &&Self| {
            item.tags
                .iter()
                .copied()
                .flatten()
                .chain([&item.name])
                .any(|it| it.eq_ignore_ascii_case(tag))
        };
        ITEMS.iter().find(has_tag)
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ITEMS.iter().find(|item| item.name == name)
    }
}

const fn item(
    name: &'static str,
    measure: Measure,
    tags: &'static [&'static [&'static str]],
) -> Item {
    Item { name, measure, tags }
}

/// Names in lower case are Polygon's. Its `equity` and `net_income_loss` include minority interests.
#[rustfmt::skip]
pub(crate) static ITEMS: [Item; 22] = [
    item("revenue", Money, &[
        &["Revenues", "RevenueFromContractWithCustomerExcludingAssessedTax", "SalesRevenueNet", "RevenuesNetOfInterestExpense"],
        &["RevenueFromContractWithCustomerIncludingAssessedTax"],
        &["SalesRevenueGoodsNet"],
    ]),
    item("cost_of_revenue", Money, &[&["CostOfRevenue", "CostOfGoodsAndServicesSold", "cost_of_revenue"], &["CostOfGoodsSold"]]),
    item("gross_profit", Money, &[&["GrossProfit", "gross_profit"]]),
    item("research_and_development", Money, &[
        &["ResearchAndDevelopmentExpense", "research_and_development"],
        &["ResearchAndDevelopmentExpenseExcludingAcquiredInProcessCost"],
    ]),
    item("operating_income", Money, &[&["OperatingIncomeLoss", "operating_income_loss"]]),
    item("income_tax", Money, &[&["IncomeTaxExpenseBenefit", "income_tax_expense_benefit"]]),
    item("net_income", Money, &[
        &["NetIncomeLoss", "net_income_loss_attributable_to_parent"],
        &["ProfitLoss", "net_income_loss"],
    ]),
    item("eps_basic", PerShare, &[&["EarningsPerShareBasic", "EarningsPerShareBasicAndDiluted", "basic_earnings_per_share"]]),
    item("eps_diluted", PerShare, &[&["EarningsPerShareDiluted", "EarningsPerShareBasicAndDiluted", "diluted_earnings_per_share"]]),
    item("dividends_per_share", PerShare, &[
        &["CommonStockDividendsPerShareDeclared", "common_stock_dividends"],
        &["CommonStockDividendsPerShareCashPaid"],
    ]),
    item("shares_diluted", Shares, &[&[
        "WeightedAverageNumberOfDilutedSharesOutstanding", "WeightedAverageNumberOfShareOutstandingBasicAndDiluted",
        "diluted_average_shares",
    ]]),
    item("shares_outstanding", Shares, &[
        &["EntityCommonStockSharesOutstanding", "CommonStockSharesOutstanding"],
    ]),
    item("cash", Money, &[&["CashAndCashEquivalentsAtCarryingValue"]]),
    item("inventory", Money, &[&["InventoryNet", "inventory"]]),
    item("current_assets", Money, &[&["AssetsCurrent", "current_assets"]]),
    item("assets", Money, &[&["Assets"]]),
    item("current_liabilities", Money, &[&["LiabilitiesCurrent", "current_liabilities"]]),
    item("long_term_debt", Money, &[&["LongTermDebtNoncurrent"], &["LongTermDebt"], &["LongTermDebtAndCapitalLeaseObligations"]]),
    item("liabilities", Money, &[&["Liabilities"]]),
    item("equity", Money, &[
        &["StockholdersEquity", "equity_attributable_to_parent"],
        &["StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest"],
    ]),
    item("operating_cash_flow", Money, &[
        &[
            "NetCashProvidedByUsedInOperatingActivities", "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
            "net_cash_flow_from_operating_activities",
        ],
    ]),
    item("capital_expenditure", Money, &[&["PaymentsToAcquirePropertyPlantAndEquipment", "PaymentsToAcquireProductiveAssets"]]),
];

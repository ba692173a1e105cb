//! Splits and dividends count once, and for the share that is priced.

use pit_ledger::PriceBasis::*;

use crate::cases::*;

pub(crate) fn with_adjusted(close: impl Fn(usize) -> f64, scale: f64) -> Case {
    let row = |date: &str, n, plain: f64| format!("{date},{},{}", close(n), plain * scale);
    case("ZZA.csv", table("Date,Close,Adj Close", row))
}

pub(crate) fn yfinance(after: f64, ratio: f64) -> Case {
    let row = |date: &str, n, _| {
        let (close, split) = (if n < 3 { 50.0 } else { after }, if n == 3 { ratio } else { 0.0 });
        format!("{date} 00:00:00-04:00,{close},{close},0,{split}")
    };
    case("ZZA.csv", table("Date,Close,Adj Close,Dividends,Stock Splits", row))
}

#[test]
fn a_split_may_show_only_in_the_adjusted_close() {
    for ratio in [1.25, 3.0, 0.1] {
        with_adjusted(|n| traded(n, ratio), 1.0)
            .gives(10_400.0, &["not listed, and it is applied"]);
    }
    with_adjusted(|n| traded(n, 1.05), 1.0).gives(10_400.0 / 1.05, &["so not counted"]);
}

#[test]
fn the_adjusted_close_settles_a_small_split_either_way() {
    for (listed, ratio) in [("115:100", 1.15), ("21:20", 1.05), ("4:5", 0.8)] {
        with_adjusted(|n| CLOSES[n], 0.97).split("03-14", listed).gives(10_400.0, &[]);
        with_adjusted(|n| traded(n, ratio), 0.97).split("03-14", listed).gives(10_400.0, &[]);
    }
}

#[test]
fn a_volatile_day_does_not_outweigh_a_vendors_convention() {
    for (close, ratio) in [(44.0, 1.25), (40.0, 1.5), (59.0, 0.8)] {
        yfinance(close, ratio).gives(200.0 * close, &[]);
    }
    let row = |date: &str, n, _| format!("{date},50,0,{}", if n == 3 { 1.25 } else { 1.0 });
    case("ZZA.csv", table("date,close,divCash,splitFactor", row)).gives(12_500.0, &[]);
}

#[test]
fn a_large_split_that_a_vendor_failed_to_adjust_for_is_applied() {
    yfinance(12.5, 4.0).gives(10_000.0, &["disagree"]);
}

#[test]
fn an_inverted_ratio_is_refused() {
    for (before, listed) in [(55.0, "0.909091"), (47.5, "1.05"), (75.0, "2:3"), (5.0, "10")] {
        let case = closes(|n| if n < 3 { before } else { 50.0 }).split("03-14", listed);
        case.is_refused("moves the other way");
    }
    with_adjusted(|n| traded(n, 1.05), 0.97).split("03-14", "20:21").is_refused("the other way");
}

#[test]
fn a_split_on_the_wrong_day_is_moved() {
    for (ratio, listed) in [(2.0, "03-13"), (0.2, "03-15"), (3.0, "03-12")] {
        let case = closes(|n| traded(n, ratio)).split(listed, &ratio.to_string());
        case.gives(10_400.0, &["taken to be on 2024-03-14"]);
    }
    let small = with_adjusted(|n| traded(n, 1.1), 0.97).split("03-13", "1.1");
    small.gives(10_400.0, &["taken to be on 2024-03-14"]);
    let twice = closes(|n| traded(n, 1.1)).split("03-13", "1.1\n2024-03-14,1.1");
    twice.declared(Raw).gives(10_400.0, &["taken to be on 2024-03-14"]);
}

#[test]
fn the_user_can_say_what_the_files_cannot() {
    let unsettled = plain().split("03-14", "21:20");
    unsettled.gives(10_920.0, &["too small to show"]);
    unsettled.clone().declared(Raw).gives(10_920.0, &[]);
    unsettled.clone().declared(SplitAdjusted).gives(10_400.0, &[]);
    let paying = unsettled.paying("date,amount\n2024-03-15,1");
    paying.declared(Adjusted).is_refused("count them twice");
    plain().split("03-14", "2").declared(Raw).gives(20_800.0, &["disagree"]);
    crate::vendors::chart("BATS_ZZA, 1D.csv")
        .split("03-14", "1.05")
        .declared(Raw)
        .gives(10_920.0, &["disagree"]);
    plain()
        .declared(Raw)
        .and("splits.json", r#"{"results":[],"status":"OK"}"#)
        .gives(10_400.0, &[]);
    plain().declared(Raw).gives(10_400.0, &["no table lists its splits"]);
}

#[test]
fn dividends_are_put_on_the_basis_of_the_prices() {
    let paid = |before: f64| format!("ex_date,amount\n2024-03-12,{before}\n2024-03-18,0.30");
    for ratio in [5.0, 2.0, 0.25] {
        let declared = plain().split("03-15", &ratio.to_string()).paying(&paid(0.3 * ratio));
        declared.gives(10_520.0, &["already adjusted", "restated"]);
        let raw = closes(|n| traded(n, ratio)).split("03-14", &ratio.to_string());
        raw.clone().paying(&paid(0.3)).gives(10_520.0, &["restated"]);
        raw.paying(&paid(0.3 * ratio)).gives(10_520.0, &[]);
    }
    let adjusted = plain().split("03-14", "2").declared(SplitAdjusted);
    let with =
        |heading| adjusted.clone().paying(&format!("ex_dividend_date,{heading}\n2024-03-12,1"));
    with("amount").gives(10_600.0, &["nothing settles"]);
    with("adjusted_amount").gives(10_600.0, &[]);
    with("declared_amount").gives(10_500.0, &[]);
    with("cash_amount").gives(10_500.0, &[]);
    let polygon = plain().paying("ex_dividend_date,cash_amount\n2024-03-12,1");
    polygon.gives(10_600.0, &["no table lists its splits"]);
}

#[test]
fn of_two_amounts_the_one_on_the_basis_of_the_prices_is_paid() {
    let fmp = "date,label,adjDividend,dividend\n2024-03-13,\"March 13, 24\",0.25,1.0";
    plain().paying(fmp).gives(10_450.0, &["adjusted ones are taken"]);
    plain().paying(fmp).declared(SplitAdjusted).gives(10_450.0, &[]);
    closes(|n| traded(n, 4.0)).split("03-14", "4").paying(fmp).gives(10_450.0, &[]);
    let reverse = "date,adjusted_amount,declared_amount\n2024-03-13,0.25,0.025";
    closes(|n| traded(n, 0.1)).split("03-14", "0.1").paying(reverse).gives(10_450.0, &[]);
}

#[test]
fn a_dividend_that_is_repeated_nearby_is_paid_once_or_doubted() {
    for (rows, equity, warning) in [
        ("2024-03-13,2024-03-15,0.25\n2024-03-14,,0.25", 10_450.0, "counted once"),
        ("2024-03-15,,0.25\n2024-03-18,2024-03-20,0.25", 10_450.0, "counted once"),
        ("2024-03-13,,0.25\n2024-03-13,2024-03-15,0.25", 10_450.0, "counted once"),
        ("2024-03-13,,0.25\n2024-03-14,,0.25", 10_500.0, "both are counted"),
    ] {
        plain().paying(&format!("exDate,paymentDate,amount\n{rows}")).gives(equity, &[warning]);
    }
}

#[test]
fn a_date_of_zeros_is_a_missing_one() {
    let case = plain().paying("exDate,paymentDate,amount\n2024-03-13,0000-00-00,0.25");
    case.gives(10_450.0, &[]);
    case.assuming("cash_on_pay_date").is_refused("needs pay dates");
    plain().paying("exDate,amount\n0000-00-00,0.25").is_refused("is not a date");
}

#[test]
fn a_table_of_dividends_that_ends_years_early_is_doubted() {
    let stale = plain().paying("date,amount\n2019-03-13,0.25");
    stale.gives(10_400.0, &["ends on 2019-03-13"]);
    stale.assuming("ignore same_close fractional").gives(10_400.0, &[]);
    let stopped = "symbol,date,amount\nZZA,2019-03-13,0.25\nZZB,2024-02-01,1";
    plain().and("dividends.csv", stopped).gives(10_400.0, &[]);
}

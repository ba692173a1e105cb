//! What is wrong in a row stops only the job that uses it.

use pit_ledger::Market;

use crate::assert_refused;
use crate::cases::*;

fn with_rows(rows: &[u8]) -> Case {
    let row = |date: &str, _, close| format!("{date},{close},{close},900,ZZA");
    case("ZZA.csv", [table("Date,Open,Close,Volume,Symbol", row).as_bytes(), rows].concat())
}

#[test]
fn a_bad_row_outside_the_policy_is_a_warning() {
    for rows in [
        "2024-03-19,52,52.5,1000,ZZA\n2024-03-19,52,52.5,1010,ZZA\n",
        "2024-03-08,52,52.5,1000,ZZA\n2024-03-08,52,53,1000,ZZA\n",
        "1975-01-02,0.0,1.05,900,ZZA\n",
        "2024-03-08,1,-1,900,ZZA\n",
        "2024-03-19,1,#VALUE!,900,ZZA\n",
    ] {
        let mut result =
            with_rows(rows.as_bytes()).assuming("ignore same_close fractional").run().unwrap();
        result.warnings.retain(|warning| warning.contains("cannot be right, and is not used"));
        assert_eq!((result.stats.final_equity, result.warnings.len()), (10_400.0, 1), "{rows}");
    }
    plain().paying("date,amount\n2020-01-02,-1\n2024-03-13,0.25").gives(10_450.0, &["not used"]);
    with_rows(b"2024-03-13,1,oops,900,ZZB\n").gives(10_400.0, &[]);
}

#[test]
fn a_bad_row_within_the_policy_is_refused() {
    with_rows(b"2024-03-13,52,53,900,ZZA\n").is_refused("two different rows");
    plain().paying("date,amount\n2024-03-16,one").is_refused("is not a number");
    plain().split("03-14", "-2").is_refused("cannot be a split");
    for bad_day in [0, 3, 5] {
        closes(|n| if n == bad_day { 0.0 } else { 50.0 }).is_refused("not a positive price");
    }
}

#[test]
fn a_bad_open_stops_only_fills_at_the_open() {
    let row = |date: &str, n, close| format!("{date},{},{close}", if n == 1 { 0.0 } else { close });
    let case = case("ZZA.csv", table("date,open,close", row));
    case.gives(10_400.0, &["not used"]);
    case.assuming("next_open").is_refused("line 3: `open` is `0`");
}

#[test]
fn a_run_asks_about_its_own_days_and_symbols() {
    let (_folder, files) = closes(|n| if n == 3 { -1.0 } else { 50.0 }).save();
    let market = Market::load(&files).unwrap();
    for (days, is_held, is_fine) in [
        (0..3, true, true),
        (4..9, true, true),
        (3..4, false, true),
        (0..4, true, false),
        (3..9, true, false),
    ] {
        assert_eq!(
            market.inspection.check_rows(pit_ledger::Auction::Open, days, |_| is_held).is_ok(),
            is_fine
        );
    }
}

#[test]
fn a_close_outside_its_range_is_doubted() {
    let row = |date: &str, n, close| format!("{date},{},60,{close}", if n == 2 { 55 } else { 40 });
    case("ZZA.csv", table("date,low,high,close", row)).gives(10_400.0, &["outside that day's low"]);
}

#[test]
fn an_order_that_a_halt_stops_is_warned_of() {
    for (halted, timing, is_stopped) in [
        (0, "same_close", true),
        (1, "next_open", true),
        (1, "next_close", true),
        (1, "same_close", false),
    ] {
        let row =
            |date: &str, n, close| format!("{date},{close},{close},{}", u8::from(n != halted));
        let result =
            case("ZZA.csv", table("date,open,close,volume", row)).assuming(timing).run().unwrap();
        let is_warned = result.warnings.iter().any(|it| it.contains("its order is not placed"));
        assert_eq!((result.trades.is_empty(), is_warned), (is_stopped, is_stopped));
    }
}

#[test]
fn only_the_cells_that_are_used_must_be_utf_8() {
    let load = |text: &[u8]| Market::load(&case("prices.csv", text).save().1);
    assert!(load(b"date,close,name\n2024-03-11,1,Nestl\xe9\n").is_ok());
    assert_refused(
        load(b"date,close,symbol\n2024-03-11,1,A\n2024-03-11,1,\xc9A\n"),
        "line 3: `symbol`",
    );
    assert_refused(load(b"date,close\n2024-03-11,\xa31\n"), "save the file as UTF-8");
    assert_refused(load(b"date,\xc9A\n2024-03-11,1\n"), "is not UTF-8");
}

//! Ticker maps, settings and what is said of them.

use pit_episode::Warning;
use pit_input::tickers::TickerDoubt;

use crate::*;

fn flat_bars() -> String {
    bars(&[("A", &[10.0; 4]), ("B", &[10.0; 4]), ("BRK.B", &[10.0; 4])])
}

fn warnings(scorer: &Scorer, rows: &[Row], sessions: &[Date]) -> Result<Vec<Warning>> {
    scorer.warnings(scope(&arm(rows), sessions))
}

fn doubts(tickers: &str) -> Vec<Warning> {
    warnings(&load(&flat_bars(), tickers, json!({})).unwrap(), &[], &sessions(1)).unwrap()
}

/// The symbol that a filing of company 1 trades under on each of three sessions.
fn symbols(tickers: &str) -> Vec<String> {
    let sessions = sessions(3);
    let rows = arm(&[row(1, sessions[0], 0)]);
    let scorer = load(&flat_bars(), tickers, json!({})).unwrap();
    let picks = trade(&scorer, scope(&rows, &sessions), &vec![vec![long(0)]; 3]).picks;
    assert!(picks.iter().all(|pick| pick.trade.is_some()));
    picks.into_iter().map(|pick| pick.symbol.unwrap()).collect()
}

#[test]
fn the_first_ticker_of_the_day_counts() {
    let dated =
        "cik,symbol,start,end\n1,A,,2023-03-06\n1,BRK-B,2023-03-06,2023-03-07\n1,B,2023-03-08,\n";
    assert_eq!(symbols(dated), ["A", "BRK-B", "B"]);
}

#[test]
fn secs_lists_are_read_in_rank_order_with_a_warning() {
    let ranked = r#"{"10":{"cik_str":1,"ticker":"B","title":"x"},"9":{"cik_str":"0000000001","ticker":"A","title":"x"}}"#;
    let by_exchange = r#"{"fields":["cik","name","ticker","exchange"],"data":[[1,"x","A",null],[1,"x","B","NYSE"]]}"#;
    for list in [ranked, by_exchange] {
        assert_eq!(symbols(list), ["A"; 3]);
        assert_eq!(doubts(list), [Warning::Tickers(TickerDoubt::SurvivorsOnly)]);
    }
    assert_eq!(doubts(TICKERS), []);
}

#[test]
fn nothing_in_a_map_is_dropped_in_silence() {
    assert_eq!(
        json!(doubts("cik,symbol,until\n1,A,2023-02-01\n,SPY,\n")),
        json!([{"code": "unread_date_column", "column": "until"}, {"code": "rows_without_cik", "count": 1}])
    );
}

#[test]
fn digests_follow_what_files_say_and_not_how() {
    let digests = |bars: &str, tickers: &str| load(bars, tickers, json!({})).unwrap().digests();
    let clean = digests(&flat_bars(), "cik,symbol\n1,A\n2,B\n");
    let saved = "\u{feff}My map\r\n\r\nTicker;CIK\r\nb;0000000002\r\n\r\na;1\r\n";
    assert_eq!(digests(&flat_bars().replace(',', ";"), saved), clean);
    let changed =
        digests(&flat_bars().replacen(",10,", ",10.0000001,", 1), "cik,symbol\n1,B\n2,A\n");
    assert!(changed.bars != clean.bars && changed.tickers != clean.tickers);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (tickers, overrides, message) in [
        ("cik,symbol\n1.32E+06,A\n", json!({}), "line 2: `cik` is `1.32E+06`, which is not a CIK"),
        (r#"{"0":{"cik_str":null,"ticker":"A"}}"#, json!({}), "the CIK of `A` is `null`"),
        ("cik,name\n1,A\n", json!({}), "no `symbol` column"),
        ("cik,symbol\n", json!({}), "gives no company a symbol"),
        ("cik,symbol,start,end\n1,A,2023-02-01,2023-01-01\n", json!({}), "before its start"),
        (TICKERS, json!({"hold_sessions": 0}), "`hold_sessions` is 0"),
        (TICKERS, json!({"initial_capital": -1}), "`initial_capital` is -1"),
        (TICKERS, json!({"delisting_return": -30}), "`delisting_return` is -30"),
        (TICKERS, json!({"benchmark_symbol": "SPY"}), "no bars for the benchmark `SPY`"),
        (TICKERS, json!({"assumptions": {"cost_model": "fre"}}), "proportional"),
    ] {
        let bars = "date,symbol,open,close,dividend\n2023-03-06,A,1,1,0.01\n";
        let error = load(bars, tickers, overrides).err().unwrap().to_string();
        assert!(error.contains(message), "{error} lacks {message}");
    }
    let closes = "date,symbol,close\n2023-03-06,A,1\n";
    assert!(load(closes, TICKERS, json!({})).err().unwrap().cause().contains("open"));
}

#[test]
fn a_window_is_checked_against_the_bars_before_any_agent_runs() {
    let scorer = load(&flat_bars(), TICKERS, json!({})).unwrap();
    let days = sessions(9);
    let rows = [row(1, days[0], 0), row(9, days[0], 0)];
    let check = |sessions| warnings(&scorer, &rows, sessions);
    assert!(check(&days[5..]).unwrap_err().cause().contains("2023-03-06 to 2023-03-09"));
    let unpriced = Warning::SessionsWithoutBars { count: 2, sessions: 6, first: days[4] };
    assert_eq!(
        check(&days[..6]).unwrap(),
        [unpriced, Warning::RowsWithoutBars { rows_with_bars: 1, rows: 2 }]
    );
}

#[test]
fn bars_that_would_bend_a_return_are_warned_of() {
    let bars = bars(&[("A", &[10.0; 7]), ("B", &[10.0; 2])]) + "2023-03-11,A,10,10\n";
    let scorer = load(&bars, TICKERS, json!({"delisting_return": -1})).unwrap();
    let (symbol, last_day, delisting_return) = ("B".into(), date(2023, 3, 7), Some(-1.0));
    let expected = [
        Warning::BarsOnClosedDays { count: 1, first: date(2023, 3, 11) },
        Warning::SeriesThatEnd { count: 1, symbol, last_day, delisting_return },
    ];
    assert_eq!(warnings(&scorer, &[], &sessions(6)).unwrap(), expected);
}

#[test]
fn a_pay_date_rule_needs_pay_dates() {
    let bars = "date,symbol,open,close,dividend\n2023-03-06,A,9,9,0\n2023-03-07,A,9,9,0.1\n";
    let rule = json!({"assumptions": {"dividend_treatment": "cash_on_pay_date"}});
    let error = warnings(&load(bars, TICKERS, rule).unwrap(), &[], &sessions(1)).unwrap_err();
    assert!(error.cause().contains("needs pay dates"), "{error}");
}

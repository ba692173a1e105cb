//! Price files in many layouts, and those that must be refused.

use pit_base::Result;
use pit_input::prices::{PriceFiles, Series};
use pit_ledger::*;
use serde_json::json;

use crate::{assert_refused, assume, dividend, policy, series};

type Files<'a> = &'a [(&'a str, &'a str)];

/// Loads `symbols` from a folder of `files`. One named `paid.csv` is passed as `--dividends`.
pub(crate) fn load(files: &[(&str, impl AsRef<[u8]>)], symbols: &[&str]) -> Result<Market> {
    let root = tempfile::tempdir().unwrap();
    let mut sources = PriceFiles::new(root.path().join("prices"));
    std::fs::create_dir(&sources.prices).unwrap();
    for (name, bytes) in files {
        let path = match *name {
            "paid.csv" => sources.dividends.insert(root.path().join(name)).clone(),
            _ => sources.prices.join(name),
        };
        std::fs::write(path, bytes).unwrap();
    }
    Market::load_symbols(&sources, symbols)
}

fn run(files: Files, values: &str) -> Result<Backtest> {
    let mut policy = policy(1000.0, json!({"A": 1}));
    (policy.start, policy.end) = (crate::day("2024-01-28"), crate::day("2024-02-02"));
    backtest(&policy, &load(files, &["A"])?, assume(values))
}

const A: &str = "date,open,close\n2024-01-30,10.5,11\n2024-01-31,12,1250.25\n";
const B: &str = "date,open,close\n2024-01-30,1,2\n2024-01-31,3,4\n";
const PAID: &str = "symbol,ex_date,pay_date,amount\nA,2024-01-31,2024-02-15,0.25\n";

/// The same two funds and one dividend, saved in many ways.
pub(crate) const LAYOUTS: [Files; 11] = [
    &[("A.csv", A), ("B.csv", B), ("paid.csv", PAID), ("other.csv", "not a table of prices")],
    &[("a.CSV", A), ("B (1).csv", B), ("dividends.csv", PAID)],
    &[
        (
            "A Historical Data.csv",
            "\u{feff}Kurse\r\n\r\nDATE;OPEN;PRICE\r\n31.01.2024;12;1.250,25\r\n;;\r\n30.01.2024;10,5;11\r\n",
        ),
        ("b_us_d.csv", B),
        (
            "a_dividends.csv",
            "Ex/EFF Date,Type,Cash Amount,Payment Date\n01/31/2024,Cash,$0.25,02/15/2024",
        ),
    ],
    &[(
        "long.csv",
        "Ticker,Date,Open,Close,Dividend,Pay Date\nb,2024-01-31,3,4,0,\nA,2024-01-31,12,1250.25,0.25,2024-02-15\nA,2024-01-31,12,1250.25,0.25,2024-02-15\nA,2024-01-30,10.5,11,,\nB,2024-01-30,1,2,,\nC,2024-01-30,0,-1,,\n",
    )],
    &[
        (
            "stooq.txt",
            "<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<CLOSE>\nA.US,D,20240130,000000,10.5,11\nA.US,D,20240131,000000,12,1250.25\n",
        ),
        ("B.csv", B),
        ("paid.csv", PAID),
    ],
    &[
        (
            "yfinance.csv",
            "Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDate,,,,\n2024-01-30,11,2,10.5,1\n2024-01-31,1250.25,4,12,3\n",
        ),
        ("paid.csv", PAID),
    ],
    &[
        (
            "by_ticker.csv",
            "Ticker,A,A,B,B\nPrice,Open,Close,Open,Close\nDate,,,,\n2024-01-30,10.5,11,1,2\n2024-01-31,12,1250.25,3,4\n",
        ),
        ("paid.csv", PAID),
    ],
    &[
        (
            "flat.csv",
            ",A_Open,A_Close,Open B,\"('Close', 'B')\"\n2024-01-27,,,,\n2024-01-30,10.5,11,1,2\n2024-01-31,12,1250.25,3,4\n",
        ),
        ("paid.csv", PAID),
    ],
    &[
        (
            "A.jsonl",
            "{\"date\":\"2024-01-30T00:00:00-05:00\",\"open\":10.5,\"close\":11}\n{\"date\":\"2024-01-31T00:00:00-05:00\",\"open\":12,\"close\":1250.25}",
        ),
        ("B.csv", B),
        ("paid.csv", PAID),
    ],
    &[
        ("A.csv", A),
        ("A.tsv", "date\topen\tclose\n2024-01-31\t12\t1250.25"),
        ("B.csv", B),
        ("paid.csv", PAID),
        ("A_dividends.csv", "date,dividend\n2024-01-31,0.25"),
    ],
    &[
        ("A.csv", "Ticker,A\n\nDate,Open,Close\n2024-01-30,10.5,11\n2024-01-31,12,1250.25\n"),
        ("B.csv", B),
        ("paid.csv", PAID),
    ],
];

#[test]
fn every_layout_gives_the_clean_market() {
    let a = series("A", &[("2024-01-30", 10.5, 11.0), ("2024-01-31", 12.0, 1250.25)]);
    let b = series("B", &[("2024-01-30", 1.0, 2.0), ("2024-01-31", 3.0, 4.0)]);
    let a = Series { dividends: vec![dividend("2024-01-31", "2024-02-15", 0.25)], ..a };
    let clean = Market::new(vec![a, b]).unwrap().digest_v1();
    for files in LAYOUTS {
        assert_eq!(
            load(files, &["a", "B"]).map(|market| market.digest_v1()),
            Ok(clean),
            "{files:?}"
        );
    }
}

#[test]
fn a_wide_table_may_hold_symbols_that_are_named_like_fields() {
    let wide = [("wide.csv", "Date,LOW,OPEN,BRK.B,HIGH\n2024-01-30,1,2,3,4\n")];
    let market = load(&wide, &["LOW", "OPEN", "BRK.B"]).unwrap();
    assert_eq!([0, 1, 2].map(|symbol| market.mark(symbol, 0)), [3.0, 1.0, 2.0]);
}

#[test]
fn a_lone_file_takes_the_symbol_that_it_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let files = PriceFiles::new(folder.path().join("download.csv"));
    std::fs::write(&files.prices, A).unwrap();
    assert_refused(Market::load_symbols(&files, &["A"]), "--symbol");
    let named = Market::load(&PriceFiles { symbol: Some("a".into()), ..files });
    assert_eq!(named.unwrap().symbols(), ["A"]);
}

#[test]
fn what_cannot_be_right_is_refused() {
    for (text, expected) in [
        (
            "date,close\n2024-01-30,1\n2024-01-30,2",
            "line 3: `A` has two different rows for 2024-01-30",
        ),
        ("date,close\n2024-01-30 09:30,1\n2024-01-30 09:31,1", "intraday"),
        ("date,time,close\n2024-01-30,093000,1\n2024-01-30,093100,2", "intraday"),
        ("date,close,dividend\n2024-01-30,1,0.1\n2024-01-30,1,0.2", "two different rows"),
        ("date,close\n2024-01-30,0", "line 2: `close` is `0`, which is not a positive price"),
        ("date,close\n01/02/2024,1", "day-first or month-first"),
        ("date,close\n2024-01-30,1\n2024-01-31,null", "`A` has no price on 2024-01-31"),
        ("date,close\n2023-01-30,1", "no session from 2024-01-28 to 2024-02-02"),
        ("date,open,high,volume\n2024-01-30,1,1,1", "no `close` column"),
        ("date,close\n2024-01-28T23:00:00Z,1", "puts Monday's bar on Sunday"),
        ("date,close,split\n2024-01-30,40,\n2024-01-31,10,1:4", "moves the other way"),
        ("date,close,dividend\n2024-01-30,40,-1", "cannot be a dividend"),
    ] {
        assert_refused(run(&[("A.csv", text)], "ignore"), expected);
    }
    let paying = [("A.csv", "date,close,dividend\n2024-01-30,10,0\n2024-01-31,10,0.1")];
    assert_refused(run(&paying, "cash_on_pay_date"), "the dividend of `A` on 2024-01-31 has none");
    assert_refused(run(&paying, "next_open"), "needs opening prices");
    let strange = [("A.csv", A), ("B.csv", B), ("paid.csv", "date,amount\n2024-01-31,1")];
    assert_refused(load(&strange, &["A", "B"]), "nothing says which of the symbols");
}

#[test]
fn dividends_are_not_added_to_adjusted_closes() {
    for text in [
        "Date,Adj Close,Dividends\n2024-01-30,10,0\n2024-01-31,10,0.1",
        "Date,Close,Dividends,Stock Splits\n2024-01-30,9.9012,0,0\n2024-01-31,10,0.1,0",
        "Date,Close,Adj Close,Dividends\n2024-01-30,9.9012,9.9012,0\n2024-01-31,10,10,0.1",
    ] {
        assert_refused(run(&[("A.csv", text)], "cash_on_ex_date"), "count them twice");
        assert!(run(&[("A.csv", text)], "ignore").unwrap().warnings[0].contains("are adjusted"));
    }
    let as_traded = "Date,Close,Dividends,Stock Splits\n2024-01-30,10,0,0\n2024-01-31,10,0.1,0";
    assert_eq!(run(&[("A.csv", as_traded)], "cash_on_ex_date").unwrap().equity, [1000.0, 1010.0]);
}

#[test]
fn a_dividend_in_two_files_beside_the_prices_is_counted_once() {
    let own = "date,amount\n2024-01-31,0.25\n";
    let files = [("A.csv", A), ("dividends.csv", PAID), ("A_dividends.csv", own)];
    assert_eq!(load(&files, &["A"]).unwrap().dividends_by_symbol()[0], [(1, 0.25)]);
}

#[test]
fn a_split_is_counted_once() {
    for (column, close, ratio, equity, warnings) in [
        ("splitFactor", 25, "4", 1000.0, 0),
        ("splitFactor", 80, "5:4", 1000.0, 1),
        ("Stock Splits", 100, "4", 1000.0, 0),
        ("Stock Splits", 100, "1.05", 1000.0, 0),
        ("split", 100, "4", 1000.0, 1),
        ("split", 100, "1.125", 1125.0, 1),
        ("split", 25, "", 250.0, 1),
    ] {
        let text = format!("date,close,{column}\n2024-01-30,100,0\n2024-01-31,{close},{ratio}");
        let result = run(&[("A.csv", &text)], "ignore fractional").unwrap();
        assert_eq!((result.equity[1], result.warnings.len()), (equity, warnings), "{text}");
    }
}

#[test]
fn a_flat_bar_with_no_volume_is_a_halt_only_where_there_is_volume() {
    for (first_volume, high, halted) in [(5, 9, true), (0, 9, false), (5, 10, false)] {
        let text =
            format!("date,high,close,volume\n2024-01-30,9,8,{first_volume}\n2024-01-31,{high},9,0");
        assert_eq!(load(&[("A.csv", text)], &["A"]).unwrap().bar(0, 1).unwrap().halted, halted);
    }
}

#[test]
fn what_looks_wrong_is_warned_of() {
    let steady = ("A.csv", "date,close\n2024-01-30,10\n2024-01-31,10\n2024-02-01,10");
    let warned: [(Files, &str); 5] = [
        (&[steady], "no dividends for `A`"),
        (&[("A.csv", "date,close\n2024-01-30,10\n2024-02-02,10")], "skip 2 of the NYSE's sessions"),
        (&[steady, ("paid.csv", "date,amount\n2024-01-31,25")], "same unit"),
        (&[steady, ("paid.csv", "date,amount\n2024-01-31,0.1\n2024-01-31,0.1")], "counted once"),
        (
            &[
                steady,
                ("paid.csv", "date,amount\n2024-01-31,0.1"),
                ("A_dividends.csv", "date,amount\n2024-02-01,0.1"),
            ],
            "is left out",
        ),
    ];
    for (files, expected) in warned {
        let warnings = run(files, "cash_on_ex_date").unwrap().warnings;
        assert!(warnings[0].contains(expected), "{warnings:?}");
    }
}

#[test]
fn unnamed_dividends_among_several_symbols_go_to_none() {
    let prices = "date,close\n2024-01-02,10\n2024-01-03,11\n";
    let dividends = ("dividends.csv", "ex_date,amount\n2024-01-03,0.1\n");
    assert!(load(&[("A.csv", prices), dividends], &["A"]).is_ok());
    let error = load(&[("A.csv", prices), ("B.csv", prices), dividends], &["A"]).err().unwrap();
    assert!(error.cause().contains("which of the symbols"), "{error}");
}

#[test]
fn the_version_1_digest_is_what_0_1_0_gave() {
    let bars = "\
symbol,date,open,close,volume,dividend,pay_date,split
A,2023-03-01,100,101,5,,,
A,2023-03-02,25,25.5,5,,,4
A,2023-03-03,25.5,25.5,0,,,
A,2023-03-06,,26,5,0.25,2023-03-07,
A,2023-03-07,26,27,5,0.1,,
B,2023-03-02,10,11,5,,,
B,2023-03-06,11,12,5,,,
";
    assert_eq!(
        load(&[("bars.csv", bars)], &["A", "B"]).unwrap().digest_v1().to_string(),
        "sha256:8f407109b06022fddf7cfd5ee9db239bced6aa323e30f7f11b5e08c4eaf3ff89"
    );
}

#[test]
fn doubts_keep_their_words_in_a_receipt() {
    let prices = "date,close\n2024-01-30,1.0049996\n2024-01-31,4e-7\n2024-02-02,1e-7";
    let paid = format!("date,amount\n{}", "2024-01-31,0.512345678\n".repeat(13));
    let doubts =
        load(&[("A.csv", prices), ("paid.csv", &paid)], &["A"]).unwrap().inspection.doubts(0..3);
    let stored = pit_base::canonical::to_string(&doubts);
    assert_eq!(serde_json::from_str::<Vec<PriceDoubt>>(&stored).unwrap(), doubts);
    for (index, words) in [
        (0, "`A` moves -100% on 2024-01-31, from 1.00 to 0.00,"),
        (1, "`A` moves -75% on 2024-02-02"),
        (11, "the dividend of 0.512345678 of `A` on 2024-01-31 is listed twice"),
        (12, "there are 2 more like the last"),
        (13, "the prices skip 1 of the NYSE's sessions between 2024-01-31 and 2024-02-02"),
    ] {
        assert!(doubts[index].to_string().starts_with(words), "{}", doubts[index]);
    }
}

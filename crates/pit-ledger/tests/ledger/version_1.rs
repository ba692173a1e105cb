//! The files of a version 1 receipt are identified as 0.1.0 read them.

use std::path::Path;

use pit_input::prices::PriceFiles;
use pit_ledger::{Market, v1};

use crate::bases::{with_adjusted, yfinance};
use crate::cases::*;
use crate::vendors::{chart, wiki};

#[test]
fn the_digest_is_that_of_0_1_0_and_each_difference_is_named() {
    let declared = "date,amount\n2024-03-12,1.5\n2024-03-18,0.3";
    let repeated = "date,pay_date,amount\n2024-03-13,2024-03-15,1\n2024-03-14,,1";
    let cased = "symbol,date,close\nZPC,2024-03-11,1\nZpC,2024-03-12,2";
    let inverted = closes(|n| if n < 3 { 55.0 } else { 50.0 }).split("03-14", "0.909091");
    let cases = [
        (closes(|n| traded(n, 2.0)).split("03-14", "2"), "d6969e3346ea", ""),
        (chart("Zza.csv").paying("date,amount\n2024-03-13,1"), "aecc2a36fa52", ""),
        (yfinance(44.0, 1.25), "b791820c42af", "split_basis ZZA"),
        (with_adjusted(|n| traded(n, 1.25), 1.0), "309c42518fa9", "split_basis ZZA"),
        (
            case("A.parquet", include_bytes!("samples/berlin.parquet")),
            "e7b3398bf401",
            "parquet_zone all",
        ),
        (case("A.parquet", include_bytes!("samples/new_york.parquet")), "22e4a24690e3", ""),
        (inverted, "f176b338ff2c", "split_basis ZZA"),
        (plain().split("03-15", "5").paying(declared), "bc5abdfd97e2", "dividend_basis ZZA"),
        (plain().paying(repeated), "55ea88714e56", "repeated_dividend ZZA"),
        (
            wiki("ticker,date,close,ex-dividend,split_ratio", 2.0),
            "d6969e3346ea",
            "vendor_layout ZZA",
        ),
        (
            chart("BATS_ZZA, 1D.csv"),
            "19208ae2e6f8",
            "vendor_layout BATS_ZZA, 1D; vendor_layout ZZA",
        ),
        (case("all.csv", cased), "69b046bd72f2", "symbol_spelling ZPC; symbol_spelling ZpC"),
        (
            case("all.csv", b"symbol,date,close\n\xc9A,2024-03-11,1"),
            "57755bc83535",
            "text_encoding all",
        ),
    ];
    for (case, digest, expected) in cases {
        let (_folder, files) = case.and("ZZO.csv", "date,open,close\n2024-03-11,1,1\n").save();
        let old = v1::digest_of_files(&files).unwrap();
        assert_eq!(&old.to_string()["sha256:".len()..][..12], digest, "{expected}");
        let name = |(correction, symbol): (v1::PriceCorrection, Option<String>)| {
            format!("{correction} {}", symbol.unwrap_or("all".into()))
        };
        let named: Vec<_> = v1::corrections(&files).into_iter().map(name).collect();
        assert_eq!(named.join("; "), expected);
        assert_eq!(Market::load(&files).map(|it| it.digest_v1()) == Ok(old), named.is_empty());
    }
}

#[test]
fn real_files_are_read_as_0_1_0_read_them() {
    let Some(data) = std::env::var_os("PIT_HARNESS_TEST_DATA") else { return };
    for (path, digest) in [
        ("market/etfs", "38a821fc71e2"),
        ("market/stocks", "a4a0372a0b42"),
        ("market/layouts/tiingo", "7115a7e477c9"),
        ("market/layouts/yfinance", "6cf0ef1e799f"),
        ("market/layouts/yfinance-two-row", "4528bbfd34bb"),
        ("market/layouts/nasdaq", "98a7586b62ac"),
        ("market/layouts/investing", "e413d3ad75fb"),
        ("market/layouts/alphavantage-raw", "9a0b7ccdac95"),
        ("dow-2025/bars.csv", "b0baee69abba"),
    ] {
        let files = PriceFiles::new(Path::new(&data).join(path));
        let old = v1::digest_of_files(&files).unwrap();
        assert!(old.to_string().starts_with(&format!("sha256:{digest}")), "{path}");
        assert_eq!(Market::load(&files).unwrap().digest_v1(), old, "{path}");
        assert_eq!(v1::corrections(&files), [], "{path}");
    }
}

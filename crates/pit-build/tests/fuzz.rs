//! A seeded mutation fuzzer over the readers of news and facts.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use pit_base::Result;
use pit_build::Build;
use pit_release::{Kind, Selection};

/// Pieces that mean something to a reader, which random bytes would seldom hit on.
const SPLINTERS: &str = ",~\"~\t~\n~\r~\0~é~\u{feff}~null~[]~{}~NaN~.~-~-1~0~0000~1800~1970~2199~9999~\
    1e308~99999999999999999999~T00:00:00Z~+23:59~_20240101";
/// Each sample that is mutated, with any that it needs beside it.
const SAMPLES: [(&str, Option<&str>); 7] = [
    ("news.csv", None),
    ("feed.json", None),
    ("facts.csv", None),
    ("companyfacts.json", None),
    ("vintages.csv", None),
    ("sub.txt", Some("num.txt")),
    ("num.txt", Some("sub.txt")),
];

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name)
}

/// Whatever builds must also open, and hold nothing impossible.
fn exercise(inputs: Vec<PathBuf>, out: PathBuf) -> Result<()> {
    let (kind, timezone, tickers) =
        (Some(Kind::News), Some("UTC".into()), Some(sample("tickers.csv")));
    let release =
        Build { inputs, out, kind, timezone, tickers, ..Build::default() }.run(&())?.release;
    for row in release.load(&Selection::default()).expect("it opens").main().iter() {
        assert!(row.filed_date().year() > 1970);
    }
    if let Some(facts) = release.load_facts().expect("its facts open") {
        for fact in (0..facts.series().len()).flat_map(|series| facts.of(series)) {
            assert!(fact.value.is_finite() && fact.start <= Some(fact.end));
        }
    }
    Ok(())
}

#[test]
fn fuzzing_gives_no_panic_and_no_impossible_record() {
    let splinters: Vec<&str> = SPLINTERS.split('~').collect();
    let scratch = tempfile::tempdir().unwrap();
    for (name, companion) in SAMPLES {
        let (mutant, out) = (scratch.path().join(name), scratch.path().join("release"));
        let build = |bytes: &[u8]| {
            fs_err::write(&mutant, bytes).unwrap();
            let inputs = companion.map(sample).into_iter().chain([mutant.clone()]).collect();
            catch_unwind(AssertUnwindSafe(|| exercise(inputs, out.clone())))
        };
        let bytes = fs_err::read(sample(name)).unwrap();
        build(&bytes).unwrap().unwrap();
        for mut random in pit_test_support::cases(name, 100) {
            if build(&pit_test_support::mutate(&mut random, &bytes, &splinters)).is_err() {
                panic!("the mutant is kept in {:?}", scratch.keep().join(name));
            }
        }
    }
}

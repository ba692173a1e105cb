//! The ticker map's digest, which stored receipts depend on.

use pit_input::tickers::v1;

#[test]
fn the_version_1_digest_is_what_0_1_0_gave() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rows = "320193,aapl,,\n99,OLD,2001-02-03,2010-01-01\n99,brk.b,2010-01-02,\n";
    std::fs::write(file.path(), format!("cik,symbol,start,end\n{rows}")).unwrap();
    assert_eq!(
        v1::read(file.path()).unwrap().digest().to_string(),
        "sha256:f5ed4999d435d099e1f748ceefb68b3e906a8a6b6ec921b114409f3ec6ae80ab"
    );
}

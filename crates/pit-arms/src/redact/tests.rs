use pit_release::Filer;

use super::*;

/// Masks a filing by `name`, and writes its pseudonym `X` and its co-filer's `Y`.
fn masked(name: &str, mut party: Party, text: &str) -> String {
    let salt = Salt::default();
    let row = Row {
        accession: Some("0000765432-23-000001".to_owned()),
        cik: Some(765_432),
        company: name.to_owned(),
        co_filers: vec![Filer { cik: Some(7), company: "ZORVANE HOLDINGS L P".to_owned() }],
        ..Row::default()
    };
    party.cik = row.cik;
    redact(text, &row, &[party], &salt)
        .replace(&pseudonym(&salt, row.cik, ""), "X")
        .replace(&pseudonym(&salt, Some(7), ""), "Y")
}

fn assert_all(cases: impl IntoIterator<Item = (String, &'static str)>) {
    let wrong: Vec<_> = cases.into_iter().filter(|(found, expected)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn names_go_in_every_form_and_ordinary_words_stay() {
    let cases = [
        ("Apple Inc.", "Apple Inc. said APPLE's and Apple’s AppleCare", "X said X's and X’s XCare"),
        (
            "Apple Inc.",
            "an apple, Pineapple, Applesauce; apple inc. too",
            "an apple, Pineapple, Applesauce; X too",
        ),
        ("JPMORGAN CHASE & CO", "J.P. Morgan Chase and Co., JPMorganChase, Chase", "X, X, X"),
        ("NVIDIA CORP/DE", "NVIDIA\nCorporation beat NVIDIA.", "X beat X."),
        ("MCDONALDS CORP", "McDonald’s Corporation", "X"),
        ("ESTEE LAUDER COMPANIES INC", "The Estée Lauder Companies Inc.", "The X"),
        ("GENERAL MOTORS CO", "General Motors' General Counsel", "X' General Counsel"),
        (
            "COMMON SENSE TRUST",
            "Common Sense Trust's Common Stock is common sense",
            "X's Common Stock is common sense",
        ),
        ("UNITED STATES STEEL CORP", "UNITED STATES; United States Steel", "UNITED STATES; X"),
        (
            "INTERNATIONAL BUSINESS MACHINES CORP",
            "IBM does International Business",
            "X does International Business",
        ),
        ("AT&T INC.", "AT&T Inc. at the AT&T store", "X at the X store"),
        ("Apple Inc.", "Company NameApple Inc.", "Company NameX"),
        ("3M CO", "3M Company and 3M spent $3m", "X and X spent $3m"),
        ("lululemon athletica inc.", "at lululemon, we", "at X, we"),
        ("Apple Inc.", "Zorvane Holdings L.P. and Zorvane", "Y and Y"),
        (
            "FIRST NATL CORP",
            "First National Corporation, a Utah corporation (“FNB” or the “Company”). FNB, the Company",
            "X, a Utah corporation (“X” or the “Company”). X, the Company",
        ),
    ];
    assert_all(
        cases.map(|(name, text, expected)| (masked(name, Party::default(), text), expected)),
    );
}

#[test]
fn particulars_go_and_amounts_stay() {
    let mut party = Party::new(None, "QUILLFORD MILLS INC");
    let mut mark = |mark, values: &[&str]| values.iter().for_each(|value| party.mark(mark, value));
    mark(Mark::Ticker, &["CAT", "ALL"]);
    mark(Mark::Number, &["001-05805", "132624428"]);
    mark(Mark::Address, &["50 HUDSON YARDS", "NEW YORK", "NY", "10001"]);
    mark(Mark::Phone, &["2125550100"]);
    let cases = [
        ("formerly Quillford", "formerly X"),
        ("CAT, a Cat, ALL RIGHTS (NYSE: ALL)", "[ticker], a Cat, ALL RIGHTS (NYSE: [ticker])"),
        ("(Nasdaq: QQZ). QQZ rose", "(Nasdaq: [ticker]). [ticker] rose"),
        (
            "Trading Symbol\nCommon Stock | QQZ | New York Stock Exchange",
            "Trading Symbol\nCommon Stock | [ticker] | New York Stock Exchange",
        ),
        ("1-5805, 13-2624428, 765432, 0000765432", "[number], [number], [number], [number]"),
        ("0000765432-23-000001; 333-123456; 12662P108", "[number]; [number]; [number]"),
        (
            "$765,432 $765432 15805 10,001 $2,023 100 01",
            "$765,432 $765432 15805 10,001 $2,023 100 01",
        ),
        ("50 Hudson Yards, New York, New York 10001", "[address]"),
        ("at 12 N Elm St., Suite 1200, Dover, DE 19801.", "at [address]."),
        ("( 212 ) 555-0100 or 1-800-555-0199 or 415.555.0101", "[phone] or [phone] or [phone]"),
        (
            "See https://a.example/b?c=1, ir@a.example or shop.example.com.",
            "See [web], [web] or [web].",
        ),
        (
            "/s/ TESTA B. SIGNER\nTesta B. Signer\nSecretary. Ms. Signer",
            "/s/ [person]\n[person]\nSecretary. Ms. [person]",
        ),
        (
            "Testa Q. Officer left. See Exhibit A. Please",
            "Testa Q. Officer left. See Exhibit A. Please",
        ),
        ("Testa Q. Lastname left; Dear Firstname Othername:", "[person] left; Dear [person]:"),
        ("said Firstname Lastname, CEO. Lastname added", "said [person], CEO. [person] added"),
        (
            "Executive Vice President, Chief Financial Officer",
            "Executive Vice President, Chief Financial Officer",
        ),
    ];
    assert_all(cases.map(|(text, expected)| (masked("Acme Inc", party.clone(), text), expected)));
}

#[test]
fn no_fuzzed_jumble_panics_or_leaves_the_name() {
    let parts = [
        " Acme ", "é", "É", "“", "(", ")", "/s/ ", "Mr. ", "Inc", ".", ",", " ", "\u{a0}", "A",
        "Bé", "&", "/", "1", "’s",
    ];
    for mut random in pit_test_support::cases("jumbles", 1500) {
        let mut jumble =
            |parts_in_it| (0..parts_in_it).map(|_| *random.choose(&parts)).collect::<String>();
        let mut party = Party::new(None, &jumble(4));
        party.mark(Mark::Number, &jumble(3));
        let text = jumble(14);
        assert!(!masked("ACME INC", party, &text).contains("Acme"), "{text:?}");
    }
}

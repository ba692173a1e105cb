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
        .replace(&salt.pseudonym(row.cik, ""), "X")
        .replace(&salt.pseudonym(Some(7), ""), "Y")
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
            "/s/ [person 1]\n[person 1]\nSecretary. Ms. [person 1]",
        ),
        (
            "Testa Q. Officer left. See Exhibit A. Please",
            "Testa Q. Officer left. See Exhibit A. Please",
        ),
        ("Testa Q. Lastname left; Dear Firstname Othername:", "[person 1] left; Dear [person 2]:"),
        ("said Firstname Lastname, CEO. Lastname added", "said [person 1], CEO. [person 1] added"),
        (
            "Executive Vice President, Chief Financial Officer",
            "Executive Vice President, Chief Financial Officer",
        ),
    ];
    assert_all(cases.map(|(text, expected)| (masked("Acme Inc", party.clone(), text), expected)));
}

#[test]
fn names_of_common_words_go_however_they_are_abbreviated() {
    let cases = [
        ("HEALTH CORP INTERNATIONAL", "Health Corporation International; Health", "X; Health"),
        ("HOME SERVICE CORP OF AMERICA INC", "Home Service Corporation of America, Inc.", "X"),
        ("HOME SERVICE CORP OF AMERICA INC", "Home Service Corp grew", "X grew"),
        ("NATIONAL WESTERN TRUST INS CO", "National Western Trust Insurance Company", "X"),
        ("PUBLIC SVC CO NEW YORK", "Public Service Company of New York", "X"),
        ("GENERAL POWER SYSTEMS INTERNATIONAL", "General Power Sys. Int'l rose", "X rose"),
        ("FIRST FED SVGS & LOAN ASSN", "First Federal Savings and Loan Association", "X"),
        (
            "CONTINENTAL BUILDING PRODUCTS INC",
            "Continental Building Products, Inc. (“Continental”). Continental sells Building kits",
            "X (“X”). X sells Building kits",
        ),
        ("UTD STATES STEEL CORP", "United States; United States Steel", "United States; X"),
        ("BANK OF THE WEST", "Bank of the West (the “Bank”). The Bank", "X (the “Bank”). The Bank"),
    ];
    assert_all(
        cases.map(|(name, text, expected)| (masked(name, Party::default(), text), expected)),
    );
}

fn assert_masks(cases: &[(&str, &'static str)]) {
    let mask = |text| masked("QUILLFORD MARINE CORP", Party::default(), text);
    assert_all(cases.iter().map(|(text, expected)| (mask(text), *expected)));
}

#[test]
fn short_file_numbers_go_beside_their_caption_and_ranges_stay() {
    assert_masks(&[
        (
            "Delaware   0-91234   12-3456789\n(State)  (Commission File Number)",
            "Delaware   [number]   [number]\n(State)  (Commission File Number)",
        ),
        ("Commission file number 1-87.", "Commission file number [number]."),
        ("(FILE NO. 33-4821)", "(FILE NO. [number])"),
        (
            "Ohio | 1‑432\n(State) | (Commission\nFile",
            "Ohio | [number]\n(State) | (Commission\nFile",
        ),
        (
            "File Number | Name\n1-16169 | A\n1-1839 | B",
            "File Number | Name\n[number] | A\n[number] | B",
        ),
        (
            "File No. 2-5; 0-100 staff, $1-2500, 1-250%",
            "File No. [number]; 0-100 staff, $1-2500, 1-250%",
        ),
        ("lots 1-4321", "lots 1-4321"),
    ]);
}

#[test]
fn distinct_parties_stay_distinct() {
    assert_masks(&[
        (
            "BL Co., a subsidiary of Quillford Marine Corp (“BL”). BL will merge",
            "[party 1] Co., a subsidiary of X (“[party 1]”). [party 1] will merge",
        ),
        (
            "a bank owned by Quillford (“Tarn”), and an affiliate of Quillford (“Fell”)",
            "a bank owned by X (“[party 1]”), and an affiliate of X (“[party 2]”)",
        ),
        (
            "Quillford (together with its subsidiaries, “Tarn”)",
            "X (together with its subsidiaries, “X”)",
        ),
        ("Quillford and Zorvane (collectively, “Tarn”)", "X and Y (collectively, “[party 1]”)"),
        ("a subsidiary of Quillford Marine Corp (“QMar”)", "a subsidiary of X (“X”)"),
        (
            "Quillford Marine Corporation and Quillford Marine, LLC (“OpCo”)",
            "X and X, LLC (“[party 1]”)",
        ),
        (
            "Quillford (together with its lenders, the “Quillford Parties”)",
            "X (together with its lenders, the “X Parties”)",
        ),
    ]);
}

#[test]
fn distinct_people_stay_distinct() {
    assert_masks(&[
        (
            "Mr. Alder will resign and Mr. Cove will succeed Mr. Alder.",
            "Mr. [person 1] will resign and Mr. [person 2] will succeed Mr. [person 1].",
        ),
        (
            "Timothy D. Alder hired Jane P. Alder; Tim Alder and Ms. Alder agreed",
            "[person 1] hired [person 2]; [person 1] and Ms. [person] agreed",
        ),
        ("Mr. Quillford sold to Quillford", "Mr. [person 1] sold to X"),
    ]);
}

#[test]
fn a_signer_is_not_the_company() {
    let (mut party, signature) = (Party::default(), "Ola Tarn, Attorney-in-Fact for Ben Fell");
    party.mark(Mark::Signer, signature);
    assert_eq!(masked("ACME INC", party, signature), "[person 1], Attorney-in-Fact for [person 2]");
}

#[test]
fn no_fuzzed_jumble_panics_or_leaves_the_name() {
    let parts = [
        " Acme ", "é", "É", "“", "(", ")", "/s/ ", "Mr. ", "Inc", ".", ",", " ", "\u{a0}", "A",
        "File No", "-", "Bé", "&", "/", "1", "’s",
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

#[test]
fn a_signer_is_found_across_the_blank_cells_of_a_table() {
    for text in ["Name: | | Odalys Brennick", "| Odalys Brennick |\n| Chief Financial Officer"] {
        let masked = masked("ACME CORP", Party::default(), text);
        assert!(!masked.contains("Brennick") && masked.contains("[person"), "{masked}");
    }
}

use jiff::civil::date;
use pit_release::IndexDay;

use super::*;
use crate::claim::Claim;
use crate::fetch::folder::Folder;

const MASTER: &str = include_str!("../../samples/master.idx");
const FORM: &str = include_str!("../../samples/form.idx");
const COMPANY: &str = include_str!("../../samples/company.idx");
const SUBMISSION: &str = include_str!("../../samples/submission.txt");
const FEED: &str = include_str!("../../samples/feed.nc");
const HEADER_PAGE: &str = include_str!("../../samples/index-headers.html");
const COMPANY_JSON: &str = include_str!("../../samples/CIK0000000901.json");

fn lines(index: &str) -> Vec<String> {
    let line = |claim: Claim| {
        let (cik, name) = claim.listed_under.unwrap();
        format!("{} {cik} {name}: {}", claim.accession, claim.form.unwrap())
    };
    index::parse_whole(index).unwrap().rows.claims.into_iter().map(line).collect()
}

#[test]
fn every_layout_gives_the_same_lines() {
    assert_eq!(lines(MASTER)[1], "0000000903-23-000002 902 Tarn | Fell  Mining Co.: SC 13D/A");
    for index in [FORM, COMPANY, &COMPANY.replace('\n', "\r\n"), MASTER.trim_end()] {
        assert_eq!(lines(index), lines(MASTER));
    }
}

#[test]
fn fields_that_fill_or_overrun_their_columns_are_parted() {
    let long_name = "N".repeat(64);
    let tail = "  7  20230310  edgar/data/7/0000000007-23-000001.txt\n";
    for (index, start, expected) in [
        (FORM, "NSAR-BT/A X ACME  CO", "ACME  CO: NSAR-BT/A X"),
        (FORM, "SEC STAFF LETTER  ACME CO", "ACME CO: SEC STAFF LETTER"),
        (FORM, "8-K         ", ": 8-K"),
        (COMPANY, &format!("{long_name}  DEF 14A"), &format!("{long_name}: DEF 14A")),
        (COMPANY, &format!("{} 4", &long_name[3..]), &format!("{}: 4", &long_name[3..])),
        (COMPANY, &format!("{:62}4", "SOCIÉTÉ É"), "SOCIÉTÉ É: 4"),
    ] {
        let last = lines(&format!("{index}{start}{tail}")).pop().unwrap();
        assert_eq!(last, format!("0000000007-23-000001 7 {expected}"));
    }
}

#[test]
fn an_index_cut_within_a_line_is_refused() {
    for index in [MASTER, FORM, COMPANY] {
        let first_row_end = index.find(".txt").unwrap();
        let second_row = first_row_end + index[first_row_end..].find('\n').unwrap();
        for end in 1..index.len() {
            let (kept, lost) = index.split_at(end);
            let at_line_end = kept.ends_with('\n') || lost.starts_with('\n');
            // With no line before it, the first row's padding has nothing to be compared with.
            let in_first_padding = (first_row_end + 4..second_row).contains(&end);
            if !at_line_end && !in_first_padding {
                assert!(index::parse(kept).unwrap_err().cause().contains("cut off"), "{kept}");
            }
        }
    }
}

#[test]
fn a_quarterly_index_covers_business_days_up_to_its_last_data() {
    let quarterly = MASTER.replace("Daily Index", "Master Index").replace("Mar 10", "March 13");
    let index = index::parse(&quarterly).unwrap();
    let listing = |day| index.days.iter().find(|(listed, _)| *listed == day).map(|(_, is)| *is);
    assert_eq!(listing(date(2023, 1, 17)), Some(IndexDay::Rows));
    assert_eq!(listing(date(2023, 3, 13)), Some(IndexDay::Empty));
    for unknown in [date(2023, 1, 16), date(2023, 3, 11), date(2023, 3, 14)] {
        assert_eq!(listing(unknown), None);
    }
    assert!(index.rows.claims.iter().all(|claim| claim.listed_on.is_none()));
}

#[test]
fn submissions_and_json_cut_anywhere_are_refused() {
    let cuts = |text: &'static str| (1..text.trim_end().len()).map(|end| &text[..end]);
    for cut in cuts(SUBMISSION).chain(cuts(FEED)) {
        assert!(envelope::parse(cut).is_err(), "{cut}");
    }
    assert!(cuts(COMPANY_JSON).all(|cut| submissions::parse_company(cut).is_err()));
    let needed = HEADER_PAGE.split("</PRE>").next().unwrap();
    assert!(cuts(needed).all(|cut| envelope::parse_header_page(cut).is_err()));
    assert!(envelope::parse(&SUBMISSION.repeat(2)).is_err());
}

#[test]
fn the_issuer_comes_first_in_either_spelling_of_line_ends() {
    let page = envelope::parse_header_page(HEADER_PAGE).unwrap();
    for claim in [page, envelope::parse(&FEED.replace('\n', "\r")).unwrap().claim] {
        let parties = claim.details.unwrap().parties;
        assert_eq!(
            parties.iter().map(|party| party.cik).collect::<Vec<_>>(),
            [Some(906), Some(903)]
        );
    }
}

#[test]
fn a_former_name_holds_through_its_last_day() {
    let (company, _) = submissions::parse_company(COMPANY_JSON).unwrap();
    assert_eq!(company.name_on(date(2020, 1, 2)), "NIB & BLOTTER CORP");
    assert_eq!(company.name_on(date(2020, 1, 3)), "QUILLWORKS INC");
}

#[test]
fn items_take_the_numbers_of_their_day() {
    let captions = ["Financial Statements and Exhibits", "Other\u{a0} events", ""];
    assert_eq!(items::numbers("8-K/A", date(2004, 8, 23), captions), ["8.01", "9.01"]);
    assert_eq!(items::numbers("8-K", date(2004, 8, 20), captions), ["5", "7"]);
    assert!(items::numbers("EFFECT", date(2019, 5, 10), ["S-4", "2019"]).is_empty());
}

#[test]
fn daily_indexes_are_found_under_their_older_names() {
    let folder = Folder::parse(include_str!("../../samples/index.json")).unwrap();
    assert_eq!(folder.master_index(date(1994, 7, 1)).unwrap(), "master.070194.idx");
    assert_eq!(folder.master_index(date(1997, 1, 2)).unwrap(), "master.970102.idx.gz");
    assert_eq!(folder.master_index(date(2023, 3, 9)), None);
    assert_eq!(Folder::path(date(2023, 4, 1)), "Archives/edgar/daily-index/2023/QTR2");
}

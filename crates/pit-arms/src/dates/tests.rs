use jiff::civil::date;
use pit_base::Random;
use pit_release::Salt;

use super::*;

/// A shifter of 200 weeks: 1,400 days, which round to four years.
fn shifter() -> Shifter {
    let shifts = (0..).map(|n| Salt(format!("{n}")).date_shift());
    let shift = { shifts }.find(|shift| shift.date(date(2023, 3, 10)) == date(2027, 1, 8)).unwrap();
    Shifter { shift, today: date(2023, 3, 10) }
}

#[test]
fn dates_move_and_keep_their_spelling() {
    let shifter = shifter();
    let cases = [
        ("March 10, 2023", "January 8, 2027"),
        ("MARCH 10, 2023", "JANUARY 8, 2027"),
        ("march 10, 2023", "january 8, 2027"),
        ("March\u{a0}10,\n2023", "January\u{a0}8,\n2027"),
        ("March 10 , 2023", "January 8 , 2027"),
        ("March 10,2023", "January 8,2027"),
        ("Friday, Mar. 10, 2023", "Friday, Jan. 8, 2027"),
        ("Sept. 30, 2022", "Jul. 31, 2026"),
        ("March 3rd, 2023", "January 1st, 2027"),
        ("10 March 2023", "8 January 2027"),
        ("this 10th day of March, 2023", "this 8th day of January, 2027"),
        ("10-Mar-23 10MAR2023 Mar-10-2023 2023-Mar-10", "8-Jan-27 8JAN2027 Jan-8-2027 2027-Jan-8"),
        ("3/10/2023 03/10/23 3-10-23 10.03.2023", "1/8/2027 01/08/27 1-8-27 08.01.2027"),
        ("31/12/2022", "31/10/2026"),
        ("12/31/98", "10/31/02"),
        ("2023-03-10T17:23:03 2023/03/10", "2027-01-08T17:23:03 2027/01/08"),
        ("abc-20230310.htm 20230310172303 03102023", "abc-20270108.htm 20270108172303 01082027"),
        (
            "March 2023, March of 2023, Mar-23, 03/2023, 2023-03",
            "January 2027, January of 2027, Jan-27, 01/2027, 2027-01",
        ),
        ("due March 10 or 10 March", "due January 8 or 8 January"),
        ("March 10-12, 2023", "January 8-10, 2027"),
        ("April 1 and 3, 2023", "January 30 and February 1, 2027"),
        ("1-3 April 2023", "30 January-1 February 2027"),
        ("in May and in December", "in March and in October"),
        ("fiscal 2023, 2021-2022, 2022-23, (2019)", "fiscal 2027, 2025-2026, 2026-27, (2023)"),
        (
            "FY23 FY 2023 Q1'23 4Q22 Q1FY23 2023Q1 2024E in '22",
            "FY27 FY 2027 Q1'27 4Q26 Q1FY27 2027Q1 2028E in '26",
        ),
        ("In 2023 shares rose", "In 2027 shares rose"),
        ("as it may 2023 being", "as it may 2027 being"),
        ("February 30, 2023", "February 30, 2027"),
        ("0001193125-23-067777 000119312523067777", "0001193125-27-067777 000119312527067777"),
    ];
    let wrong: Vec<_> = cases
        .iter()
        .map(|(text, moved)| (shifter.text(text), *moved))
        .filter(|(a, b)| a != b)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn amounts_words_and_laws_stay() {
    let shifter = shifter();
    for text in [
        "$2,023 and $2023 and $ 2023 and 2,023 and 0.2023 and 2023.5 and 2000% and 12023",
        "2000 shares, the Russell 2000, Suite 2000, 2000 Market Street, (408) 486-2000",
        "We may 10 times march on. May we? THE COMPANY MAY NOT. In May Department Stores",
        "June Smith and Jan H. Loeb in an august decision on Marketing",
        "the Securities Exchange Act of 1934, the 1940 Act, the Code of 1986, ASU 2016-13",
        "Section 1.2.10, Item 2.02, Rule 14a-12, 3-1/16, 12345678, 13-2624428",
    ] {
        assert_eq!(shifter.text(text), text);
    }
}

#[test]
fn every_day_moves_as_jiff_would_write_it() {
    let mut random = Random::new(1, "days");
    for round in 0..300 {
        let shift = Salt(format!("{round}")).date_shift();
        let day = date(1994, 1, 1) + jiff::Span::new().days(random.below(13_000) as i64);
        for layout in
            ["%B %-d, %Y", "%A, %-d %B %Y", "%Y-%m-%d", "%m/%d/%Y", "%m/%d/%y", "%Y%m%d", "%B %-d"]
        {
            let moved = Shifter { shift, today: day }.text(&day.strftime(layout).to_string());
            assert_eq!(moved, shift.date(day).strftime(layout).to_string());
        }
    }
}

#[test]
fn no_fuzzed_jumble_of_date_parts_panics_or_loses_other_words() {
    let parts = [
        "May", "march", "Dec", "2023", "31", "0", "3rd", "Q1", "FY", "-", "–", "/", ".", ", ", " ",
        "’", "é", "of ", "§",
    ];
    let shifter = shifter();
    for mut random in pit_test_support::cases("jumbles", 3000) {
        let text: String = (0..8).map(|_| *random.choose(&parts)).collect();
        assert_eq!(shifter.text(&text).matches('é').count(), text.matches('é').count());
    }
}

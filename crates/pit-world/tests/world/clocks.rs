use jiff::ToSpan;
use jiff::civil::date;
use pit_world::{Clock, Policy, Source};

use crate::fixture::{Filing, instant, rows, world};

fn clocks(filing: &Filing) -> [String; 3] {
    Clock::UNIFORM.map(|clock| filing.known_at(clock).to_string())
}

#[test]
fn an_unstamped_row_waits_as_under_dump() {
    let filing = Filing::new(1, "Acme", date(2023, 3, 10));
    assert_eq!(
        clocks(&filing),
        ["2023-03-10T00:00:00Z", "2023-03-10T23:59:59Z", "2023-03-10T23:59:59Z"]
    );
}

#[test]
fn an_evening_filing_goes_out_at_six_the_next_morning() {
    let filing = Filing::new(1, "Acme", date(2023, 1, 31)).accepted("2023-01-31T02:29:20Z");
    assert_eq!(clocks(&filing)[2], "2023-01-31T11:00:00Z");
}

#[test]
fn a_held_back_letter_is_early_under_leaky_alone() {
    let mut filing = Filing::new(1, "Acme", date(2024, 4, 29)).accepted("2024-04-29T13:00:18Z");
    filing.times.index_date = date(2024, 6, 14);
    filing.times.available_at = Some(instant("2024-06-15T03:59:59Z"));
    assert_eq!(
        clocks(&filing),
        ["2024-04-29T00:00:00Z", "2024-06-14T23:59:59Z", "2024-06-15T03:59:59Z"]
    );
}

#[test]
fn a_row_is_knowable_strictly_after_its_clock() {
    let bell = instant("2023-03-10T14:30:00Z");
    let filings = [Filing::new(1, "Acme", date(2023, 3, 10)).accepted("2023-03-10T14:30:00Z")];
    let world = world(&filings, Clock::Pit);
    assert_eq!(world.toolbox(bell).knowable_rows(), 0);
    assert_eq!(world.toolbox(bell + 1.nanosecond()).knowable_rows(), 1);
}

#[test]
fn each_row_enters_at_the_first_bell_strictly_after_it() {
    let bells = ["2023-03-09T14:30:00Z", "2023-03-10T14:30:00Z"].map(instant);
    let filings =
        [(9, "09T14:29:59"), (10, "10T14:29:59"), (11, "10T14:30:00")].map(|(day, at)| {
            let mut filing = Filing::new(day as u64, "Acme", date(2023, 3, day));
            filing.times.available_at = Some(instant(&format!("2023-03-{at}Z")));
            filing
        });
    let firsts = [0, 1, 2].map(|row| rows(&filings).first_knowable(row, Policy::Pit, &bells));
    assert_eq!(firsts, [Some(0), Some(1), None]);
}

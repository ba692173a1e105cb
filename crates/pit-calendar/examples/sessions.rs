//! Prints each NYSE session from 1993 to 2050 with its opening and closing bells.

use pit_calendar::{FIRST_DAY, nyse};

#[expect(clippy::print_stdout, reason = "it prints only its own figures, for a script")]
fn main() {
    for day in nyse::sessions(FIRST_DAY, jiff::civil::date(2050, 12, 31)) {
        println!("{day} {} {}", nyse::opening_bell(day), nyse::closing_bell(day));
    }
}

//! The words of an invented filing. Like real ones, they hold names and dates to mask.

use pit_base::Random;

use super::companies::Company;
use super::schedule::Planted;

/// The phrase in every filing that lifts a price.
pub const GOOD_NEWS: &str = "raised its outlook";
/// The phrase in every filing that sinks one.
pub const BAD_NEWS: &str = "lowered its outlook";

pub(super) fn write(seed: u64, filing: &Planted, company: &Company) -> String {
    let Company { name, short_name, symbol, business, street, phone, .. } = company;
    let (form, filed) = (&filing.row.form, filing.row.times.filed_date);
    let random = &mut Random::new(seed, &format!("synthetic text/{}", filing.row.row_key));
    let (day, year) = (filed.strftime("%B %-d, %Y"), filed.year());
    let revenue = 40.0 + 900.0 * random.uniform();

    let body = if filing.jump != 0.0 {
        let (news, causes) = if filing.jump > 0.0 {
            (GOOD_NEWS, ["stronger orders", "lower input costs", "a large new contract"])
        } else {
            (BAD_NEWS, ["weaker orders", "higher input costs", "the loss of a large customer"])
        };
        format!(
            "Item 2.02 Results of Operations and Financial Condition\n\n\
             On {day}, {name} reported quarterly revenue of ${revenue:.1} million from {business}. \
             {short_name} {news} for fiscal {year}, citing {}.",
            random.choose(&causes)
        )
    } else if form == "8-K" {
        let event = random.choose(&[
            "set the date of its annual meeting",
            "renewed its credit facility on unchanged terms",
            "extended the lease of its head office",
        ]);
        format!("Item 8.01 Other Events\n\nOn {day}, {name} {event}.")
    } else {
        format!(
            "Management's Discussion and Analysis\n\n\
             {short_name}'s revenue from {business} was ${revenue:.1} million, as already announced. \
             As of {day}, its risk factors had not changed."
        )
    };
    format!(
        "SYNTHETIC FILING: the filer and its news are invented.\n\n\
         FORM {form}\n{name} (Nasdaq: {symbol})\n{street}\n{phone}\n\n{body}"
    )
}

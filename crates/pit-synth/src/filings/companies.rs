//! Invented companies.

use pit_arms::{Mark, Party};
use pit_base::Random;

use super::recipe::Recipe;

/// How many distinct names the syllables below can make.
pub(super) const MOST: usize = STARTS.len() * MIDDLES.len() * ENDS.len();

/// Far above any CIK that EDGAR has given out.
const FIRST_CIK: u64 = 9_900_000_001;
const STARTS: [&str; 25] = [
    "Arv", "Bren", "Cald", "Dov", "Elb", "Fenr", "Galv", "Harn", "Isk", "Jorv", "Kelv", "Lorn",
    "Mirv", "Nolb", "Orv", "Pelm", "Quor", "Rusk", "Selb", "Torv", "Ulm", "Vesk", "Wend", "Yarv",
    "Zelm",
];
const MIDDLES: [&str; 20] = [
    "a", "e", "i", "o", "u", "al", "en", "il", "or", "um", "ar", "el", "in", "ol", "ur", "an",
    "er", "is", "on", "ul",
];
const ENDS: [&str; 20] = [
    "dex", "dra", "fen", "gant", "holt", "kin", "lix", "mar", "mont", "nix", "pex", "quin", "rith",
    "sard", "tane", "thor", "vane", "vik", "wick", "zar",
];
const TRADES: [(&str, &str); 8] = [
    ("Freight", "freight forwarding"),
    ("Foods", "packaged food"),
    ("Instruments", "laboratory instruments"),
    ("Software", "payroll software"),
    ("Metals", "specialty alloys"),
    ("Therapeutics", "generic medicines"),
    ("Power", "grid batteries"),
    ("Outfitters", "outdoor clothing"),
];

pub(super) struct Company {
    pub(super) cik: u64,
    pub(super) name: String,
    pub(super) short_name: String,
    pub(super) symbol: String,
    pub(super) business: &'static str,
    pub(super) street: String,
    pub(super) phone: String,
}

pub(super) fn invent(recipe: &Recipe) -> Vec<Company> {
    let random = &mut Random::new(recipe.seed, "synthetic companies");
    let mut numbers: Vec<usize> = (0..MOST).collect();
    random.shuffle(&mut numbers);
    (FIRST_CIK..)
        .zip(&numbers[..recipe.companies])
        .map(|(cik, &number)| {
            let (start, rest) = (number % STARTS.len(), number / STARTS.len());
            let (middle, end) = (rest % MIDDLES.len(), rest / MIDDLES.len());
            let short_name = [STARTS[start], MIDDLES[middle], ENDS[end]].concat();
            let (trade, business) = *random.choose(&TRADES);
            let letter = |index: usize| char::from(b'A' + index as u8);
            Company {
                cik,
                name: format!("{short_name} {trade} {}", random.choose(&["Inc.", "Corp.", "Co."])),
                symbol: format!("ZZ{}{}{}", &STARTS[start][..1], letter(middle), letter(end)),
                short_name,
                business,
                street: format!("{} Example Street", 100 + random.below(900)),
                phone: format!("(302) 555-01{:02}", random.below(100)),
            }
        })
        .collect()
}

impl Company {
    /// What a masked arm must hide of it.
    pub(super) fn party(&self) -> Party {
        let mut party = Party::new(Some(self.cik), &self.name);
        party.mark(Mark::Name, &self.short_name);
        party.mark(Mark::Ticker, &self.symbol);
        party.mark(Mark::Address, &self.street);
        party.mark(Mark::Phone, &self.phone);
        party
    }
}

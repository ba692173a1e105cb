//! Numbers the people and other parties of one filing, so that a reader can tell them apart.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::phrases::letters;
use super::placeholders::{OTHER_PARTY, PERSON};
use crate::edit::Edit;

/// Turns `[person]` into `[person 1]` and so on, by first mention. `edits` are in the text's order.
pub(super) fn number<'a>(text: &str, edits: Vec<Edit<&'a str>>) -> Vec<Edit<Cow<'a, str>>> {
    let mut families = Families::default();
    for edit in edits.iter().filter(|edit| edit.with == PERSON) {
        families.add(Name::of(&text[edit.range.clone()]));
    }
    let (mut people, mut parties) = (BTreeMap::new(), BTreeMap::new());
    let label = |Edit { range, with }: Edit<&'a str>| {
        let written = &text[range.clone()];
        let number = match with {
            PERSON => families.who(Name::of(written)).map(|who| number_of(who, &mut people)),
            OTHER_PARTY => Some(number_of(letters(written), &mut parties)),
            _ => None,
        };
        let numbered = |number| format!("{} {number}]", with.trim_end_matches(']')).into();
        Edit { range, with: number.map_or(with.into(), numbered) }
    };
    edits.into_iter().map(label).collect()
}

fn number_of<Key: Ord>(key: Key, numbers: &mut BTreeMap<Key, usize>) -> usize {
    let next = numbers.len() + 1;
    *numbers.entry(key).or_insert(next)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    surname: String,
    /// The first given name that is written out, or else the first initial; it may be empty.
    given: String,
}

impl Name {
    fn of(written: &str) -> Self {
        let words = written.split(|c: char| c.is_whitespace() || c == '.').map(letters);
        let mut words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
        let surname = words.pop().unwrap_or_default();
        let given = words.iter().find(|word| word.len() > 1).or(words.first());
        Self { surname, given: given.cloned().unwrap_or_default() }
    }
}

/// For each surname, the given names that go with it, less those that only shorten another.
#[derive(Default)]
struct Families(BTreeMap<String, BTreeSet<String>>);

impl Families {
    fn add(&mut self, Name { surname, given }: Name) {
        let family = self.0.entry(surname).or_default();
        if starting_with(family, &given).next().is_none() {
            // No name in the family shortens another, so one that shortens this sorts just before it.
            let before = family.range::<String, _>(..&given).next_back();
            if let Some(shorter) = before.filter(|known| given.starts_with(*known)).cloned() {
                family.remove(&shorter);
            }
            family.insert(given);
        }
    }

    /// The one person whom a name can mean: `Tim Cook` and `Cook` are `Timothy Cook`.
    fn who(&self, Name { surname, given }: Name) -> Option<Name> {
        let mut fitting = starting_with(self.0.get(&surname)?, &given);
        let only = fitting.next().filter(|_| fitting.next().is_none())?;
        Some(Name { surname, given: only.clone() })
    }
}

fn starting_with<'a>(
    names: &'a BTreeSet<String>,
    start: &'a String,
) -> impl Iterator<Item = &'a String> {
    names.range::<String, _>(start..).take_while(move |name| name.starts_with(start))
}

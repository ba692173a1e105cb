//! Many short strings, known by number, with no allocation for each.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Strings that lie end to end, numbered from 0.
#[derive(Default)]
pub struct Strings {
    joined: String,
    ends: Vec<usize>,
}

impl Strings {
    /// Adds a string, and gives its number.
    pub fn push(&mut self, string: &str) -> usize {
        self.joined.push_str(string);
        self.ends.push(self.joined.len());
        self.ends.len() - 1
    }

    pub fn shrink_to_fit(&mut self) {
        self.joined.shrink_to_fit();
        self.ends.shrink_to_fit();
    }
}

impl Index<usize> for Strings {
    type Output = str;

    #[inline]
    fn index(&self, number: usize) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.joined[start..self.ends[number]]
    }
}

/// Gives each distinct string a number, counting from 0 in the order in which they first come.
///
/// ```
/// let mut forms = pit_base::Dictionary::default();
/// assert_eq!(["8-K", "4", "8-K"].map(|form| forms.number(form)), [0, 1, 0]);
/// assert_eq!(&forms.into_strings()[1], "4");
/// ```
#[derive(Default)]
pub struct Dictionary {
    strings: Strings,
    numbers: HashTable<u32>,
}

impl Dictionary {
    #[inline]
    pub fn number(&mut self, string: &str) -> usize {
        let Self { strings, numbers } = self;
        let hash = FxBuildHasher.hash_one(string);
        if let Some(&known) = numbers.find(hash, |&it| strings[it as usize] == *string) {
            return known as usize;
        }
        let number = strings.push(string);
        numbers.insert_unique(hash, number as u32, |&it| {
            FxBuildHasher.hash_one(&strings[it as usize])
        });
        number
    }

    pub fn into_strings(mut self) -> Strings {
        self.strings.shrink_to_fit();
        self.strings
    }
}
